"""One form for encoded rows in either order, since a kernel takes one set of types."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from forestviz.kernels.structs import Array

_MOST_OFFSET = 2**32  # See `traverse.GATE`.


class Matrix(NamedTuple):
    cells: Array  # float64
    n_rows: int
    row_step: int  # In cells, from one row to the next.
    column_step: int


def matrix_of(values: Array) -> Matrix:
    """Some consecutive rows of an array in either order are not copied."""
    n_rows, n_columns = values.shape
    row_step, column_step = (stride // values.itemsize for stride in values.strides)
    is_by_column = row_step == 1 and 0 < column_step * n_columns < _MOST_OFFSET and values.flags.writeable
    if values.flags.c_contiguous or not is_by_column:
        return Matrix(np.require(values, requirements=["C", "W"]).ravel(), n_rows, n_columns, 1)
    n_cells = column_step * (n_columns - 1) + n_rows
    return Matrix(as_strided(values, (n_cells,), (values.itemsize,)), n_rows, 1, column_step)
