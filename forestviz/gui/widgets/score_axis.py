"""The upright axis of a plot of scores."""

import numpy as np

from forestviz.analysis.ranges import Range
from forestviz.analysis.scoring.scores import Score
from forestviz.gui.widgets.axis import Axis
from forestviz.kernels.structs import Array

_MARGIN = 0.06
_LEAST_SPAN = 0.01


def show_score_on(axis: Axis, score: Score) -> None:
    axis.show_as(percent=score.form == "percent", grouped=True)


def score_range(score: Score, values: Array) -> Range:
    """Losses start at 0. Scores that rise towards 1 would be flat on such an axis, and R² can be below it."""
    known = values[np.isfinite(values)]
    high = float(known.max()) if len(known) else 1.0
    low = float(known.min()) if len(known) and score.higher_is_better else 0.0
    span = max(high - low, _LEAST_SPAN) if score.higher_is_better else high or 1.0
    return low - _MARGIN * span, low + (1 + _MARGIN) * span
