"""Walk a finished tree."""

import numpy as np

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import CUT, LEAF, MASK_BITS, SPREAD, STOP, SUBSET, Array, Outputs, Record

BLOCK = 256
_NODES_PER_ROW = 12
_STOPPED = 2**32 - 1


@inner
def branch_for(node: Record, listed: Array, value: float, only_cuts: bool = False) -> int:
    """The branch that an encoded value takes, or SPREAD or STOP. `only_cuts` rules out categories."""
    if only_cuts and value == value:
        return int(value > node.threshold)
    has_list = node.threshold * (node.kind - CUT) < 0
    if value == value and node.kind <= SUBSET and not has_list:
        # A cut or a mask. Both answers are worked out, since which of the two it is cannot be predicted.
        is_cut, mask = node.kind == CUT, np.int64(np.fmin(np.fmax(node.threshold, 0.0), 2.0**MASK_BITS))
        bit = np.int64(np.fmax(np.fmin(value, 63.0), -1.0)) & 63  # An unseen value gets an empty bit.
        return int((is_cut & (value > node.threshold)) | ((mask >> bit ^ node.missing) & (1 - is_cut)))
    if node.kind != CUT and (value >= 0 or (node.kind == SUBSET and value == value)):
        category = int(value)
        if node.kind != SUBSET:
            return category
        place = int(-node.threshold)
        count = listed[place - 1]
        while count > 1:
            half = count >> 1
            place += half * (listed[np.uint64(place + half)] <= category)
            count -= half
        return (node.missing & 1) ^ (listed[np.uint64(place)] == category)
    if node.missing < 0:
        return node.missing
    if value == value:  # ID3's branch for missing values is not for unseen ones.
        return STOP
    return node.missing * (node.n_children - 1)


@kernel
def pick_branches(nodes: Array, listed: Array, node: int, values: Array, branches: Array) -> None:
    for i in range(len(values)):
        branches[i] = branch_for(nodes[node], listed, values[i])


@kernel
def descend(
    nodes: Array, listed: Array, only_cuts: bool, values: Array, rows: Array, at: Array, moving: Array
) -> int:
    """Move each row down from node `at[i]` as far as one branch takes it. Returns how many must be spread.

    A block of rows moves one level at a time, so their cache misses overlap and no branch is mispredicted.
    """
    n_spread = 0
    # Reading the tree once in order brings it into the cache far faster than the rows would. This adds 0.
    for index in range(len(nodes) * (len(nodes) < _NODES_PER_ROW * len(rows))):
        n_spread += nodes[index].kind < LEAF
    for start in range(0, len(rows), len(moving)):
        n_moving = min(len(moving), len(rows) - start)
        for place in range(n_moving):
            moving[place] = start + place
        while n_moving:
            n_before, n_moving = n_moving, 0
            for place in range(n_before):
                i = moving[np.uint64(n_moving)] = moving[place]
                n_moving += (i != _STOPPED) and nodes[at[i]].kind != LEAF
            for place in range(n_moving):
                i = moving[place]
                node = nodes[at[i]]
                branch = branch_for(node, listed, values[rows[i], np.uint32(node.feature)], only_cuts)
                if branch >= 0:
                    at[i] = node.first_child + branch
                else:
                    n_spread, moving[place] = n_spread + (branch == SPREAD), _STOPPED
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
