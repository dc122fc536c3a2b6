"""Numbers as text."""

import math
import re

import numpy as np


def number_text(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, and every digit before the point."""
    if not math.isfinite(value) or not (value == 0 or 1e-5 <= abs(value) < 1e16):
        return f"{value:.{digits}g}"
    digits = max(digits, len(str(int(abs(value)))))
    return np.format_float_positional(value + 0.0, precision=digits, fractional=False, trim="-")


def grouped(number: str) -> str:
    """A written number, with commas between its thousands."""
    return re.sub(r"\d+", lambda whole: f"{int(whole[0]):,}", number, count=1)


def grouped_number(value: float, digits: int = 4) -> str:
    """For an amount that is only read. A column's own values may be years, or be typed back."""
    return grouped(number_text(value, digits))


def count_text(count: float | np.integer) -> str:
    """A number of rows, with decimals only where rows are fractional."""
    return f"{count:,.2f}".rstrip("0").rstrip(".") if count == 0 or count >= 0.005 else f"{count:.1g}"
