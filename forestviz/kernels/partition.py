"""Deal a node's rows out to its branches."""

import numpy as np

from forestviz.kernels.bin_lookup import code_of, is_scattered
from forestviz.kernels.branch import shared_weight
from forestviz.kernels.intrinsics import tail
from forestviz.kernels.jit import inner
from forestviz.kernels.structs import (
    CUT,
    NARROW,
    SPREAD,
    SUBSET,
    Array,
    BinnedColumns,
    Scratch,
    Struct,
)


@inner
def note_sides(found: Struct, binned: BinnedColumns, scratch: Scratch) -> None:
    """Fill `scratch.branch_by_code` for `split_in_two`."""
    sides = tail(scratch.sides, binned.columns[found.feature].offset)
    for group in range(found.n_present if found.kind == SUBSET else 0):
        scratch.branch_by_code[sides[group] >> 1] = (sides[group] & 1) ^ found.flip


@inner
def split_in_two(
    found: Struct, draws: Array, out: Array, binned: BinnedColumns, branch_by_code: Array
) -> int:
    """The usual case of `assign_branches` and `scatter`, without branches. Returns how many go left."""
    column = binned.columns[found.feature]
    if column.n_levels < NARROW:
        return _fill_from_both_ends(binned.narrow[column.place], found, draws, out, branch_by_code)
    if is_scattered(draws, binned):
        return _fill_from_both_ends(binned.wide_by_row[:, column.place], found, draws, out, branch_by_code)
    return _fill_from_both_ends(binned.wide[column.place], found, draws, out, branch_by_code)


@inner
def _fill_from_both_ends(codes: Array, found: Struct, draws: Array, out: Array, branch_by_code: Array) -> int:
    n_left, last = 0, len(draws) - 1
    if found.kind != CUT:
        for i in range(len(draws)):
            n_left = _place(draws[i], np.int64(branch_by_code[codes[draws[i].row]]), n_left, last - i, out)
        return n_left
    # A missing value's code is 0. Taking 1 from every code wraps it round to the far right.
    shift, limit = np.uint32(found.missing), np.int64(found.left_code - found.missing)
    for i in range(len(draws)):
        margin = limit - np.int64(np.uint32(codes[draws[i].row] - shift))
        n_left = _place(draws[i], np.int64(margin < 0), n_left, last - i, out)
    return n_left


@inner
def _place(draw: Struct, branch: np.int64, n_left: int, gap: int, out: Array) -> int:
    """Write the draw at both ends of the gap. The wrong one is written over later."""
    out[np.uint64(n_left)] = out[np.uint64(n_left + gap)] = draw
    return int(n_left + 1 - branch)


@inner
def assign_branches(found: Struct, draws: Array, binned: BinnedColumns, scratch: Scratch) -> int:
    """Fill `scratch.branches`, and return how many draws the children will hold together.

    Draws to be spread over all branches get the number after the last branch.
    """
    column, missing = binned.columns[found.feature], found.n_children - (found.missing != SPREAD)
    for i in range(len(draws)):
        code = code_of(column, draws[i].row, binned)
        branch = int(code > found.left_code) if found.kind == CUT else code - 1
        scratch.branches[i] = branch if code else missing
    return count_copies(len(draws), found.n_children, scratch)


@inner
def count_copies(n_draws: int, n_children: int, scratch: Scratch) -> int:
    """Put each branch's size in `branch_ends`, and return their sum. Nothing is spread to an empty branch."""
    sizes = scratch.branch_ends
    for branch in range(n_children + 1):
        sizes[branch] = 0
    for i in range(n_draws):
        sizes[scratch.branches[i]] += 1
    total = 0
    for branch in range(n_children):
        if sizes[branch]:
            sizes[branch] += sizes[n_children]
        total += sizes[branch]
    return total


@inner
def scatter(draws: Array, n_children: int, out: Array, scratch: Scratch) -> None:
    """Write the draws to `out` branch by branch, and where each branch ends to `branch_ends`."""
    branches, ends, weights = scratch.branches, scratch.branch_ends, scratch.branch_weights
    any_spread, start = ends[n_children] > 0, 0
    for branch in range(n_children):
        start, ends[branch] = start + ends[branch], start
    for i in range(len(draws)):
        if branches[i] < n_children:
            out[np.uint64(ends[branches[i]])] = draws[i]
            ends[branches[i]] += 1
    if not any_spread:
        return

    for branch in range(n_children + 1):
        weights[branch] = 0.0
    known_weight = 0.0
    for i in range(len(draws)):
        weights[branches[i]] += draws[i].weight
        known_weight += draws[i].weight * (branches[i] < n_children)
    for i in range(len(draws)):
        for branch in range(n_children * (branches[i] == n_children)):
            if weights[branch] > 0:
                out[ends[branch]] = draws[i]
                out[ends[branch]].weight = shared_weight(draws[i].weight, weights[branch], known_weight)
                ends[branch] += 1
