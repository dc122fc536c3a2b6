"""A tree's top levels as a small graph. It reads only those levels, so it is quick for any tree."""

from dataclasses import dataclass

import numpy as np

from forestviz.kernels.layout import tidy_xs
from forestviz.kernels.structs import LEAF, Array
from forestviz.model.arrays import ranges
from forestviz.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """The arrays are by node shown, sorted by depth and then from left to right."""

    nodes: Array  # Ids in the tree.
    xs: Array  # From 0 to 1.
    depths: Array
    parents: Array  # Positions in these arrays; the root is its own.
    shares: Array  # Of the root's weight.
    answers: Array  # The heaviest class, or the node's number.
    is_leaf: Array


def thumbnail(tree: Tree, levels: int, most_nodes: int = 400) -> Thumbnail:
    """A level that would take it past `most_nodes` is left out, with those below."""
    tiers, parents, n_above = [np.zeros(1, np.intp)], [np.zeros(1, np.intp)], 0
    while len(tiers) < levels:
        last = tiers[-1]
        counts = tree.n_children(last)
        if not 0 < counts.sum() <= most_nodes - n_above - len(last):
            break
        tiers.append(ranges(tree.first_child(last), counts))
        parents.append(n_above + np.repeat(np.arange(len(last)), counts))
        n_above += len(last)
    ids, above = np.concatenate(tiers), np.concatenate(parents)
    xs = tidy_xs(above)
    return Thumbnail(
        nodes=ids,
        xs=xs / xs.max() if xs.any() else np.full(len(ids), 0.5),
        depths=np.repeat(np.arange(len(tiers)), [len(tier) for tier in tiers]),
        parents=above,
        shares=tree.weight(ids) / tree.weight(0),
        answers=tree.label(ids) if tree.classes else tree.value(ids),
        is_leaf=tree.kind(ids) == LEAF,
    )
