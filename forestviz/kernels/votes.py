"""A forest's losses as its trees come in. A row costs the same however many classes there are."""

import math
from typing import NamedTuple

import numpy as np

from forestviz.kernels.intrinsics import add_pair, pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.losses import LEAST_PROBABILITY
from forestviz.kernels.structs import TIE, Array, Outputs, Struct
from forestviz.kernels.traverse import output_range

_SMALL_PRODUCT = 1e-280


class VoteTotals(NamedTuple):
    """The rows of one role. The arrays are by row."""

    targets: Array
    weights: Array
    totals: Array  # (rows, outputs)
    counts: Array  # Of the trees that have had a say.
    leaders: Array  # uint32: the class with the largest total


@kernel
def count_tree(
    nodes: Array, outputs: Outputs, at: Array, draws: Array, classify: bool, rows: VoteTotals, losses: Array
) -> None:
    """Take in a tree whose rows ended `at` those nodes. It has no say for a row that is among `draws`.

    `losses` is (2, true classes or 1, 3), for the tree alone and then the forest. It takes the weight, the
    error and the log loss. The log loss of all classes is added to the first.
    """
    if outputs.by_label:  # Compiled apart, for the usual case's sake.
        _count(nodes, Outputs(outputs.slots, outputs.amounts, True), at, draws, True, rows, losses)
    else:
        _count(nodes, Outputs(outputs.slots, outputs.amounts, False), at, draws, classify, rows, losses)


@inner
def _count(
    nodes: Array, outputs: Outputs, at: Array, draws: Array, classify: bool, rows: VoteTotals, losses: Array
) -> None:
    own_weight, own_error, own_logs, own_product = 0.0, 0.0, 0.0, 1.0
    all_weight, all_error, all_logs, all_product = 0.0, 0.0, 0.0, 1.0
    for row in range(len(at)):
        node, totals, target = nodes[at[row]], rows.totals[row], rows.targets[row]
        tree_weight = pick(draws[row] == 0, 1.0, 0.0) if len(draws) else 1.0
        count = rows.counts[row] = rows.counts[row] + tree_weight
        own, whole = rows.weights[row] * tree_weight, pick(count > 0, rows.weights[row], 0.0)
        count = pick(count > 0, count, 1.0)
        if classify:
            label = np.uint32(target)
            chance = _vote(node, outputs, tree_weight, label, totals, rows.leaders, row)
            add_pair(losses[0, label], 0, own, pick(node.label != label, own, 0.0))
            add_pair(losses[1, label], 0, whole, pick(rows.leaders[row] != label, whole, 0.0))
            own_logs, own_product = _add_log(own_logs, own_product, chance, own)
            all_logs, all_product = _add_log(all_logs, all_product, totals[label] / count, whole)
        else:
            value = outputs.amounts[node.value_start]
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
    start, stop = output_range(node, outputs)
    chance, leader = 0.0, leaders[row]
    for value in range(start, stop):
        slot, amount = outputs.slots[np.uint64(value)], outputs.amounts[np.uint64(value)]
        totals[slot] += tree_weight * amount
        chance += pick(slot == label, amount, 0.0)
    for value in range(start, stop):
        slot = outputs.slots[np.uint64(value)]
        leader = pick(
            totals[slot] > totals[leader] * pick(slot < leader, 1 - TIE, 1 + TIE), np.uint32(slot), leader
        )
    leaders[row] = leader
    return chance


@inner
def _add_log(logs: float, product: float, chance: float, weight: float) -> tuple[float, float]:
    """Logarithms are slow, so the chances of rows that weigh 1 are multiplied for as long as they can be."""
    chance = pick(chance > LEAST_PROBABILITY, pick(chance < 1, chance, 1.0), LEAST_PROBABILITY)
    if weight * (weight - 1):
        return logs + weight * math.log(chance), product
    product *= pick(weight > 0, chance, 1.0)
    return (logs + math.log(product), 1.0) if product < _SMALL_PRODUCT else (logs, product)
