"""Compare predictions with targets."""

import math
from typing import NamedTuple

import numpy as np

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import TIE, Array

TRAINING, OUT_OF_BAG, VALIDATION, TEST = range(4)  # The roles by which losses are summed.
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


@inner
def _add_losses(
    totals: Array, count: float, target: float, weight: float, classify: bool, sums: Array
) -> None:
    """Add a row's weight, error (a miss or a square) and log loss. It predicts `totals / count`."""
    sums[0] += weight
    if not classify:
        sums[1] += weight * (totals[0] / count - target) ** 2
        return
    chance = totals[np.uint32(target)] / count
    if chance < 1:
        sums[1] += weight * (chance <= 0.5 + TIE and _first_largest(totals) != target)
        sums[2] -= weight * math.log(max(chance, LEAST_PROBABILITY))


@kernel
def sum_losses(
    predictions: Array, targets: Array, weights: Array, groups: Array, classify: bool, sums: Array
) -> None:
    for row in range(len(targets)):
        if weights[row] > 0:
            _add_losses(predictions[row], 1.0, targets[row], weights[row], classify, sums[groups[row]])


class Votes(NamedTuple):
    """A forest's running totals. Training rows come first, and only they have out-of-bag totals."""

    latest: Array  # (rows, outputs): what the newest tree says. It is left all zero.
    totals: Array
    out_totals: Array
    out_counts: Array


@kernel
def count_tree(
    votes: Votes,
    n_trees: int,
    draws: Array,
    targets: Array,
    weights: Array,
    classify: bool,
    own: Array,
    whole: Array,
) -> None:
    """Take in the newest tree, and sum its own losses and the forest's, by role, in one pass."""
    for row in range(len(targets)):
        latest, totals, target, weight = votes.latest[row], votes.totals[row], targets[row], weights[row]
        role = TRAINING if row < len(draws) else TEST
        for slot in range(len(latest)):
            totals[slot] += latest[slot]
        _add_losses(latest, 1.0, target, weight, classify, own[role])
        _add_losses(totals, float(n_trees), target, weight, classify, whole[role])
        if role == TRAINING:
            out_totals = votes.out_totals[row]
            if draws[row] == 0:
                votes.out_counts[row] += 1
                for slot in range(len(latest)):
                    out_totals[slot] += latest[slot]
                _add_losses(latest, 1.0, target, weight, classify, own[OUT_OF_BAG])
            if votes.out_counts[row]:
                _add_losses(out_totals, votes.out_counts[row], target, weight, classify, whole[OUT_OF_BAG])
        for slot in range(len(latest)):
            latest[slot] = 0.0
