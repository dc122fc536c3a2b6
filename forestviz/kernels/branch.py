"""Which branch a value takes at a split, and how C4.5 shares a row whose value is unknown."""

from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.routes import kind_of, missing_of, n_children_of
from forestviz.kernels.structs import CUT, LEAST_WEIGHT, MASK_BITS, STOP, SUBSET, Array, Struct


@inner
def shared_weight(weight: Any, branch_weight: Any, known_weight: Any) -> Any:
    """What one branch gets of a row whose value is unknown: as much as it has of the rows that are known.

    Quinlan, "C4.5: Programs for Machine Learning", 1993, chapter 3. An empty branch gets nothing.
    """
    return np.maximum(weight * (branch_weight / known_weight), LEAST_WEIGHT) * (branch_weight > 0)


@inner
def is_simple(route: Struct) -> Any:
    """Whether `second_branch` settles where a known value goes: at a cut, or at a subset held as a mask."""
    return (kind_of(route) == CUT) | ((kind_of(route) == SUBSET) & (route.number >= 0))


@inner
def simple_test(route: Struct) -> tuple[float, np.uint64]:
    """A limit and a mask, of which only one can say yes. Which of the two it is cannot be predicted."""
    listed = np.int64(min(max(route.number, 0.0), 2.0**MASK_BITS))
    mask = (listed ^ -(missing_of(route) & 1)) & -np.int64(kind_of(route) == SUBSET)
    return pick(kind_of(route) == CUT, route.number, np.inf), np.uint64(mask)


@inner
def second_branch(limit: float, mask: np.uint64, value: float, only_cuts: bool) -> np.uint64:
    """1 or 0. `only_cuts` rules out categories."""
    is_above = np.uint64(value > limit)
    if only_cuts:
        return is_above
    bit = np.int64(value if value < 63 else 63.0) & 63  # Unseen and late categories share an unlisted bit.
    return is_above + (mask >> np.uint64(bit) & np.uint64(1))


@inner
def missing_branch(route: Struct) -> int:
    missing = missing_of(route)
    return int(missing * pick(missing < 0, 1, n_children_of(route) - 1))


@inner
def branch_for(route: Struct, listed: Array, value: float, only_cuts: bool = False) -> int:
    """The branch that an encoded value takes, or SPREAD or STOP."""
    if value != value:
        return missing_branch(route)
    if only_cuts:
        return int(value > route.number)
    if is_simple(route):
        limit, mask = simple_test(route)
        return int(np.int64(second_branch(limit, mask, value, False)))
    category, missing = int(value), missing_of(route)
    if kind_of(route) != SUBSET:  # ID3's branch for missing values is not for unseen ones.
        return category if category >= 0 else missing if missing < 0 else STOP
    place = int(-route.number)
    count = listed[place - 1]
    while count > 1:
        half = count >> 1
        place += pick(listed[np.uint64(place + half)] <= category, half, 0)
        count -= half
    return int((missing & 1) ^ (listed[np.uint64(place)] == category))


@kernel
def pick_branches(routes: Array, listed: Array, node: int, values: Array, branches: Array) -> None:
    for i in range(len(values)):
        branches[i] = branch_for(routes[node], listed, values[i])
