"""Share rows among the branches of a C4.5 split where their value is unknown."""

from typing import NamedTuple

import numpy as np

from forestviz.kernels.branch import shared_weight
from forestviz.kernels.structs import Array
from forestviz.model.arrays import ranges
from forestviz.model.nodes import Nodes

MANY_BRANCHES = 64


class Landing(NamedTuple):
    """Where rows are in a tree. A row that is shared among branches is listed once for each."""

    rows: Array  # uint32
    nodes: Array  # uint32
    shares: Array  # float64; empty if every row is whole

    def only(self, kept: Array | slice) -> "Landing":
        return Landing(self.rows[kept], self.nodes[kept], self.shares[kept])


class Sharing:
    """Where the shares of a row go at each split. Those of the `merged` nodes stay with their parent.

    A row of one unseen value would otherwise become 50,000 rows at a split with 50,000 branches.
    """

    def __init__(self, tree: Nodes, merged: Array) -> None:
        n_children, self._weights = tree.n_children(), tree.weight()
        children = ranges(tree.first_child(), n_children)
        parents = np.repeat(np.arange(tree.n_ids), n_children)
        is_merged = merged[children]
        self.merged = children[is_merged], parents[is_merged]
        self._totals = np.bincount(parents, self._weights[children], tree.n_ids)
        self._staying = np.bincount(parents[is_merged], self._weights[children[is_merged]], tree.n_ids)
        goes_on = ~is_merged & (self._weights[children] > 0)
        self._children = children[goes_on].astype(np.uint32)
        self.counts = np.bincount(parents[goes_on], minlength=tree.n_ids)
        self._starts = np.cumsum(self.counts) - self.counts

    def staying(self, at: Landing) -> Landing:
        at = at.only(self._staying[at.nodes] > 0)
        return at._replace(shares=shared_weight(at.shares, self._staying[at.nodes], self._totals[at.nodes]))

    def going_on(self, at: Landing) -> Landing:
        counts = self.counts[at.nodes]
        children = self._children[ranges(self._starts[at.nodes], counts)]
        rows, parents, shares = (np.repeat(each, counts) for each in at)
        return Landing(rows, children, shared_weight(shares, self._weights[children], self._totals[parents]))


def has_many_siblings(tree: Nodes) -> Array:
    """By node."""
    wide = np.flatnonzero(tree.n_children() > MANY_BRANCHES)
    mask = np.zeros(tree.n_ids, np.bool_)
    mask[ranges(tree.first_child(wide), tree.n_children(wide))] = True
    return mask
