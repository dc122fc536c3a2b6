"""Fetch rows' codes. On a table larger than the processor's cache, waiting for them is most of a fit."""

from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import prefetch
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import NARROW, Array, BinnedColumns, Struct

CACHED_CODES = 1 << 21  # More wide codes than this do not stay in the cache.
_CODES_PER_LINE = 16
_FEW_LINES = 256


@inner
def code_of(column: Struct, row: int, binned: BinnedColumns) -> Any:
    return np.int64(
        binned.narrow[column.place, row] if column.n_levels < NARROW else binned.wide[column.place, row]
    )


@inner
def is_scattered(draws: Array, binned: BinnedColumns) -> bool:
    """Whether to read `wide_by_row`. So few rows share no line of a column, but a subtree reuses theirs."""
    return 2 * _CODES_PER_LINE * len(draws) < len(binned.wide_by_row)


@inner
def fetch_ahead(column: Struct, draws: Array, binned: BinnedColumns) -> None:
    """For the column that comes next in a table that has too many to keep them all at hand."""
    if column.n_levels < NARROW or len(binned.wide_by_row):
        return
    codes = binned.wide[column.place]
    if len(draws) * _CODES_PER_LINE < len(codes):
        for i in range(min(len(draws), _FEW_LINES)):
            prefetch(codes, draws[i].row)
    else:
        for line in range(min(len(codes) // _CODES_PER_LINE, _FEW_LINES)):
            prefetch(codes, line * _CODES_PER_LINE)
