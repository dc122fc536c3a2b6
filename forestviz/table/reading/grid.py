"""Delimited text as named columns of cells."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.errors import DataError
from forestviz.table.reading.heading import first_row, is_header, unique_names
from forestviz.table.reading.options import Options, shown
from forestviz.table.reading.parsing import parse_rows
from forestviz.table.reading.problems import Findings, ImportProblem
from forestviz.table.reading.records import Text, after_lines, find_separator, mend_quotes
from forestviz.table.wording import plural

_EXCEL_HINT = re.compile(rb'"?sep=([\t -~])"?[,;\t]*[\r\n]', re.IGNORECASE)
_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """Columns of plain numbers, or of strings that have no kind yet. An empty cell is null."""

    columns: dict[str, pa.ChunkedArray]
    separator: str
    line_of: Callable[[int], int]  # From a row's position to its line in the file. Slow: meant for errors.


def read_grid(data: bytes, options: Options, found: Findings) -> Grid:
    start = after_lines(data, options.skip_lines or 0)
    hint = _EXCEL_HINT.match(data, start)
    skipped = (options.skip_lines or 0) + bool(hint)
    separator = options.separator or (
        hint[1].decode() if hint else find_separator(data, start, options.quotes)
    )
    found.decided["separator"] = separator
    text = mend_quotes(data, separator, options.quotes, found.notes)
    header, width, start = _top(text, after_lines(text.data, skipped), options, found)
    table = pa.table(parse_rows(text, start, width, options), names=[""] * width)
    table = _without_blank_rows(table, found.notes)
    if not table.num_rows:
        raise ImportProblem(
            "The file has a header but no rows. Add rows.",
            "header=False if that line is data",
            [("Read that line as data", {"header": False})],
        )

    def line_of(row: int) -> int:
        records = (record for record in text.records(start) if not text.is_blank(record[1].decode()))
        return text.line_at(next(islice(records, row, None)).start())

    if options.drop_totals and _ends_in_totals(table):
        table = table.slice(0, table.num_rows - 1)
        found.notes.append("The last row holds totals and is left out.")
    # A separator at the end of each line makes a last column with neither name nor values.
    columns = table.columns
    while len(columns) > 1 and not any(header[len(columns) - 1 :]) and pc.all(_blank(columns[-1])).as_py():
        columns.pop()
    if header and len(header) < len(columns):
        raise ImportProblem(
            f"The header has {plural(len(header), 'name')} but line {line_of(0)} has {width} cells. "
            "Name every column.",
            "skip_lines= if the header is further down",
        )
    names = unique_names(header[: len(columns)], found.notes) or [
        f"column {n + 1}" for n in range(len(columns))
    ]
    return Grid(dict(zip(names, columns, strict=True)), separator, line_of)


def _top(text: Text, start: int, options: Options, found: Findings) -> tuple[list[str], int, int]:
    """The header (empty if there is none), the cells in a row, and the offset of the first row."""
    records = text.head(start)
    rows = [text.cells(record) for record in records]
    written = [at for at, row in enumerate(rows) if any(row)]
    if not written:
        if options.skip_lines:
            raise ImportProblem(
                f"Nothing is left after skipping {plural(options.skip_lines, 'line')}. Skip fewer.",
                fixes=[("Find where the table starts", {"skip_lines": None})],
            )
        raise DataError("The file is empty, or starts with nothing but blank lines.")
    first = first_row(rows) if options.skip_lines is None else written[0]
    above = found.decided["skip_lines"] = text.line_at(records[first].start()) - 1
    if first > written[0]:
        title = shown(next(filter(None, rows[written[0]])))
        found.notes.append(f"Skipped {plural(above, 'line')} above the table, starting with {title}.")
    top, below = rows[first], [rows[at] for at in written if at > first]
    widths = Counter(map(len, below))
    # The header and the rows may differ in a trailing separator.
    fitting = [width for width, _ in widths.most_common(1) if not any(top[width:]) and len(top) not in widths]
    width = fitting[0] if fitting else len(top)
    found.decided["header"] = is_header(top, below) if options.header is None else options.header
    if found.decided["header"]:
        return top, width, records[first].end()
    if options.header is None:
        found.notes.append("The first row looks like data, not a header, so the columns are numbered.")
    return [], len(top), records[first].start()


def _blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_is_space(cells).fill_null(True) if cells.type == pa.string() else cells.is_null()


def _without_blank_rows(table: pa.Table, notes: list[str]) -> pa.Table:
    blank = _blank(table.column(0))
    for cells in table.itercolumns():
        if not pc.any(blank := pc.and_(blank, _blank(cells))).as_py():
            return table
    notes.append(f"Skipped {plural(pc.sum(blank).as_py(), 'row')} with every cell blank.")
    return table.filter(pc.invert(blank))


def _ends_in_totals(table: pa.Table) -> bool:
    """Whether the last row is a label such as Total, which no other row has, and then only figures."""
    last = [(cells, str(cells[-1].as_py())) for cells in table.columns if cells[-1].is_valid]
    (labels, label), *rest = [(cells, cell) for cells, cell in last if cell.strip()]
    if table.num_rows < 3 or not _TOTAL.fullmatch(label.strip()):
        return False
    is_unique = pc.sum(pc.equal(labels, label)).as_py() == 1
    return is_unique and bool(rest) and all(re.search(r"\d", cell) for _, cell in rest)
