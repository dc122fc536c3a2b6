"""The arrays that the builder's kernels work in, and whether there is room for them."""

import threading
from typing import Any

import numpy as np
import psutil

from forestviz.kernels.sort import MAX_DIGIT_BITS, PADDING
from forestviz.kernels.structs import (
    CANDIDATE,
    CATEGORY,
    DRAW,
    DROPPED,
    ENTRY,
    GROUP,
    LANE,
    LEAVES,
    NODE,
    NODES,
    ODD_DRAWS,
    PENDING_NODE,
    Array,
    BinnedColumns,
    Scratch,
    TreeBuffers,
)
from forestviz.kernels.subsets import FEW_CATEGORIES
from forestviz.learn.shared_histograms import SharedHistograms
from forestviz.model.fact_error import FactError
from forestviz.text.messages.training import model_needs_more_memory

_SMALL_BYTES, _BLOCK_BYTES = 1 << 14, 1 << 25
_MAX_CELLS = 1 << 15  # A larger histogram falls out of the processor's cache, and loses to sorting.


def require_memory(n_bytes: float) -> None:
    """Refuse now what would otherwise swap, or get the program killed."""
    if n_bytes > _BLOCK_BYTES and n_bytes > (free := psutil.virtual_memory().available):
        raise FactError(model_needs_more_memory(float(n_bytes), float(free)))


def _new_scratch(binned: BinnedColumns, n: int, n_classes: int) -> Scratch:
    n_columns = len(binned.columns)
    n_sums = n_classes + 1
    n_branches = int(binned.columns["n_levels"].max(initial=3, where=binned.columns["is_category"])) + 3
    return Scratch(
        outputs=np.zeros(n, np.uint32),
        lane_outputs=np.tile(np.arange(4, dtype=np.uint32) * LANE, n // 4 + 1),
        target_sums=np.empty(n),
        branches=np.empty(n, np.uint32),
        keys=np.empty(n + PADDING, np.uint64),
        spare_keys=np.empty(n + 1, np.uint64),
        buckets=np.empty(1 << MAX_DIGIT_BITS, np.uint32),
        cells=np.zeros((3, max(min(_MAX_CELLS, 8 * n), 4 * LANE) + 24)),
        entries=np.empty(2 * n + 1, ENTRY),
        spare_entries=np.empty(n, ENTRY),
        left_scores=np.empty(n),
        right_scores=np.empty(n),
        left_weights=np.empty(n),
        sums=np.empty(2 * n_sums),
        terms=np.empty(2 * n_sums),
        output_weights=np.empty(n_sums),
        all_classes=np.arange(n_classes, dtype=np.uint16),
        class_lanes=np.zeros(4 * n_sums),
        output_classes=np.empty(n_sums, np.uint16),
        class_outputs=np.empty(n_sums, np.uint32),
        groups=np.empty(n_branches, GROUP),
        categories=np.empty(n_branches, CATEGORY),
        moments=np.zeros((n_branches, 4)),
        output_means=np.empty(n_sums),
        group_target_sums=np.empty(FEW_CATEGORIES * n_sums),
        subsets=np.empty((5, 1 << FEW_CATEGORIES - 1)),
        sides=np.empty(len(binned.lows), np.int32),
        candidates=np.zeros(n_columns, CANDIDATE),
        column_order=np.arange(n_columns, dtype=np.uint32),
        swaps=np.empty(n_columns, np.uint32),
        is_constant=np.empty(n_columns, np.bool_),
        constants=np.empty(n_columns, np.uint32),
        branch_by_code=np.empty(n_branches, np.uint32),
        branch_ends=np.empty(n_branches, np.int64),
        branch_weights=np.empty(n_branches),
    )


class Workspace(threading.local):
    """Each thread has its own arrays, and keeps them from one tree to the next."""

    def __init__(
        self, binned: BinnedColumns, n_rows: int, n_classes: int, notes_leaves: bool, n_threads: int
    ) -> None:
        """`n_threads` may work on one boosted tree."""
        self.scratch = _new_scratch(binned, n_rows, n_classes)
        self._block, self._block_bytes = np.empty(0, np.uint8), 0
        self.buffers = TreeBuffers(
            nodes=np.empty(1024, NODE),
            output_indices=np.empty(1024, np.uint16),
            values=np.empty(1024),
            listed=np.empty(1024, np.int32),
            pending=np.empty(1024, PENDING_NODE),
            draws=np.empty(n_rows + 1, DRAW),
            odd_draws=np.empty(n_rows + 1, DRAW),
            leaves=np.empty(n_rows if notes_leaves else 0, np.uint32),
            used=np.zeros(LEAVES + 1, np.int64),
            needed=np.zeros(ODD_DRAWS + 1, np.int64),
        )
        self.histograms = None
        if binned.narrow_by_row.size:
            leaves = self.buffers.leaves
            self.histograms = SharedHistograms(binned, self.scratch.branch_by_code, leaves, n_threads)

    def allocate(self, size: int, dtype: Any) -> Array:
        """A lasting array. Large ones share blocks, since the system hands out a big block in fewer steps."""
        n_bytes = size * np.dtype(dtype).itemsize
        if not _SMALL_BYTES < n_bytes < _BLOCK_BYTES // 2:
            return np.empty(size, dtype)
        if n_bytes > len(self._block):
            self._block_bytes = min(max(2 * self._block_bytes, n_bytes), _BLOCK_BYTES)
            self._block = np.empty(self._block_bytes, np.uint8)
        array = self._block[:n_bytes].view(dtype)
        self._block = self._block[-(-n_bytes // 64) * 64 :]
        return array

    def remove_dropped(self) -> None:
        """Close the gaps that best-first growth has left among the nodes."""
        nodes = self.buffers.nodes[: self.buffers.used[NODES]]
        is_kept = nodes["kind"] != DROPPED
        kept = nodes[is_kept]
        kept["first_child"] = (np.cumsum(is_kept) - 1)[kept["first_child"]]
        nodes[: len(kept)] = kept
        self.buffers.used[NODES] = len(kept)

    def enlarge(self) -> None:
        """Give the tree twice the room that it asked for."""
        arrays = list(self.buffers)
        for position, needed in enumerate(self.buffers.needed):
            if needed > len(old := arrays[position]):
                require_memory(2 * needed * old.itemsize)
                arrays[position] = np.empty(2 * needed, old.dtype)
                arrays[position][: len(old)] = old
        self.buffers = TreeBuffers._make(arrays)
