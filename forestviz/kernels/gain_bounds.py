"""Spare a large node most of its sorting, and still find the exact best cut.

A coarse histogram gives the gain at the edges of its buckets, and a bound on the gain anywhere inside one.
Only the rows of buckets that could hold the winner are sorted. Each stretch between them becomes one entry.
This needs a score of one sum: variance, or Gini on two classes.

With targets measured from the mean, a cut gains L² × W / (w × (W - w)), where L and w are the sum and the
weight to its left. Say W is 100, L is 3 and w is 40 where a bucket begins, and its 10 rows sum to +2 above
the mean and -4 below. Inside it |L| is at most 5 and w(W - w) at least 2,400, so no cut there gains more than
1.05. If the best edge gains 1.5, the bucket is not sorted.
"""

import numpy as np

from forestviz.kernels.intrinsics import add_pair, part
from forestviz.kernels.jit import inner
from forestviz.kernels.sort import bit_length, value_of
from forestviz.kernels.structs import LEAST_SIDE, Array, GrowerParams, NodeStats, Scratch

_LEAST_ROWS, _ROWS_PER_BUCKET, _MOST_BUCKETS = 64, 6, 1024
_TIES = 100  # How many tolerances a cut must fall short by.


@inner
def can_bound(n_codes: int, stats: NodeStats, params: GrowerParams) -> bool:
    """A limit on leaves could bar the cuts that the bounds are compared with."""
    n, is_free = len(stats.draws), params.min_leaf_rows <= 1 and params.min_leaf_weight == 0
    return is_free and stats.n_sums == 1 and n >= _LEAST_ROWS and n_codes > min(n, 4 * _MOST_BUCKETS)


@inner
def select_by_bounds(
    low: int, n_codes: int, to_beat: float, stats: NodeStats, scratch: Scratch
) -> tuple[int, int]:
    """Keep the `keys` worth sorting, and sum the other rows in `spare_entries`. Returns the count of each."""
    draws, keys, cells, is_wanted = stats.draws, scratch.keys, scratch.cells[0], scratch.buckets
    shift = np.uint64(bit_length((n_codes - 1) // min(len(draws) // _ROWS_PER_BUCKET, _MOST_BUCKETS)))
    # The lowest code is alone in bucket 0, since many columns are mostly 0.
    width = np.uint64(1) << shift
    offset, mean = width - np.uint64(low + 1), stats.target_sum / stats.weight
    for i in range(len(draws)):  # A bucket has the weight and target sum of rows below the mean, then above.
        weight = draws[i].weight
        target_sum = (
            weight * scratch.outputs[i] if stats.n_outputs > 1 else scratch.target_sums[i]
        ) - weight * mean
        add_pair(
            cells, 4 * np.intp(value_of(keys[i]) + offset >> shift) + 2 * (target_sum > 0), weight, target_sum
        )

    n_buckets = np.intp(np.uint64(low + n_codes - 1) + offset >> shift) + 1
    cells = part(cells, 0, 4 * n_buckets)
    bar = gain_bar(max(to_beat, _best_edge(cells, stats.weight)), stats)
    left, left_weight, n_stretches, stretch_weight, stretch_target_sum, first = 0.0, 0.0, 0, 0.0, 0.0, 0
    for bucket in range(n_buckets):
        down, up = cells[4 * bucket + 1], cells[4 * bucket + 3]
        weight = cells[4 * bucket] + cells[4 * bucket + 2]
        peak = max(abs(left + down), abs(left + up))
        narrowest = min(left_weight, stats.weight - left_weight - weight)
        could_win = peak * peak >= bar * narrowest * (stats.weight - narrowest)
        is_wanted[bucket] = could_win = could_win & (bucket > 0) & (weight > 0)
        left, left_weight = left + down + up, left_weight + weight
        if not could_win:
            stretch_weight, stretch_target_sum = stretch_weight + weight, stretch_target_sum + down + up
        if could_win or bucket == n_buckets - 1:
            entry = scratch.spare_entries[np.uint64(n_stretches)]
            entry.weight, entry.target_sum = stretch_weight, stretch_target_sum + stretch_weight * mean
            entry.count, entry.output, entry.code = 1, 0, low + max((first - 1) * int(np.intp(width)) + 1, 0)
            n_stretches += stretch_weight > 0
            stretch_weight, stretch_target_sum, first = 0.0, 0.0, bucket + 1
    for i in range(len(cells)):
        cells[i] = 0.0

    n_kept = 0
    for i in range(len(draws)):
        key = keys[np.uint64(n_kept)] = keys[i]
        n_kept += is_wanted[value_of(key) + offset >> shift]
    return n_kept, n_stretches


@inner
def gain_bar(gain: float, stats: NodeStats) -> float:
    """What left² / (left weight × right weight) must reach to tie with that gain, or nearly."""
    return max(gain - _TIES * stats.tolerance, 0.0) / stats.weight


@inner
def _best_edge(cells: Array, weight: float) -> float:
    """With target sums measured from the mean, a cut gains left² × weight / (left weight × right weight)."""
    left, left_weight, best = 0.0, 0.0, 0.0
    for bucket in range(len(cells) // 4 - 1):
        left += cells[4 * bucket + 1] + cells[4 * bucket + 3]
        left_weight += cells[4 * bucket] + cells[4 * bucket + 2]
        gain = left * left / (left_weight * max(weight - left_weight, LEAST_SIDE * weight))
        best = gain if gain > best else best
    return best * weight


@inner
def merge_stretches(entries: Array, n_entries: int, stretches: Array) -> None:
    """Both are in order, and `entries` has room for both."""
    last = n_entries - 1
    for stretch in range(len(stretches) - 1, -1, -1):
        while last >= 0 and entries[last].code > stretches[stretch].code:
            entries[last + stretch + 1] = entries[last]
            last -= 1
        entries[last + stretch + 1] = stretches[stretch]
