"""Randomness as a hash of what it is for, so that no result depends on the order of the work."""

from typing import Any

import numpy as np

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import Array


@inner
def mix(key: Any, index: Any) -> Any:
    """A new 64-bit key from a key and an index: the SplitMix64 generator's output at that position."""
    bits = np.uint64(key) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inner
def below(key: Any, index: int, limit: int) -> Any:
    """A whole number from 0 up to, but not including, `limit`."""
    return np.int64(((mix(key, index) >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@kernel
def count_draws(key: np.uint64, n_draws: int, counts: Array) -> None:
    """Draw rows with replacement, adding one to a row's count each time."""
    for index in range(n_draws):
        counts[below(key, index, len(counts))] += 1
