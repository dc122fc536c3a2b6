"""Look up the codes of a column's values."""

import numpy as np

from forestviz.kernels.intrinsics import part, pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import Array

_STRETCH = 1024


@kernel
def find_codes(values: Array, levels: Array, codes: Array) -> None:
    for start in range(0, len(values), _STRETCH):
        stop = min(start + _STRETCH, len(values))
        search_levels(part(values, start, stop), levels, part(codes, start, stop))


@inner
def search_levels(values: Array, levels: Array, codes: Array) -> None:
    """Each value's last level that is not above it, into zeroed `codes`. All search in step."""
    count = len(levels)
    while count > 1:
        half = np.uint32(count >> 1)
        for i in range(len(values)):
            codes[i] += pick(levels[np.uint32(codes[i] + half)] <= values[i], half, 0)
        count -= int(half)


@kernel
def list_levels(ordered: Array, ends: Array) -> int:
    """Move the distinct known values up behind `ordered[0]`. `ends`, unless empty, gets where each ended."""
    n_levels = 0
    for i in range(len(ordered)):
        if np.isnan(ordered[i]):
            break
        n_levels += ordered[i] != ordered[np.uint64(n_levels)]
        ordered[np.uint64(n_levels)] = ordered[i]
        if len(ends):
            ends[np.uint64(n_levels)] = i
    return n_levels
