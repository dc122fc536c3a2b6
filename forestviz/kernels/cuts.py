"""The best place to cut an ordered list of runs in two."""

from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner
from forestviz.kernels.score import score_cuts
from forestviz.kernels.structs import TIE, Array, GrowerParams, NodeStats, Scratch

LEAST_SIDE = 1e-14  # Of the node's weight. What subtraction leaves of a lighter side is only rounding.


@inner
def large_enough(count: Any, weight: Any, min_rows: int, min_weight: float) -> Any:
    return (count >= min_rows) & (weight >= min_weight * (1 - TIE))


@inner
def best_cut(
    runs: Array, lowest: int, min_weight: float, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> tuple[int, float, int]:
    """The last run to the left of the best cut, the children's scores, and how many cuts were allowed.

    No cut comes before run `lowest`, and the lowest of tied cuts wins. With no cut allowed, the score is
    -inf. `scratch.left_weights` is left holding the weight to the left of each cut.
    """
    first, last = 0, len(runs) - 1
    if params.min_leaf_rows > 1 or min_weight > 0:
        first, last = _allowed_cuts(runs, params.min_leaf_rows, min_weight)
    first = max(first, lowest)
    has_one_sum = totals.n_slots == 1
    if not has_one_sum:
        score_cuts(runs, totals, params, scratch)

    best, to_beat, n_cuts = 0, -np.inf, 0
    left, left_weight = 0.0, 0.0
    for i in range(last):
        if has_one_sum:  # The usual case, which needs no memory and one division.
            left, left_weight = left + runs[i].amount, left_weight + runs[i].weight
            right = totals.amount - left
            right_weight = max(totals.weight - left_weight, LEAST_SIDE * totals.weight)
            score = (left * left * right_weight + right * right * left_weight) / (left_weight * right_weight)
            scratch.left_weights[i] = left_weight
        else:
            score = scratch.left_scores[i] + scratch.right_scores[i]
        is_allowed = (runs[i].code != runs[i + 1].code) & (i >= first)
        score = pick(is_allowed, score, -np.inf)
        best = pick(score > to_beat + totals.tolerance, i, best)
        to_beat = score if score > to_beat else to_beat
        n_cuts += is_allowed
    return best, to_beat, n_cuts


@inner
def _allowed_cuts(runs: Array, min_rows: int, min_weight: float) -> tuple[int, int]:
    """The range of runs after which a cut leaves enough on both sides."""
    first, last = 0, len(runs) - 1
    count, weight = runs[first].count, runs[first].weight
    while first < last and not large_enough(count, weight, min_rows, min_weight):
        first += 1
        count, weight = count + runs[first].count, weight + runs[first].weight
    count, weight = runs[last].count, runs[last].weight
    while first < last and not large_enough(count, weight, min_rows, min_weight):
        last -= 1
        count, weight = count + runs[last].count, weight + runs[last].weight
    return first, last
