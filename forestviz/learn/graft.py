"""Replace what hangs below one node, in a tree and in the tree as grown alike."""

from dataclasses import replace

import numpy as np

from forestviz.kernels.structs import LEAF, SUBSET, Array
from forestviz.model.arrays import ranges
from forestviz.model.node_table import NodeTable
from forestviz.model.split import SPLIT_FIELDS, Split
from forestviz.model.tree import Tree

_KEPT, _GROWN = range(2)  # The tables here have two layers of nodes, which share the other arrays.


def graft(tree: Tree, node: int, split: Split | None, branches: list[Tree | None]) -> Tree:
    """Give the node that split and those subtrees (None for an empty branch), and mark it as forced."""
    whole, subtrees = _layered(tree), [each for each in branches if each is not None]
    joined, roots = _join([whole, _stump(whole, node, split, len(branches)), *map(_layered, subtrees)])
    children = roots[1] + 1 + np.flatnonzero([each is not None for each in branches])
    joined.nodes[:, [node, *children]] = joined.nodes[:, roots[1:]]
    is_pruned = any(each.grown for each in (tree, *subtrees))
    return _reachable(tree, joined, np.union1d(tree.forced, [node]), is_pruned)


def _layered(tree: Tree) -> NodeTable:
    kept = tree.table(with_inner=True)
    if tree.grown is None:
        return kept._replace(nodes=np.stack([kept.nodes, kept.nodes]))
    grown = tree.grown.table(with_inner=True)
    grown.nodes["value_start"] += len(kept.values)
    return NodeTable(
        np.stack([kept.nodes, grown.nodes]),
        np.concatenate([kept.output_indices, grown.output_indices]),
        np.concatenate([kept.values, grown.values]),
        kept.listed,
    )


def _stump(whole: NodeTable, node: int, split: Split | None, n_branches: int) -> NodeTable:
    """The node with its new split, and a child for each branch. An empty one predicts as the node does."""
    leaf = whole.nodes[_KEPT, node : node + 1].copy()
    leaf[[*SPLIT_FIELDS, "first_child"]] = (LEAF, 0, 0, 0, 0, 0)
    outputs = ranges(leaf["value_start"].astype(np.intp), leaf["value_count"])
    leaf["value_start"] = 0
    fork, listed = leaf.copy(), whole.listed[:0]
    if split is not None:
        written, listed = split.written()
        fork[SPLIT_FIELDS] = written[SPLIT_FIELDS]
        fork["first_child"] = 1
    leaf[["weight", "impurity"]] = (0, 0)
    nodes = np.concatenate([fork, np.repeat(leaf, n_branches)])
    return NodeTable(np.stack([nodes, nodes]), whole.output_indices[outputs], whole.values[outputs], listed)


def _join(tables: list[NodeTable]) -> tuple[NodeTable, Array]:
    """The tables end to end, and where the nodes of each start."""
    roots, n_values, n_listed = [0], 0, 0
    for nodes, _, values, listed in tables:
        nodes["first_child"] += roots[-1] * (nodes["kind"] != LEAF)
        nodes["value_start"] += n_values
        nodes["threshold"][_has_list(nodes)] -= n_listed
        roots.append(roots[-1] + nodes.shape[1])
        n_values += len(values)
        n_listed += len(listed)
    arrays = (np.concatenate(each, axis=-1) for each in zip(*tables, strict=True))
    return NodeTable(*arrays), np.array(roots[:-1])


def _has_list(nodes: Array) -> Array:
    return np.asarray((nodes["kind"] == SUBSET) & (nodes["threshold"] < 0))


def _reachable(like: Tree, table: NodeTable, forced: Array, is_pruned: bool) -> Tree:
    """Without the nodes that the tree as grown no longer reaches, or the categories only they listed."""

    def tree_of(table: NodeTable, layer: int) -> Tree:
        return Tree.of(like.schema, like.classes, table._replace(nodes=table.nodes[layer].copy()))

    is_reached = tree_of(table, _GROWN).structure().sizes > 0
    ids = np.cumsum(is_reached, dtype=np.int32) - 1
    layers = np.ascontiguousarray(table.nodes[:, is_reached])
    layers["first_child"] = ids[layers["first_child"]]

    lists = _has_list(layers)
    starts = (-1 - layers["threshold"][lists]).astype(np.intp)
    is_listed = np.zeros(len(table.listed), np.bool_)
    is_listed[ranges(starts, table.listed[starts] + 1)] = True
    layers["threshold"][lists] = -np.cumsum(is_listed)[starts]

    table = table._replace(nodes=layers, listed=table.listed[is_listed])
    forced = ids[forced[is_reached[forced]]]
    grown = replace(tree_of(table, _GROWN), forced=forced)
    return replace(tree_of(table, _KEPT), forced=forced, grown=grown) if is_pruned else grown
