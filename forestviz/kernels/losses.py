"""Compare predictions with targets."""

import math

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import TIE, Array

LEAST_PROBABILITY = 2.0**-52  # Where scikit-learn clips too, so that a sure miss has a finite log loss.


@inner
def _first_largest(scores: Array) -> int:
    best = 0
    for slot in range(1, len(scores)):
        best = slot if scores[slot] > scores[best] * (1 + TIE) else best
    return best


@kernel
def pick_classes(scores: Array, labels: Array) -> None:
    """Each row's class of highest probability. A tie goes to the first, whatever rounding says."""
    for row in range(len(scores)):
        labels[row] = _first_largest(scores[row])


@kernel
def sum_losses(
    predictions: Array, targets: Array, weights: Array, groups: Array, classify: bool, sums: Array
) -> None:
    """Add up, for each group of rows: weight, error (misses or squares), and log loss."""
    for row in range(len(targets)):
        group, weight = groups[row], weights[row]
        if weight == 0:
            continue
        sums[group, 0] += weight
        if classify:
            label = int(targets[row])
            sums[group, 1] += weight * (_first_largest(predictions[row]) != label)
            sums[group, 2] -= weight * math.log(max(predictions[row, label], LEAST_PROBABILITY))
        else:
            sums[group, 1] += weight * (predictions[row, 0] - targets[row]) ** 2
