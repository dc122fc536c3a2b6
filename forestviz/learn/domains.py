"""The values that a setting may take."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real

from forestviz.text.messages.constraints import directions_by_column
from forestviz.text.messages.settings import numbers, weights_by_class, whole_numbers


@dataclass(frozen=True)
class Span:
    low: float
    high: float = math.inf
    whole: bool = False  # A span of whole numbers includes both its ends.
    open_low: bool = False
    open_high: bool = False

    def __contains__(self, value: object) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real):
            return False
        if self.whole and not isinstance(value, Integral):
            return False
        try:
            number = float(value)
        except OverflowError:
            return False
        above = number > self.low if self.open_low else number >= self.low
        return (
            above
            and math.isfinite(number)
            and (number < self.high if self.open_high else number <= self.high)
        )

    def __str__(self) -> str:
        if self.whole:
            return whole_numbers(self.low, self.high)
        return numbers(self.low, self.high, self.open_low, self.open_high)


@dataclass(frozen=True)
class ClassWeights:
    """Pairs of a class and its weight."""

    def __contains__(self, value: object) -> bool:
        return isinstance(value, tuple) and all(
            isinstance(pair, tuple) and len(pair) == 2 and pair[1] in Span(0) for pair in value
        )

    def __str__(self) -> str:
        return weights_by_class()


@dataclass(frozen=True)
class Directions:
    """Pairs of a column and 1 or -1."""

    def __contains__(self, value: object) -> bool:
        return isinstance(value, tuple) and all(
            isinstance(pair, tuple) and len(pair) == 2 and pair[1] in Span(-1, 1, whole=True) and pair[1] != 0
            for pair in value
        )

    def __str__(self) -> str:
        return directions_by_column()


Domain = Span | ClassWeights | Directions
Words = Mapping[object, str]  # Special values, and what the window calls them.

SHARE = Span(0, 1, open_low=True)
PART = Span(0, 1, open_low=True, open_high=True)
