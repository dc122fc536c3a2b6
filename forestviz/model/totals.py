"""Add up many trees' outputs in few calls: threads would otherwise take turns at the GIL between trees."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from forestviz.kernels.matrix import matrix_of
from forestviz.kernels.routes import ROUTE, Outputs
from forestviz.kernels.structs import Array
from forestviz.kernels.traverse import BLOCK, add_trees
from forestviz.model.tree import Tree, keys_for, space_for

_JOINED_NODES, _STRETCH_CELLS = 20_000, 40_000  # Few enough to stay in the processor's cache.
_ROWS_PER_NODE = 8  # Enough to pay for reading a tree again.


def add_up(
    trees: Sequence[Tree], tree_weights: Sequence[float], votes: bool, values: Array, totals: Array
) -> None:
    """The same as `add_to` for each tree in turn."""
    shares_rows = any(tree.shares_rows for tree in trees) and trees[0].schema.unknowns(values).any()
    if shares_rows or len(trees) == 1:
        for tree, tree_weight in zip(trees, tree_weights, strict=True):
            tree.add_to(totals, values, tree_weight, votes)
        return

    parts = [tree.arrays for tree in trees]
    starts = starts_of(parts)
    most_nodes = int(np.diff(starts[:, 0]).max())
    step = max(BLOCK, _STRETCH_CELLS // (values.shape[1] + totals.shape[1]), _ROWS_PER_NODE * most_nodes)
    at = np.empty(min(step, len(values)), np.uint32)
    space, schema = space_for(most_nodes, len(at)), trees[0].schema
    stretches = [slice(row, row + step) for row in range(0, len(values), step)]
    keys = [keys_for(schema, values[rows], len(trees)) for rows in stretches]
    stops = np.flatnonzero(np.diff(starts[1:, 0] // _JOINED_NODES, append=-1)) + 1
    for start, stop in pairwise([0, *stops.tolist()]):
        joined = *join_trees(parts[start:stop], votes), starts[start : stop + 1] - starts[start]
        weights = np.array(tree_weights[start:stop], np.float64)
        for rows, own_keys in zip(stretches, keys, strict=True):
            matrix = matrix_of(values[rows])
            add_trees(*joined, weights, schema.is_ordered, matrix, own_keys, at, space, totals[rows])


def starts_of(parts: Sequence[tuple[Array, ...]]) -> Array:
    """Where each tree's nodes, listed categories and outputs begin once its `arrays` are joined."""
    sizes = [(len(routes), len(listed), len(shares)) for routes, listed, _, _, shares in parts]
    return np.cumsum([(0, 0, 0), *sizes], axis=0)


def join_trees(parts: Sequence[tuple[Array, ...]], votes: bool) -> tuple[Array, Array, Outputs]:
    routes, listed, leaves, classes, shares = zip(*parts, strict=True)
    joined_routes = _joined(routes)
    has_own_leaves = any(one is not other for one, other in zip(routes, leaves, strict=True))
    joined_leaves = _joined(leaves) if has_own_leaves else joined_routes
    return joined_routes, _joined(listed), Outputs(joined_leaves, _joined(classes), _joined(shares), votes)


def _joined(arrays: Sequence[Array]) -> Array:
    if len(arrays) == 1:
        return arrays[0]
    if arrays[0].dtype == ROUTE:  # numpy is slow to join records.
        return np.concatenate([each.view(np.uint64) for each in arrays]).view(ROUTE)
    return np.concatenate([each for each in arrays if len(each)] or arrays[:1])
