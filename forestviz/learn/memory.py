"""The arrays that the builder's kernels work in."""

import threading

import numpy as np

from forestviz.kernels.records import CANDIDATE, DRAW, ENTRY, NODE, RUN, TASK, Growth, Ranks, Scratch
from forestviz.kernels.runs import MAX_DIGIT_BITS
from forestviz.kernels.subsets import FEW_CATEGORIES

_MAX_CELLS = 1 << 15  # A larger histogram falls out of the processor's cache, and loses to sorting.


def _new_scratch(ranks: Ranks, n_classes: int) -> Scratch:
    n_columns, n = ranks.codes.shape
    n_slots = n_classes + 1
    n_branches = int(ranks.columns["n_levels"].max(initial=3, where=ranks.columns["is_category"])) + 3
    return Scratch(
        entries=np.empty(n, ENTRY),
        keys=np.empty(n, np.uint64),
        spare_keys=np.empty(n, np.uint64),
        buckets=np.empty(1 << MAX_DIGIT_BITS, np.uint32),
        cells=np.zeros(min(_MAX_CELLS, 4 * n), RUN),
        runs=np.empty(2 * n + 1, RUN),
        spare_runs=np.empty(n, RUN),
        gains=np.empty(n),
        left_weights=np.empty(n),
        sums=np.empty(n_slots),
        terms=np.empty(n_slots),
        slot_weights=np.empty(n_slots),
        slot_classes=np.empty(n_slots, np.uint16),
        class_slots=np.empty(n_slots, np.uint32),
        group_starts=np.empty(n_branches, np.int64),
        subsets=np.empty((4, 1 << FEW_CATEGORIES)),
        sides=np.empty(len(ranks.lows), np.int32),
        candidates=np.zeros(n_columns, CANDIDATE),
        deck=np.arange(n_columns, dtype=np.int32),
        is_constant=np.empty(n_columns, np.bool_),
        constants=np.empty(n_columns, np.int32),
        branch_by_code=np.empty(n_branches, np.uint32),
        branch_ends=np.empty(n_branches, np.int64),
        branch_weights=np.empty(n_branches),
    )


class Workspace(threading.local):
    """Each thread has its own arrays, and keeps them from one tree to the next."""

    def __init__(self, ranks: Ranks, n_classes: int) -> None:
        self.scratch = _new_scratch(ranks, n_classes)
        self.growth = Growth._make(
            [np.empty(1024, dtype) for dtype in (NODE, np.uint16, np.float64, np.int32, TASK)]
            + [np.empty(ranks.codes.shape[1] + 1, DRAW), np.zeros(6, np.int64), np.zeros(6, np.int64)]
        )

    def enlarge(self) -> None:
        """Give the tree twice the room that it asked for."""
        arrays = list(self.growth)
        for position, needed in enumerate(self.growth.needed):
            if needed > len(old := arrays[position]):
                arrays[position] = np.empty(2 * needed, old.dtype)
                arrays[position][: len(old)] = old
        self.growth = Growth._make(arrays)
