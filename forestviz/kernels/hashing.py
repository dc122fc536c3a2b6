"""Hash rows, to find those that are equal."""

import numpy as np

from forestviz.kernels.jit import kernel
from forestviz.kernels.rng import mix
from forestviz.kernels.structs import Array


@kernel
def hash_rows(values: Array, hashes: Array) -> None:
    """`hashes` is (2, rows) and zero. It gets a hash of each row's even columns, and of its odd ones."""
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value = values[row, column]
            plain = np.float64(value + 0.0 if value == value else np.inf)  # NaN and zero have several forms.
            hashes[column & 1, row] += mix(plain.view(np.uint64), column)
