"""The arrays in which a boosted tree is grown on histograms, and the threads that help with it."""

from concurrent.futures import Future

import numpy as np

from forestviz.kernels.shard_jobs import COLUMNS_AT_ONCE, help_grow
from forestviz.kernels.signals import SIGNALS
from forestviz.kernels.structs import (
    CANDIDATE,
    JOB,
    NARROW,
    ROW,
    SCALE,
    SHARD,
    Array,
    BinnedColumns,
    Histograms,
)
from forestviz.workers import ThreadPool

_PLACES = 17  # Nodes deeper in the stack go without a histogram.
_SHARD_ROWS, _MOST_SHARDS = 8192, 16
_THREAD_CELLS = 20_000  # Of the table. A thread with fewer would mostly wait.


class SharedHistograms:
    def __init__(
        self, binned: BinnedColumns, branch_by_code: Array, leaves: Array, most_threads: int
    ) -> None:
        n_columns, n_rows = binned.narrow.shape
        n_threads = int(np.clip(binned.narrow.size // _THREAD_CELLS, 1, min(most_threads, _MOST_SHARDS)))
        n_shards = min(2 << (n_rows // (2 * _SHARD_ROWS)).bit_length(), _MOST_SHARDS)
        n_cells = int(binned.histogram_starts[-1])
        self.arrays = Histograms(
            targets=np.empty(n_rows),
            rows=np.empty((3, n_rows), ROW),
            shards=np.zeros((n_shards, _PLACES), SHARD),
            scales=np.zeros(_PLACES, SCALE),
            cells=np.empty((_PLACES, n_cells), np.int64),
            bounds=np.empty((_PLACES, n_columns)),
            columns=binned.columns[binned.columns["n_levels"] < NARROW],
            moments=np.empty((2, 4 * n_cells)),
            tested=np.empty(n_columns, np.uint32),
            first_total=int(binned.histogram_starts[1]) - 1,
            partials=np.empty((n_threads, n_cells), np.int64),
            blocks=np.empty((n_threads, COLUMNS_AT_ONCE * NARROW), np.int64),
            category_sums=np.empty((n_threads, 2, NARROW), np.int64),
            category_means=np.empty((n_threads, NARROW)),
            moment_blocks=np.empty((n_threads, 2, 4 * COLUMNS_AT_ONCE * NARROW)),
            job=np.zeros(1, JOB),
            split=np.zeros(1, CANDIDATE),
            branch_by_code=branch_by_code,
            leaves=leaves,
            signals=np.zeros((n_threads, SIGNALS), np.int64),
        )
        self._binned = binned
        self._helpers = ThreadPool(max(n_threads - 1, 1))
        self._helping: dict[int, Future[None]] = {}
        self._weights: Array | None = None
        self._n_drawn = 0

    def list_root(self, weights: Array) -> int:
        """How many rows have weight, or 0 unless they all weigh 1. Most rounds bring the same array again."""
        if weights is not self._weights:
            rows = np.flatnonzero(weights == 1)
            self.arrays.rows[0, : len(rows)]["row"] = rows
            self._weights = weights
            self._n_drawn = len(rows) if len(rows) == np.count_nonzero(weights) else 0
        return self._n_drawn

    def begin_tree(self, targets: Array) -> None:
        """The helpers stay from tree to tree, since a thread that wakes may be given the busy core."""
        self.arrays.targets[:] = targets
        for thread in range(1, len(self.arrays.signals)):
            if thread not in self._helping or self._helping[thread].done():
                self._helping[thread] = self._helpers.submit(help_grow, thread, self.arrays, self._binned)
