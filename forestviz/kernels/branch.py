"""Which branch a value takes at a node."""

from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import CUT, MASK_BITS, STOP, SUBSET, Array, Struct


@inner
def is_simple(node: Struct) -> Any:
    """Whether `second_branch` settles where a known value goes: at a cut, or at a subset held as a mask."""
    return (node.kind == CUT) | ((node.kind == SUBSET) & (node.threshold >= 0))


@inner
def simple_test(node: Struct) -> tuple[float, np.uint64]:
    """A limit and a mask, of which only one can say yes. Which of the two it is cannot be predicted."""
    listed = np.int64(min(max(node.threshold, 0.0), 2.0**MASK_BITS))
    mask = (listed ^ -np.int64(node.missing & 1)) & -np.int64(node.kind == SUBSET)
    return pick(node.kind == CUT, node.threshold, np.inf), np.uint64(mask)


@inner
def second_branch(limit: float, mask: np.uint64, value: float, only_cuts: bool) -> np.uint64:
    """1 or 0. `only_cuts` rules out categories."""
    is_above = np.uint64(value > limit)
    if only_cuts:
        return is_above
    bit = np.int64(value if value < 63 else 63.0) & 63  # Unseen and late categories share an unlisted bit.
    return is_above + (mask >> np.uint64(bit) & np.uint64(1))


@inner
def missing_branch(node: Struct) -> int:
    return int(node.missing * pick(node.missing < 0, 1, node.n_children - 1))


@inner
def branch_for(node: Struct, listed: Array, value: float, only_cuts: bool = False) -> int:
    """The branch that an encoded value takes, or SPREAD or STOP."""
    if value != value:
        return missing_branch(node)
    if only_cuts:
        return int(value > node.threshold)
    if is_simple(node):
        limit, mask = simple_test(node)
        return int(np.int64(second_branch(limit, mask, value, False)))
    category = int(value)
    if node.kind != SUBSET:  # ID3's branch for missing values is not for unseen ones.
        return category if category >= 0 else node.missing if node.missing < 0 else STOP
    place = int(-node.threshold)
    count = listed[place - 1]
    while count > 1:
        half = count >> 1
        place += pick(listed[np.uint64(place + half)] <= category, half, 0)
        count -= half
    return int((node.missing & 1) ^ (listed[np.uint64(place)] == category))


@kernel
def pick_branches(nodes: Array, listed: Array, node: int, values: Array, branches: Array) -> None:
    for i in range(len(values)):
        branches[i] = branch_for(nodes[node], listed, values[i])
