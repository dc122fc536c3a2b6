"""The values that a setting may take."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real


@dataclass(frozen=True)
class Span:
    low: float
    high: float = math.inf
    whole: bool = False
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
        text = f"a {'whole ' if self.whole else ''}number {'above' if self.open_low else 'from'} {self.low:,}"
        if self.high < math.inf:
            text += f" {'and below' if self.open_high else 'up to'} {self.high:,}"
        return text


@dataclass(frozen=True)
class ClassWeights:
    """Pairs of a class and its weight."""

    def __contains__(self, value: object) -> bool:
        return isinstance(value, tuple) and all(
            isinstance(pair, tuple) and len(pair) == 2 and pair[1] in Span(0) for pair in value
        )

    def __str__(self) -> str:
        return "a dict of weights by class, none negative"


Domain = Span | ClassWeights
Words = Mapping[object, str]  # Special values, and what the window calls them.

SHARE = Span(0, 1, open_low=True)
PART = Span(0, 1, open_low=True, open_high=True)
