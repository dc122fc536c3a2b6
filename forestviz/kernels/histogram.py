"""Put a node's rows in the order of one column.

The result is a list of entries, each the sum of some rows of one code and one output, with missing values
first. A histogram makes them when the node has many rows per code, and a sort otherwise. Both are exact.

Four rows with the (code, class) pairs (2, a), (1, b), (2, a) and (2, c) give the entries (1, b: 1), (2, a: 2)
and (2, c: 1). A sort would list the two rows of (2, a) apart.
"""

import numpy as np

from forestviz.kernels.bin_lookup import is_scattered
from forestviz.kernels.gain_bounds import can_bound, merge_stretches, select_by_bounds
from forestviz.kernels.histogram_cells import read_entries
from forestviz.kernels.intrinsics import part, pick
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import direction_of, is_restricted
from forestviz.kernels.sort import FEW_KEYS, make_key, prepare_keys, sorted_key, value_of
from forestviz.kernels.structs import (
    LANE,
    NARROW,
    Array,
    BinnedColumns,
    GrowerParams,
    NodeHistogram,
    NodeStats,
    Scratch,
    Struct,
)

_CELLS_PER_ROW = 4
_LANED_ROWS = 16


@inner
def make_entries(
    column: Struct,
    histogram: NodeHistogram,
    to_beat: float,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> int:
    """Fill `scratch.entries` and return how many there are, or 0 if the column is constant at this node.

    Cuts that gain less than `to_beat` may be hidden inside an entry.
    """
    draws, keys, entries = stats.draws, scratch.keys, scratch.entries
    is_narrow, n = column.n_levels < NARROW, len(draws)
    if params.has_histograms and len(histogram.cells) and is_narrow:
        start = binned.histogram_starts[column.place]
        n_entries = read_entries(histogram, start, column.n_levels + 1, stats.origin, entries)
        return n_entries * (n_entries > 1)
    most_cells = min(_CELLS_PER_ROW * n, scratch.cells.shape[1]) if n > FEW_KEYS else 2 * n * (n > 8)
    low, n_codes, n_stretches = 0, column.n_levels + 1, 0
    may_bound = not column.is_category and can_bound(n_codes, stats, params)
    # A constraint, too, could bar the cuts that the gain bounds are compared with.
    may_bound &= not is_restricted(direction_of(column, params), stats)
    # The node may hold only a small range of the codes.
    if may_bound or n_codes << stats.output_bits > most_cells:
        if is_narrow:
            low, n_codes = _make_keys(binned.narrow[column.place], draws, keys)
        elif is_scattered(draws, binned):
            low, n_codes = _make_keys(binned.wide_by_row[:, column.place], draws, keys)
        else:
            low, n_codes = _make_keys(binned.wide[column.place], draws, keys)
        if n_codes == 1:
            return 0
        most_cells *= n > FEW_KEYS
        if (
            may_bound and low > 0 and can_bound(n_codes, stats, params)
        ):  # Missing values may join either side.
            n, n_stretches = select_by_bounds(low, n_codes, to_beat, stats, scratch)
            most_cells = 0

    n_cells = n_codes << stats.output_bits
    if n_cells <= most_cells:
        # Each addition to a cell waits for the last one, so crowded cells are kept in four lanes.
        is_crowded = n >= _LANED_ROWS and n_cells <= min(3 * n if params.n_classes else n, LANE)
        outputs = scratch.lane_outputs if is_crowded else scratch.outputs
        if is_narrow:
            _fill_cells(binned.narrow[column.place], low, outputs, stats, params, scratch)
        else:
            _fill_cells(binned.wide[column.place], low, outputs, stats, params, scratch)
        n_entries = _empty_cells(low, n_cells, is_crowded, stats, params, scratch)
        return n_entries * (entries[0].code != entries[n_entries - 1].code)

    prepare_keys(n, low, n_codes, scratch)
    is_number, is_pair = params.n_classes == 0, stats.n_sums < stats.n_outputs
    for i in range(n):
        key, place = sorted_key(keys, i, n)
        draw, entry = np.uint32(key), entries[place]
        weight, output = draws[draw].weight, scratch.outputs[draw]
        entry.target_sum = scratch.target_sums[draw] if is_number else weight * output if is_pair else weight
        entry.weight, entry.count, entry.code, entry.output = (
            weight,
            1,
            value_of(key),
            0 if is_pair else output,
        )
    merge_stretches(entries, n, part(scratch.spare_entries, 0, n_stretches))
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
    codes: Array, low: int, outputs: Array, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    """The builder's hottest loops. A class's target sum is its weight; counts serve only a leaf limit."""
    draws, weights, target_sums, counts = stats.draws, scratch.cells[0], scratch.cells[1], scratch.cells[2]
    bits, first = np.uint64(stats.output_bits), np.uint64(low)
    if params.n_classes:
        for i in range(len(draws)):
            weights[((codes[draws[i].row] - first) << bits) + outputs[i]] += draws[i].weight
    else:
        for i in range(len(draws)):
            cell = codes[draws[i].row] - first + outputs[i]
            weights[cell] += draws[i].weight
            target_sums[cell] += scratch.target_sums[i]
    if params.min_leaf_rows > 1:
        for i in range(len(draws)):
            counts[((codes[draws[i].row] - first) << bits) + outputs[i]] += 1


@inner
def _empty_cells(
    low: int, n_cells: int, is_crowded: bool, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> int:
    """Move the histogram into entries."""
    weights, target_sums, counts = scratch.cells[0], scratch.cells[1], scratch.cells[2]
    is_number, is_counted, bits = (
        params.n_classes == 0,
        params.min_leaf_rows > 1,
        np.uint64(stats.output_bits),
    )
    if is_crowded:
        for kind in range(3 if is_counted else 1 + is_number):
            sums = scratch.cells[kind]
            for i in range(n_cells):
                sums[i] += sums[i + LANE] + (sums[i + 2 * LANE] + sums[i + 3 * LANE])
                sums[i + LANE] = sums[i + 2 * LANE] = sums[i + 3 * LANE] = 0.0

    # An empty cell is listed too, then overwritten: there is no branch to mispredict.
    filled, n_entries = scratch.spare_keys, 0
    if stats.n_sums < stats.n_outputs:  # A code's two cells make one entry.
        for i in range(n_cells >> 1):
            entry, seconds = scratch.entries[np.uint64(n_entries)], weights[2 * i + 1]
            entry.weight, entry.target_sum, entry.code, entry.output = (
                weights[2 * i] + seconds,
                seconds,
                low + i,
                0,
            )
            entry.count = counts[2 * i] + counts[2 * i + 1] if is_counted else 1
            n_entries += weights[2 * i] + seconds > 0
            weights[2 * i] = weights[2 * i + 1] = counts[2 * i] = counts[2 * i + 1] = 0.0
        return n_entries
    for i in range(n_cells):
        filled[np.uint64(n_entries)] = i
        n_entries += weights[i] > 0
    for i in range(n_entries):
        cell, entry = filled[i], scratch.entries[i]
        entry.weight, entry.target_sum = weights[cell], target_sums[cell] if is_number else weights[cell]
        entry.count = counts[cell] if is_counted else 1
        entry.code, entry.output = np.uint64(low) + (cell >> bits), cell - (cell >> bits << bits)
        weights[cell] = target_sums[cell] = counts[cell] = 0.0
    return n_entries


@inner
def end_of_code(entries: Array, start: int) -> int:
    """Where the entries that share the code of `entries[start]` end."""
    stop = start + 1
    while stop < len(entries) and entries[stop].code == entries[start].code:
        stop += 1
    return stop
