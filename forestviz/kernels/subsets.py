"""CART's split of a category column: the best two subsets. Missing values count as one more category.

For numbers and for two classes, the best subsets are a cut in the order of the categories' means (Breiman and
others, "Classification and Regression Trees", 1984). With the means red 0.9, blue 0.2 and green 0.6, only
{blue} and {blue, green} need to be tried.
"""

import math
from typing import Any

import numpy as np

from forestviz.kernels.cuts import best_cut, large_enough
from forestviz.kernels.intrinsics import part, pick, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import clipped_gain, is_restricted
from forestviz.kernels.score import finish, term
from forestviz.kernels.sort import make_key, prepare_keys, sorted_key
from forestviz.kernels.structs import SUBSET, TIE, Array, GrowerParams, NodeStats, Scratch, Struct

FEW_CATEGORIES = 10  # Up to this many, every subset can be tried.
_MAX_ORDERINGS = 8
_KEY_STEPS = 2**29


@inner
def search_subsets(
    entries: Array, sides: Array, found: Struct, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    """Leaves in `sides`, for each category present, twice its code plus its side."""
    n_groups = _sum_groups(entries, 0, stats, scratch)
    groups, sides = scratch.groups, part(sides, 0, n_groups)

    # Ordering by mean finds the best subset only for one or two outputs, and only if any leaf size will do.
    ordering_is_exact = stats.n_sums <= 2 and params.min_leaf_rows <= 1 and params.min_leaf_weight == 0
    if n_groups == 2 or ordering_is_exact or n_groups > FEW_CATEGORIES:
        score, left_weight = _try_orderings(entries, sides, stats, params, scratch)
    else:
        score, left_weight = _try_every_subset(entries, sides, stats, params, scratch)

    has_missing = groups[0].code == 0
    flip = sides[int(has_missing)] & 1  # The first category always goes left.
    left_weight += flip * (stats.weight - 2 * left_weight)
    found.gain, found.flip = score - stats.score, flip
    found.kind, found.n_children, found.n_present = SUBSET, 2, n_groups
    found.missing = (sides[0] & 1) ^ flip if has_missing else heavier_side(left_weight, stats.weight)


@inner
def heavier_side(left_weight: Any, weight: float) -> Any:
    return 1 * (left_weight < weight * (0.5 - TIE))


@inner
def _sum_groups(entries: Array, output: int, stats: NodeStats, scratch: Scratch) -> int:
    """Sum each category's entries, note their group, and key the groups by their mean in one output."""
    groups = scratch.groups
    spread = 1.0 if stats.n_outputs > 1 else math.sqrt(stats.impurity / stats.weight)
    last, code, start, target_sum, weight, count = 0, entries[0].code, 0, 0.0, 0.0, 0
    for i in range(len(entries)):
        entry = entries[i]
        is_same = entry.code == code
        last, code, start = last + (not is_same), entry.code, pick(is_same, start, i)
        target_sum = target_sum * is_same + entry.target_sum * (entry.output == output)
        weight, count = weight * is_same + entry.weight, count * is_same + entry.count
        group = groups[np.uint64(last)]
        group.code, group.start, group.weight, group.count = code, start, weight, count
        scratch.branches[i] = last
        # Squeezed between -1 and 1, and rounded so that summation order cannot reorder equal means.
        squeezed = target_sum / (abs(target_sum) + spread * weight)
        scratch.keys[np.uint64(last)] = make_key(int((squeezed + 1) * _KEY_STEPS + 0.5), last)
    groups[last + 1].start = len(entries)
    return last + 1


@inner
def _subset_sums(sums: Array, group: int, value: float) -> None:
    """Given the sum of every subset of the earlier groups, add the subsets that hold this one."""
    without, including = part(sums, 0, 1 << group), tail(sums, 1 << group)
    for subset in range(len(without)):
        including[subset] = without[subset] + value


@inner
def _try_every_subset(
    entries: Array, sides: Array, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> tuple[float, float]:
    """A subset is a bit for each group but the last, which is always on the right."""
    groups, target_sums, last = scratch.groups, scratch.group_target_sums, len(sides) - 1
    entropy = params.entropy and stats.n_sums > 1  # One output holds numbers, even if they stand for classes.
    for cell in range(stats.n_sums * len(sides)):
        target_sums[cell] = 0.0
    for i in range(len(entries)):
        target_sums[np.uint64(entries[i].output * len(sides) + scratch.branches[i])] += entries[i].target_sum

    table, n_subsets = scratch.subsets, 1 << last
    sums, weights, counts, left_terms, right_terms = table[0], table[1], table[2], table[3], table[4]
    sums[0] = weights[0] = counts[0] = 0.0
    for group in range(last):
        _subset_sums(weights, group, groups[group].weight)
        if params.min_leaf_rows > 1:
            _subset_sums(counts, group, float(groups[group].count))
    for subset in range(n_subsets):
        left_terms[subset] = right_terms[subset] = 0.0
    for output in range(stats.n_sums):
        by_group = tail(target_sums, output * len(sides))
        for group in range(last):
            _subset_sums(sums, group, by_group[group])
        last_target_sum = by_group[last]
        for subset in range(n_subsets):
            left_terms[subset] += term(sums[subset], entropy)
            right_terms[subset] += term(sums[subset] + last_target_sum, entropy)

    best, best_subset = -np.inf, 0
    for left in range(1, n_subsets):
        right = np.uint64(n_subsets - 1 - left)
        right_weight = weights[right] + groups[last].weight
        if params.is_constrained and is_restricted(0, stats):  # `sums` has been left with the last output's.
            score = stats.score + clipped_gain(sums[left], weights[left], stats)
            score += clipped_gain(stats.target_sum - sums[left], right_weight, stats)
        else:
            score = finish(left_terms[left], weights[left], entropy)
            score += finish(right_terms[right], right_weight, entropy)
        count = min(counts[left], counts[right] + groups[last].count) if params.min_leaf_rows > 1 else 1.0
        allowed = large_enough(
            count, min(weights[left], right_weight), params.min_leaf_rows, params.min_leaf_weight
        )
        is_better = allowed & (score > best + stats.tolerance)
        best, best_subset = pick(is_better, score, best), pick(is_better, left, best_subset)
    for group in range(len(sides)):
        sides[group] = 2 * groups[group].code + 1 - (best_subset >> group & 1)
    return best, weights[best_subset]


@inner
def _try_orderings(
    entries: Array, sides: Array, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> tuple[float, float]:
    """Order the categories by their mean, or by each large class's share, and cut that order."""
    groups, n_groups, shifts = scratch.groups, len(sides), scratch.branch_ends
    best, left_weight, output = -np.inf, 0.0, -1
    n_orderings = 1 if stats.n_sums <= 2 or n_groups == 2 else min(stats.n_sums, _MAX_ORDERINGS)
    for _ in range(n_orderings):
        if n_orderings > 1:
            output = _next_heaviest(output, stats, scratch)
            _sum_groups(entries, output, stats, scratch)
        shifts[0] = shifts[1] = 0
        if n_groups > 2:
            _reorder(entries, n_groups, scratch)
        ordered = part(scratch.spare_entries, 0, len(entries)) if n_groups > 2 else entries
        cut, score, _ = best_cut(ordered, 0, params.min_leaf_weight, 0, stats, params, scratch)
        if score > best + stats.tolerance:
            best, left_weight = score, scratch.left_weights[cut]
            for group in range(n_groups):
                sides[group] = 2 * groups[group].code + (groups[group].start + shifts[group] > cut)
    return best, left_weight


@inner
def _reorder(entries: Array, n_groups: int, scratch: Scratch) -> None:
    """Copy the entries to `spare_entries` in their groups' key order. `branch_ends` gets each one's move."""
    groups, order, shifts = scratch.groups, scratch.branch_by_code, scratch.branch_ends
    prepare_keys(n_groups, 0, 2 * _KEY_STEPS + 1, scratch)
    for i in range(n_groups):
        key, place = sorted_key(scratch.keys, i, n_groups)
        order[place] = np.uint32(key)
    filled = 0
    for place in range(n_groups):
        group = order[place]
        shifts[group] = filled - groups[group].start
        filled += groups[group + 1].start - groups[group].start
    for i in range(len(entries)):
        scratch.spare_entries[np.uint64(i + shifts[scratch.branches[i]])] = entries[i]


@inner
def _next_heaviest(previous: int, stats: NodeStats, scratch: Scratch) -> int:
    """The output after `previous`, by falling weight and then by number."""
    ceiling = _weight_rank(previous, stats, scratch) if previous >= 0 else 1 << 62
    best, best_rank = 0, -1
    for output in range(stats.n_sums):
        rank = _weight_rank(output, stats, scratch)
        if best_rank < rank < ceiling:
            best, best_rank = output, rank
    return best


@inner
def _weight_rank(output: int, stats: NodeStats, scratch: Scratch) -> int:
    step = int(scratch.output_weights[output] / stats.weight * _KEY_STEPS + 0.5)
    return (step + 1) * stats.n_sums - output
