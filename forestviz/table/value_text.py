"""Encoded values as text."""

import math

import numpy as np
from numpy.typing import NDArray

from forestviz.table.schema import Column, Comparison, Kind
from forestviz.table.times import DAY
from forestviz.text.figures import number_text
from forestviz.text.messages.columns import missing_value, unseen_value

_LEAST_CUT_DIGITS = 5
_MICROSECONDS = {"D": 86_400_000_000, "m": 60_000_000, "s": 1_000_000, "ms": 1000, "us": 1}


def _date_text(seconds: float, unit: str) -> tuple[str, float]:
    """The moment rounded down to a unit, as text and as seconds."""
    steps = round(seconds * 1e6) // _MICROSECONDS[unit]
    return str(np.datetime64(steps, unit)).replace("T", " "), steps * _MICROSECONDS[unit] / 1e6  # type: ignore[call-overload]


def value_text(column: Column, value: float, most_digits: int | None = None) -> str:
    if math.isnan(value):
        return missing_value()
    if column.is_category:
        return column.categories[int(value)] if value >= 0 else unseen_value()
    if column.kind is Kind.ORDERED:  # A cut between two levels is named after the lower one.
        return column.categories[int(np.clip(value, 0, len(column.categories) - 1))]
    if most_digits is not None and column.kind is Kind.NUMBER:
        return number_text(value, most_digits)
    if most_digits is not None and column.kind is Kind.TIME:
        value = round(value)
    return _shortest(column, value, value, math.nextafter(value, math.inf))


def cut_text(column: Column, threshold: float, known: NDArray[np.float64] | None = None) -> str:
    """A threshold with as many digits as it takes to divide the sorted `known` values as it does itself."""
    if known is None or column.has_levels:
        return value_text(column, threshold)
    return _shortest(column, threshold, *_neighbours(threshold, known))


def written_cut(column: Column, threshold: float, known: NDArray[np.float64] | None) -> tuple[str, bool]:
    """A threshold as its library writes it, and whether the first branch is then below it or up to it."""
    is_strict = column.comparison is Comparison.SINGLE_BELOW
    if column.comparison is Comparison.DOUBLE or column.kind is not Kind.NUMBER:
        return cut_text(column, threshold, known), False
    if known is None:
        with np.errstate(over="ignore"):
            single = np.float32(math.nextafter(threshold, math.inf) if is_strict else threshold)
        return value_text(column, float(str(single))), is_strict
    if not is_strict:
        return cut_text(column, threshold, known), False
    low, high = (math.nextafter(end, math.inf) for end in _neighbours(threshold, known))
    return _shortest(column, threshold, low, high), True


def _neighbours(threshold: float, known: NDArray[np.float64]) -> tuple[float, float]:
    place = int(np.searchsorted(known, threshold, side="right"))
    return known[place - 1] if place else -math.inf, known[place] if place < len(known) else math.inf


def _shortest(column: Column, value: float, low: float, high: float) -> str:
    """The shortest spelling of `value` that reads back as at least `low` and less than `high`."""
    if column.kind is Kind.MONTH:  # A cut between two months is named after the earlier one.
        return str(np.datetime64(math.floor(value), "M"))
    if column.kind is Kind.DATE:
        return _shortest_date(value, low, high, list(_MICROSECONDS))
    if column.kind is Kind.TIME:
        within_day = min(max(value, 0), DAY - 1e-6)
        return _shortest_date(within_day, low, high, list(_MICROSECONDS)[1:]).split()[1]
    for digits in range(_LEAST_CUT_DIGITS, 18):
        text = number_text(value, digits)
        if low <= float(text) < high:
            break
    return text


def _shortest_date(seconds: float, low: float, high: float, units: list[str]) -> str:
    for unit in units:
        text, read_back = _date_text(seconds, unit)
        if low <= read_back < high:
            break
    return text
