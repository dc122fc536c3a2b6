"""Rows as whole numbers, on which a cut and a subset are the same test. A step then takes half the work.

| A value that is | has the key |
|---|---|
| A number | Its bits, changed so that keys are in the numbers' order |
| A missing number | 0 |
| A category | One bit. Missing values, and categories that no mask lists, share the highest |

A row takes the second branch if `(key - shift) & mask > limit`. Taking 1 from 0 wraps round to the far right.
"""

import numpy as np

from forestviz.kernels.branch import is_simple, simple_test
from forestviz.kernels.intrinsics import pick, tail
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.matrix import Matrix
from forestviz.kernels.routes import index_of, kind_of, missing_of
from forestviz.kernels.structs import CUT, LEAF, MASK_BITS, Array, Struct

# As `traverse.GATE`, and of the same size. A leaf has no mask, and leads to itself.
KEY_GATE = np.dtype([("limit", "u8"), ("mask", "u8"), ("shift", "u8"), ("first", "u4"), ("offset", "u4")])
_SIGN = np.uint64(1 << 63)


@inner
def _number_key(value: float) -> np.uint64:
    bits = np.float64(value + 0.0).view(np.int64)  # Zero has two forms.
    return np.uint64(bits ^ (bits >> 63)) | np.uint64(bits >= 0) * _SIGN


@kernel
def write_keys(values: Matrix, is_category: Array, keys: Array) -> None:
    """`keys` is uint64, row after row."""
    for row in range(values.n_rows):
        cells, own = tail(values.cells, row * values.row_step), tail(keys, row * len(is_category))
        for column in range(len(is_category)):
            value = cells[np.uint64(column * values.column_step)]
            if is_category[column]:
                own[column] = np.uint64(1) << np.uint64(value if 0 <= value < MASK_BITS else 63.0)
            else:
                own[column] = pick(value == value, _number_key(value), np.uint64(0))


@inner
def set_key_gates(routes: Array, gates: Array) -> bool:
    """Returns whether every row can get to its leaf by these gates."""
    is_enough = True
    for index in range(len(routes)):
        route, gate = routes[index], gates[index]
        is_open, is_cut = is_simple(route) & (missing_of(route) >= 0), kind_of(route) == CUT
        limit, mask = simple_test(route)
        gate.shift = shift = np.uint64(missing_of(route) & is_cut)
        gate.limit = pick(is_cut, _number_key(limit) - shift, np.uint64(0))
        gate.mask = pick(is_cut, ~np.uint64(0), mask * np.uint64(is_open))
        gate.offset = index_of(route) * is_open
        gate.first = pick(is_open, route.first, index)
        is_enough &= is_open | (kind_of(route) == LEAF)
    return is_enough


@inner
def next_node(gate: Struct, key: np.uint64) -> np.uint32:
    return np.uint32(gate.first + ((key - gate.shift) & gate.mask > gate.limit))
