"""The top of a table: where it starts, whether it has a header, and the names of its columns."""

import re
from itertools import pairwise

from forestviz.table.reading.dates import DATE
from forestviz.table.reading.numbers import MARKERS
from forestviz.table.wording import list_text, quoted

_VALUE = re.compile(rf"[-+−(]?[$€£¥]?[.,]?\d[\d.,'\s]*(e[-+]?\d+)?[%)]?|-?inf|{DATE}", re.IGNORECASE)
_MOST_TITLE_ROWS = 30
HEAD_ROWS = 100  # The layout is judged from this many rows.


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def first_row(rows: list[list[str]]) -> int:
    """The first row that is neither blank nor a title."""
    # A blank first cell counts, since a column of row labels often has no name.
    filled = [any(row) + sum(map(bool, row[1:])) for row in rows]
    for at in range(1, min(len(rows), _MOST_TITLE_ROWS)):
        outgrows_title = not filled[at - 1] and filled[at] == max(filled) > max(filled[:at])
        if outgrows_title and not any(map(_is_value, rows[at])):
            return at
    usual = sorted(filter(None, filled))
    at = next(at for at, count in enumerate(filled) if 2 * count > usual[len(usual) // 2])
    if any(map(_is_value, rows[at])):  # This is data already, so the sparse rows that touch it belong to it.
        while at and filled[at - 1] and len(rows[at - 1]) > 1:
            at -= 1
    return at


def is_header(top: list[str], below: list[list[str]]) -> bool:
    """Whether the top row is unlike the rows below it."""
    columns = list(zip(*(row for row in below if row != top), strict=False))
    for cell, column in zip(top, columns, strict=False):
        present = [value for value in column if value and value not in MARKERS]
        is_word = cell and cell not in MARKERS and not _is_value(cell)
        if is_word and 2 * sum(map(_is_value, present)) > len(present):
            return True
    values = list(filter(_is_value, top))
    if not values:
        return 2 * sum(cell in column for cell, column in zip(top, columns, strict=False) if cell) <= len(top)
    # Names can be numbers when they count up: 0, 1, 2 or 2023, 2024.
    counts = [int(value) for value in values if value.isdecimal() and len(value) <= 4]
    if len(counts) < len(values) or any(second != first + 1 for first, second in pairwise(counts)):
        return False
    return len(counts) >= (2 if 1900 <= counts[0] <= 2100 else 3 if counts[0] == 0 else 5)


def unique_names(header: list[str], notes: list[str]) -> list[str]:
    """A name for each column. A name that the file has once is never changed."""
    taken, names, renames = set(header), {}, []
    copies: dict[str, int] = {}
    for position, written in enumerate(header, 1):
        name = written
        if not written or written in names:
            name = stem = written or f"column {position}"
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
            taken.add(name)
            renames.append(quoted(name))
        names[name] = position
    if renames:
        notes.append(f"Columns with a blank or repeated name are renamed: {list_text(renames, 5)}.")
    return list(names)
