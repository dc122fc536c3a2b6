"""The best place to cut an ordered list of runs in two."""

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.records import TIE, Array, Rules, Scratch, Totals
from forestviz.kernels.score import score_cuts
from forestviz.kernels.views import part, tail


@inner
def large_enough(count: float, weight: float, min_rows: int, min_weight: float) -> bool:
    return (count >= min_rows) & (weight >= min_weight * (1 - TIE))


@inner
def best_cut(
    runs: Array, min_weight: float, totals: Totals, rules: Rules, scratch: Scratch
) -> tuple[int, float, int]:
    """The last run to the left of the best cut, the children's scores, and how many cuts were allowed.

    The lowest of tied cuts wins. With no cut allowed, the score is -inf.
    """
    first, last = 0, len(runs) - 1
    count, weight = runs[first].count, runs[first].weight
    while first < last and not large_enough(count, weight, rules.min_leaf_rows, min_weight):
        first += 1
        count, weight = count + runs[first].count, weight + runs[first].weight
    count, weight = runs[last].count, runs[last].weight
    while first < last and not large_enough(count, weight, rules.min_leaf_rows, min_weight):
        last -= 1
        count, weight = count + runs[last].count, weight + runs[last].weight

    score_cuts(runs, totals, rules, scratch)
    lefts, rights, allowed = (
        part(scratch.left_scores, first, last),
        tail(scratch.right_scores, first),
        tail(runs, first),
    )
    best, to_beat, n_cuts = 0, -np.inf, 0
    for i in range(len(lefts)):
        between_codes = allowed[i].code != allowed[i + 1].code
        score = lefts[i] + rights[i] + _BARRED[np.uint8(between_codes)]
        best += (i - best) * (score > to_beat + totals.tolerance)
        to_beat = score if score > to_beat else to_beat
        n_cuts += between_codes
    return first + best, lefts[best] + rights[best] if n_cuts else -np.inf, n_cuts


_BARRED = np.array([-np.inf, 0.0])  # A look-up, where a test would be mispredicted half the time.
