"""Standard errors: how much a score would change with other rows."""

import math
from collections.abc import Sequence

import numpy as np

from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.scores import Score
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import key_for, uniform
from forestviz.model.arrays import root_mean_square


def standard_error(values: Array, shares: Array) -> float:
    """Of the mean of the values, given weights that add up to 1."""
    if len(values) < 2:
        return math.nan
    parts = shares * (values - shares @ values)
    return root_mean_square(parts, np.ones(len(parts))) * len(parts) / math.sqrt(len(parts) - 1)


def jackknife(scored: Predictions, scores: Sequence[Score], n_groups: int = 10) -> Array:
    """The standard error of each score, from leaving out each of that many groups of rows in turn."""
    return jackknife_error(left_out_scores(scored, scores, n_groups))


def left_out_scores(scored: Predictions, scores: Sequence[Score], n_groups: int) -> Array:
    """Of shape (groups, scores). The groups depend only on the number of rows."""
    n_rows = len(scored.targets)
    n_groups = min(n_groups, n_rows)
    if n_groups < 2:
        return np.full((1, len(scores)), np.nan)
    groups = np.argsort(uniform(key_for(0, "jackknife"), n_rows)) % n_groups
    parts = (scored.part(np.flatnonzero(groups != group)) for group in range(n_groups))
    return np.array([[score.measure(part) for score in scores] for part in parts])


def jackknife_error(left_out: Array) -> Array:
    return np.asarray(left_out.std(axis=0) * math.sqrt(len(left_out) - 1))
