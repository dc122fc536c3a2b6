"""Spare a large node most of its sorting, and still find the exact best cut.

A coarse histogram gives the gain at the edges of its buckets, and a bound on the gain anywhere inside one.
Only the rows of buckets that could hold the winner are sorted. Each stretch between them becomes one run.
This needs a score of one sum: variance, or Gini on two classes.
"""

import numpy as np

from forestviz.kernels.cuts import LEAST_SIDE
from forestviz.kernels.intrinsics import add_pair, part
from forestviz.kernels.jit import inner
from forestviz.kernels.sort import bit_length, value_of
from forestviz.kernels.structs import Array, GrowerParams, NodeStats, Scratch

_LEAST_ROWS, _ROWS_PER_BUCKET, _MOST_BUCKETS = 64, 6, 1024
_TIES = 100  # How many tolerances a cut must fall short by.


@inner
def can_sift(n_codes: int, totals: NodeStats, params: GrowerParams) -> bool:
    """A limit on leaves could bar the cuts that the bounds are compared with."""
    n, is_free = len(totals.draws), params.min_leaf_rows <= 1 and params.min_leaf_weight == 0
    return is_free and totals.n_slots == 1 and n >= _LEAST_ROWS and n_codes > min(n, 4 * _MOST_BUCKETS)


@inner
def sift(low: int, n_codes: int, to_beat: float, totals: NodeStats, scratch: Scratch) -> tuple[int, int]:
    """Keep the `keys` worth sorting, and sum the other rows in `spare_runs`. Returns the count of each."""
    draws, keys, cells, is_wanted = totals.draws, scratch.keys, scratch.cells[0], scratch.buckets
    shift = np.uint64(bit_length((n_codes - 1) // min(len(draws) // _ROWS_PER_BUCKET, _MOST_BUCKETS)))
    # The lowest code is alone in bucket 0, since many columns are mostly 0.
    width = np.uint64(1) << shift
    offset, mean = width - np.uint64(low + 1), totals.amount / totals.weight
    for i in range(len(draws)):  # A bucket has the weight and amount of rows below the mean, then above.
        weight = draws[i].weight
        amount = (weight * scratch.slots[i] if totals.n_outputs > 1 else scratch.amounts[i]) - weight * mean
        add_pair(cells, 4 * np.intp(value_of(keys[i]) + offset >> shift) + 2 * (amount > 0), weight, amount)

    n_buckets = np.intp(np.uint64(low + n_codes - 1) + offset >> shift) + 1
    cells = part(cells, 0, 4 * n_buckets)
    bar = gain_bar(max(to_beat, _best_edge(cells, totals.weight)), totals)
    left, left_weight, n_stretches, stretch_weight, stretch_amount, first = 0.0, 0.0, 0, 0.0, 0.0, 0
    for bucket in range(n_buckets):
        down, up = cells[4 * bucket + 1], cells[4 * bucket + 3]
        weight = cells[4 * bucket] + cells[4 * bucket + 2]
        peak = max(abs(left + down), abs(left + up))
        narrowest = min(left_weight, totals.weight - left_weight - weight)
        could_win = peak * peak >= bar * narrowest * (totals.weight - narrowest)
        is_wanted[bucket] = could_win = could_win & (bucket > 0) & (weight > 0)
        left, left_weight = left + down + up, left_weight + weight
        if not could_win:
            stretch_weight, stretch_amount = stretch_weight + weight, stretch_amount + down + up
        if could_win or bucket == n_buckets - 1:
            run = scratch.spare_runs[np.uint64(n_stretches)]
            run.weight, run.amount = stretch_weight, stretch_amount + stretch_weight * mean
            run.count, run.slot, run.code = 1, 0, low + max((first - 1) * int(np.intp(width)) + 1, 0)
            n_stretches += stretch_weight > 0
            stretch_weight, stretch_amount, first = 0.0, 0.0, bucket + 1
    for i in range(len(cells)):
        cells[i] = 0.0

    n_kept = 0
    for i in range(len(draws)):
        key = keys[np.uint64(n_kept)] = keys[i]
        n_kept += is_wanted[value_of(key) + offset >> shift]
    return n_kept, n_stretches


@inner
def gain_bar(gain: float, totals: NodeStats) -> float:
    """What left² / (left weight × right weight) must reach to tie with that gain, or nearly."""
    return max(gain - _TIES * totals.tolerance, 0.0) / totals.weight


@inner
def _best_edge(cells: Array, weight: float) -> float:
    """With amounts measured from the mean, a cut gains left² × weight / (left weight × right weight)."""
    left, left_weight, best = 0.0, 0.0, 0.0
    for bucket in range(len(cells) // 4 - 1):
        left += cells[4 * bucket + 1] + cells[4 * bucket + 3]
        left_weight += cells[4 * bucket] + cells[4 * bucket + 2]
        gain = left * left / (left_weight * max(weight - left_weight, LEAST_SIDE * weight))
        best = gain if gain > best else best
    return best * weight


@inner
def merge_stretches(runs: Array, n_runs: int, stretches: Array) -> None:
    """Both are in order, and `runs` has room for both."""
    last = n_runs - 1
    for stretch in range(len(stretches) - 1, -1, -1):
        while last >= 0 and runs[last].code > stretches[stretch].code:
            runs[last + stretch + 1] = runs[last]
            last -= 1
        runs[last + stretch + 1] = stretches[stretch]
