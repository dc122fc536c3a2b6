"""The rows of a table, as columns of cells."""

import pyarrow as pa
from pyarrow import csv

from forestviz.errors import DataError
from forestviz.table.reading.heading import ASIDES
from forestviz.table.reading.limits import MOST_ROWS, check_size
from forestviz.table.reading.problems import ImportProblem
from forestviz.table.reading.records import DelimitedText
from forestviz.text.facts import Fact
from forestviz.text.messages import reading as messages


def parse_rows(
    text: DelimitedText, start: int, width: int, blanks: list[str], notes: list[Fact]
) -> list[pa.ChunkedArray]:
    """A column of strings for each cell of a row. One of the `blanks`, without quotes, is null."""
    if start == len(text.data):
        return [pa.chunked_array([], pa.string())] * width
    if len(text.data) > MOST_ROWS * max(width, 2) and text.data.find(b'"', 0) < 0:  # Then a row is a line.
        check_size(rows=text.data[start:].count(b"\n"))
    try:
        return _parse(text, start, width, blanks, notes)
    except pa.ArrowInvalid as error:
        for record in text.records(start):
            if text.holds_row(record, width) and len(cells := text.cells(record)) != width:
                line = text.line_at(record.start())
                explanation = messages.wrong_row_width(
                    line, record[1].decode(), len(cells), width, text.separator
                )
                raise ImportProblem(explanation) from None
        raise DataError(messages.row_too_long()) from error


def _parse(
    text: DelimitedText, start: int, width: int, blanks: list[str], notes: list[Fact]
) -> list[pa.ChunkedArray]:
    comments = []

    def handle_invalid_row(row: csv.InvalidRow) -> str:
        if row.text.startswith(ASIDES):
            comments.append(row.text)
            return "skip"
        return "skip" if text.is_blank(row.text) else "error"

    names = list(map(str, range(width)))
    # Each block makes a chunk in every column, so wide tables need large blocks.
    reading = csv.ReadOptions(column_names=names, block_size=min(max(width << 13, 1 << 22), 1 << 30))
    parsing = csv.ParseOptions(
        delimiter=text.separator,
        newlines_in_values=text.data.find(b'"', start) >= 0,
        invalid_row_handler=handle_invalid_row,
    )
    converting = csv.ConvertOptions(
        check_utf8=False,
        column_types=dict.fromkeys(names, pa.string()),
        null_values=blanks,
        quoted_strings_can_be_null="NA" not in blanks,
        strings_can_be_null=True,
    )
    table = csv.read_csv(pa.BufferReader(pa.py_buffer(text.data)[start:]), reading, parsing, converting)
    if comments:
        notes.append(messages.comments_skipped(len(comments), min(comments)))
    return table.columns
