"""The rows of a table, parsed in bulk by Arrow.

Columns that start with plain numbers are parsed straight to numbers, which is twice as fast as going by way
of strings. If anything further down says otherwise, the file is parsed again as strings.
"""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from forestviz.errors import DataError
from forestviz.table.reading.numbers import is_exact, narrowed
from forestviz.table.reading.options import Options, shown
from forestviz.table.reading.problems import ImportProblem
from forestviz.table.reading.records import Text
from forestviz.table.wording import plural

_PLAIN = re.compile(r"[-+.\de]+")
_SCAN_BYTES = 1 << 18  # Small enough to stay in the processor's cache.


def parse_rows(text: Text, start: int, width: int, options: Options) -> list[pa.ChunkedArray]:
    """A column of strings or numbers for each cell of a row. An empty cell is null."""
    if start == len(text.data):
        return [pa.chunked_array([], pa.string())] * width
    if _numbers_mean_what_they_say(text, start, options):
        rows = [row for row in map(text.cells, text.head(start)[:20]) if len(row) == width]
        tops = ["".join(cells) for cells in zip(*rows, strict=True)] or [""] * width
        with suppress(pa.ArrowInvalid, OverflowError):
            columns = _parse(
                text, start, [pa.float64() if _PLAIN.fullmatch(top) else pa.string() for top in tops]
            )
            return [_narrow(cells, top) for cells, top in zip(columns, tops, strict=True)]
    try:
        return _parse(text, start, [pa.string()] * width)
    except pa.ArrowInvalid as error:
        for record in text.records(start):
            if any(cells := text.cells(record)) and len(cells) != width:
                raise ImportProblem(
                    f"Line {text.line_at(record.start())} has {plural(len(cells), 'cell')}, not {width}: "
                    f"{shown(record[1].decode())}. Correct the line (text that holds {text.separator!r} "
                    "needs quotes).",
                    "separator= or skip_lines=",
                ) from None
        raise DataError("A row is longer than 4 MB. Shorten its longest cell.") from error


def _parse(text: Text, start: int, types: list[pa.DataType]) -> list[pa.ChunkedArray]:
    names = list(map(str, range(len(types))))
    # Each block makes a chunk in every column, so wide tables need large blocks.
    reading = csv.ReadOptions(column_names=names, block_size=min(max(len(types) << 13, 1 << 22), 1 << 30))
    parsing = csv.ParseOptions(
        delimiter=text.separator,
        newlines_in_values=text.data.find(b'"', start) >= 0,
        invalid_row_handler=lambda row: "skip" if text.is_blank(row.text) else "error",
    )
    converting = csv.ConvertOptions(
        check_utf8=False,
        column_types=dict(zip(names, types, strict=True)),
        null_values=[""],
        strings_can_be_null=True,
    )
    return csv.read_csv(
        pa.BufferReader(pa.py_buffer(text.data)[start:]), reading, parsing, converting
    ).columns


def _numbers_mean_what_they_say(text: Text, start: int, options: Options) -> bool:
    """Whether no cell that looks like a number can be a marker, a code such as 007, or 1.234 for 1234."""
    if options.kinds or options.decimal == "," or set(options.missing) - {"?"}:
        return False
    if text.separator == ";" or (text.separator != "," and b"," in text.data):
        return False
    data = np.frombuffer(text.data, np.uint8)
    for at in range(max(start - 1, 0), len(data), _SCAN_BYTES):
        part = data[at : at + _SCAN_BYTES + 2]
        # Line ends, tabs, spaces and quotes all sort before the comma.
        after_edge = (part[:-2] <= ord(",")) | (part[:-2] == ord(text.separator))
        if (after_edge & (part[1:-1] == ord("0")) & (part[2:] >= ord("0"))).any():
            return False
    return not re.match(rb"0\d", text.data)


def _narrow(cells: pa.ChunkedArray, top: str) -> pa.ChunkedArray:
    """Whole numbers as integers. Raises OverflowError if a float may have lost some of their digits."""
    if cells.type == pa.string() or "." in top or "e" in top:
        return cells
    if not is_exact(cells):
        raise OverflowError
    return narrowed(cells)
