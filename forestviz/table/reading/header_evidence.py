"""Whether a row looks like the rows below it, which tells names and labels from data."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from forestviz.table.reading.dates import DATE
from forestviz.table.reading.numbers import MARKERS

Row = list[str]

_VALUE = re.compile(
    rf"[-+−(<>≤≥]?[$€£¥]?[.,]?\d[\d.,:'\s]*(e[-+]?\d+)?[%)]?|-?inf|{DATE}|\d{{4}}[-/]\d\d", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_YEARS = range(1900, 2101)
_LEAST_CELLS = 12  # Fewer do not show what is usual in a column.
_LEAST_REPEATS = 4


class Sign(Enum):
    """What one cell says about its row."""

    NONE = auto()
    USUAL = auto()  # A level of its column, or a number or date like the others.
    WORD = auto()  # Above numbers or dates.
    NEW_LEVEL = auto()  # Above a few repeated levels, and not one of them.
    FAR_NUMBER = auto()  # Far from the numbers below it, or a year above other numbers.


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(cell) and cell not in MARKERS and not is_value(cell)


def _signs(row: Row, below: list[Row]) -> Iterator[Sign]:
    """One by one, since the first few often settle a wide table."""
    others = [other for other in below if other != row]
    for at, cell in enumerate(row):
        yield _sign(cell, [other[at] for other in others if at < len(other)])


def _sign(cell: str, column: list[str]) -> Sign:
    present = [each for each in column if each and each not in MARKERS]
    if not cell or cell in MARKERS:
        return Sign.NONE
    if is_value(cell):
        return Sign.FAR_NUMBER if _is_far(cell, present) else Sign.USUAL
    if cell in present:
        return Sign.USUAL
    if 2 * sum(map(is_value, present)) > len(present):
        return Sign.WORD
    has_levels = len(present) >= max(_LEAST_CELLS, _LEAST_REPEATS * len(set(present)))
    return Sign.NEW_LEVEL if has_levels else Sign.NONE


def _is_far(cell: str, column: list[str]) -> bool:
    numbers = [float(each.replace(",", ".")) for each in column if _NUMBER.fullmatch(each)]
    if len(numbers) < _LEAST_CELLS or not _NUMBER.fullmatch(cell):
        return False
    if cell.isdecimal() and len(cell) == 4 and int(cell) in _YEARS:
        return not any(number in _YEARS for number in numbers if number.is_integer())
    low, high = min(numbers), max(numbers)
    return not low - 2 * (high - low) <= float(cell.replace(",", ".")) <= high + 2 * (high - low)


def holds_names(top: Row, below: list[Row]) -> bool | None:
    """Whether the top row is a header, or None if the signs disagree."""
    if Sign.WORD in _signs(top, below):
        return True
    values = list(filter(is_value, top))
    if not values:
        columns = zip(*(row for row in below if row != top), strict=False)
        return 2 * sum(cell in column for cell, column in zip(top, columns, strict=False) if cell) <= len(top)
    if _count_up(values):
        return True
    signs = Counter(_signs(top, below))
    if not signs[Sign.USUAL]:
        return True if signs[Sign.FAR_NUMBER] + signs[Sign.NEW_LEVEL] > 1 else None
    # The words look like names, but the numbers look like data.
    return None if signs[Sign.NEW_LEVEL] == len(top) - len(values) > 1 else False


def _count_up(values: list[str]) -> bool:
    """Names can be numbers when they count up: 0, 1, 2 or 2023, 2024."""
    counts = [int(value) for value in values if value.isdecimal() and len(value) <= 4]
    if len(counts) < len(values) or any(second != first + 1 for first, second in pairwise(counts)):
        return False
    return len(counts) >= (2 if counts[0] in _YEARS else 3 if counts[0] == 0 else 5)


def describes_columns(row: Row, below: list[Row]) -> bool:
    """Whether a row under the names holds labels or units. One odd cell beside others may be a mistake."""
    if any(map(is_value, row)):
        return False
    signs, words = Counter(_signs(row, below)), list(filter(is_word, row))
    if signs[Sign.USUAL]:
        return False
    if signs[Sign.WORD]:
        is_lone_unit = len(words) == 1 < len(row) and not words[0][0].isdigit() and "" in row
        return signs[Sign.WORD] + signs[Sign.NEW_LEVEL] > 1 or is_lone_unit
    return signs[Sign.NEW_LEVEL] == sum(map(bool, row)) > 2
