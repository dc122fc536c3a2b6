"""Sort 64-bit keys, each a value in its high half and its own position in its low half."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import Array, Scratch

MAX_DIGIT_BITS = 11
FEW_KEYS = 24
PADDING = 8  # Spare room that `Scratch.keys` needs after the last key.
_HIGH_HALF = np.uint64(32)


@inner
def make_key(value: Any, position: int) -> np.uint64:
    return np.uint64(value) << _HIGH_HALF | np.uint64(position)


@inner
def value_of(key: np.uint64) -> np.uint64:
    return key >> _HIGH_HALF


@inner
def prepare_keys(n: int, low: int, n_values: int, scratch: Scratch) -> None:
    """Get the first `n` of `scratch.keys`, whose values start at `low`, ready for `sorted_key`."""
    if n <= FEW_KEYS:
        padding = tail(scratch.keys, n)
        for i in range(PADDING):
            padding[i] = np.uint64(2**63 - 1)
        return
    source, target = part(scratch.keys, 0, n), part(scratch.spare_keys, 0, n)
    total_bits, widest = bit_length(n_values - 1), min(bit_length(n) + 1, MAX_DIGIT_BITS)
    n_passes = (total_bits + widest - 1) // widest
    bits = (total_bits + n_passes - 1) // n_passes
    for digit in range(n_passes):
        _sort_by_digit(source, target, np.uint64(low), digit * bits, part(scratch.buckets, 0, 1 << bits))
        source, target = target, source
    for i in range(n * (n_passes & 1)):
        target[i] = source[i]


@inner
def sorted_key(keys: Array, i: int, n: int) -> tuple[np.uint64, Any]:
    """As `i` runs over the keys, gives each key once with its place in order.

    A few keys are never moved: counting the smaller ones has no branch to mispredict.
    """
    if n > FEW_KEYS:
        return keys[i], np.uint64(i)
    place, start = 0, 0
    if n <= PADDING // 2:
        for j in range(PADDING // 2):
            place += keys[j] < keys[i]
        return keys[i], np.uint64(place)
    while start < n:
        for j in range(PADDING):
            place += keys[np.uint64(start + j)] < keys[i]
        start += PADDING
    return keys[i], np.uint64(place)


@inner
def _sort_by_digit(source: Array, target: Array, low: np.uint64, shift: int, buckets: Array) -> None:
    mask = np.uint64(len(buckets) - 1)
    for bucket in range(len(buckets)):
        buckets[bucket] = 0
    for i in range(len(source)):
        buckets[(value_of(source[i]) - low) >> np.uint64(shift) & mask] += 1
    start = 0
    for bucket in range(len(buckets)):
        start, buckets[bucket] = start + buckets[bucket], start
    for i in range(len(source)):
        digit = (value_of(source[i]) - low) >> np.uint64(shift) & mask
        target[buckets[digit]] = source[i]
        buckets[digit] += 1


@inner
def bit_length(number: int) -> int:
    return int(64 - leading_zeros(np.int64(number)))
