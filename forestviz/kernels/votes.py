"""A forest's losses as its trees come in. A row costs the same however many classes there are."""

import math
from typing import NamedTuple

import numpy as np

from forestviz.kernels.intrinsics import add_pair, pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.losses import LEAST_PROBABILITY
from forestviz.kernels.routes import (
    Outputs,
    count_outputs,
    index_of,
    read_output,
)
from forestviz.kernels.structs import TIE, Array, Struct

_SMALL_PRODUCT = 1e-280


class VoteTotals(NamedTuple):
    """The rows of one role. The arrays are by row."""

    targets: Array
    weights: Array
    totals: Array  # (rows, outputs)
    counts: Array  # Of the trees that have been counted.
    leaders: Array  # uint32: the class with the largest total


@kernel
def count_tree(
    outputs: Outputs, at: Array, skipped: Array, classify: bool, rows: VoteTotals, losses: Array
) -> None:
    """Take in a tree whose rows ended `at` those nodes. It is not counted for a row that is `skipped`.

    `losses` is (2, true classes or 1, 3), for the tree alone and then the forest. It takes the weight, the
    error and the log loss. The log loss of all classes is added to the first.
    """
    if outputs.votes:  # Compiled apart, for the usual case's sake.
        _count(
            Outputs(outputs.leaves, outputs.classes, outputs.shares, True), at, skipped, True, rows, losses
        )
    else:
        _count(
            Outputs(outputs.leaves, outputs.classes, outputs.shares, False),
            at,
            skipped,
            classify,
            rows,
            losses,
        )


@inner
def _count(
    outputs: Outputs, at: Array, skipped: Array, classify: bool, rows: VoteTotals, losses: Array
) -> None:
    own_weight, own_error, own_logs, own_product = 0.0, 0.0, 0.0, 1.0
    all_weight, all_error, all_logs, all_product = 0.0, 0.0, 0.0, 1.0
    for row in range(len(at)):
        node, totals, target = outputs.leaves[at[row]], rows.totals[row], rows.targets[row]
        tree_weight = 1.0 - skipped[row] if len(skipped) else 1.0
        count = rows.counts[row] = rows.counts[row] + tree_weight
        own, whole = rows.weights[row] * tree_weight, pick(count > 0, rows.weights[row], 0.0)
        count = pick(count > 0, count, 1.0)
        if classify:
            label = np.uint32(target)
            probability = _vote(node, outputs, tree_weight, label, totals, rows.leaders, row)
            add_pair(losses[0, label], 0, own, pick(index_of(node) != label, own, 0.0))
            add_pair(losses[1, label], 0, whole, pick(rows.leaders[row] != label, whole, 0.0))
            own_logs, own_product = _add_log(own_logs, own_product, probability, own)
            all_logs, all_product = _add_log(all_logs, all_product, totals[label] / count, whole)
        else:
            value = node.number
            totals[0] += tree_weight * value
            own_weight += own
            all_weight += whole
            own_error += own * (value - target) ** 2
            all_error += whole * (totals[0] / count - target) ** 2
    add_pair(losses[0, 0], 0, own_weight, own_error)
    add_pair(losses[1, 0], 0, all_weight, all_error)
    losses[0, 0, 2] = 0.0 - own_logs - math.log(own_product)
    losses[1, 0, 2] = 0.0 - all_logs - math.log(all_product)


@inner
def _vote(
    node: Struct,
    outputs: Outputs,
    tree_weight: float,
    label: np.uint32,
    totals: Array,
    leaders: Array,
    row: int,
) -> float:
    """Add the node's output, and return what it gives `label`. Only a class that gains can take the lead."""
    probability, leader = 0.0, leaders[row]
    for position in range(count_outputs(node, outputs)):
        index, value = read_output(node, outputs, position)
        totals[index] += tree_weight * value
        probability += pick(index == label, value, 0.0)
    for position in range(count_outputs(node, outputs)):
        index, _ = read_output(node, outputs, position)
        to_beat = totals[leader] * pick(index < leader, 1 - TIE, 1 + TIE)
        leader = pick(totals[index] > to_beat, index, leader)
    leaders[row] = leader
    return probability


@inner
def _add_log(logs: float, product: float, probability: float, weight: float) -> tuple[float, float]:
    """Logarithms are slow, so the probabilities of rows that weigh 1 are multiplied while they can be."""
    probability = pick(
        probability > LEAST_PROBABILITY, pick(probability < 1, probability, 1.0), LEAST_PROBABILITY
    )
    if weight * (weight - 1):
        return logs + weight * math.log(probability), product
    product *= pick(weight > 0, probability, 1.0)
    return (logs + math.log(product), 1.0) if product < _SMALL_PRODUCT else (logs, product)
