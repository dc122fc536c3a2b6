"""Look up the codes of a column's values."""

import numpy as np

from forestviz.kernels.jit import kernel
from forestviz.kernels.records import Array


@kernel
def find_codes(values: Array, levels: Array, codes: Array) -> None:
    """A binary search for all values in step: none waits for the last, and no branch is mispredicted."""
    for start in range(0, len(values), 1024):
        some, found, count = values[start : start + 1024], codes[start : start + 1024], len(levels)
        while count > 1:
            half = np.uint32(count >> 1)
            for i in range(len(some)):
                found[i] += half * (levels[np.uint32(found[i] + half)] <= some[i])
            count -= int(half)
