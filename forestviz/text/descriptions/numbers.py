"""Numbers as text."""

import math

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import Range
from forestviz.text.figures import number_text


def short_number(value: float) -> str:
    """Three digits, in as few characters as will do."""
    value = float(f"{value:.3g}") if abs(value) >= 9_999.5 else value
    if value and not 1e-3 <= abs(value) < 1e15:
        return f"{value:.3g}" if abs(value) >= 1 else f"{value:.2e}".replace("e-0", "e-").replace(".00e", "e")
    for least, size, suffix in ((1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if abs(value) >= least:
            return number_text(value / size, 3) + suffix
    return number_text(value, 3)


def gain_text(gain: float) -> str:
    """Gains on classes have three decimals. Those on numbers can be of any size."""
    if math.isnan(gain):
        return "–"
    text = f"{abs(gain):.3f}" if gain == 0 or 5e-4 <= abs(gain) < 10 else short_number(abs(gain))
    return "−" * bool(gain < 0) + text


def extra_digits(span: Range) -> int:
    """How many leading digits the numbers of a range have in common."""
    return int(math.log10(max(max(map(abs, span)) / (span[1] - span[0]), 1)))


def target_number(dataset: Dataset, value: float, digits: int = 4) -> str:
    return number_text(value, min(digits + extra_digits(dataset.target_range), 17))


def miss_text(miss: float) -> str:
    """From the prediction less the truth."""
    return f"{signed(miss)[1:]} too {'high' if miss > 0 else 'low'}" if miss else "exactly right"


def signed(value: float) -> str:
    return ("+" if value > 0 else "−" if value < 0 else "") + number_text(abs(value), 3)


def missing_text(n_missing: int, n_rows: int) -> str:
    """Never 0% or 100% unless it is so."""
    share = n_missing / n_rows
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
