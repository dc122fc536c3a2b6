"""How two models of one table differ: in their predictions, and in their trees."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.rows import RowSet
from forestviz.analysis.run import Run
from forestviz.kernels.records import Array
from forestviz.learn.tree import likeliest
from forestviz.learn.workers import Cancel

_NOTICEABLE = 0.1  # Of the target's standard deviation.


@dataclass(frozen=True, eq=False)
class Change:
    before: Run
    after: Run
    flipped: RowSet  # Rows with another class, or a noticeably different number.
    n_better: int
    n_test: int  # How many of them are test rows now.


def compare(before: Run, after: Run, cancel: Cancel) -> Change:
    """Both have the same table and target. Rows that either leaves out are passed over."""
    problem = after.problem
    shared, old_rows, rows = np.intersect1d(before.problem.table_rows, problem.table_rows, True, True)
    old, new = _answers(before, cancel)[old_rows], _answers(after, cancel)[rows]
    truth = problem.targets[rows]
    if problem.classes:
        flips, is_better, name = old != new, new == truth, "predictions that flipped"
    else:
        flips = np.abs(new - old) > _NOTICEABLE * problem.training.targets.std()
        is_better = np.abs(new - truth) < np.abs(old - truth)
        name = "predictions that moved by over a tenth of the target's standard deviation"
    n_test = np.count_nonzero(rows[flips] >= problem.n_training)
    return Change(before, after, RowSet(shared[flips], name), int((flips & is_better).sum()), int(n_test))


def _answers(run: Run, cancel: Cancel) -> Array:
    predictions = run.predictions(cancel)
    return likeliest(predictions) if run.model.classes else predictions[:, 0]
