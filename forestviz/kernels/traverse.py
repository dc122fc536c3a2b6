"""Send rows down finished trees.

A block of rows moves one level at a time, so their cache misses overlap and no branch is mispredicted.
"""

from typing import NamedTuple

import numpy as np

from forestviz.kernels.branch import branch_for, is_simple, missing_branch, second_branch, simple_test
from forestviz.kernels.intrinsics import part, pick, tail
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.keys import next_node, set_key_gates
from forestviz.kernels.matrix import Matrix
from forestviz.kernels.routes import (
    Outputs,
    add_output,
    index_of,
    kind_of,
    missing_of,
    n_children_of,
)
from forestviz.kernels.sort import bit_length
from forestviz.kernels.structs import LEAF, SPREAD, Array

BLOCK = 256
# A node boiled down to what a step needs. A leaf, or a split that is not simple, is shut and leads to itself.
GATE = np.dtype(
    [
        ("limit", "f8"),
        ("mask", "u8"),
        ("first", "u4"),
        ("if_missing", "u4"),
        ("offset", "u4"),  # Of its column among the cells.
        ("is_open", "u4"),
    ]
)
# A row, whose values are from `start` on.
WALKER = np.dtype([("start", "u8"), ("node", "u4"), ("place", "u4")])
_STRIDE = 3  # Levels between looks at which rows have arrived.
_STOPPED = 2**32 - 1


class WalkingSpace(NamedTuple):
    gates: Array  # GATE
    key_gates: Array  # KEY_GATE: the same memory
    walkers: Array  # WALKER


@inner
def _set_gates(routes: Array, column_step: int, gates: Array) -> bool:
    """Returns whether every row can get to its leaf by gates alone."""
    is_enough = True
    for index in range(len(routes)):
        route, gate = routes[index], gates[index]
        is_open = is_simple(route)
        limit, mask = simple_test(route)
        gate.limit = limit
        gate.mask = mask * is_open
        gate.offset = index_of(route) * is_open * column_step
        gate.is_open = is_open
        gate.first = pick(is_open, route.first, index)
        takes_missing = is_open & (missing_of(route) >= 0)
        gate.if_missing = pick(takes_missing, route.first + missing_branch(route), index)
        is_enough &= takes_missing | (kind_of(route) == LEAF)
    return is_enough


@inner
def _pass_gates(
    gates: Array, is_enough: bool, only_cuts: bool, cells: Array, at: Array, block: Array
) -> None:
    n_moving, stride = len(block), _first_stride(gates)
    while n_moving:
        for _ in range(stride):
            for place in range(n_moving):
                walker = block[place]
                gate = gates[walker.node]
                value = cells[walker.start + gate.offset]
                known = gate.first + second_branch(gate.limit, gate.mask, value, only_cuts)
                walker.node = pick(value != value, gate.if_missing, known)
        n_before, n_moving, stride = n_moving, 0, _STRIDE
        for place in range(n_before):
            walker = block[place]
            gate, at[walker.place] = gates[walker.node], walker.node
            goes_on = gate.is_open
            if not is_enough and gate.if_missing == walker.node:
                goes_on &= not np.isnan(cells[walker.start + gate.offset])
            block[np.uint64(n_moving)] = walker
            n_moving += goes_on


@inner
def _pass_key_gates(gates: Array, keys: Array, at: Array, block: Array) -> None:
    n_moving, stride = len(block), _first_stride(gates)
    while n_moving:
        for _ in range(stride):
            for place in range(n_moving):
                walker = block[place]
                gate = gates[walker.node]
                walker.node = next_node(gate, keys[walker.start + gate.offset])
        n_before, n_moving, stride = n_moving, 0, _STRIDE
        for place in range(n_before):
            walker = block[place]
            node = at[walker.place] = walker.node
            block[np.uint64(n_moving)] = walker
            n_moving += gates[node].first != node


@inner
def _first_stride(gates: Array) -> int:
    """As deep as a balanced tree would be."""
    return bit_length(len(gates) >> 1)


@inner
def _pass_routes(routes: Array, listed: Array, values: Matrix, at: Array, block: Array) -> int:
    n_moving, n_spread = len(block), 0
    while n_moving:
        n_before, n_moving = n_moving, 0
        for place in range(n_before):
            node = block[place].node
            block[np.uint64(n_moving)] = block[place]
            n_moving += (node != _STOPPED) and kind_of(routes[node]) != LEAF
        for place in range(n_moving):
            walker = block[place]
            node = routes[walker.node]
            branch = branch_for(
                node, listed, values.cells[walker.start + index_of(node) * np.uint64(values.column_step)]
            )
            if branch >= 0:
                at[walker.place] = walker.node = node.first + branch
            else:
                n_spread, walker.node = n_spread + (branch == SPREAD), _STOPPED
    return n_spread


