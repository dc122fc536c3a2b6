"""The best place to cut an ordered list of entries in two."""

from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import is_restricted, score_restricted_cuts
from forestviz.kernels.score import score_cuts
from forestviz.kernels.structs import LEAST_SIDE, TIE, Array, GrowerParams, NodeStats, Scratch


@inner
def large_enough(count: Any, weight: Any, min_rows: int, min_weight: float) -> Any:
    return (count >= min_rows) & (weight >= min_weight * (1 - TIE))


@inner
def best_cut(
    entries: Array,
    lowest: int,
    min_weight: float,
    direction: int,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> tuple[int, float, int]:
    """The last entry to the left of the best cut, the children's scores, and how many cuts were allowed.

    No cut comes before entry `lowest`, and the lowest of tied cuts wins. With no cut allowed, the score is
    -inf. `scratch.left_weights` is left holding the weight to the left of each cut.
    """
    first, last = 0, len(entries) - 1
    if params.min_leaf_rows > 1 or min_weight > 0:
        first, last = _allowed_cuts(entries, params.min_leaf_rows, min_weight)
    first = max(first, lowest)
    has_one_sum = stats.n_sums == 1
    if params.is_constrained and is_restricted(direction, stats):
        has_one_sum = False
        score_restricted_cuts(entries, direction, stats, scratch)
    elif not has_one_sum:
        score_cuts(entries, stats, params, scratch)

    best, to_beat, n_cuts = 0, -np.inf, 0
    left, left_weight = 0.0, 0.0
    for i in range(last):
        if has_one_sum:  # The usual case, which needs no memory and one division.
            left, left_weight = left + entries[i].target_sum, left_weight + entries[i].weight
            right = stats.target_sum - left
            right_weight = max(stats.weight - left_weight, LEAST_SIDE * stats.weight)
            score = (left * left * right_weight + right * right * left_weight) / (left_weight * right_weight)
            scratch.left_weights[i] = left_weight
        else:
            score = scratch.left_scores[i] + scratch.right_scores[i]
        is_allowed = (entries[i].code != entries[i + 1].code) & (i >= first)
        score = pick(is_allowed, score, -np.inf)
        best = pick(score > to_beat + stats.tolerance, i, best)
        to_beat = score if score > to_beat else to_beat
        n_cuts += is_allowed
    return best, to_beat, n_cuts


@inner
def _allowed_cuts(entries: Array, min_rows: int, min_weight: float) -> tuple[int, int]:
    """The range of entries after which a cut leaves enough on both sides."""
    first, last = 0, len(entries) - 1
    count, weight = entries[first].count, entries[first].weight
    while first < last and not large_enough(count, weight, min_rows, min_weight):
        first += 1
        count, weight = count + entries[first].count, weight + entries[first].weight
    count, weight = entries[last].count, entries[last].weight
    while first < last and not large_enough(count, weight, min_rows, min_weight):
        last -= 1
        count, weight = count + entries[last].count, weight + entries[last].weight
    return first, last
