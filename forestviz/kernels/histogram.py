"""Put a node's rows in the order of one column.

The result is a list of runs, each the sum of some rows of one code and one slot, with missing values first. A
histogram makes them when the node has many rows per code, and a sort otherwise. Both are exact.
"""

import numpy as np

from forestviz.kernels.bin_lookup import is_scattered
from forestviz.kernels.gain_bounds import can_sift, merge_stretches, sift
from forestviz.kernels.histogram_subtraction import is_outclassed, read_runs
from forestviz.kernels.intrinsics import part, pick, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.sort import FEW_KEYS, make_key, prepare_keys, sorted_key, value_of
from forestviz.kernels.structs import (
    LANE,
    NARROW,
    Array,
    BinnedColumns,
    GrowerParams,
    NodeStats,
    Scratch,
    Struct,
)

_CELLS_PER_ROW = 4
_LANED_ROWS = 16


@inner
def make_runs(
    column: Struct,
    sheet: Array,
    to_beat: float,
    binned: BinnedColumns,
    totals: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> int:
    """Fill `scratch.runs` and return how many there are, or 0 if the column is constant at this node.

    Cuts that gain less than `to_beat` may be hidden inside a run.
    """
    draws, keys, runs = totals.draws, scratch.keys, scratch.runs
    is_narrow, n = column.n_levels < NARROW, len(draws)
    if len(sheet) and is_narrow:
        cells = part(tail(sheet, binned.sheet_starts[column.place]), 0, 2 * column.n_levels + 2)
        if to_beat > 0 and not column.is_category and is_outclassed(cells, to_beat, totals):
            whole = runs[0]
            whole.amount, whole.weight, whole.count = totals.amount, totals.weight, n
            whole.code, whole.slot = 1, 0
            return 1
        n_runs = read_runs(cells, totals.origin, runs)
        return n_runs * (n_runs > 1)
    most_cells = min(_CELLS_PER_ROW * n, scratch.cells.shape[1]) if n > FEW_KEYS else 2 * n * (n > 8)
    low, n_codes, n_stretches = 0, column.n_levels + 1, 0
    may_sift = not column.is_category and can_sift(n_codes, totals, params)
    # The node may hold only a small range of the codes.
    if may_sift or n_codes << totals.slot_bits > most_cells:
        if is_narrow:
            low, n_codes = _make_keys(binned.narrow[column.place], draws, keys)
        elif is_scattered(draws, binned):
            low, n_codes = _make_keys(binned.wide_by_row[:, column.place], draws, keys)
        else:
            low, n_codes = _make_keys(binned.wide[column.place], draws, keys)
        if n_codes == 1:
            return 0
        most_cells *= n > FEW_KEYS
        if may_sift and low > 0 and can_sift(n_codes, totals, params):  # Missing values may join either side.
            n, n_stretches = sift(low, n_codes, to_beat, totals, scratch)
            most_cells = 0

    n_cells = n_codes << totals.slot_bits
    if n_cells <= most_cells:
        # Each addition to a cell waits for the last one, so crowded cells are kept in four lanes.
        is_crowded = n >= _LANED_ROWS and n_cells <= min(3 * n if params.n_classes else n, LANE)
        slots = scratch.laned_slots if is_crowded else scratch.slots
        if is_narrow:
            _fill_cells(binned.narrow[column.place], low, slots, totals, params, scratch)
        else:
            _fill_cells(binned.wide[column.place], low, slots, totals, params, scratch)
        n_runs = _empty_cells(low, n_cells, is_crowded, totals, params, scratch)
        return n_runs * (runs[0].code != runs[n_runs - 1].code)

    prepare_keys(n, low, n_codes, scratch)
    is_number, is_pair = params.n_classes == 0, totals.n_slots < totals.n_outputs
    for i in range(n):
        key, place = sorted_key(keys, i, n)
        draw, run = np.uint32(key), runs[place]
        weight, slot = draws[draw].weight, scratch.slots[draw]
        run.amount = scratch.amounts[draw] if is_number else weight * slot if is_pair else weight
        run.weight, run.count, run.code, run.slot = weight, 1, value_of(key), 0 if is_pair else slot
    merge_stretches(runs, n, part(scratch.spare_runs, 0, n_stretches))
    return n + n_stretches


@inner
def _make_keys(codes: Array, draws: Array, keys: Array) -> tuple[int, int]:
    """Returns the lowest code, and how many codes there are from it to the highest."""
    low, high = np.inf, 0.0  # On whole numbers, the compiler would turn these comparisons into jumps.
    for i in range(len(draws)):
        code = codes[draws[i].row]
        keys[i], value = make_key(code, i), np.float64(np.int64(code))
        low, high = pick(value < low, value, low), pick(value > high, value, high)
    return int(low), int(high - low) + 1


@inner
def _fill_cells(
    codes: Array, low: int, slots: Array, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    """The builder's hottest loops. A class's amount is its weight; counts serve only a leaf limit."""
    draws, weights, amounts, counts = totals.draws, scratch.cells[0], scratch.cells[1], scratch.cells[2]
    bits, first = np.uint64(totals.slot_bits), np.uint64(low)
    if params.n_classes:
        for i in range(len(draws)):
            weights[((codes[draws[i].row] - first) << bits) + slots[i]] += draws[i].weight
    else:
        for i in range(len(draws)):
            cell = codes[draws[i].row] - first + slots[i]
            weights[cell] += draws[i].weight
            amounts[cell] += scratch.amounts[i]
    if params.min_leaf_rows > 1:
        for i in range(len(draws)):
            counts[((codes[draws[i].row] - first) << bits) + slots[i]] += 1


@inner
def _empty_cells(
    low: int, n_cells: int, is_crowded: bool, totals: NodeStats, params: GrowerParams, scratch: Scratch
) -> int:
    """Move the histogram into runs."""
    weights, amounts, counts = scratch.cells[0], scratch.cells[1], scratch.cells[2]
    is_number, is_counted, bits = params.n_classes == 0, params.min_leaf_rows > 1, np.uint64(totals.slot_bits)
    if is_crowded:
        for kind in range(3 if is_counted else 1 + is_number):
            sums = scratch.cells[kind]
            for i in range(n_cells):
                sums[i] += sums[i + LANE] + (sums[i + 2 * LANE] + sums[i + 3 * LANE])
                sums[i + LANE] = sums[i + 2 * LANE] = sums[i + 3 * LANE] = 0.0

    # An empty cell is listed too, then overwritten: there is no branch to mispredict.
    filled, n_runs = scratch.spare_keys, 0
    if totals.n_slots < totals.n_outputs:  # A code's two cells make one run.
        for i in range(n_cells >> 1):
            run, seconds = scratch.runs[np.uint64(n_runs)], weights[2 * i + 1]
            run.weight, run.amount, run.code, run.slot = weights[2 * i] + seconds, seconds, low + i, 0
            run.count = counts[2 * i] + counts[2 * i + 1] if is_counted else 1
            n_runs += weights[2 * i] + seconds > 0
            weights[2 * i] = weights[2 * i + 1] = counts[2 * i] = counts[2 * i + 1] = 0.0
        return n_runs
    for i in range(n_cells):
        filled[np.uint64(n_runs)] = i
        n_runs += weights[i] > 0
    for i in range(n_runs):
        cell, run = filled[i], scratch.runs[i]
        run.weight, run.amount = weights[cell], amounts[cell] if is_number else weights[cell]
        run.count = counts[cell] if is_counted else 1
        run.code, run.slot = np.uint64(low) + (cell >> bits), cell - (cell >> bits << bits)
        weights[cell] = amounts[cell] = counts[cell] = 0.0
    return n_runs


@inner
def end_of_code(runs: Array, start: int) -> int:
    """Where the runs that share the code of `runs[start]` end."""
    stop = start + 1
    while stop < len(runs) and runs[stop].code == runs[start].code:
        stop += 1
    return stop
