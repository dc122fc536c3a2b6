"""Errors of predictions, by group of rows."""

import numpy as np

from forestviz.kernels.losses import sum_losses
from forestviz.kernels.structs import Array

TRAINING, OUT_OF_BAG, VALIDATION, TEST = GROUPS = range(4)
ERROR, LOG_LOSS, BALANCED_ERROR = range(3)  # ERROR is the misclassification rate, or the mean squared error.


def loss_sums(predictions: Array, targets: Array, weights: Array, classify: bool, groups: Array) -> Array:
    """(groups, true classes or 1, 3): the weight, the weighted error and the weighted log loss.

    `groups` is uint8, and has one of `GROUPS` for each row.
    """
    sums = np.zeros((len(GROUPS), predictions.shape[1], 3))
    sum_losses(predictions, targets, weights, groups, classify, sums)
    return sums


def per_weight(sums: Array) -> Array:
    """From the last two axes of `loss_sums` to the three mean losses; NaN where there is no weight."""
    totals, class_weights = sums.sum(axis=-2), sums[..., 0]
    means = np.empty(totals.shape)
    with np.errstate(invalid="ignore"):
        means[..., :BALANCED_ERROR] = totals[..., 1:] / totals[..., :1]
        is_present = class_weights > 0
        class_errors = sums[..., 1] / class_weights
        means[..., BALANCED_ERROR] = class_errors.sum(axis=-1, where=is_present) / is_present.sum(axis=-1)
    return means


def mean_losses(predictions: Array, targets: Array, weights: Array, classify: bool) -> Array:
    return per_weight(loss_sums(predictions, targets, weights, classify, np.zeros(len(targets), np.uint8))[0])
