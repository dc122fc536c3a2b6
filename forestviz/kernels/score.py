"""The score of a set of rows. A split's gain is its children's scores less its parent's.

With output sums S and total weight W, the score is ΣS²/W for Gini and variance alike, and ΣS·log S - W·log W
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
def squared(x: float) -> float:
    """numba makes a loop of `x ** 2`, and the builder's loops are not unrolled."""
    return x * x


@inner
def term(output_sum: float, entropy: bool) -> float:
    return x_log_x(output_sum) if entropy else output_sum * output_sum


@inner
def finish(terms: float, weight: float, entropy: bool) -> float:
    return terms - x_log_x(weight) if entropy else terms / weight


@inner
def score_entries(entries: Array, params: GrowerParams, scratch: Scratch) -> tuple[float, float, int]:
    """The score, weight and row count of some entries."""
    sums = scratch.terms
    weight, count, terms = 0.0, 0, 0.0
    for i in range(len(entries)):
        sums[entries[i].output] = 0.0
    for i in range(len(entries)):
        sums[entries[i].output] += entries[i].target_sum
        weight += entries[i].weight
        count += entries[i].count
    for i in range(len(entries)):
        terms += term(sums[entries[i].output], params.entropy)
        sums[entries[i].output] = 0.0
    return finish(terms, weight, params.entropy), weight, count


@inner
def score_cuts(entries: Array, stats: NodeStats, params: GrowerParams, scratch: Scratch) -> None:
    """Score both sides of a cut after each entry but the last.

    Each side is summed from its own end. Subtracting from the total would lose a side of tiny weight.
    """
    lefts, rights, left_weights = scratch.left_scores, scratch.right_scores, scratch.left_weights
    last = len(entries) - 1
    left, right, left_weight, right_weight = 0.0, 0.0, 0.0, 0.0
    for output in range(2 * stats.n_sums):
        scratch.sums[output] = scratch.terms[output] = 0.0
    for i in range(last):
        first, final = entries[i], entries[np.uint64(last - i)]
        left += _add(np.uint64(2 * first.output), first.target_sum, params.entropy, scratch)
        right += _add(np.uint64(2 * final.output + 1), final.target_sum, params.entropy, scratch)
        left_weight, right_weight = left_weight + first.weight, right_weight + final.weight
        lefts[i], left_weights[i] = finish(left, left_weight, params.entropy), left_weight
        rights[np.uint64(last - i - 1)] = finish(right, right_weight, params.entropy)


@inner
def _add(output: np.uint64, target_sum: float, entropy: bool, scratch: Scratch) -> float:
    """Add to an output's sum, and return the change in its term."""
    before = scratch.sums[output]
    scratch.sums[output] = before + target_sum
    if not entropy:
        return target_sum * (before + before + target_sum)
    old_term = scratch.terms[output]
    scratch.terms[output] = x_log_x(before + target_sum)
    return scratch.terms[output] - old_term