@inner
def _line_up(block: Array, first: int, rows: Array, at: Array, row_step: int) -> None:
    for i in range(len(block)):
        walker, place = block[i], np.uint64(first + i)
        walker.start = np.uint64(row_step) * (rows[place] if len(rows) else place)
        walker.place, walker.node = place, at[place]


@kernel
def descend(
    routes: Array,
    listed: Array,
    only_cuts: bool,
    values: Matrix,
    keys: Array,
    rows: Array,
    at: Array,
    space: WalkingSpace,
) -> int:
    """Move each row down from node `at[i]` as far as one branch takes it. Returns how many must be spread.

    Empty `rows` are all of them. Gates are used if there is room for them; they pay only for many rows.
    `keys` are empty, or else the same rows as `keys.write_keys` has them.
    """
    if not len(at):
        return 0
    gates, key_gates, walkers = space
    if len(keys) and len(gates) >= len(routes) and set_key_gates(routes, key_gates):
        for start in range(0, len(at), len(walkers)):
            block = part(walkers, 0, min(len(walkers), len(at) - start))
            _line_up(block, start, rows, at, len(keys) // values.n_rows)
            _pass_key_gates(part(key_gates, 0, len(routes)), keys, at, block)
        return 0
    has_gates, n_spread, cells = len(gates) >= len(routes), 0, values.cells
    gates = part(gates, 0, len(routes))
    is_enough = has_gates and _set_gates(routes, values.column_step, gates)
    for start in range(0, len(at), len(walkers)):
        block = part(walkers, 0, min(len(walkers), len(at) - start))
        if has_gates:
            _line_up(block, start, rows, at, values.row_step)
            if only_cuts and is_enough:  # Compiled apart, for the usual case's sake.
                _pass_gates(gates, True, True, cells, at, block)
            else:
                _pass_gates(gates, is_enough, False, cells, at, block)
        if not is_enough:
            _line_up(block, start, rows, at, values.row_step)
            n_spread += _pass_routes(routes, listed, values, at, block)
    return n_spread


@kernel
def add_outputs(
    outputs: Outputs, rows: Array, at: Array, shares: Array, tree_weight: float, totals: Array
) -> None:
    """Add to each row's totals the output of the node where it ended. Empty `shares` are all 1."""
    if not len(rows) and not len(shares) and not len(outputs.shares):  # Compiled apart, for boosting's sake.
        for i in range(len(at)):
            leaf = outputs.leaves[at[i]]
            totals[i, index_of(leaf)] += tree_weight * pick(outputs.votes, 1.0, leaf.number)
        return
    for i in range(len(at)):
        row = rows[i] if len(rows) else np.uint32(i)
        scale = tree_weight * shares[i] if len(shares) else tree_weight
        add_output(outputs.leaves[at[i]], outputs, scale, totals[row])


@kernel
def add_trees(
    routes: Array,
    listed: Array,
    outputs: Outputs,
    starts: Array,
    tree_weights: Array,
    only_cuts: bool,
    values: Matrix,
    keys: Array,
    at: Array,
    space: WalkingSpace,
    totals: Array,
) -> None:
    """`descend` and `add_outputs` for trees that spread no row, whose arrays have been joined end to end.

    `starts` has a row per tree and one more: where its nodes, its listed categories and its outputs begin.
    """
    at, every_row, whole = part(at, 0, values.n_rows), part(at, 0, 0), part(tree_weights, 0, 0)
    for tree in range(len(tree_weights)):
        own, first = part(routes, starts[tree, 0], starts[tree + 1, 0]), starts[tree, 2]
        for i in range(len(at)):
            at[i] = 0
        descend(own, tail(listed, starts[tree, 1]), only_cuts, values, keys, every_row, at, space)
        leaves = tail(outputs.leaves, starts[tree, 0])
        own_outputs = Outputs(
            leaves,
            tail(outputs.classes, first),
            part(outputs.shares, first, starts[tree + 1, 2]),
            outputs.votes,
        )
        add_outputs(own_outputs, every_row, at, whole, tree_weights[tree], totals)


@kernel
def list_depth_first(routes: Array, order: Array, parents: Array, depths: Array, sizes: Array) -> int:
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
        node = routes[index]
        if kind_of(node) != LEAF:
            for child in range(node.first + n_children_of(node) - 1, np.int64(node.first) - 1, -1):
                top -= 1
                order[top], parents[child], depths[child] = child, index, depths[index] + 1
    for place in range(n_listed - 1, 0, -1):
        sizes[parents[order[place]]] += sizes[order[place]]
    return n_listed
