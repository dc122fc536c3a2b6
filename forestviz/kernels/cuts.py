"""The best place to cut an ordered list of runs in two."""

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.records import TIE, Array, Rules, Scratch, Totals
from forestviz.kernels.score import score_cuts


@inner
def large_enough(count: float, weight: float, min_rows: int, min_weight: float) -> bool:
    return count >= min_rows and weight >= min_weight * (1 - TIE)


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
    gains, allowed = scratch.gains[first:last], runs[first:]
    best, n_cuts = -np.inf, 0
    for i in range(len(gains)):
        between_codes = allowed[i].code != allowed[i + 1].code
        gains[i] += _BARRED[np.uint8(between_codes)]
        best = gains[i] if gains[i] > best else best
        n_cuts += between_codes
    for i in range(len(gains)):
        if gains[i] >= best - totals.tolerance:
            return first + i, gains[i], n_cuts
    return 0, -np.inf, 0


_BARRED = np.array([-np.inf, 0.0])  # A look-up, where a test would be mispredicted half the time.
