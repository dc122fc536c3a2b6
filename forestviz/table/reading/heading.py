"""The head of a table, in a text file or a sheet.

From the top: comments and titles, a row of names, and rows of more names, labels, units or types.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from forestviz.errors import DataError
from forestviz.table.reading.header_evidence import Row, describes_columns, holds_names, is_value
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ImportProblem, ReadingLog
from forestviz.table.schema import Kind
from forestviz.text.facts import Fact
from forestviz.text.messages import reading as messages

HEAD_ROWS = 100  # The layout is judged from this many rows.
COMMENT = "#"
ASIDES = (COMMENT, "```")  # A comment, or the fence around a table that was copied from Markdown.
_MOST_TITLE_ROWS = 30
_MOST_HEADER_ROWS = 4
# Orange writes a row of types under the names, and then a row of roles.
_TYPES = {"continuous": None, "time": None, "discrete": Kind.CATEGORY, "string": Kind.CATEGORY}
_TYPES |= {word[0]: kind for word, kind in _TYPES.items()}
_ROLES = {"", "class", "meta", "ignore", "weight", "c", "m", "i", "w"}


@dataclass(frozen=True)
class Head:
    body: int  # The position of the first row of data.
    names: Row = field(default_factory=list)  # Empty if there is no header.
    kinds: Mapping[int, Kind | None] = field(default_factory=dict)  # As declared, by position.


def find_head(rows: list[Row], line_of: Callable[[int], int], options: Options, log: ReadingLog) -> Head:
    written = [at for at, row in enumerate(rows) if any(row)]
    if not written:
        if options.skip_lines:
            raise ImportProblem(
                messages.nothing_after_skipping(options.skip_lines),
                [(messages.fix_find_start(), {"skip_lines": None})],
            )
        raise DataError(messages.only_blank_lines())
    first = _first_row(rows) if options.skip_lines is None else written[0]
    check_size(columns=len(rows[first]))
    above = line_of(first) - 1
    log.decided["skip_lines"] = options.skip_lines or above
    if first > written[0]:
        title = next(filter(None, rows[written[0]]))
        log.notes.append(messages.title_lines_skipped(above, title))
    places = [at for at in written if at >= first]
    table = [rows[at] for at in places]
    if not _has_header(table, above + 1, options, log):
        return Head(first)
    header = table[: options.header_rows or _count_header_rows(table)]
    if len(header) > 1:
        log.decided["header_rows"] = len(header)
    kinds = next((dict(enumerate(map(_TYPES.get, row))) for row in header[1:] if _holds_types(row)), {})
    return Head(places[len(header) - 1] + 1, _names(header, log.notes), kinds)


def _first_row(rows: list[Row]) -> int:
    """The first row that is not blank, a comment or a title."""
    start = _count_comments(rows)
    first = start + _count_titles(rows[start:])
    # A sparse row is no title if it names groups of columns, whose own names repeat.
    names = list(filter(None, rows[first]))
    is_under_groups = first > start and sum(map(bool, rows[first - 1])) > 1 and len(set(names)) < len(names)
    return first - 1 if is_under_groups and not any(map(is_value, names)) else first


def _count_comments(rows: list[Row]) -> int:
    count = next((at for at, row in enumerate(rows) if any(row) and not row[0].startswith(COMMENT)), 0)
    if not count or len(last := rows[count - 1]) != len(rows[count]) or not all(last):
        return count
    # A last line as wide as the table holds its names, as in "#,name", unless the next line does.
    is_spaced = last[0].startswith(f"{COMMENT} ") or len(last) == 1 or last[0] == COMMENT
    has_names_below = holds_names(rows[count], rows[count + 1 :]) and not any(map(is_value, rows[count]))
    return count if is_spaced and has_names_below else count - 1


def _count_titles(rows: list[Row]) -> int:
    # A blank first cell counts, since a column of row labels often has no name.
    filled = [any(row) + sum(map(bool, row[1:])) for row in rows]
    for at in range(1, min(len(rows), _MOST_TITLE_ROWS)):
        outgrows_title = not filled[at - 1] and filled[at] == max(filled) > max(filled[:at])
        if outgrows_title and not any(map(is_value, rows[at])):
            return at
    usual = sorted(filter(None, filled))
    at = next(at for at, count in enumerate(filled) if 2 * count > usual[len(usual) // 2])
    if any(map(is_value, rows[at])):  # This is data already, so the sparse rows that touch it belong to it.
        while at and filled[at - 1] and len(rows[at - 1]) > 1:
            at -= 1
    return at


def _has_header(table: list[Row], line: int, options: Options, log: ReadingLog) -> bool:
    has_header = options.header
    if has_header is None:
        has_header = bool(options.header_rows) or holds_names(table[0], table[1:])
        if has_header is None:
            raise ImportProblem(
                messages.names_or_values(line, table[0]),
                [
                    (messages.fix_holds_names(), {"header": True}),
                    (messages.fix_holds_values(), {"header": False}),
                ],
            )
        if not has_header:
            log.notes.append(messages.columns_numbered())
    log.decided["header"] = has_header
    return has_header


def _count_header_rows(table: list[Row]) -> int:
    if len(table) > 2 and _holds_types(table[1]):
        return 3 if set(table[2]) <= _ROLES else 2
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(table) - 1) and describes_columns(
        table[count], table[count + 1 :]
    ):
        count += 1
    return count


def _holds_types(row: Row) -> bool:
    """Single letters could as well be data."""
    return set(row) <= _TYPES.keys() and not {"continuous", "discrete"}.isdisjoint(row)


def _names(header: list[Row], notes: list[Fact]) -> Row:
    """A lower row is joined to the names if it tells columns apart that they do not. Others are set aside."""
    names, *others = header
    if names[0].startswith(f"{COMMENT} "):
        names = [names[0].removeprefix(COMMENT).strip(), *names[1:]]
    for row in others:
        start = next(filter(None, row))
        uses = Counter(names)
        pairs = list(zip_longest(names, row, fillvalue=""))
        if not _holds_types(row) and any(
            lower and (not upper or uses[upper] > 1) for upper, lower in pairs[1:]
        ):
            names = _joined(pairs)
            notes.append(messages.header_row_joined(start))
        else:
            notes.append(messages.header_row_left_out(start))
    return names


def _joined(pairs: list[tuple[str, str]]) -> Row:
    """A merged cell holds its text in its first column, and is blank in the others."""
    uses = Counter(lower for _, lower in pairs if lower)
    # Where groups repeat their names, a name that occurs once stands outside them.
    grouped = {name for name, count in uses.items() if count > 1} or set(uses)
    names, group = [], ""
    for upper, lower in pairs:
        name = upper or (group if lower in grouped else "")
        group = name if lower else ""
        names.append(f"{name} {lower}".strip())
    return names


def unique_names(header: list[str], notes: list[Fact]) -> list[str]:
    """A name for each column. A name that the file has once is never changed."""
    taken = set(header)
    names: dict[str, int] = {}
    renames = []
    copies: dict[str, int] = {}
    for position, written in enumerate(header, 1):
        name = written
        if not written or written in names:
            name = stem = written or f"column {position}"
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
            taken.add(name)
            renames.append(name)
        names[name] = position
    if renames:
        notes.append(messages.columns_renamed(tuple(renames)))
    return list(names)
