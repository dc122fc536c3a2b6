"""How well ranges hold on test rows, which had no part in making them."""

from typing import NamedTuple

import numpy as np

from forestviz.analysis.explain.intervals import Intervals
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.workers import Cancel

_MOST_ROWS, _STRETCH = 20_000, 2000


class IntervalCheck(NamedTuple):
    intervals: Intervals
    n_rows: int
    share_held: float
    mean_width: float


def check_on_test_rows(run: Run, intervals: Intervals, cancel: Cancel) -> IntervalCheck:
    """The run must have test rows. Of very many, a sample is taken."""
    dataset = run.dataset
    rows = dataset.n_training + some_rows(dataset.n_test, _MOST_ROWS)
    stretches = []
    for start in range(0, len(rows), _STRETCH):
        cancel.check()
        stretches.append(intervals.around(dataset.values[rows[start : start + _STRETCH]]))
    lows, highs = np.concatenate(stretches).T
    targets, weights = dataset.targets[rows], dataset.weights[rows]
    share_held = np.average((lows <= targets) & (targets <= highs), weights=weights)
    mean_width = np.average(highs - lows, weights=weights)
    return IntervalCheck(intervals, len(rows), float(share_held), float(mean_width))
