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
def split_in_two(found: Struct, draws: Array, out: Array, binned: BinnedColumns, scratch: Scratch) -> None:
    """The usual case of `assign_branches` and `scatter`, in one pass without branches."""
    column = binned.columns[found.feature]
    if found.kind == SUBSET:
        sides = tail(scratch.sides, column.offset)
        for group in range(found.n_present):
            scratch.branch_by_code[sides[group] >> 1] = (sides[group] & 1) ^ found.flip
    if column.n_levels < NARROW:
        n_left = _fill_from_both_ends(binned.narrow[column.place], found, draws, out, scratch.branch_by_code)
    elif is_scattered(draws, binned):
        n_left = _fill_from_both_ends(
            binned.wide_by_row[:, column.place], found, draws, out, scratch.branch_by_code
        )
    else:
        n_left = _fill_from_both_ends(binned.wide[column.place], found, draws, out, scratch.branch_by_code)
    scratch.branch_ends[0], scratch.branch_ends[1] = n_left, len(draws)


@inner
def _fill_from_both_ends(codes: Array, found: Struct, draws: Array, out: Array, branch_by_code: Array) -> int:
    is_cut = found.kind == CUT
    # A missing value's code is 0. Taking 1 from every code wraps it round to the far right.
    shift, limit = np.uint32(found.missing), np.uint32(found.left_code - found.missing)
    n_left, last = 0, len(draws) - 1
    for i in range(len(draws)):
        code = codes[draws[i].row]
        branch = int(np.uint32(code - shift) > limit) if is_cut else int(np.int64(branch_by_code[code]))
        out[np.uint64(n_left + (last - i & -branch))] = draws[i]
        n_left += 1 - branch
    return n_left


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
