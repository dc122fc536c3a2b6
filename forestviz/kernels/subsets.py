"""CART's split of a category column: the best two subsets. Missing values count as one more category."""

import math

import numpy as np

from forestviz.kernels.cuts import best_cut, large_enough
from forestviz.kernels.jit import inner
from forestviz.kernels.records import SUBSET, TIE, Array, Record, Rules, Scratch, Totals
from forestviz.kernels.runs import HIGH_HALF, sort_keys
from forestviz.kernels.score import finish, term

FEW_CATEGORIES = 10  # Up to this many, every subset can be tried.
_MAX_ORDERINGS = 8
_KEY_STEPS = 2**29


@inner
def search_subsets(
    runs: Array, sides: Array, found: Record, totals: Totals, rules: Rules, scratch: Scratch
) -> None:
    starts = scratch.group_starts
    starts[0], n_groups = 0, 1
    for i in range(1, len(runs)):
        starts[n_groups] = i
        n_groups += runs[i].code != runs[i - 1].code
    starts[n_groups] = len(runs)
    sides = sides[:n_groups]

    # Ordering by mean finds the best subset only for one or two slots, and only if any leaf size will do.
    ordering_is_exact = totals.n_slots <= 2 and rules.min_leaf_rows <= 1 and rules.min_leaf_weight == 0
    if n_groups <= (3 if ordering_is_exact else FEW_CATEGORIES):
        score, left_weight = _try_every_subset(runs, sides, totals, rules, scratch)
    else:
        score, left_weight = _try_orderings(runs, sides, totals, rules, scratch)

    has_missing = runs[0].code == 0
    flip = sides[int(has_missing)] & 1  # The first category always goes left.
    for group in range(n_groups):
        sides[group] = 2 * runs[starts[group]].code + ((sides[group] & 1) ^ flip)
    if flip:
        left_weight = totals.weight - left_weight
    found.gain = score - totals.score
    found.kind, found.n_children, found.n_present = SUBSET, 2, n_groups
    found.missing = sides[0] & 1 if has_missing else heavier_side(left_weight, totals)


@inner
def heavier_side(left_weight: float, totals: Totals) -> int:
    return int(left_weight < totals.weight * (0.5 - TIE))


@inner
def _slot_amount(runs: Array, slot: int) -> tuple[float, float, int]:
    amount, weight, count = 0.0, 0.0, 0
    for i in range(len(runs)):
        amount += runs[i].amount * (runs[i].slot == slot)
        weight += runs[i].weight
        count += runs[i].count
    return amount, weight, count


@inner
def _extend_subset_sums(sums: Array, group: int, value: float) -> None:
    """Given the sum of every subset of the earlier groups, add the subsets that hold this one."""
    without, including = sums[: 1 << group], sums[1 << group :]
    for subset in range(len(without)):
        including[subset] = without[subset] + value


@inner
def _try_every_subset(
    runs: Array, sides: Array, totals: Totals, rules: Rules, scratch: Scratch
) -> tuple[float, float]:
    starts, full = scratch.group_starts, (1 << len(sides)) - 1
    sums, terms, weights, counts = (
        scratch.subsets[0],
        scratch.subsets[1],
        scratch.subsets[2],
        scratch.subsets[3],
    )
    sums[0] = weights[0] = counts[0] = 0.0
    for subset in range(full):
        terms[subset] = 0.0
    for slot in range(totals.n_slots):
        for group in range(len(sides)):
            amount, weight, count = _slot_amount(runs[starts[group] : starts[group + 1]], slot)
            _extend_subset_sums(sums, group, amount)
            if slot == 0:
                _extend_subset_sums(weights, group, weight)
                _extend_subset_sums(counts, group, float(count))
        for subset in range(full):
            terms[subset] += term(sums[subset], rules.entropy)

    best, best_subset = -np.inf, 0
    for left in range(1, full // 2 + 1):
        right = full - left
        score = finish(terms[left], weights[left], rules.entropy)
        score += finish(terms[right], weights[right], rules.entropy)
        if score > best + totals.tolerance and large_enough(
            min(counts[left], counts[right]),
            min(weights[left], weights[right]),
            rules.min_leaf_rows,
            rules.min_leaf_weight,
        ):
            best, best_subset = score, left
    for group in range(len(sides)):
        sides[group] = 1 - (best_subset >> group & 1)
    return best, weights[best_subset]


@inner
def _try_orderings(
    runs: Array, sides: Array, totals: Totals, rules: Rules, scratch: Scratch
) -> tuple[float, float]:
    """Order the categories by their mean, or by each large class's share, and cut that order."""
    starts, keys, ordered = scratch.group_starts, scratch.keys[: len(sides)], scratch.spare_runs[: len(runs)]
    best, left_weight = -np.inf, 0.0
    slot = -1
    for _ in range(1 if totals.n_slots <= 2 else min(totals.n_slots, _MAX_ORDERINGS)):
        slot = 0 if totals.n_slots <= 2 else _next_heaviest(slot, totals, scratch)
        means, scale = scratch.gains, math.sqrt(totals.impurity / totals.weight)
        for group in range(len(sides)):
            amount, weight, _ = _slot_amount(runs[starts[group] : starts[group + 1]], slot)
            means[group] = amount / weight
            scale = max(scale, abs(means[group]))
        for group in range(len(sides)):  # Rounded, so that summation order cannot reorder equal means.
            step = np.uint64((means[group] / scale + 1) * _KEY_STEPS + 0.5)
            keys[group] = step << HIGH_HALF | np.uint64(group)
        sort_keys(keys, np.uint64(0), 2 * _KEY_STEPS, scratch)

        filled = 0
        for place in range(len(sides)):
            group = int(np.uint32(keys[place]))
            for i in range(starts[group], starts[group + 1]):
                ordered[filled] = runs[i]
                ordered[filled].code = place
                filled += 1
        cut, score, _ = best_cut(ordered, rules.min_leaf_weight, totals, rules, scratch)
        if score > best + totals.tolerance:
            best, left_weight = score, scratch.left_weights[cut]
            for place in range(len(sides)):
                sides[np.uint32(keys[place])] = place > ordered[cut].code
    return best, left_weight


@inner
def _next_heaviest(previous: int, totals: Totals, scratch: Scratch) -> int:
    """The slot after `previous`, by falling weight and then by number."""
    ceiling = _weight_rank(previous, totals, scratch) if previous >= 0 else 1 << 62
    best, best_rank = 0, -1
    for slot in range(totals.n_slots):
        rank = _weight_rank(slot, totals, scratch)
        if best_rank < rank < ceiling:
            best, best_rank = slot, rank
    return best


@inner
def _weight_rank(slot: int, totals: Totals, scratch: Scratch) -> int:
    step = int(scratch.slot_weights[slot] / totals.weight * _KEY_STEPS + 0.5)
    return (step + 1) * totals.n_slots - slot
