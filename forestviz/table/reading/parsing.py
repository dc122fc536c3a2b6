"""The rows of a table, as columns of cells."""

import pyarrow as pa
from pyarrow import csv

from forestviz.errors import DataError
from forestviz.table.reading.limits import MOST_ROWS, check_size
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ImportProblem
from forestviz.table.reading.records import Text
from forestviz.table.wording import plural, quoted

BULK_BYTES = 1 << 21  # For less, loading the kernel would take longer than it saves.


def parse_rows(text: Text, start: int, width: int, options: Options) -> list[pa.ChunkedArray]:
    """A column of strings or numbers for each cell of a row. An empty cell is null."""
    if start == len(text.data):
        return [pa.chunked_array([], pa.string())] * width
    if len(text.data) > MOST_ROWS * max(width, 2) and text.data.find(b'"', 0) < 0:  # Then a row is a line.
        check_size(rows=text.data[start:].count(b"\n"))
    columns: list[pa.Array | None] = [None] * width
    if len(text.data) >= BULK_BYTES and _numbers_mean_what_they_say(text, options):
        from forestviz.table.reading.bulk import read_in_bulk

        columns = read_in_bulk(text, start, width) or columns
    try:
        wanted = [place for place, cells in enumerate(columns) if cells is None]
        strings = iter(_parse(text, start, width, wanted) if wanted else ())
        return [next(strings) if cells is None else pa.chunked_array([cells]) for cells in columns]
    except pa.ArrowInvalid as error:
        for record in text.records(start):
            if any(cells := text.cells(record)) and len(cells) != width:
                raise ImportProblem(
                    f"Line {text.line_at(record.start())} has {plural(len(cells), 'cell')}, not {width}: "
                    f"{quoted(record[1].decode())}. Correct the line (text that holds {text.separator!r} "
                    "needs quotes).",
                    "separator= or skip_lines=",
                ) from None
        raise DataError("A row is longer than 4 MB. Shorten its longest cell.") from error


def _parse(text: Text, start: int, width: int, wanted: list[int]) -> list[pa.ChunkedArray]:
    names = list(map(str, range(width)))
    # Each block makes a chunk in every column, so wide tables need large blocks.
    reading = csv.ReadOptions(column_names=names, block_size=min(max(width << 13, 1 << 22), 1 << 30))
    parsing = csv.ParseOptions(
        delimiter=text.separator,
        newlines_in_values=text.data.find(b'"', start) >= 0,
        invalid_row_handler=lambda row: "skip" if text.is_blank(row.text) else "error",
    )
    converting = csv.ConvertOptions(
        check_utf8=False,
        column_types=dict.fromkeys(names, pa.string()),
        include_columns=[names[place] for place in wanted],
        null_values=[""],
        strings_can_be_null=True,
    )
    return csv.read_csv(
        pa.BufferReader(pa.py_buffer(text.data)[start:]), reading, parsing, converting
    ).columns


def _numbers_mean_what_they_say(text: Text, options: Options) -> bool:
    """Whether no cell that looks like a number can be a marker, a category, or 1.234 for 1234."""
    if options.kinds or options.decimal == "," or set(options.missing) - {"?"}:
        return False
    return text.separator == "," or (text.separator in "\t|" and text.data.find(b",", 0) < 0)
