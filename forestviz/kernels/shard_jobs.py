"""The passes over a boosted node's rows and cells, each of which several threads share.

The rows are dealt into shards once, and a node has a range of each shard. How many shards there are depends
on the table alone, so threads change no result.
"""

import numpy as np

from forestviz.kernels.histogram_cells import add_rows, best_gain
from forestviz.kernels.intrinsics import add_four, part, tail
from forestviz.kernels.jit import inner, kernel, subroutine
from forestviz.kernels.partition import split_in_two
from forestviz.kernels.score import squared
from forestviz.kernels.signals import await_job, await_parts, claim_part, finish_part, post_job
from forestviz.kernels.smoothing import row_moments
from forestviz.kernels.structs import Array, BinnedColumns, Histograms, Struct

COLUMNS_AT_ONCE = 32  # Their cells stay in the processor's cache.

# What a JOB does to the node at its `place`.
MEASURE = 0  # Sum the targets and their squares.
PARTITION = 1  # Deal the rows out to that place and the next, and measure both.
FILL = 2  # Each thread sums its shards in a histogram of its own.
FINISH = (
    3  # By columns: fill the histogram or merge those, subtract it from its parent's, and bound the gains.
)
MOMENTS = 5  # By columns: sum what `smoothing` needs.
LABEL = 4  # Note the leaf of each row.


@subroutine
def share_job(kind: int, histograms: Histograms, binned: BinnedColumns) -> None:
    """Returns when it is done. The other fields of the job have been set."""
    signals = histograms.signals
    histograms.job[0].kind = kind
    job = post_job(signals)
    for thread in range(len(signals)):
        if thread == 0 or claim_part(signals, thread, job):
            _do_part(thread, histograms, binned)
            if thread:
                finish_part(signals, thread, job)
    await_parts(signals, job)


@kernel
def help_grow(thread: int, histograms: Histograms, binned: BinnedColumns) -> None:
    """Do one thread's part of each job, for as long as they keep coming."""
    job = await_job(histograms.signals, 0)
    while job:
        if claim_part(histograms.signals, thread, job):
            _do_part(thread, histograms, binned)
            finish_part(histograms.signals, thread, job)
        job = await_job(histograms.signals, job)


@inner
def list_at(depth: int) -> int:
    """Which list has the rows at that depth. The root's is kept for the next tree, and two take turns."""
    return 1 + (depth & 1) if depth else 0


