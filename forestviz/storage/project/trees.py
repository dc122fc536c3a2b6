"""The trees in a project: an array for each field of a node, running through all of them.

The kernels check no bounds, so everything that they use as a position is checked here.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forestviz.kernels.structs import CUT, EACH, LAST, LEAF, MASK_BITS, NODE, STOP, SUBSET, Array
from forestviz.model.arrays import ranges
from forestviz.model.node_table import NodeTable
from forestviz.model.tree import Tree
from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.table.schema import Schema

# The format. docs/projects.md describes each array.
NODE_FIELDS = {
    "kind": "i2",
    "feature": "i4",
    "threshold": "f8",
    "missing": "i2",
    "first_child": "i4",
    "n_children": "i4",
    "value_start": "u4",
    "value_count": "u2",
    "label": "u2",
    "weight": "f8",
    "impurity": "f8",
}
OTHER_ARRAYS = {"slots": "u2", "amounts": "f8", "listed": "i4", "forced": "i4"}


def pack_trees(trees: Sequence[Tree], arrays: Pieces) -> None:
    """The trees as grown follow those of the model, for the ones that were pruned."""
    every = [*trees, *(tree.grown for tree in trees if tree.grown is not None)]
    tables = [tree.table() for tree in every]
    arrays["trees/is_pruned"] = [np.array([tree.grown is not None for tree in trees])]
    arrays["trees/lengths/nodes"] = [np.array([tree.n_ids for tree in every], np.int64)]
    for name, dtype in NODE_FIELDS.items():
        arrays[f"trees/nodes/{name}"] = [table.nodes[name].astype(dtype, copy=False) for table in tables]
    by_tree = [(*table[1:], tree.forced) for table, tree in zip(tables, every, strict=True)]
    for (name, dtype), pieces in zip(OTHER_ARRAYS.items(), zip(*by_tree, strict=True), strict=True):
        arrays[f"trees/{name}"] = [piece.astype(dtype, copy=False) for piece in pieces]
        arrays[f"trees/lengths/{name}"] = [np.array([len(piece) for piece in pieces], np.int64)]


def unpack_trees(folder: Folder, schema: Schema, classes: tuple[str, ...], n_totals: int) -> list[Tree]:
    """`classes` are those of each tree, and `n_totals` the number of totals that they add to."""
    is_pruned = folder.read("trees/is_pruned", "b")
    n_trees = len(is_pruned) + int(is_pruned.sum())
    pieces = [_read_by_tree(folder, name, n_trees) for name in ("nodes", *OTHER_ARRAYS)]
    n_levels = np.array([len(column.categories) if column.is_category else -1 for column in schema])
    every = []
    for nodes, indices, values, listed, forced in zip(*pieces, strict=True):
        table = NodeTable(nodes, indices, values, listed)
        _check(table, n_levels, n_totals, bool(classes))
        require((forced >= 0) & (forced < len(nodes)), "trees")
        tree = Tree.of(schema, classes, table, keeps_inner=bool(nodes["value_count"].all()))
        every.append(replace(tree, forced=forced.copy()))

    trees, grown = every[: len(is_pruned)], iter(every[len(is_pruned) :])
    for index in np.flatnonzero(is_pruned):
        trees[index] = replace(trees[index], grown=(as_grown := next(grown)))
        require(as_grown.n_ids == trees[index].n_ids, "trees")
        _check(trees[index].regrafted().table(), n_levels, n_totals, bool(classes))
    return trees


def _read_by_tree(folder: Folder, name: str, n_trees: int) -> list[Array]:
    lengths = folder.read(f"trees/lengths/{name}", "i", (n_trees,))
    require(lengths >= 0, "trees")
    shape = (int(lengths.sum()),)
    if name == "nodes":
        whole = np.empty(len(folder.read("trees/nodes/kind", "i", shape)), NODE)
        for field, dtype in NODE_FIELDS.items():
            whole[field] = folder.read(f"trees/nodes/{field}", dtype[0], shape)
    else:
        dtype = OTHER_ARRAYS[name]
        whole = np.require(folder.read(f"trees/{name}", dtype[0], shape), dtype, ["C", "W"])
    return np.split(whole, np.cumsum(lengths)[:-1])


def _check(table: NodeTable, n_levels: Array, n_totals: int, classify: bool) -> None:
    nodes, indices, values, listed = table
    require(len(nodes) and len(indices) == len(values), "trees")
    counts = nodes["value_count"]
    require((counts > 0) | (nodes["kind"] != LEAF), "trees")
    require(
        (nodes["value_start"].astype(np.int64) + counts <= len(values)) & (classify | (counts < 2)), "trees"
    )
    require(nodes["label"] < n_totals, "trees")
    require((indices < n_totals) & np.isfinite(values), "trees")
    require((nodes["weight"] >= 0) & np.isfinite(nodes["weight"]) & (nodes["weight"][0] > 0), "trees")
    require((nodes["feature"] >= 0) & (nodes["feature"] < len(n_levels)), "trees")

    at = np.flatnonzero(nodes["kind"] != LEAF)
    kind, missing, threshold, count = (
        nodes[name][at] for name in ("kind", "missing", "threshold", "n_children")
    )
    first, levels = nodes["first_child"][at].astype(np.int64), n_levels[nodes["feature"][at]]
    require((first > at) & (first + count <= len(nodes)) & (missing >= STOP) & (missing <= LAST), "trees")
    is_two_way = (count == 2) | (count == 3)  # ID3 may add a branch for missing values.
    is_cut = (kind == CUT) & (levels < 0) & is_two_way & ~np.isnan(threshold)
    is_each = (kind == EACH) & (levels > 0) & (count >= levels) & (count <= levels + 1) & (threshold == 0)
    is_subset = (kind == SUBSET) & (levels > 0) & is_two_way & (threshold < 2.0**MASK_BITS)
    require(is_cut | is_each | is_subset, "trees")
    lists = -1 - threshold[is_subset & (threshold < 0)]
    require((lists >= 0) & (lists < len(listed)), "trees")
    sizes = listed[lists.astype(np.intp)]
    require((sizes > 0) & (lists + sizes < len(listed)), "trees")

    # Nodes that pruning left behind may share children with others. Those in use must not.
    if np.bincount(ranges(first, count)).max(initial=0) > 1:
        level, n_parents = np.zeros(1, np.intp), np.zeros(len(nodes), np.intp)
        while len(level := level[nodes["kind"][level] != LEAF]):
            level = ranges(nodes["first_child"][level], nodes["n_children"][level])
            np.add.at(n_parents, level, 1)
            require(n_parents[level] == 1, "trees")
