"""Sentinel values: numbers such as -999 that a table holds in place of a missing value."""

import re

import numpy as np
from numpy.typing import NDArray

_NINES = re.compile(r"-9|-?9+[789](\.9+)?")
_ROUND_NEGATIVE = re.compile(r"-\d0*")
_MOST_AT_ONE_END = 3  # Surveys have a code for each reason, such as 97, 98 and 99.
_MANY_VALUES = 10  # Among fewer, any value may lie apart from the others.
_MANY_REPEATS = 5


def find_sentinels(numbers: NDArray[np.number], n_distinct: int) -> tuple[float, ...]:
    """The repeated values at either end of the sorted `numbers` that lie far from all the others."""
    return (*_at_start(numbers, n_distinct), *_at_start(numbers[::-1], n_distinct))


def _at_start(numbers: NDArray[np.number], n_distinct: int) -> list[float]:
    """`numbers` rise or fall."""
    values: list[float] = []
    n_found, others = 0, numbers
    while len(values) < min(_MOST_AT_ONE_END, n_distinct - 2):
        values.append(float(others[0]))
        others = others[(others != others[0]).argmax() :]
        n_repeats = len(numbers) - len(others)
        if n_repeats > 1 and _is_apart(values[-1], others, n_repeats, n_distinct - len(values)):
            n_found = len(values)
        if not (_is_nines(others[0]) and _is_nines(values[-1])):
            break
    return values[:n_found]


def _is_apart(value: float, others: NDArray[np.number], n_repeats: int, n_others: int) -> bool:
    """The more a value looks like a code, the nearer it may lie. A cap on a real range lies nearer still."""
    nearest, farthest = float(others[0]), float(others[-1])
    gap, span = abs(nearest - value), abs(farthest - nearest)
    is_only_negative = value < 0 <= nearest and gap > 1
    if _is_nines(value) and (gap > 2 * span or (value < -9 and (is_only_negative or gap > span / 2))):
        return True
    if n_others < _MANY_VALUES:
        return value < 0 <= nearest and gap > 10 * span
    if _ROUND_NEGATIVE.fullmatch(f"{value:.12g}"):
        return is_only_negative or gap > 2 * span
    return n_repeats >= _MANY_REPEATS and gap > 3 * span


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.12g}"))