@subroutine
def _do_part(thread: int, histograms: Histograms, binned: BinnedColumns) -> None:
    job, n_threads, targets = histograms.job[0], len(histograms.signals), histograms.targets
    if job.kind == FINISH:
        n_columns = len(binned.narrow)
        start, stop = n_columns * thread // n_threads, n_columns * (thread + 1) // n_threads
        for first in range(start, stop, COLUMNS_AT_ONCE):
            _finish(first, min(first + COLUMNS_AT_ONCE, stop), thread, histograms, binned)
        return
    if job.kind == MOMENTS:
        n_groups = max(n_threads // 2, 1)
        for task in range(thread, 2 * n_groups, n_threads):
            group, half = task >> 1, task & 1
            start, stop = job.n_tested * group // n_groups, job.n_tested * (group + 1) // n_groups
            for first in range(start, stop, COLUMNS_AT_ONCE):
                columns = part(histograms.tested, first, min(first + COLUMNS_AT_ONCE, stop))
                _sum_moments(columns, half, thread, histograms, binned)
        return
    scale, partial = histograms.scales[job.place], histograms.partials[thread]
    for cell in range(len(partial) if job.kind == FILL else 0):
        partial[cell] = 0
    for index in range(thread, len(histograms.shards), n_threads):
        shard = histograms.shards[index, job.place]
        rows = part(histograms.rows[list_at(job.depth)], shard.start, shard.stop)
        if job.kind == MEASURE:
            _measure(shard, rows, targets, scale.origin)
        elif job.kind == PARTITION:
            _partition(shard, histograms.shards[index, job.place + 1], rows, histograms, binned)
        elif job.kind == FILL:
            starts = part(binned.histogram_starts, 0, len(binned.narrow))
            add_rows(partial, starts, 0, rows, binned.narrow_by_row, targets, scale)
        else:
            leaves, leaf = histograms.leaves, job.node
            for i in range(len(rows)):
                leaves[rows[i].row] = leaf


@inner
def _measure(shard: Struct, rows: Array, targets: Array, origin: float) -> None:
    total, squares = 0.0, 0.0
    for i in range(len(rows)):
        deviation = targets[rows[i].row] - origin
        total += deviation
        squares += deviation * deviation
    shard.total, shard.squares = total, squares


@inner
def _partition(
    left: Struct, right: Struct, rows: Array, histograms: Histograms, binned: BinnedColumns
) -> None:
    """`left` comes as the parent's range. Only the smaller side is measured."""
    job, total, squares = histograms.job[0], left.total, left.squares
    dealt = histograms.rows[list_at(job.depth + 1)]
    n_left = split_in_two(
        histograms.split[0], rows, tail(dealt, left.start), binned, histograms.branch_by_code
    )
    right.start, right.stop, left.stop = left.start + n_left, left.stop, left.start + n_left
    few, many = (left, right) if 2 * n_left < len(rows) else (right, left)
    _measure(few, part(dealt, few.start, few.stop), histograms.targets, histograms.scales[job.place].origin)
    many.total, many.squares = total - few.total, squares - few.squares


@inner
def _finish(first: int, stop: int, thread: int, histograms: Histograms, binned: BinnedColumns) -> None:
    job, starts, targets = histograms.job[0], binned.histogram_starts, histograms.targets
    low, high, scale = np.int64(starts[first]), np.int64(starts[stop]), histograms.scales[job.place]
    filled = part(histograms.blocks[thread], 0, high - low)
    for cell in range(len(filled)):
        filled[cell] = 0
    for other in range(len(histograms.partials) if job.is_filled else 0):
        partial = tail(histograms.partials[other], low)
        for cell in range(len(filled)):
            filled[cell] += partial[cell]
    for index in range(0 if job.is_filled else len(histograms.shards)):
        shard = histograms.shards[index, job.place]
        rows = part(histograms.rows[list_at(job.depth)], shard.start, shard.stop)
        # Moved back, so that these columns' cells fall at the beginning.
        add_rows(
            tail(filled, -low), part(starts, first, stop), first, rows, binned.narrow_by_row, targets, scale
        )

    for column in range(first, stop):
        cells, running = part(filled, starts[column] - low, starts[column + 1] - low), 0
        for code in range(len(cells)):
            running = cells[code] = running + cells[code]
    # The parent's histogram is at the lower of its children's places.
    parent, own = (
        tail(histograms.cells[min(job.place, job.sibling)], low),
        tail(histograms.cells[job.place], low),
    )
    sibling = tail(histograms.cells[job.sibling], low)
    if job.sibling < job.place:
        for cell in range(len(filled)):
            parent[cell] -= filled[cell]
    elif job.sibling > job.place:
        for cell in range(len(filled)):
            sibling[cell] = parent[cell] - filled[cell]
    for cell in range(len(filled)):
        own[cell] = filled[cell]

    for place in range(min(job.place, job.sibling), max(job.place, job.sibling) + 1):
        for column in range(first, stop):
            cells = part(histograms.cells[place], starts[column], starts[column + 1])
            is_category = histograms.columns[column].is_category
            room, means = histograms.category_sums[thread], histograms.category_means[thread]
            histograms.bounds[place, column] = best_gain(
                cells, is_category, job.least_rows, scale, room, means
            )


@inner
def _sum_moments(
    columns: Array, half: int, thread: int, histograms: Histograms, binned: BinnedColumns
) -> None:
    """Of every second shard. Even and odd rows go apart, so that an addition need not wait for the last."""
    job, starts, multiples = histograms.job[0], binned.histogram_starts, binned.multiples
    lanes, offsets, n_cells = histograms.moment_blocks[thread], histograms.blocks[thread], 0
    for i in range(len(columns)):
        offsets[i] = n_cells
        n_cells += 4 * (histograms.columns[columns[i]].n_levels + 1)
    for parity in range(2):
        for cell in range(n_cells):
            lanes[parity, cell] = 0.0
    mean, targets = job.mean, histograms.targets
    for index in range(half, len(histograms.shards), 2):
        shard = histograms.shards[index, job.place]
        rows = part(histograms.rows[list_at(job.depth)], shard.start, shard.stop)
        for at in range(len(rows)):
            row, sums = rows[at].row, lanes[at & 1]
            multiple, codes = multiples[row] if len(multiples) else 1.0, binned.narrow_by_row[row]
            ones, weights, squares, fourths = row_moments(1.0, squared(targets[row] - mean), multiple)
            for i in range(len(columns)):
                add_four(sums, offsets[i] + 4 * codes[columns[i]], ones, weights, squares, fourths)
    for i in range(len(columns)):
        even, odd = tail(lanes[0], offsets[i]), tail(lanes[1], offsets[i])
        summed = tail(histograms.moments[half], 4 * starts[columns[i]])
        for cell in range(4 * (histograms.columns[columns[i]].n_levels + 1)):
            summed[cell] = even[cell] + odd[cell]
