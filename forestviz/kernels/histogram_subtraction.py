"""Boosting's histograms. A histogram holds a node's count and sum of targets for each code of each narrow
column.

The pending node at each place in the stack has the histogram at that place. After a split only the smaller
child's rows are read: the larger child's histogram is its parent's less that one. Weights must be 1, so that
counts are exact.

If the parent has 10 rows that sum to 4.0 at some code, and the smaller child has 3 that sum to 1.5, the
larger child has 7 that sum to 2.5.
"""

import numpy as np

from forestviz.kernels.gain_bounds import gain_bar
from forestviz.kernels.intrinsics import add_pair, part, prefetch, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import Array, BinnedColumns, NodeStats, Scratch, Struct

_CELLS_PER_CODE = 8  # A histogram that is emptier than this costs more to scan than its rows do to sort.
_COLUMNS_AT_ONCE = 64  # Their cells stay in the processor's cache.
_AHEAD = 12
_LEAST_SPREAD = (
    1e-7  # Of the root's sum of squares. Below this the rounding in a histogram could settle a tie.
)


@inner
def open_histogram(
    current: Struct, stats: NodeStats, targets: Array, binned: BinnedColumns, scratch: Scratch
) -> None:
    """Fill the root's histogram, and take the pending node's away if the search had better go to the rows."""
    n_draws = len(stats.draws)
    if current.depth == 0 and len(scratch.histograms):
        _fill(scratch.histograms[0], stats.draws, targets, binned)
        current.has_histogram, scratch.root_squares[0] = True, stats.impurity + n_draws * stats.mean**2
    current.has_histogram &= _pays(n_draws, binned, scratch) & (
        stats.impurity > _LEAST_SPREAD * scratch.root_squares[0]
    )


@inner
def hand_down_histogram(
    pending: Array, place: int, draws: Array, targets: Array, binned: BinnedColumns, scratch: Scratch
) -> None:
    """To the two pending nodes that have just taken their parent's place."""
    first, second = pending[place], pending[place + 1]
    n_first, n_second = first.stop - first.start, second.stop - second.start
    if place + 1 == len(scratch.histograms) or not _pays(max(n_first, n_second), binned, scratch):
        return
    lower, upper, smaller = (
        scratch.histograms[place],
        scratch.histograms[place + 1],
        pending[place + (n_second <= n_first)],
    )
    _fill(upper, part(draws, smaller.start, smaller.stop), targets, binned)
    for i in range(len(lower)):
        few, many = upper[i], lower[i] - upper[i]
        lower[i] = many if n_second <= n_first else few
        upper[i] = few if n_second <= n_first else many
    first.has_histogram = second.has_histogram = True


@inner
def _pays(n_draws: int, binned: BinnedColumns, scratch: Scratch) -> bool:
    return bool(n_draws * len(binned.histogram_starts) * _CELLS_PER_CODE > scratch.histograms.shape[1])


@inner
def _fill(histogram: Array, draws: Array, targets: Array, binned: BinnedColumns) -> None:
    for i in range(len(histogram)):
        histogram[i] = 0.0
    n_columns = len(binned.histogram_starts)
    for first in range(0, n_columns, _COLUMNS_AT_ONCE):
        starts = part(binned.histogram_starts, first, min(first + _COLUMNS_AT_ONCE, n_columns))
        for i in range(len(draws)):
            upcoming = draws[np.uint64(min(i + _AHEAD, len(draws) - 1))].row
            prefetch(binned.narrow_by_row[upcoming], first + len(starts) - 1)
            prefetch(binned.narrow_by_row[upcoming], first)
            prefetch(targets, upcoming)
            codes, target = tail(binned.narrow_by_row[draws[i].row], first), targets[draws[i].row]
            for place in range(len(starts)):
                add_pair(histogram, np.intp(starts[place]) + 2 * np.intp(codes[place]), 1.0, target)


@inner
def cannot_reach(cells: Array, to_beat: float, stats: NodeStats) -> bool:
    """Whether a number column varies, yet has no cut that gains `to_beat`. This is quicker than a search."""
    bar, left, n_left, n_promising, n_cuts = gain_bar(to_beat, stats), 0.0, 0.0, 0, 0
    for code in range(len(cells) // 2):
        left, n_left = left + (cells[2 * code + 1] - cells[2 * code] * stats.mean), n_left + cells[2 * code]
        sizes = n_left * (stats.weight - n_left)
        n_cuts, n_promising = n_cuts + (sizes > 0), n_promising + ((sizes > 0) & (left * left >= bar * sizes))
    return n_cuts > 0 and n_promising == 0 and cells[0] == 0  # Missing values could go to the other side.


@inner
def read_entries(cells: Array, origin: float, entries: Array) -> int:
    """One column's entries, with target sums measured from the node's origin."""
    n_entries = 0
    for code in range(len(cells) // 2):
        entry, count = entries[np.uint64(n_entries)], cells[2 * code]
        entry.target_sum, entry.weight, entry.count = cells[2 * code + 1] - count * origin, count, count
        entry.code, entry.output = code, 0
        n_entries += count > 0
    return n_entries
