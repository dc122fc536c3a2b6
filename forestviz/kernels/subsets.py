"""CART's split of a category column: the best two subsets. Missing values count as one more category."""

import math
from typing import Any

import numpy as np

from forestviz.kernels.cuts import best_cut, large_enough
from forestviz.kernels.intrinsics import part, pick, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.score import finish, term
from forestviz.kernels.sort import make_key, prepare_keys, sorted_key
from forestviz.kernels.structs import SUBSET, TIE, Array, GrowerParams, NodeStats, Scratch, Struct

FEW_CATEGORIES = 10  # Up to this many, every subset can be tried.
_MAX_ORDERINGS = 8
_KEY_STEPS = 2**29


@inner
def search_subsets(
    runs: Array, sides: Array, found: Struct, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    """Leaves in `sides`, for each category present, twice its code plus its side."""
    n_groups = _sum_groups(runs, 0, totals, scratch)
    groups, sides = scratch.groups, part(sides, 0, n_groups)

    # Ordering by mean finds the best subset only for one or two slots, and only if any leaf size will do.
    ordering_is_exact = totals.n_slots <= 2 and params.min_leaf_rows <= 1 and params.min_leaf_weight == 0
    if n_groups == 2 or ordering_is_exact or n_groups > FEW_CATEGORIES:
        score, left_weight = _try_orderings(runs, sides, totals, params, scratch)
    else:
        score, left_weight = _try_every_subset(runs, sides, totals, params, scratch)

    has_missing = groups[0].code == 0
    flip = sides[int(has_missing)] & 1  # The first category always goes left.
    left_weight += flip * (totals.weight - 2 * left_weight)
    found.gain, found.flip = score - totals.score, flip
    found.kind, found.n_children, found.n_present = SUBSET, 2, n_groups
    found.missing = (sides[0] & 1) ^ flip if has_missing else heavier_side(left_weight, totals.weight)


@inner
def heavier_side(left_weight: Any, weight: float) -> Any:
    return 1 * (left_weight < weight * (0.5 - TIE))


@inner
def _sum_groups(runs: Array, slot: int, totals: NodeStats, scratch: Scratch) -> int:
    """Sum each category's runs, note each run's group, and key the groups by their mean in one slot."""
    groups = scratch.groups
    spread = 1.0 if totals.n_outputs > 1 else math.sqrt(totals.impurity / totals.weight)
    last, code, start, amount, weight, count = 0, runs[0].code, 0, 0.0, 0.0, 0
    for i in range(len(runs)):
        run = runs[i]
        is_same = run.code == code
        last, code, start = last + (not is_same), run.code, pick(is_same, start, i)
        amount = amount * is_same + run.amount * (run.slot == slot)
        weight, count = weight * is_same + run.weight, count * is_same + run.count
        group = groups[np.uint64(last)]
        group.code, group.start, group.weight, group.count = code, start, weight, count
        scratch.branches[i] = last
        # Squeezed between -1 and 1, and rounded so that summation order cannot reorder equal means.
        squeezed = amount / (abs(amount) + spread * weight)
        scratch.keys[np.uint64(last)] = make_key(int((squeezed + 1) * _KEY_STEPS + 0.5), last)
    groups[last + 1].start = len(runs)
    return last + 1


@inner
def _subset_sums(sums: Array, group: int, value: float) -> None:
    """Given the sum of every subset of the earlier groups, add the subsets that hold this one."""
    without, including = part(sums, 0, 1 << group), tail(sums, 1 << group)
    for subset in range(len(without)):
        including[subset] = without[subset] + value


@inner
def _try_every_subset(
    runs: Array, sides: Array, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> tuple[float, float]:
    """A subset is a bit for each group but the last, which is always on the right."""
    groups, amounts, last = scratch.groups, scratch.group_amounts, len(sides) - 1
    entropy = params.entropy and totals.n_slots > 1  # One slot holds numbers, even if they stand for classes.
    for cell in range(totals.n_slots * len(sides)):
        amounts[cell] = 0.0
    for i in range(len(runs)):
        amounts[np.uint64(runs[i].slot * len(sides) + scratch.branches[i])] += runs[i].amount

    table, n_subsets = scratch.subsets, 1 << last
    sums, weights, counts, left_terms, right_terms = table[0], table[1], table[2], table[3], table[4]
    sums[0] = weights[0] = counts[0] = 0.0
    for group in range(last):
        _subset_sums(weights, group, groups[group].weight)
        if params.min_leaf_rows > 1:
            _subset_sums(counts, group, float(groups[group].count))
    for subset in range(n_subsets):
        left_terms[subset] = right_terms[subset] = 0.0
    for slot in range(totals.n_slots):
        by_group = tail(amounts, slot * len(sides))
        for group in range(last):
            _subset_sums(sums, group, by_group[group])
        last_amount = by_group[last]
        for subset in range(n_subsets):
            left_terms[subset] += term(sums[subset], entropy)
            right_terms[subset] += term(sums[subset] + last_amount, entropy)

    best, best_subset = -np.inf, 0
    for left in range(1, n_subsets):
        right = np.uint64(n_subsets - 1 - left)
        right_weight = weights[right] + groups[last].weight
        score = finish(left_terms[left], weights[left], entropy)
        score += finish(right_terms[right], right_weight, entropy)
        count = min(counts[left], counts[right] + groups[last].count) if params.min_leaf_rows > 1 else 1.0
        allowed = large_enough(
            count, min(weights[left], right_weight), params.min_leaf_rows, params.min_leaf_weight
        )
        is_better = allowed & (score > best + totals.tolerance)
        best, best_subset = pick(is_better, score, best), pick(is_better, left, best_subset)
    for group in range(len(sides)):
        sides[group] = 2 * groups[group].code + 1 - (best_subset >> group & 1)
    return best, weights[best_subset]


@inner
def _try_orderings(
    runs: Array, sides: Array, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> tuple[float, float]:
    """Order the categories by their mean, or by each large class's share, and cut that order."""
    groups, n_groups, shifts = scratch.groups, len(sides), scratch.branch_ends
    best, left_weight, slot = -np.inf, 0.0, -1
    n_orderings = 1 if totals.n_slots <= 2 or n_groups == 2 else min(totals.n_slots, _MAX_ORDERINGS)
    for _ in range(n_orderings):
        if n_orderings > 1:
            slot = _next_heaviest(slot, totals, scratch)
            _sum_groups(runs, slot, totals, scratch)
        shifts[0] = shifts[1] = 0
        if n_groups > 2:
            _reorder(runs, n_groups, scratch)
        ordered = part(scratch.spare_runs, 0, len(runs)) if n_groups > 2 else runs
        cut, score, _ = best_cut(ordered, 0, params.min_leaf_weight, totals, params, scratch)
        if score > best + totals.tolerance:
            best, left_weight = score, scratch.left_weights[cut]
            for group in range(n_groups):
                sides[group] = 2 * groups[group].code + (groups[group].start + shifts[group] > cut)
    return best, left_weight


@inner
def _reorder(runs: Array, n_groups: int, scratch: Scratch) -> None:
    """Copy the runs to `spare_runs` in their groups' key order. `branch_ends` gets how far each moved."""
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
    for i in range(len(runs)):
        scratch.spare_runs[np.uint64(i + shifts[scratch.branches[i]])] = runs[i]


@inner
def _next_heaviest(previous: int, totals: NodeStats, scratch: Scratch) -> int:
    """The slot after `previous`, by falling weight and then by number."""
    ceiling = _weight_rank(previous, totals, scratch) if previous >= 0 else 1 << 62
    best, best_rank = 0, -1
    for slot in range(totals.n_slots):
        rank = _weight_rank(slot, totals, scratch)
        if best_rank < rank < ceiling:
            best, best_rank = slot, rank
    return best


@inner
def _weight_rank(slot: int, totals: NodeStats, scratch: Scratch) -> int:
    step = int(scratch.slot_weights[slot] / totals.weight * _KEY_STEPS + 0.5)
    return (step + 1) * totals.n_slots - slot
