"""Compare predictions with targets."""

import math

import numpy as np

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import TIE, Array

LEAST_PROBABILITY = 2.0**-52  # Where scikit-learn clips too, so that a sure miss has a finite log loss.


@inner
def _first_largest(scores: Array) -> int:
    best = 0
    for output_index in range(1, len(scores)):
        best = output_index if scores[output_index] > scores[best] * (1 + TIE) else best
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
    """Add each row's weight, error (a miss or a square) and log loss to its group's sums for its class."""
    for row in range(len(targets)):
        said, target, weight = predictions[row], targets[row], weights[row]
        theirs = sums[groups[row], np.uint32(target if classify and weight > 0 else 0)]
        theirs[0] += weight
        if weight > 0 and not classify:
            theirs[1] += weight * (said[0] - target) ** 2
        if weight > 0 and classify:
            probability = said[np.uint32(target)]
            theirs[1] += weight * (probability <= 0.5 + TIE and _first_largest(said) != target)
            theirs[2] -= weight * math.log(min(max(probability, LEAST_PROBABILITY), 1.0))
