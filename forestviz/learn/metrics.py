"""Errors of predictions, by group of rows."""

import numpy as np

from forestviz.kernels.losses import sum_losses
from forestviz.kernels.records import Array

ERROR, LOG_LOSS = range(2)  # ERROR is the misclassification rate, or the mean squared error.


def mean_losses(
    predictions: Array,
    targets: Array,
    weights: Array,
    classify: bool,
    groups: Array | None = None,
    n_groups: int = 1,
) -> Array:
    """Weighted means of shape (groups, 2), NaN for a group without weight. `groups` is uint8, by row."""
    sums = np.zeros((n_groups, 3))
    groups = np.zeros(len(targets), np.uint8) if groups is None else groups
    sum_losses(predictions, targets, weights, groups, classify, sums)
    return np.asarray(sums[:, 1:] / np.where(sums[:, :1] > 0, sums[:, :1], np.nan))
