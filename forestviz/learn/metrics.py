"""Errors of predictions, by group of rows."""

import numpy as np

from forestviz.kernels.losses import sum_losses
from forestviz.kernels.records import Array

TRAINING, OUT_OF_BAG, VALIDATION, TEST = GROUPS = range(4)
ERROR, LOG_LOSS = range(2)  # ERROR is the misclassification rate, or the mean squared error.


def loss_sums(predictions: Array, targets: Array, weights: Array, classify: bool, groups: Array) -> Array:
    """For each of the `GROUPS` (uint8, by row): the total weight, then each weighted loss."""
    sums = np.zeros((len(GROUPS), 3))
    sum_losses(predictions, targets, weights, groups, classify, sums)
    return sums


def per_weight(sums: Array) -> Array:
    """From `loss_sums` to mean losses; NaN where there is no weight."""
    return np.asarray(sums[..., 1:] / np.where(sums[..., :1] > 0, sums[..., :1], np.nan))


def mean_losses(predictions: Array, targets: Array, weights: Array, classify: bool) -> Array:
    return per_weight(loss_sums(predictions, targets, weights, classify, np.zeros(len(targets), np.uint8))[0])
