"""Named columns of cells, and the steps towards them that the formats share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.errors import DataError
from forestviz.table.reading.heading import Head, unique_names
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ImportProblem, ReadingLog
from forestviz.table.roles import ROW_NAMES
from forestviz.table.schema import Kind
from forestviz.text.facts import Fact
from forestviz.text.messages import reading as messages
from forestviz.text.messages.cells import row_place

_TOTAL = re.compile(
    r"((grand )?totals?|sum|totale|totaal|summe|gesamt|insgesamt|suma"
    r"|итого|всего|[合总總] ?[计計]|합계)[:：]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Grid:
    """Columns of plain numbers, of timestamps, or of strings that have no kind yet.

    An empty cell is null, or NaN.
    """

    columns: dict[str, pa.ChunkedArray]
    # From a row's position to where the user finds it. Slow: meant for errors.
    place_of: Callable[[int], str]
    decimal: str | None = None  # The mark of the file as a whole, for columns that don't show their own.
    separator: str | None = None
    kinds: Mapping[str, Kind | None] = field(default_factory=dict)  # As the file declares them.
    orders: Mapping[str, list[str]] = field(default_factory=dict)  # The levels of its ordered columns.
    has_header: bool = False  # Whether a header was found, which could have more rows than it seems to.
    spells_numbers: bool = True  # Whether strings can be numbers, so that there is a decimal mark to choose.
    # These are for a part of a file: the row of a column's cell, and the units that the whole file has.
    row_of: Callable[[str, int], int] = lambda name, position: position
    units: Mapping[str, str] = field(default_factory=dict)


def declared_kinds(head: Head, names: Iterable[str], margin: int = 0) -> dict[str, Kind | None]:
    """`margin` is the number of empty columns to the left of the table."""
    return {name: head.kinds.get(at) for at, name in enumerate(names, margin)}


def declared_grid(columns: Sequence[tuple[str, pa.Array, Kind | None]], log: ReadingLog) -> Grid:
    """The grid of a format that states its names and kinds, and so has no layout to find."""
    if not columns or not len(columns[0][1]):
        raise DataError(messages.names_without_rows())
    titles, cells, kinds = zip(*columns, strict=True)
    names = unique_names([title.strip() for title in titles], log.notes)
    return Grid(
        dict(zip(names, pa.table(list(cells), names=names).columns, strict=True)),
        lambda row: row_place(row + 1),
        kinds=dict(zip(names, kinds, strict=True)),
    )


def named_columns(
    table: pa.Table, header: list[str], line_of: Callable[[int], int], options: Options, log: ReadingLog
) -> dict[str, pa.ChunkedArray]:
    """The columns below a header (empty if there is none), without totals. `table` has no blank rows."""

    def count(position: int, cell: str) -> int:
        return int(pc.sum(pc.equal(table.column(position), cell)).as_py())

    def has_row_names() -> bool:
        return bool(pc.count_distinct(table.column(0)).as_py() == len(table))

    check_size(rows=table.num_rows)
    if not table.num_rows:
        raise no_rows()
    if options.drop_totals and ends_in_totals(table.slice(len(table) - 1), len(table), count):
        table = table.slice(0, table.num_rows - 1)
        log.notes.append(messages.totals_left_out())
    names = column_names(table.columns, header, line_of, has_row_names, log)
    return dict(zip(names, table.columns, strict=False))


def no_rows() -> ImportProblem:
    return ImportProblem(messages.header_without_rows(), [(messages.fix_read_as_data(), {"header": False})])


def column_names(
    columns: list[pa.ChunkedArray],
    header: list[str],
    line_of: Callable[[int], int],
    has_row_names: Callable[[], bool],
    log: ReadingLog,
) -> list[str]:
    """`has_row_names` tells whether each row has a value of its own in the first column."""
    # A separator at the end of each line makes a last column with neither name nor values.
    width = len(columns)
    while width > 1 and not any(header[width - 1 :]) and pc.all(_blank(columns[width - 1])).as_py():
        width -= 1
    if header and (others := _beside_row_names(header, width)) and has_row_names():
        header = [ROW_NAMES, *others]
        log.notes.append(messages.row_names_found(ROW_NAMES))
    if header and len(header) < width:
        raise ImportProblem(messages.too_few_names(len(header), line_of(0), len(columns)))
    return unique_names(header[:width], log.notes) or [f"column {n + 1}" for n in range(width)]


def _beside_row_names(header: list[str], width: int) -> list[str]:
    """R and pandas write row names first, under a blank name or under none. Empty if that is not so here."""
    others = header if len(header) == width - 1 else [] if header[0] else header[1:]
    return [] if ROW_NAMES in others else others


def _blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return (
        pc.equal(pc.utf8_trim_whitespace(cells), "").fill_null(True)
        if cells.type == pa.string()
        else cells.is_null(nan_is_null=True)
    )


def without_blank_rows(columns: list[pa.Array], notes: list[Fact]) -> pa.Table:
    table, blank = pa.table(columns, names=[""] * len(columns)), None
    for cells in table.itercolumns():
        blank = _blank(cells) if blank is None else pc.and_(blank, _blank(cells))
        if not pc.any(blank).as_py():
            return table
    notes.append(messages.blank_rows_skipped(pc.sum(blank).as_py()))
    return table.filter(pc.invert(blank))


def ends_in_totals(last: pa.Table, n_rows: int, count: Callable[[int, str], int]) -> bool:
    """Whether the last row is a label such as Total, which no other row has, and then only figures.

    `count` tells how often a cell occurs in the column at a position.
    """
    filled = [
        (at, str(cells[0].as_py())) for at, cells in enumerate(last.columns) if not _blank(cells)[0].as_py()
    ]
    (position, label), *rest = filled
    if n_rows < 3 or not _TOTAL.fullmatch(label.strip()):
        return False
    return bool(rest) and all(re.search(r"\d", cell) for _, cell in rest) and count(position, label) == 1
