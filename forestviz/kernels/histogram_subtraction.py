"""The builder's steps at a boosted node whose rows are in shards, and whose search reads a histogram.

The pending node at each place in the stack has the histogram at that place. After a split only the smaller
child's rows are read: the larger child's histogram is its parent's less that one. If the parent has 10 rows
that sum to 4.0 at some code, and the smaller child has 3 that sum to 1.5, the larger has 7 that sum to 2.5.

A node inherits its parent's scale, unless that is too coarse for its targets. A node with few rows lists them
as draws, and goes on as any other tree's does.
"""

import math

import numpy as np

from forestviz.kernels.histogram_cells import choose_unit, unpack
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner, subroutine
from forestviz.kernels.node_statistics import is_mostly_offset
from forestviz.kernels.score import squared
from forestviz.kernels.search import is_passed_over, is_smoothed
from forestviz.kernels.shard_jobs import (
    COLUMNS_AT_ONCE,
    FILL,
    FINISH,
    LABEL,
    MEASURE,
    MOMENTS,
    PARTITION,
    list_at,
    share_job,
)
from forestviz.kernels.smoothing import SMALL_NODE
from forestviz.kernels.structs import (
    TIE,
    Array,
    BinnedColumns,
    GrowerParams,
    Histograms,
    NodeHistogram,
    NodeStats,
    Struct,
)

_CELLS_PER_CODE = 24  # A histogram that is emptier than this costs more to scan than its rows do to sort.
_ROWS_PER_CELL = 6  # Enough to pay for each thread's own histogram.
_LEAST_IMPURITY = 1e-6  # Of the squares that it was subtracted from.
_LEAST_UNITS = 2.0**18  # In the standard deviation of a node's targets.


@inner
def open_node(
    current: Struct,
    place: int,
    draws: Array,
    histograms: Histograms,
    binned: BinnedColumns,
    params: GrowerParams,
) -> None:
    """Make the pending node's sums and histogram fit to be read, or else list its `draws`."""
    may_split = current.depth < params.max_depth
    current.is_sharded = not may_split or (_pays(len(draws), binned) and place + 1 < len(histograms.cells))
    if not current.is_sharded or (may_split and len(binned.wide)):
        list_draws(current, place, draws, histograms)
    if not current.is_sharded:
        return
    job, scale = histograms.job[0], histograms.scales[place]
    job.place, job.sibling, job.depth = place, place, current.depth
    impurity = _sum_shards(place, len(draws), histograms)[2]
    is_blurred = may_split and impurity < len(draws) * squared(_LEAST_UNITS * scale.unit)
    if current.depth and not is_blurred and impurity > _LEAST_IMPURITY * scale.squares:
        return

    # As in `node_statistics`: from one of the targets, so that equal ones cancel, or else from their mean.
    for index in range(len(histograms.shards)):
        shard = histograms.shards[index, place]
        if shard.stop > shard.start:
            scale.origin = histograms.targets[histograms.rows[list_at(current.depth)][shard.start].row]
    for attempt in range(2):
        share_job(MEASURE, histograms, binned)
        total, scale.squares, impurity = _sum_shards(place, len(draws), histograms)
        if attempt or not is_mostly_offset(total, scale.squares, float(len(draws))):
            break
        scale.origin += total / len(draws)
    if may_split and impurity > 0:
        choose_unit(scale, len(draws))
        _fill(len(draws), histograms, binned, params)


@inner
def sharded_statistics(current: Struct, place: int, draws: Array, histograms: Histograms) -> NodeStats:
    """Its `draws` have not been listed, and only tell how many rows there are."""
    scale, weight = histograms.scales[place], float(len(draws))
    total, _, impurity = _sum_shards(place, len(draws), histograms)
    mean = scale.origin + total / weight
    # The search compares sums of rounded targets, so theirs must be the whole.
    rounded = unpack(histograms.cells[place, histograms.first_total], scale.count_bits)[1] * scale.unit
    target_sum = rounded - weight * (mean - scale.origin)
    # Exact ties are common among few rows, and rounding must not settle them.
    rounding = 4 * min(weight, SMALL_NODE) * math.sqrt(impurity / weight) * scale.unit
    score, tolerance = target_sum * target_sum / weight, max(TIE * impurity, rounding)
    return NodeStats(
        draws,
        1,
        1,
        1.0,
        0,
        weight,
        target_sum,
        score,
        impurity,
        tolerance,
        mean,
        mean,
        current.low,
        current.high,
    )


