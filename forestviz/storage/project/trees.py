"""The trees in a project: an array for each field of a node, running through all of them.

The kernels check no bounds, so everything that they use as a position is checked here.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.kernels.structs import CUT, EACH, LAST, LEAF, MASK_BITS, NODE, STOP, SUBSET, Array
from forestviz.learn.arrays import ranges
from forestviz.learn.pruning import regrafted
from forestviz.learn.tree import Tree
from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.table.schema import Schema

_PARTS: dict[str, Any] = {"slots": np.uint16, "amounts": np.float64, "listed": np.int32, "forced": np.int32}
_FIELDS = NODE.names or ()


def pack_trees(trees: Sequence[Tree], arrays: Pieces) -> None:
    """The trees as grown follow those of the model, for the ones that were pruned."""
    every = [*trees, *(tree.grown for tree in trees if tree.grown is not None)]
    arrays["trees/is_pruned"] = [np.array([tree.grown is not None for tree in trees])]
    for name in _FIELDS:
        arrays[f"trees/nodes/{name}"] = [tree.nodes[name] for tree in every]
    for name in _PARTS:
        arrays[f"trees/{name}"] = [getattr(tree, name) for tree in every]
    for name in ("nodes", *_PARTS):
        arrays[f"trees/lengths/{name}"] = [np.array([len(getattr(tree, name)) for tree in every], np.int64)]


def unpack_trees(folder: Folder, schema: Schema, classes: tuple[str, ...], width: int) -> list[Tree]:
    """`classes` are those of each tree, and `width` the number of totals that they add to."""
    is_pruned = folder.read("trees/is_pruned", "b")
    n_trees, pieces = len(is_pruned) + int(is_pruned.sum()), dict[str, Any]()
    for name, dtype in {"nodes": NODE, **_PARTS}.items():
        lengths = folder.read(f"trees/lengths/{name}", "i", (n_trees,))
        require(lengths >= 0, "trees")
        shape = (int(lengths.sum()),)
        if name == "nodes":
            whole = np.empty(len(folder.read("trees/nodes/kind", "i", shape)), NODE)
            for each in _FIELDS:
                whole[each] = folder.read(f"trees/nodes/{each}", NODE[each].kind, shape)
        else:
            whole = folder.read(f"trees/{name}", np.dtype(dtype).kind, shape).astype(dtype, copy=False)
        pieces[name] = np.split(whole, np.cumsum(lengths)[:-1])
    every = [Tree(schema, classes, **{name: pieces[name][at] for name in pieces}) for at in range(n_trees)]
    n_levels = np.array([len(column.categories) if column.is_category else -1 for column in schema])
    for tree in every:
        _check(tree, n_levels, width)

    trees, grown = every[: len(is_pruned)], iter(every[len(is_pruned) :])
    for index in np.flatnonzero(is_pruned):
        trees[index] = replace(trees[index], grown=(as_grown := next(grown)))
        require(len(as_grown.nodes) == len(trees[index].nodes), "trees")
        _check(regrafted(trees[index]), n_levels, width)
    return trees


def _check(tree: Tree, n_levels: Array, width: int) -> None:
    nodes = tree.nodes
    require(len(nodes) and len(tree.slots) == len(tree.amounts), "trees")
    ends = nodes["value_start"].astype(np.int64) + nodes["value_count"]
    require((nodes["value_count"] > 0) & (ends <= len(tree.slots)) & (nodes["label"] < width), "trees")
    require((tree.slots < width) & np.isfinite(tree.amounts), "trees")
    require((nodes["weight"] >= 0) & np.isfinite(nodes["weight"]) & (nodes["weight"][0] > 0), "trees")
    require((nodes["feature"] >= 0) & (nodes["feature"] < len(n_levels)), "trees")

    require((tree.forced >= 0) & (tree.forced < len(nodes)), "trees")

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
    require((lists >= 0) & (lists < len(tree.listed)), "trees")
    sizes = tree.listed[lists.astype(np.intp)]
    require((sizes > 0) & (lists + sizes < len(tree.listed)), "trees")

    # Nodes that pruning left behind may share children with others. Those in use must not.
    if np.bincount(ranges(first, count)).max(initial=0) > 1:
        level, n_parents = np.zeros(1, np.intp), np.zeros(len(nodes), np.intp)
        while len(level := level[nodes["kind"][level] != LEAF]):
            level = ranges(nodes["first_child"][level], nodes["n_children"][level])
            np.add.at(n_parents, level, 1)
            require(n_parents[level] == 1, "trees")
