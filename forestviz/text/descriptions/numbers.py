"""Numbers as text."""

import math

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import Range
from forestviz.text.figures import number_text
from forestviz.text.language import tr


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
    """Gains on classes have three decimals. Those on numbers can be of any size. `extra` adds digits."""
    if math.isnan(gain):
        return "–"
    size = abs(gain)
    if size == 0 or 5e-4 <= size < 10:
        text = f"{size:.{3 + extra}f}"
    elif extra:
        text = number_text(size, 3 + extra) if size >= 10 else f"{size:.{2 + extra}e}".replace("e-0", "e-")
    else:
        text = short_number(size)
    return f"−{text}" if gain < 0 else text


def extra_digits(span: Range) -> int:
    """How many leading digits the numbers of a range have in common."""
    return int(math.log10(max(max(map(abs, span)) / (span[1] - span[0]), 1)))


def target_number(dataset: Dataset, value: float, digits: int = 4) -> str:
    return number_within(dataset.target_range, value, digits)


def number_within(span: Range, value: float, digits: int = 4) -> str:
    """With that many digits besides those that the whole span shares."""
    return number_text(value, min(digits + extra_digits(span), 17))


def miss_text(miss: float) -> str:
    """From the prediction less the truth."""
    if not miss:
        return tr("exactly right")
    amount = number_text(abs(miss), 3)
    return tr("{amount} too high", amount=amount) if miss > 0 else tr("{amount} too low", amount=amount)


def signed(value: float) -> str:
    return ("+" if value > 0 else "−" if value < 0 else "") + number_text(abs(value), 3)


def missing_text(n_missing: int, n_rows: int) -> str:
    """Never 0% or 100% unless it is so."""
    share = n_missing / n_rows
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
