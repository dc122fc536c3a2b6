"""Scores as text."""

import math

from forestviz.analysis.scoring.scores import Score
from forestviz.kernels.structs import Array
from forestviz.text.figures import number_text

_MOST_IN_FULL, _MOST_IN_BRIEF = 1e12, 1e7


def amount_text(value: float, brief: bool = False) -> str:
    """Three digits, grouped by thousands: 26,100. A `brief` text fits under a thumbnail."""
    rounded = float(f"{abs(value):.3g}")
    if rounded and not 1e-4 <= rounded < (_MOST_IN_BRIEF if brief else _MOST_IN_FULL):
        text = f"{rounded:.2e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    else:
        text = f"{rounded:,.0f}" if rounded >= 1000 else number_text(rounded, 3)
    return f"−{text}" if value < 0 else text


def score_text(score: Score, value: float | Array, brief: bool = False) -> str:
    value = float(value)
    if math.isnan(value):
        return "–"
    if score.form == "amount" or abs(value) >= 100:
        return amount_text(value, brief)
    return (f"{value:z.1%}" if score.form == "percent" else f"{value:z.3f}").replace("-", "−")
