"""Numbers as LaTeX, with the digits that a reader needs."""

import math

_DECIMALS = 3
_PLAIN = (1e-6, 1e15)  # Outside this range a number has a power of ten.
ROUNDING = 1e-12  # Beside 1, anything smaller is lost in the last digits of a float.


def shown(value: float, more: int = 0) -> tuple[str, float]:
    """The LaTeX, and the number that it says. `more` adds digits."""
    if not value:
        return "0", 0.0
    if not _PLAIN[0] <= abs(value) < _PLAIN[1]:
        mantissa, exponent = f"{value:.{2 + more}e}".split("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}", float(f"{mantissa}e{exponent}")
    decimals = _decimals(value) + more
    # Such as 56 and 0.0625, which rounding would make longer or less clear.
    for fewer in range(decimals + 2):
        if math.isclose(round(value, fewer), value, rel_tol=ROUNDING):
            decimals = fewer if more < 9 else decimals
            break
    return f"{value:,.{decimals}f}".replace(",", "{,}"), round(value, decimals)


def rounds_to(found: float, value: float) -> bool:
    """Whether a reader who gets `found` is within one unit of the last digit that is shown of `value`."""
    said = shown(value)[1]
    if not said:
        return abs(found) < 0.5 * 10.0**-_DECIMALS
    is_plain = _PLAIN[0] <= abs(value) < _PLAIN[1]
    decimals = _decimals(value) if is_plain else 2 - math.floor(math.log10(abs(value)))
    decimals += is_plain and round(said, decimals) != said
    return abs(found - said) < 0.9999 * 10.0**-decimals


def _decimals(value: float) -> int:
    """Three, as in textbooks. A small number gets two digits, and a large one four."""
    magnitude = math.floor(math.log10(abs(value)))
    return max(_DECIMALS, 1 - magnitude) if magnitude < 1 else max(3 - magnitude, 0)
