"""The score of a set of rows. A split's gain is its children's scores less its parent's.

With slot sums S and total weight W, the score is ΣS²/W for Gini and variance alike, and ΣS·log S - W·log W
for entropy.
"""

import math

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.structs import Array, GrowerParams, NodeStats, Scratch

_WHOLE_TERMS = np.arange(4096.0) * np.log2(np.maximum(np.arange(4096.0), 1))


@inner
def x_log_x(x: float) -> float:
    if x < len(_WHOLE_TERMS) and x == int(x):
        return _WHOLE_TERMS[np.uint32(x)]
    return x * math.log2(x)


@inner
def term(slot_sum: float, entropy: bool) -> float:
    return x_log_x(slot_sum) if entropy else slot_sum * slot_sum


@inner
def finish(terms: float, weight: float, entropy: bool) -> float:
    return terms - x_log_x(weight) if entropy else terms / weight


@inner
def score_runs(runs: Array, params: GrowerParams, scratch: Scratch) -> tuple[float, float, int]:
    """The score, weight and row count of some runs."""
    sums = scratch.terms
    weight, count, terms = 0.0, 0, 0.0
    for i in range(len(runs)):
        sums[runs[i].slot] = 0.0
    for i in range(len(runs)):
        sums[runs[i].slot] += runs[i].amount
        weight += runs[i].weight
        count += runs[i].count
    for i in range(len(runs)):
        terms += term(sums[runs[i].slot], params.entropy)
        sums[runs[i].slot] = 0.0
    return finish(terms, weight, params.entropy), weight, count


@inner
def score_cuts(runs: Array, totals: NodeStats, params: GrowerParams, scratch: Scratch) -> None:
    """Score both sides of a cut after each run but the last.

    Each side is summed from its own end. Subtracting from the total would lose a side of tiny weight.
    """
    lefts, rights, left_weights = scratch.left_scores, scratch.right_scores, scratch.left_weights
    last = len(runs) - 1
    left, right, left_weight, right_weight = 0.0, 0.0, 0.0, 0.0
    for slot in range(2 * totals.n_slots):
        scratch.sums[slot] = scratch.terms[slot] = 0.0
    for i in range(last):
        first, final = runs[i], runs[np.uint64(last - i)]
        left += _add(np.uint64(2 * first.slot), first.amount, params.entropy, scratch)
        right += _add(np.uint64(2 * final.slot + 1), final.amount, params.entropy, scratch)
        left_weight, right_weight = left_weight + first.weight, right_weight + final.weight
        lefts[i], left_weights[i] = finish(left, left_weight, params.entropy), left_weight
        rights[np.uint64(last - i - 1)] = finish(right, right_weight, params.entropy)


@inner
def _add(slot: np.uint64, amount: float, entropy: bool, scratch: Scratch) -> float:
    """Add to a slot's sum, and return the change in its term."""
    before = scratch.sums[slot]
    scratch.sums[slot] = before + amount
    if not entropy:
        return amount * (before + before + amount)
    old_term = scratch.terms[slot]
    scratch.terms[slot] = x_log_x(before + amount)
    return scratch.terms[slot] - old_term
