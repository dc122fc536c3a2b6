"""Deal a node's rows out to its branches."""

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.records import CUT, SPREAD, SUBSET, Array, Ranks, Record, Scratch


@inner
def assign_branches(found: Record, n: int, ranks: Ranks, scratch: Scratch) -> int:
    """Set each entry's slot to its branch, and return how many entries the children will hold together.

    Entries to be spread over all branches get the number after the last branch.
    """
    entries, codes, sizes = scratch.entries, ranks.codes[found.feature], scratch.branch_ends
    n_children = found.n_children
    missing = n_children if found.missing == SPREAD else found.missing * (n_children - 1)
    for branch in range(n_children + 1):
        sizes[branch] = 0
    if found.kind == SUBSET:
        sides = scratch.sides[ranks.columns[found.feature].offset :]
        for group in range(found.n_present):
            scratch.branch_by_code[sides[group] >> 1] = sides[group] & 1
    kind, left_code = found.kind, found.left_code
    for i in range(n):
        code = codes[entries[i].row]
        if kind == CUT:
            branch = int(code > left_code)
        elif kind == SUBSET:
            branch = scratch.branch_by_code[code]
        else:
            branch = code - 1
        entries[i].slot = branch if code else missing
        sizes[entries[i].slot] += 1
    return count_copies(sizes, n_children)


@inner
def count_copies(sizes: Array, n_children: int) -> int:
    """Add the entries to be spread to the size of each branch that has others, and return the sum."""
    n_spread, total = sizes[n_children], 0
    for branch in range(n_children):
        if sizes[branch]:
            sizes[branch] += n_spread
        total += sizes[branch]
    return total


@inner
def scatter(n: int, n_children: int, draws: Array, scratch: Scratch) -> None:
    """Write the entries to `draws` branch by branch, and leave where each branch ends in `branch_ends`."""
    entries, ends, weights = scratch.entries, scratch.branch_ends, scratch.branch_weights
    any_spread = ends[n_children] > 0
    start = 0
    for branch in range(n_children):
        start, ends[branch] = start + ends[branch], start
    for i in range(n):
        branch = entries[i].slot
        if branch < n_children:
            draw = draws[np.uint64(ends[branch])]
            draw.row, draw.weight = entries[i].row, entries[i].weight
            ends[branch] += 1
    if not any_spread:
        return

    for branch in range(n_children + 1):
        weights[branch] = 0.0
    known_weight = 0.0
    for i in range(n):
        weights[entries[i].slot] += entries[i].weight
        known_weight += entries[i].weight * (entries[i].slot < n_children)
    for i in range(n):
        if entries[i].slot == n_children:
            for branch in range(n_children):
                if weights[branch] > 0:
                    draw = draws[ends[branch]]
                    draw.row, draw.weight = entries[i].row, entries[i].weight * weights[branch] / known_weight
                    ends[branch] += 1
