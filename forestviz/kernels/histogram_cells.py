"""Boosting's histograms, which have a cell for each code of each narrow column. Every row must weigh 1.

A cell is one int64. Its low bits count rows, and the others sum their targets, each rounded to a whole number
of units. So a row costs one addition, and no order of additions can change a sum. With 8 bits for the count
and a unit of 0.5, the targets 1.5 and -0.5 add 3 × 256 + 1 and -1 × 256 + 1, which makes 2 × 256 + 2.

A finished histogram is cumulative: each cell also holds those before it in its column.
"""

import math

import numpy as np

from forestviz.kernels.gain_bounds import gain_bar
from forestviz.kernels.intrinsics import part, prefetch, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.sort import bit_length
from forestviz.kernels.structs import Array, NodeHistogram, NodeStats, Struct

_AHEAD = 16
_EXPONENT = 0x7FF << 52


@inner
def choose_unit(scale: Struct, n_rows: int) -> None:
    """The finest at which no sum can overflow. It is a power of two, so whole targets are not rounded."""
    scale.count_bits = bit_length(n_rows)
    largest_sum = math.sqrt(n_rows * scale.squares)  # By the Cauchy-Schwarz inequality.
    unit = np.float64(largest_sum / (1 << 61 - scale.count_bits))
    scale.unit = np.int64(unit.view(np.int64) & _EXPONENT).view(np.float64)


@inner
def add_rows(
    cells: Array, starts: Array, first: int, rows: Array, codes: Array, targets: Array, scale: Struct
) -> None:
    """For the columns from `first` on, whose cells begin at `starts`. `codes` is (rows, narrow columns)."""
    origin, per_unit, one = scale.origin, 1 / scale.unit, 1 << scale.count_bits
    for i in range(len(rows)):
        upcoming = rows[np.uint64(min(i + _AHEAD, len(rows) - 1))].row
        prefetch(codes[upcoming], first)
        prefetch(codes[upcoming], first + len(starts) - 1)
        prefetch(targets, upcoming)
        own = tail(codes[rows[i].row], first)
        addend = np.int64(np.rint((targets[rows[i].row] - origin) * per_unit)) * one + 1
        for place in range(len(starts)):
            cells[starts[place] + own[place]] += addend


@inner
def unpack(cell: int, count_bits: int) -> tuple[float, float]:
    """How many rows, and the sum of their targets in units."""
    return float(cell & (1 << count_bits) - 1), float(cell >> count_bits)


@inner
def best_gain(
    cells: Array, is_category: bool, least_rows: float, scale: Struct, room: Array, means: Array
) -> float:
    """Of a column's best cut, or of its best subsets of any size. 0 if it has none.

    `room` is int64 (2, NARROW), and `means` is float64 (NARROW,).
    """
    count, total = unpack(cells[len(cells) - 1], scale.count_bits)
    best, has_missing = 0.0, cells[0] != 0
    if is_category:
        cells = part(room[0], 0, _order_by_mean(cells, scale.count_bits, room, means))
        least_rows, has_missing = 1.0, False
    for moved in range(1 + has_missing):  # Missing values are on the left, and then on the right.
        ratio = _best_cut(cells, cells[0] * moved, total / count, count, least_rows, scale.count_bits)
        best = max(best, ratio)
    return float(best * count * scale.unit * scale.unit)


@inner
def _order_by_mean(cells: Array, count_bits: int, room: Array, means: Array) -> int:
    """For each category present, `room[0]` gets the sum of those whose mean is no higher. See `subsets`."""
    sums, own = room[0], room[1]
    n_present, before = 0, 0
    for code in range(len(cells)):
        own[np.uint64(n_present)] = cells[code] - before
        n_present, before = n_present + (cells[code] != before), cells[code]
    for i in range(n_present):
        count, total = unpack(own[i], count_bits)
        means[i] = total / count
    for i in range(n_present):
        sums[i] = 0
    for other in range(n_present):  # Among so few, comparing all pairs is quicker than a sort.
        mean, cell = means[other], own[other]
        for i in range(n_present):
            sums[i] += cell if mean <= means[i] else 0
    return n_present


@inner
def _best_cut(
    cells: Array, moved: int, mean: float, count: float, least_rows: float, count_bits: int
) -> float:
    """Of left² / (left rows × right rows), with the targets measured from their mean."""
    best, least_sizes = np.int64(0), least_rows * (count - least_rows)
    for code in range(len(cells)):
        n_left, left = unpack(cells[code] - moved, count_bits)
        left, sizes = left - n_left * mean, n_left * (count - n_left)
        ratio = np.float64(left * left / sizes if sizes >= least_sizes else 0.0)
        best = max(best, ratio.view(np.int64))  # As whole numbers, many are compared at a time.
    return float(np.int64(best).view(np.float64))


@inner
def cannot_reach(bound: float, to_beat: float, stats: NodeStats) -> bool:
    """Whether a column whose `best_gain` is that bound varies, yet has no split that gains `to_beat`."""
    return bool(0 < bound < gain_bar(to_beat, stats) * stats.weight)


@inner
def read_entries(histogram: NodeHistogram, start: int, n_codes: int, origin: float, entries: Array) -> int:
    """One column's entries, with target sums measured from the node's origin."""
    cells, scale = part(histogram.cells, start, start + n_codes), histogram.scale[0]
    count_bits, unit, shift = scale.count_bits, scale.unit, origin - scale.origin
    n_entries, before = 0, 0
    for code in range(len(cells)):
        count, total = unpack(cells[code] - before, count_bits)
        entry, before = entries[np.uint64(n_entries)], cells[code]
        entry.target_sum, entry.weight, entry.count = total * unit - count * shift, count, count
        entry.code, entry.output = code, 0
        n_entries += count > 0
    return n_entries
