"""Delimited text as a grid."""

import re
from collections import Counter
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.grid import Grid, find_top, named_columns
from forestviz.table.reading.numbers import decimal_shown
from forestviz.table.reading.options import Options
from forestviz.table.reading.parsing import parse_rows
from forestviz.table.reading.problems import Findings
from forestviz.table.reading.records import Bytes, Text, after_lines, find_separator, mend_quotes

_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_delimited(data: Bytes, options: Options, found: Findings) -> Grid:
    start = after_lines(data, options.skip_lines or 0)
    hint = _EXCEL_HINT.match(data, start)
    skipped = (options.skip_lines or 0) + bool(hint)
    separator = options.separator or (
        hint[1].decode() if hint else find_separator(data, start, options.quotes)
    )
    found.decided["separator"] = separator
    text = mend_quotes(data, separator, options.quotes, found.notes)
    header, width, start = _top(text, after_lines(text.data, skipped), options, found)

    def line_of(row: int) -> int:
        records = (record for record in text.records(start) if not text.is_blank(record[1].decode()))
        return text.line_at(next(islice(records, row, None)).start())

    columns = named_columns(parse_rows(text, start, width), header, line_of, options, found)
    usual = "." if separator == "," else _usual_decimal(list(columns.values()))
    return Grid(columns, lambda row: f"Line {line_of(row)} (row {row + 1})", usual, separator)


def _top(text: Text, start: int, options: Options, found: Findings) -> tuple[list[str], int, int]:
    """The header (empty if there is none), the cells in a row, and the offset of the first row."""
    records = text.head(start)
    rows = [text.cells(record) for record in records]
    first, has_header = find_top(rows, lambda at: text.line_at(records[at].start()), options, found)
    top = rows[first]
    if not has_header:
        return [], len(top), records[first].start()
    widths = Counter(len(row) for row in rows[first + 1 :] if any(row))
    # The header and the rows may differ in a trailing separator.
    fitting = [width for width, _ in widths.most_common(1) if not any(top[width:]) and len(top) not in widths]
    return top, fitting[0] if fitting else len(top), records[first].end()


def _usual_decimal(columns: list[pa.ChunkedArray]) -> str | None:
    tops = [cells[:200].combine_chunks() for cells in columns[:200]]
    return decimal_shown(pc.utf8_trim_whitespace(pa.concat_arrays(tops)))
