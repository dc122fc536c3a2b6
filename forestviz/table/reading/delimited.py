"""Delimited text as a grid."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.grid import Grid, declared_kinds, named_columns, without_blank_rows
from forestviz.table.reading.header_evidence import Row, is_word
from forestviz.table.reading.heading import Head, find_head
from forestviz.table.reading.numbers import decimal_shown
from forestviz.table.reading.options import Options
from forestviz.table.reading.parsing import parse_rows
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.records import Bytes, DelimitedText, after_lines, mend_quotes
from forestviz.table.reading.separators import collapsed, find_separator, is_lined_up
from forestviz.text.facts import Fact
from forestviz.text.messages.cells import line_place
from forestviz.text.messages.reading import bare_na_is_missing

_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[,;\t]*[\r\n]', re.IGNORECASE)
TOP_ROWS = 200  # The file's usual decimal mark is judged from this many.


@dataclass(frozen=True)
class Layout:
    """What the top of a file shows."""

    text: DelimitedText
    head: Head
    start: int  # The offset in `text` of the first row of data.
    width: int
    is_lined_up: bool  # Whether runs of spaces were made one.
    quotes_all_text: bool

    def rows(self, text: DelimitedText, start: int, notes: list[Fact]) -> pa.Table:
        """Of the file, or of any part of it. Blank rows are left out."""
        is_from_r = self.quotes_all_text and _has_bare_na(text, start)
        if is_from_r:
            notes.append(bare_na_is_missing())
        cells = parse_rows(text, start, self.width, ["", "NA"] if is_from_r else [""], notes)
        return without_blank_rows(cells, notes)

    def line_of(self, text: DelimitedText, start: int, row: int) -> int:
        written = (record for record in text.records(start) if text.holds_row(record, self.width))
        return text.line_at(next(islice(written, row, None)).start())

    def grid(self, columns: dict[str, pa.ChunkedArray], line_of: Callable[[int], int]) -> Grid:
        separator = self.text.separator
        return Grid(
            columns,
            lambda row: line_place(line_of(row), row + 1),
            "." if separator == "," else _usual_decimal(list(columns.values())),
            separator,
            declared_kinds(self.head, columns),
            has_header=bool(self.head.names),
        )


def read_delimited(data: Bytes, options: Options, log: ReadingLog) -> Grid:
    layout = find_layout(data, options, log, log.notes)
    table = layout.rows(layout.text, layout.start, log.notes)
    line_of = partial(layout.line_of, layout.text, layout.start)
    return layout.grid(named_columns(table, layout.head.names, line_of, options, log), line_of)


def find_layout(data: Bytes, options: Options, log: ReadingLog, notes_on_quotes: list[Fact]) -> Layout:
    start = after_lines(data, options.skip_lines or 0)
    hint = _EXCEL_HINT.match(data, start)
    skipped = (options.skip_lines or 0) + bool(hint)
    separator = options.separator or (
        hint[1].decode() if hint else find_separator(data, start, options.quotes)
    )
    log.decided["separator"] = separator
    if collapses := separator == " " and is_lined_up(data, start):
        data = data[:start] + collapsed(data[start:])
    text = mend_quotes(data, separator, options.quotes, notes_on_quotes)
    records = text.head(after_lines(text.data, skipped))
    rows = [text.cells(record) for record in records]
    head = find_head(rows, lambda at: text.line_at(records[at].start()), options, log)
    start = records[head.body].start() if head.body < len(records) else records[-1].end()
    width = _width(head.names, rows[head.body :])
    return Layout(text, head, start, width, collapses, _quotes_all_text(text, records[head.body :]))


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
    tops = [cells[:TOP_ROWS].combine_chunks() for cells in columns[:200]]
    return decimal_shown(pc.utf8_trim_whitespace(pa.concat_arrays(tops)))
