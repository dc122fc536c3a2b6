"""Walk a finished tree."""

import numpy as np

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import CUT, LEAF, MASK_BITS, SPREAD, STOP, SUBSET, Array, Outputs, Record

BLOCK = 256


@inner
def branch_for(node: Record, listed: Array, value: float) -> int:
    """The branch that an encoded value takes, or SPREAD or STOP."""
    is_cut = (node.kind == CUT) & (value == value)
    is_mask = (node.kind == SUBSET) & (node.threshold >= 0)
    if is_cut | is_mask:  # Both answers are worked out, since which one applies is unpredictable.
        mask = int(node.threshold if is_mask else 0.0)
        bit = int(value if (value >= 0) & (value < MASK_BITS) else float(MASK_BITS))
        return (is_cut & (value > node.threshold)) | (is_mask & (mask >> bit ^ node.missing))
    if node.kind != CUT and value >= 0:
        category = int(value)
        if node.kind != SUBSET:
            return category
        place = int(-node.threshold)
        count = listed[place - 1]
        while count > 1:
            half = count >> 1
            place += half * (listed[np.uint64(place + half)] <= category)
            count -= half
        return node.missing ^ (listed[np.uint64(place)] == category)
    if node.missing < 0:
        return node.missing
    if value == value and node.kind != SUBSET:  # ID3's branch for missing values is not for unseen ones.
        return STOP
    return node.missing * (node.n_children - 1)


@kernel
def pick_branches(nodes: Array, listed: Array, node: int, values: Array, branches: Array) -> None:
    for i in range(len(values)):
        branches[i] = branch_for(nodes[node], listed, values[i])


@kernel
def descend(nodes: Array, listed: Array, values: Array, rows: Array, at: Array, moving: Array) -> int:
    """Move each row down from node `at[i]` as far as one branch takes it. Returns how many must be spread.

    A block of rows moves one level at a time, so their cache misses overlap and no branch is mispredicted.
    """
    n_spread = 0
    for start in range(0, len(rows), len(moving)):
        n_moving = 0
        for i in range(start, min(start + len(moving), len(rows))):
            moving[np.uint64(n_moving)] = i
            n_moving += nodes[at[np.uint64(i)]].kind != LEAF
        while n_moving:
            n_before, n_moving = n_moving, 0
            for place in range(n_before):
                i = moving[place]
                node = nodes[at[i]]
                branch = branch_for(node, listed, values[rows[i], np.uint32(node.feature)])
                if branch < 0:
                    n_spread += branch == SPREAD
                    continue
                at[i] = node.first_child + branch
                moving[np.uint64(n_moving)] = i
                n_moving += nodes[at[i]].kind != LEAF
    return n_spread


@inner
def output_range(node: Record, outputs: Outputs) -> tuple[np.int64, np.int64]:
    if outputs.by_label:
        return np.int64(node.label), np.int64(node.label) + 1
    return np.int64(node.value_start), np.int64(node.value_start) + np.int64(node.value_count)


@kernel
def add_outputs(
    nodes: Array, outputs: Outputs, rows: Array, at: Array, shares: Array, say: float, totals: Array
) -> None:
    """Add to each row's totals the output of the node where it ended. Empty `shares` are all 1."""
    for i in range(len(rows)):
        start, stop = output_range(nodes[at[i]], outputs)
        scale = say * shares[i] if len(shares) else say
        for value in range(start, stop):
            totals[rows[i], outputs.slots[value]] += scale * outputs.amounts[value]


@kernel
def list_depth_first(nodes: Array, order: Array, parents: Array, depths: Array, sizes: Array) -> int:
    """List the nodes that can be reached, each before its subtree, and return how many there are.

    The other arrays are by node, and must come filled with -1. `sizes` counts a subtree with its root.
    """
    n_listed, top = 0, len(order) - 1  # The stack of waiting nodes grows down from the end of `order`.
    order[top], depths[0] = 0, 0
    while top < len(order):
        index = order[top]
        top += 1
        order[n_listed], sizes[index] = index, 1
        n_listed += 1
        node = nodes[index]
        if node.kind != LEAF:
            for child in range(node.first_child + node.n_children - 1, node.first_child - 1, -1):
                top -= 1
                order[top], parents[child], depths[child] = child, index, depths[index] + 1
    for place in range(n_listed - 1, 0, -1):
        sizes[parents[order[place]]] += sizes[order[place]]
    return n_listed