@inner
def histogram_of(
    current: Struct,
    place: int,
    histograms: Histograms,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
) -> NodeHistogram:
    """All that the search reads. It has no cells unless the node is in shards."""
    if not current.is_sharded:
        return NodeHistogram(
            part(histograms.cells[0], 0, 0),
            histograms.scales,
            part(histograms.bounds[0], 0, 0),
            0.0,
            histograms.moments,
        )
    bounds, reached = histograms.bounds[place], 0.0
    if params.max_features >= len(binned.columns) and not params.is_constrained:
        has_limit = params.min_leaf_rows > 1 or params.min_leaf_weight > 0
        for at in range(len(bounds)):
            column = histograms.columns[at]
            may_gain_less = is_smoothed(column, params) or (column.is_category and has_limit)
            reached = max(reached, 0.0 if may_gain_less else bounds[at])

    job = histograms.job[0]
    job.place, job.depth, job.mean, job.n_tested = place, current.depth, stats.mean, 0
    for at in range(len(bounds) if params.smooths else 0):
        column = histograms.columns[at]
        if is_smoothed(column, params) and not is_passed_over(column, bounds, reached, binned, stats, params):
            histograms.tested[job.n_tested] = at
            job.n_tested += 1
    if job.n_tested:
        share_job(MOMENTS, histograms, binned)
    return NodeHistogram(
        histograms.cells[place], tail(histograms.scales, place), bounds, reached, histograms.moments
    )


@inner
def split_shards(
    current: Struct,
    place: int,
    found: Struct,
    histograms: Histograms,
    binned: BinnedColumns,
    params: GrowerParams,
) -> int:
    """Give the children their rows and histograms, at this place and the next. Returns how many go left."""
    job, n_left = histograms.job[0], 0
    histograms.split[0], histograms.scales[place + 1] = found, histograms.scales[place]
    job.place, job.depth = place, current.depth
    share_job(PARTITION, histograms, binned)
    for index in range(len(histograms.shards)):
        n_left += histograms.shards[index, place].stop - histograms.shards[index, place].start
    n_right = current.stop - current.start - n_left
    if current.depth + 1 < params.max_depth and _pays(max(n_left, n_right), binned):
        job.place, job.sibling = place + (n_right <= n_left), place + (n_right > n_left)
        job.depth += 1
        _fill(min(n_left, n_right), histograms, binned, params)
    return n_left


@inner
def label_rows(current: Struct, place: int, histograms: Histograms, binned: BinnedColumns) -> None:
    job = histograms.job[0]
    job.place, job.depth, job.node = place, current.depth, current.node
    share_job(LABEL, histograms, binned)


@subroutine
def list_draws(node: Struct, place: int, draws: Array, histograms: Histograms) -> None:
    rows, n_listed = histograms.rows[list_at(node.depth)], 0
    for index in range(len(histograms.shards)):
        shard = histograms.shards[index, place]
        for i in range(shard.start, shard.stop):
            draw = draws[np.uint64(n_listed)]
            draw.row, draw.weight = rows[np.uint64(i)].row, 1.0
            n_listed += 1


@inner
def _pays(n_rows: int, binned: BinnedColumns) -> bool:
    n_cells = binned.histogram_starts[len(binned.narrow)]
    return bool(n_rows > 2 and n_rows * len(binned.narrow) * _CELLS_PER_CODE > n_cells)


@inner
def _sum_shards(place: int, n_rows: int, histograms: Histograms) -> tuple[float, float, float]:
    """The sum of the node's targets and of their squares, from its scale's origin, and its impurity."""
    total, squares = 0.0, 0.0
    for index in range(len(histograms.shards)):
        total += histograms.shards[index, place].total
        squares += histograms.shards[index, place].squares
    return total, squares, max(squares - total * (total / n_rows), 0.0)


@inner
def _fill(n_rows: int, histograms: Histograms, binned: BinnedColumns, params: GrowerParams) -> None:
    """Threads share out the rows of a large node with few columns, and otherwise the columns."""
    job, n_threads, n_columns = histograms.job[0], len(histograms.signals), len(binned.narrow)
    is_large = n_rows * n_columns > _ROWS_PER_CELL * histograms.cells.shape[1]
    job.is_filled = is_large and 1 < n_threads <= len(histograms.shards) and n_columns <= COLUMNS_AT_ONCE
    job.least_rows = max(params.min_leaf_rows, math.ceil(params.min_leaf_weight * (1 - TIE)))
    if job.is_filled:
        share_job(FILL, histograms, binned)
    share_job(FINISH, histograms, binned)
