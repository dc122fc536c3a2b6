"""Numbers as text."""

import math

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import Range
from forestviz.text.figures import grouped, grouped_number, number_text
from forestviz.text.language import tr

LEAST_SQUARED_GAIN = 1e6
_LEAST_GROUPED_TARGET = 1e4  # Smaller targets may be years.


def short_number(value: float) -> str:
    """Three digits, in as few characters as will do."""
    value = float(f"{value:.3g}") if abs(value) >= 9_999.5 else value
    if value and not 1e-3 <= abs(value) < 1e15:
        return f"{value:.3g}" if abs(value) >= 1 else f"{value:.2e}".replace("e-0", "e-").replace(".00e", "e")
    for least, size, suffix in ((1e12, 1e12, "T"), (1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if abs(value) >= least:
            return number_text(value / size, 3) + suffix
    return number_text(value, 3)


def gain_text(gain: float, extra: int = 0) -> str:
    """Gains on classes have three decimals. Those on numbers can be of any size. `extra` adds digits.

    A gain on numbers is in the target's units squared, so a large one is written as a square: 48,700².
    """
    if math.isnan(gain):
        return "–"
    size = abs(gain)
    if size == 0 or 5e-4 <= size < 10:
        text = f"{size:.{3 + extra}f}"
    elif size < 10:
        text = f"{size:.{2 + extra}e}".replace("e-0", "e-") if extra else short_number(size)
    elif size < LEAST_SQUARED_GAIN:
        text = grouped_number(size, 3 + extra)
    else:
        root = grouped_number(float(f"{math.sqrt(size):.{3 + extra}g}"), 3 + extra)
        text = f"({root})²" if "e" in root else f"{root}²"
    return f"−{text}" if gain < 0 else text


def extra_digits(span: Range) -> int:
    """How many leading digits the numbers of a range have in common."""
    return int(math.log10(max(max(map(abs, span)) / (span[1] - span[0]), 1)))


def target_number(dataset: Dataset, value: float, digits: int = 4) -> str:
    return number_within(dataset.target_range, value, digits)


def number_within(span: Range, value: float, digits: int = 4) -> str:
    """With that many digits besides those that the whole span shares."""
    text = number_text(value, min(digits + extra_digits(span), 17))
    return grouped(text) if max(map(abs, span)) >= _LEAST_GROUPED_TARGET else text


def miss_text(miss: float) -> str:
    """From the prediction less the truth."""
    if not miss:
        return tr("exactly right")
    amount = grouped_number(abs(miss), 3)
    return tr("{amount} too high", amount=amount) if miss > 0 else tr("{amount} too low", amount=amount)


def signed(value: float) -> str:
    return ("+" if value > 0 else "−" if value < 0 else "") + grouped_number(abs(value), 3)


def missing_text(n_missing: int, n_rows: int) -> str:
    """Never 0% or 100% unless it is so."""
    share = n_missing / n_rows
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
