"""Compare new rows with the sizes that each column had in training."""

import numpy as np

from forestviz.kernels.intrinsics import tail
from forestviz.kernels.jit import kernel
from forestviz.kernels.matrix import Matrix
from forestviz.kernels.structs import Array


@kernel
def mark_odd_columns(values: Matrix, rows: Array, small: Array, large: Array, is_odd: Array) -> None:
    """Whether most of those rows are blank, or most of their sizes above 0 are too small, or too large."""
    for column in range(len(is_odd)):
        cells, least, most = tail(values.cells, column * values.column_step), small[column], large[column]
        n_blank, n_sizes, n_small, n_large = 0, 0, 0, 0
        for i in range(len(rows)):
            size = abs(cells[np.uint64(rows[i] * values.row_step)])
            n_blank += size != size
            n_sizes += size > 0
            n_small += (size > 0) & (size < least)
            n_large += size > most
        is_odd[column] = 2 * n_blank > len(rows) or 2 * max(n_small, n_large) > n_sizes
