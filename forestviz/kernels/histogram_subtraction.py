"""Boosting's histograms. A sheet holds a node's count and sum of targets for each code of each narrow column.

The task at each place in the stack has the sheet at that place. After a split only the smaller child's rows
are read: the larger child's sheet is its parent's less that one. Weights must be 1, so that counts are exact.
"""

import numpy as np

from forestviz.kernels.gain_bounds import gain_bar
from forestviz.kernels.intrinsics import add_pair, part, prefetch, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import Array, BinnedColumns, NodeStats, Scratch, Struct

_CELLS_PER_CODE = 8  # A sheet that is emptier than this costs more to scan than its rows do to sort.
_COLUMNS_AT_ONCE = 64  # Their cells stay in the processor's cache.
_AHEAD = 12
_LEAST_SPREAD = 1e-7  # Of the root's sum of squares. Below this the rounding in a sheet could settle a tie.


@inner
def open_sheet(
    current: Struct, totals: NodeStats, targets: Array, binned: BinnedColumns, scratch: Scratch
) -> None:
    """Fill the root's sheet, and take the task's away if the search had better go to the rows."""
    n_draws = len(totals.draws)
    if current.depth == 0 and len(scratch.sheets):
        _fill(scratch.sheets[0], totals.draws, targets, binned)
        current.has_sheet, scratch.root_squares[0] = True, totals.impurity + n_draws * totals.mean**2
    current.has_sheet &= _pays(n_draws, binned, scratch) & (
        totals.impurity > _LEAST_SPREAD * scratch.root_squares[0]
    )


@inner
def hand_down_sheet(
    pending: Array, place: int, draws: Array, targets: Array, binned: BinnedColumns, scratch: Scratch
) -> None:
    """To the two tasks that have just taken their parent's place."""
    first, second = pending[place], pending[place + 1]
    n_first, n_second = first.stop - first.start, second.stop - second.start
    if place + 1 == len(scratch.sheets) or not _pays(max(n_first, n_second), binned, scratch):
        return
    lower, upper, smaller = (
        scratch.sheets[place],
        scratch.sheets[place + 1],
        pending[place + (n_second <= n_first)],
    )
    _fill(upper, part(draws, smaller.start, smaller.stop), targets, binned)
    for i in range(len(lower)):
        few, many = upper[i], lower[i] - upper[i]
        lower[i] = many if n_second <= n_first else few
        upper[i] = few if n_second <= n_first else many
    first.has_sheet = second.has_sheet = True


@inner
def _pays(n_draws: int, binned: BinnedColumns, scratch: Scratch) -> bool:
    return bool(n_draws * len(binned.sheet_starts) * _CELLS_PER_CODE > scratch.sheets.shape[1])


@inner
def _fill(sheet: Array, draws: Array, targets: Array, binned: BinnedColumns) -> None:
    for i in range(len(sheet)):
        sheet[i] = 0.0
    n_columns = len(binned.sheet_starts)
    for first in range(0, n_columns, _COLUMNS_AT_ONCE):
        starts = part(binned.sheet_starts, first, min(first + _COLUMNS_AT_ONCE, n_columns))
        for i in range(len(draws)):
            upcoming = draws[np.uint64(min(i + _AHEAD, len(draws) - 1))].row
            prefetch(binned.narrow_by_row[upcoming], first + len(starts) - 1)
            prefetch(binned.narrow_by_row[upcoming], first)
            prefetch(targets, upcoming)
            codes, target = tail(binned.narrow_by_row[draws[i].row], first), targets[draws[i].row]
            for place in range(len(starts)):
                add_pair(sheet, np.intp(starts[place]) + 2 * np.intp(codes[place]), 1.0, target)


@inner
def is_outclassed(cells: Array, to_beat: float, totals: NodeStats) -> bool:
    """Whether a number column varies, yet has no cut that gains `to_beat`. This is quicker than a search."""
    bar, left, n_left, n_hopes, n_cuts = gain_bar(to_beat, totals), 0.0, 0.0, 0, 0
    for code in range(len(cells) // 2):
        left, n_left = left + (cells[2 * code + 1] - cells[2 * code] * totals.mean), n_left + cells[2 * code]
        sizes = n_left * (totals.weight - n_left)
        n_cuts, n_hopes = n_cuts + (sizes > 0), n_hopes + ((sizes > 0) & (left * left >= bar * sizes))
    return n_cuts > 0 and n_hopes == 0 and cells[0] == 0  # Missing values could go to the other side.


@inner
def read_runs(cells: Array, origin: float, runs: Array) -> int:
    """One column's runs, with amounts measured from the node's origin."""
    n_runs = 0
    for code in range(len(cells) // 2):
        run, count = runs[np.uint64(n_runs)], cells[2 * code]
        run.amount, run.weight, run.count = cells[2 * code + 1] - count * origin, count, count
        run.code, run.slot = code, 0
        n_runs += count > 0
    return n_runs
