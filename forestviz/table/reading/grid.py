"""Named columns of cells, and the steps towards them that the formats share."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.errors import DataError
from forestviz.table.reading.heading import first_row, is_header, unique_names
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import Findings, ImportProblem
from forestviz.table.schema import Kind
from forestviz.table.wording import plural, quoted

_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)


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
    spells_numbers: bool = True  # Whether strings can be numbers, so that there is a decimal mark to choose.


def declared_grid(columns: Sequence[tuple[str, pa.Array, Kind | None]], found: Findings) -> Grid:
    """The grid of a format that states its names and kinds, and so has no layout to find."""
    if not columns or not len(columns[0][1]):
        raise DataError("The file has names but no rows. Add rows.")
    titles, cells, kinds = zip(*columns, strict=True)
    names = unique_names([title.strip() for title in titles], found.notes)
    return Grid(
        dict(zip(names, pa.table(list(cells), names=names).columns, strict=True)),
        lambda row: f"Row {row + 1}",
        kinds=dict(zip(names, kinds, strict=True)),
    )


def find_top(
    rows: list[list[str]], line_of: Callable[[int], int], options: Options, found: Findings
) -> tuple[int, bool]:
    """Which of the first rows starts the table, and whether it is a header."""
    written = [at for at, row in enumerate(rows) if any(row)]
    if not written:
        if options.skip_lines:
            raise ImportProblem(
                f"Nothing is left after skipping {plural(options.skip_lines, 'line')}. Skip fewer.",
                fixes=[("Find where the table starts", {"skip_lines": None})],
            )
        raise DataError("The table is empty, or starts with nothing but blank lines.")
    first = first_row(rows) if options.skip_lines is None else written[0]
    check_size(columns=len(rows[first]))
    above = line_of(first) - 1
    if first > written[0]:
        title = quoted(next(filter(None, rows[written[0]])))
        found.notes.append(f"Skipped {plural(above, 'line')} above the table, starting with {title}.")
    header = options.header
    if header is None and not (header := is_header(rows[first], [rows[at] for at in written if at > first])):
        found.notes.append("The first row looks like data, not a header, so the columns are numbered.")
    found.decided.update({"skip_lines": options.skip_lines or above, "header": header})
    return first, bool(header)


def named_columns(
    cells: list[pa.Array], header: list[str], line_of: Callable[[int], int], options: Options, found: Findings
) -> dict[str, pa.ChunkedArray]:
    """The columns below a header (empty if there is none), without blank rows and totals."""
    table = _without_blank_rows(pa.table(cells, names=[""] * len(cells)), found.notes)
    check_size(rows=table.num_rows)
    if not table.num_rows:
        raise ImportProblem(
            "The file has a header but no rows. Add rows.",
            "header=False if that line is data",
            [("Read that line as data", {"header": False})],
        )
    if options.drop_totals and _ends_in_totals(table):
        table = table.slice(0, table.num_rows - 1)
        found.notes.append("The last row holds totals and is left out.")
    # A separator at the end of each line makes a last column with neither name nor values.
    columns = table.columns
    while len(columns) > 1 and not any(header[len(columns) - 1 :]) and pc.all(_blank(columns[-1])).as_py():
        columns.pop()
    if header and len(header) < len(columns):
        raise ImportProblem(
            f"The header has {plural(len(header), 'name')} but line {line_of(0)} has {len(cells)} cells. "
            "Name every column.",
            "skip_lines= if the header is further down",
        )
    names = unique_names(header[: len(columns)], found.notes)
    return dict(zip(names or [f"column {n + 1}" for n in range(len(columns))], columns, strict=True))


def _blank(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return (
        pc.utf8_is_space(cells).fill_null(True)
        if cells.type == pa.string()
        else cells.is_null(nan_is_null=True)
    )


def _without_blank_rows(table: pa.Table, notes: list[str]) -> pa.Table:
    blank = _blank(table.column(0))
    for cells in table.itercolumns():
        if not pc.any(blank := pc.and_(blank, _blank(cells))).as_py():
            return table
    notes.append(f"Skipped {plural(pc.sum(blank).as_py(), 'row')} with every cell blank.")
    return table.filter(pc.invert(blank))


def _ends_in_totals(table: pa.Table) -> bool:
    """Whether the last row is a label such as Total, which no other row has, and then only figures."""
    last = [(cells, str(cells[-1].as_py())) for cells in table.columns if not _blank(cells[-1:])[0].as_py()]
    (labels, label), *rest = last
    if table.num_rows < 3 or not _TOTAL.fullmatch(label.strip()):
        return False
    is_unique = pc.sum(pc.equal(labels, label)).as_py() == 1
    return is_unique and bool(rest) and all(re.search(r"\d", cell) for _, cell in rest)
