"""Delimited text as a grid."""

import re
from collections import Counter
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.grid import Grid, declared_kinds, named_columns
from forestviz.table.reading.header_evidence import Row, is_word
from forestviz.table.reading.heading import find_head
from forestviz.table.reading.numbers import decimal_shown
from forestviz.table.reading.options import Options
from forestviz.table.reading.parsing import parse_rows
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.records import Bytes, DelimitedText, after_lines, mend_quotes
from forestviz.table.reading.separators import find_separator, with_single_spaces
from forestviz.text.messages.cells import line_place
from forestviz.text.messages.reading import bare_na_is_missing

_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_delimited(data: Bytes, options: Options, log: ReadingLog) -> Grid:
    start = after_lines(data, options.skip_lines or 0)
    hint = _EXCEL_HINT.match(data, start)
    skipped = (options.skip_lines or 0) + bool(hint)
    separator = options.separator or (
        hint[1].decode() if hint else find_separator(data, start, options.quotes)
    )
    log.decided["separator"] = separator
    if separator == " ":
        data = with_single_spaces(data, start)
    text = mend_quotes(data, separator, options.quotes, log.notes)
    records = text.head(after_lines(text.data, skipped))
    rows = [text.cells(record) for record in records]
    head = find_head(rows, lambda at: text.line_at(records[at].start()), options, log)
    start = records[head.body].start() if head.body < len(records) else records[-1].end()
    width = _width(head.names, rows[head.body :])

    def line_of(row: int) -> int:
        written = (record for record in text.records(start) if text.holds_row(record, width))
        return text.line_at(next(islice(written, row, None)).start())

    is_from_r = _quotes_all_text(text, records[head.body :]) and _has_bare_na(text, start)
    if is_from_r:
        log.notes.append(bare_na_is_missing())
    cells = parse_rows(text, start, width, ["", "NA"] if is_from_r else [""], log.notes)
    columns = named_columns(cells, head.names, line_of, options, log)
    return Grid(
        columns,
        lambda row: line_place(line_of(row), row + 1),
        "." if separator == "," else _usual_decimal(list(columns.values())),
        separator,
        declared_kinds(head, columns),
        has_header=bool(head.names),
    )


def _width(names: Row, body: list[Row]) -> int:
    """The header and the rows may differ in a trailing separator, or in a first column of row names."""
    if not names:
        return len(body[0])
    widths = Counter(len(row) for row in body if any(row))
    fitting = [
        width for width, _ in widths.most_common(1) if not any(names[width:]) and len(names) not in widths
    ]
    return fitting[0] if fitting else len(names)


def _quotes_all_text(text: DelimitedText, records: list[re.Match[bytes]]) -> bool:
    """Whether quotes mark what is text, as R writes them, and do not only protect separators."""
    if not any(b'"' in record[1] for record in records):
        return False
    cells = {cell for record in records for cell in text.written_cells(record)}
    has_bare_word = any(is_word(cell) and cell[0] != '"' for cell in cells - {"TRUE", "FALSE"})
    return not has_bare_word and any(re.fullmatch(r'"[^",;|\t\r\n]+"', cell) for cell in cells)


def _has_bare_na(text: DelimitedText, start: int) -> bool:
    ends = re.escape(text.separator).encode() + rb"\r\n"
    return bool(re.compile(rb"NA(?<![^%b]NA)(?![^%b])" % (ends, ends)).search(text.data, start))


def _usual_decimal(columns: list[pa.ChunkedArray]) -> str | None:
    tops = [cells[:200].combine_chunks() for cells in columns[:200]]
    return decimal_shown(pc.utf8_trim_whitespace(pa.concat_arrays(tops)))
