"""Monotonic constraints: bounds on a node's value, which is its mean or the share of its second class.

A cut on a constrained column must have its children's values in the right order. The middle of the two then
bounds every node below, from above on one side and from below on the other. A node predicts its mean, clipped
to its bounds, and a split gains only what those clipped values gain.

If "only rises" parts means of 10 and 20, nothing on the left may predict over 15. A later split there into 4
and 18 predicts 4 and 15, and one into 16 and 18 gains nothing.
"""

import math
from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import part
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import LEAST_SIDE, Array, GrowerParams, NodeStats, Scratch, Struct

_LEAST_SHARE = 2.0**-53  # Keeps the logarithms of a pure side finite.


@inner
def clip(value: Any, low: float, high: float) -> Any:
    return min(max(value, low), high)


@inner
def direction_of(column: Struct, params: GrowerParams) -> int:
    return int(column.direction * params.is_constrained)


@inner
def is_restricted(direction: int, stats: NodeStats) -> bool:
    """Whether a constraint bears on the search of a column that has that direction."""
    return (direction != 0) | (stats.low > -np.inf) | (stats.high < np.inf)


@inner
def clipped_gain(target_sum: float, weight: float, stats: NodeStats) -> float:
    """What one side gains by its own value over the node's. It is exactly 0 if both are at one bound."""
    low, high = stats.low - stats.origin, stats.high - stats.origin
    value, parent = clip(target_sum / weight, low, high), clip(stats.target_sum / stats.weight, low, high)
    if stats.n_sums == 1:
        return (value - parent) * (2 * target_sum - weight * (value + parent))
    value = clip(value, _LEAST_SHARE, 1 - _LEAST_SHARE)
    parent = clip(parent, _LEAST_SHARE, 1 - _LEAST_SHARE)
    first, second = math.log2((1 - value) / (1 - parent)), math.log2(value / parent)
    return (weight - target_sum) * first + target_sum * second


@inner
def score_restricted_cuts(entries: Array, direction: int, stats: NodeStats, scratch: Scratch) -> None:
    """As `score_cuts`, with -inf for a cut that goes the wrong way. "Known or missing" goes neither way."""
    left, left_weight = 0.0, 0.0
    for i in range(len(entries) - 1):
        left += entries[i].target_sum * (entries[i].output == stats.n_sums - 1)
        left_weight += entries[i].weight
        right = stats.target_sum - left
        right_weight = max(stats.weight - left_weight, LEAST_SIDE * stats.weight)
        scratch.left_weights[i] = left_weight
        if direction * (right * left_weight - left * right_weight) < 0 and entries[i + 1].code:
            scratch.left_scores[i] = scratch.right_scores[i] = -np.inf
        else:
            scratch.left_scores[i] = stats.score + clipped_gain(left, left_weight, stats)
            scratch.right_scores[i] = clipped_gain(right, right_weight, stats)


@inner
def narrow_bounds(left: Struct, right: Struct, direction: int, draws: Array, targets: Array) -> None:
    """Of the two pending nodes below a cut on a constrained column. They come with their parent's."""
    middle = _value(left, draws, targets) / 2 + _value(right, draws, targets) / 2
    if direction > 0:
        left.high = right.low = middle
    else:
        left.low = right.high = middle


@inner
def _value(node: Struct, draws: Array, targets: Array) -> Any:
    own = part(draws, node.start, node.stop)
    origin, total, weight = targets[own[0].row], 0.0, 0.0
    for i in range(len(own)):
        total += own[i].weight * (targets[own[i].row] - origin)
        weight += own[i].weight
    return clip(origin + total / weight, node.low, node.high)
