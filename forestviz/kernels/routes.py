"""A finished tree as the kernels read it: one ROUTE of 16 bytes for each node, and no statistics.

| Field | At a split | At a leaf with one output | At a leaf with several classes |
|---|---|---|---|
| `number` | The threshold; for EACH, how many children | The value | How many classes |
| `first` | The first child | 0 | Where its classes start in `Outputs`, plus 1 |
| `bits` from 5 up | The column | The output's index | The heaviest class |
| `bits` 4 | Whether there is a third child | Whether it was pruned | Whether it was pruned |
| `bits` 2 and 3 | Where a missing value goes | 0 | 0 |
| `bits` 0 and 1 | The kind | LEAF | LEAF |

The functions that read `bits` take one record in a kernel, or an array of them in numpy.
"""

from typing import Any, NamedTuple

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import EACH, LEAF, SPREAD, STOP, Array, Struct

ROUTE = np.dtype([("number", "f8"), ("first", "u4"), ("bits", "u4")])
FLAG, INDEX_SHIFT = 1 << 4, 5


class Outputs(NamedTuple):
    """What a row that ends at a node adds to its totals."""

    leaves: Array  # ROUTE by node. Only the nodes where a row can end need to be in the form of a leaf.
    classes: Array  # uint16, for the leaves that have several
    shares: Array  # float64, beside `classes`
    votes: bool  # Whether a leaf adds 1 to its heaviest class instead.


@inner
def kind_of(route: Struct) -> Any:
    return route["bits"] & 3


@inner
def missing_of(route: Struct) -> Any:
    """FIRST, LAST, SPREAD or STOP, from two bits with a sign."""
    return np.int64(route["bits"] >> 2 & 1) - np.int64(route["bits"] >> 2 & 2)


@inner
def flag_of(route: Struct) -> Any:
    return route["bits"] >> 4 & 1


@inner
def index_of(route: Struct) -> Any:
    """A split's column, or a leaf's class or output."""
    return np.uint32(route["bits"] >> INDEX_SHIFT)


@inner
def n_children_of(split: Struct) -> Any:
    return np.int64(split["number"]) if kind_of(split) == EACH else np.int64(2 + flag_of(split))


@inner
def count_outputs(leaf: Struct, outputs: Outputs) -> Any:
    """How many of a row's totals the leaf adds to."""
    return np.int64(1) if outputs.votes or leaf.first == 0 else np.int64(leaf.number)


@inner
def read_output(leaf: Struct, outputs: Outputs, position: int) -> tuple[np.uint32, float]:
    """One of those totals, and what is added to it."""
    if outputs.votes or leaf.first == 0:
        return index_of(leaf), pick(outputs.votes, 1.0, leaf.number)
    place = np.uint64(leaf.first - 1 + position)
    return np.uint32(outputs.classes[place]), outputs.shares[place]


@inner
def add_output(leaf: Struct, outputs: Outputs, scale: float, totals: Array) -> None:
    for position in range(count_outputs(leaf, outputs)):
        index, value = read_output(leaf, outputs, position)
        totals[index] += scale * value


@inner
def write_route(node: Struct, route: Struct) -> None:
    """From a NODE that is a split."""
    is_each = node["kind"] == EACH
    has_third = (node["n_children"] == 3) and not is_each
    route["number"] = node["n_children"] if is_each else node["threshold"]
    route["first"] = node["first_child"]
    route["bits"] = (
        np.int64(node["feature"]) << INDEX_SHIFT
        | FLAG * has_third
        | (node["missing"] & 3) << 2
        | node["kind"]
    )


@kernel
def inspect_nodes(nodes: Array, with_inner: bool) -> tuple[int, bool, bool, bool]:
    """What `pack_nodes` needs to know of an array of NODE.

    That is the length of `Outputs.shares`, whether float32 holds every weight exactly, whether a row can stop
    at a split, and whether one can be shared among branches.
    """
    n_shares, is_exact, stops, shares_rows = 0, True, False, False
    last_empty = -1
    for node in nodes:
        is_split = node.kind != LEAF
        if node.value_count > 1 and (with_inner or not is_split) and _range_key(node) != last_empty:
            n_shares += node.value_count
            last_empty = _range_key(node) if node.weight == 0 else last_empty
        is_exact &= np.float32(node.weight) == node.weight
        stops |= is_split & ((node.missing == STOP) | ((node.kind == EACH) & (node.missing >= 0)))
        shares_rows |= is_split & (node.missing == SPREAD)
    return n_shares, is_exact, stops, shares_rows


@kernel
def pack_nodes(nodes: Array, indices: Array, values: Array, routes: Array, outputs: Outputs) -> None:
    """From an array of NODE with its outputs. `outputs.leaves`, unless empty, gets every node as a leaf.

    The empty branches of one split all predict as it does, so they share one copy of its classes.
    """
    n_shares, last_empty, last_empty_first = 0, -1, 0
    for position in range(len(nodes)):
        node, route = nodes[position], routes[position]
        if node.kind == LEAF or len(outputs.leaves):
            _write_leaf(node, indices, values, route)
            if node.value_count > 1 and _range_key(node) == last_empty:
                route.first = last_empty_first
            elif node.value_count > 1:
                route.first = n_shares + 1
                if node.weight == 0:
                    last_empty, last_empty_first = _range_key(node), n_shares + 1
                for place in range(node.value_start, node.value_start + node.value_count):
                    outputs.classes[n_shares] = indices[place]
                    outputs.shares[n_shares] = values[place]
                    n_shares += 1
        if len(outputs.leaves):
            outputs.leaves[position] = route
        if node.kind != LEAF:
            write_route(node, route)


@inner
def _range_key(node: Struct) -> Any:
    return np.int64(node.value_start) << 16 | np.int64(node.value_count)


@inner
def _write_leaf(node: Struct, indices: Array, values: Array, leaf: Struct) -> None:
    """All but the place of its classes, if it has several."""
    has_one = node.value_count == 1
    index = indices[node.value_start] if has_one else node.label
    leaf.number = values[node.value_start] if has_one else node.value_count
    leaf.first = 0
    leaf.bits = np.int64(index) << INDEX_SHIFT | FLAG * (node.n_children > 0)


@kernel
def set_values(old: Array, values: Array, output_index: int, routes: Array, leaves: Array) -> None:
    """Copy a regression tree's routes with other numbers. `leaves` gets every node as one."""
    for node in range(len(old)):
        leaf, is_split = leaves[node], kind_of(old[node]) != LEAF
        leaf.number = values[node]
        leaf.first = 0
        leaf.bits = output_index << INDEX_SHIFT | FLAG * (is_split or flag_of(old[node]) == 1)
        routes[node] = old[node] if is_split else leaf


@kernel
def average_upwards(routes: Array, weights: Array, means: Array) -> None:
    """Each node's number: a leaf's own, or the weighted mean of its children's."""
    for node in range(len(routes) - 1, -1, -1):
        route = routes[node]
        if kind_of(route) == LEAF:
            means[node] = route.number
            continue
        origin, shift = means[route.first], 0.0  # Measured from a child, a large offset costs no digits.
        for child in range(route.first, route.first + n_children_of(route)):
            shift += (means[child] - origin) * (weights[child] / weights[node])
        means[node] = origin + shift
