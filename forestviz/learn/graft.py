"""Replace what hangs below one node, in a tree and in the tree as grown alike."""

from dataclasses import replace

import numpy as np

from forestviz.kernels.structs import LEAF, SUBSET, Array
from forestviz.learn.arrays import ranges
from forestviz.learn.split import SPLIT_FIELDS, Split
from forestviz.learn.tree import Tree

_KEPT, _GROWN = range(2)


def graft(tree: Tree, node: int, split: Split | None, branches: list[Tree | None]) -> Tree:
    """Give the node that split and those subtrees (None for an empty branch), and mark it as forced."""
    leaf = tree.nodes[node : node + 1].copy()
    leaf[[*SPLIT_FIELDS, "first_child"]] = (LEAF, 0, 0, 0, 0, 0)
    fork, listed = leaf.copy(), tree.listed[:0]
    if split is not None:
        written, listed = split.written()
        fork[SPLIT_FIELDS], fork["first_child"] = written[SPLIT_FIELDS], 1
    leaf[["weight", "impurity"]] = (0, 0)  # An empty branch predicts as its parent does.

    # The fork's outputs are the tree's own, so it comes first and brings none.
    stump = replace(tree, nodes=np.concatenate([fork, np.repeat(leaf, len(branches))]), grown=None)
    stump = replace(stump, slots=tree.slots[:0], amounts=tree.amounts[:0], listed=listed)
    pieces = [tree, stump, *filter(None, branches)]
    layers, roots = _join(pieces, shares_outputs=stump)
    children = roots[1] + 1 + np.flatnonzero([each is not None for each in branches])
    layers[:, [node, *children]] = layers[:, roots[1:]]

    slots, amounts, listed = (
        np.concatenate([getattr(piece, name) for piece in pieces]) for name in ("slots", "amounts", "listed")
    )
    grown = Tree(tree.schema, tree.classes, layers[_GROWN], slots, amounts, listed)
    return _compact(grown, layers, np.union1d(tree.forced, [node]), any(piece.grown for piece in pieces))


def _join(pieces: list[Tree], shares_outputs: Tree) -> tuple[Array, Array]:
    """The pieces' nodes end to end, as kept and as grown, and where each piece starts."""
    joined, roots, n_values, n_listed = [], [0], 0, 0
    for piece in pieces:
        layers = np.stack([piece.nodes, (piece.grown or piece).nodes])
        layers["first_child"] += roots[-1] * (layers["n_children"] > 0)
        layers["value_start"] += 0 if piece is shares_outputs else n_values
        layers["threshold"][_has_list(layers)] -= n_listed
        joined.append(layers)
        roots.append(roots[-1] + len(piece.nodes))
        n_values, n_listed = n_values + len(piece.slots), n_listed + len(piece.listed)
    return np.concatenate(joined, axis=1), np.array(roots[:-1])


def _has_list(nodes: Array) -> Array:
    return np.asarray((nodes["kind"] == SUBSET) & (nodes["threshold"] < 0))


def _compact(grown: Tree, layers: Array, forced: Array, is_pruned: bool) -> Tree:
    """Drop the nodes that the tree as grown no longer reaches, and whatever only they used."""
    is_reached = grown.structure().sizes > 0
    ids = np.cumsum(is_reached, dtype=np.int32) - 1
    layers = np.ascontiguousarray(layers[:, is_reached])
    layers["first_child"] = ids[layers["first_child"]]
    values, layers["value_start"] = _gather(layers["value_start"], layers["value_count"], len(grown.slots))
    lists = _has_list(layers)
    starts = (-1 - layers["threshold"][lists]).astype(np.intp)
    listed, starts = _gather(starts, grown.listed[starts] + 1, len(grown.listed))
    layers["threshold"][lists] = -1 - starts

    arrays = grown.slots[values], grown.amounts[values], grown.listed[listed]
    forced = ids[forced[is_reached[forced]]]
    grown = Tree(grown.schema, grown.classes, layers[_GROWN].copy(), *arrays, forced=forced)
    return replace(grown, nodes=layers[_KEPT].copy(), grown=grown) if is_pruned else grown


def _gather(starts: Array, counts: Array, size: int) -> tuple[Array, Array]:
    """A mask of the entries in those ranges, and where each range starts once the others are gone."""
    is_used = np.zeros(size, np.bool_)
    is_used[ranges(starts.ravel().astype(np.intp), counts.ravel())] = True
    return is_used, (np.cumsum(is_used) - 1)[starts]
