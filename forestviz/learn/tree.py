"""A finished tree. `kernels.structs` describes its arrays."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from forestviz.errors import SettingError
from forestviz.kernels.structs import LEAF, SPREAD, Array, Outputs
from forestviz.kernels.traverse import BLOCK, GATE, WALKER, add_outputs, descend, list_depth_first
from forestviz.learn.arrays import likeliest, ranges
from forestviz.learn.describe import tree_text
from forestviz.learn.edits import Dormant, Path
from forestviz.learn.split import Split, branches_at
from forestviz.table.schema import Schema

_WHOLE, _EVERY_ROW = np.empty(0), np.empty(0, np.uint32)
_GATES_PER_ROW = 16


class Landing(NamedTuple):
    """Where rows end up. A row that C4.5 spreads over several branches is listed once for each."""

    rows: Array  # uint32
    nodes: Array  # uint32
    shares: Array  # float64; empty if every row is whole


class Structure(NamedTuple):
    order: Array  # The nodes in use, each before its subtree. The other arrays are by node, and -1 if unused.
    parents: Array
    depths: Array
    sizes: Array  # Of each subtree, with its root.

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one, which must be in use."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]


def gates_for(n_nodes: int, n_rows: int) -> Array:
    """Room for `descend` to use gates, unless setting them would take longer than the rows do."""
    return np.empty(min(n_nodes, _GATES_PER_ROW * n_rows), GATE)


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    schema: Schema
    classes: tuple[str, ...]  # Empty if the tree predicts a number.
    nodes: Array
    slots: Array
    amounts: Array
    listed: Array
    grown: "Tree | None" = None  # The tree before pruning, which has the same node ids.
    forced: Array = field(default_factory=lambda: np.empty(0, np.int32))  # The nodes that edits decided.
    dormant: Dormant = ()

    def __setstate__(self, state: dict[str, object]) -> None:
        # Arrays can come back from a pickle read-only, which would compile every kernel again.
        for name, value in state.items():
            is_array = isinstance(value, np.ndarray)
            object.__setattr__(
                self, name, np.require(value, requirements=["C", "A", "W", "E"]) if is_array else value
            )

    def __repr__(self) -> str:
        return f"Tree(n_nodes={self.n_nodes}, n_leaves={self.n_leaves}, depth={self.depth})"

    def structure(self) -> Structure:
        order, *by_node = np.full((4, len(self.nodes)), -1, np.int32)
        return Structure(order[: list_depth_first(self.nodes, order, *by_node)], *by_node)

    @cached_property
    def _extent(self) -> tuple[int, int, int]:
        order, _, depths, sizes = self.structure()
        return len(order), int((sizes == 1).sum()), int(depths.max())

    @property
    def n_nodes(self) -> int:
        return self._extent[0]

    @property
    def n_leaves(self) -> int:
        return self._extent[1]

    @property
    def depth(self) -> int:
        return self._extent[2]

    def is_leaf(self, node: int) -> bool:
        return bool(self.nodes["kind"][node] == LEAF)

    def children(self, node: int) -> range:
        first = int(self.nodes["first_child"][node])
        return range(0) if self.is_leaf(node) else range(first, first + int(self.nodes["n_children"][node]))

    def lineage(self, path: Path) -> list[int]:
        """The nodes from the root to the end of a path."""
        nodes = [0]
        for branch in path:
            children = self.children(nodes[-1])
            if not 0 <= branch < len(children):
                raise SettingError(f"The tree has no node at the path {tuple(path)}.")
            nodes.append(children[branch])
        return nodes

    def path_along(self, lineage: list[int]) -> Path:
        return tuple(child - int(self.nodes["first_child"][parent]) for parent, child in pairwise(lineage))

    def columns_along(self, lineage: list[int]) -> tuple[str, ...]:
        return tuple(self.schema[self.nodes["feature"][parent]].name for parent in lineage[:-1])

    def split(self, node: int) -> Split:
        return Split.read(self.schema, self.nodes[node], self.listed)

    def output(self, node: int) -> Array:
        """The node's class shares, or the one number that it predicts."""
        start = int(self.nodes["value_start"][node])
        values = slice(start, start + int(self.nodes["value_count"][node]))
        if not self.classes:
            return self.amounts[values]
        return np.bincount(self.slots[values], self.amounts[values], len(self.classes))

    def gains(self, structure: Structure) -> Array:
        """By node: the drop in impurity from it to its children, times its share of the tree's weight."""
        risks = self.nodes["weight"] / self.nodes["weight"][0] * self.nodes["impurity"]
        below = structure.order[1:]
        children = np.bincount(structure.parents[below], risks[below], len(risks))
        return np.where(structure.sizes > 1, np.maximum(risks - children, 0), 0)

    def branches(self, node: int, values: Array) -> Array:
        """The branch that each encoded value of the node's column takes, or SPREAD or STOP."""
        return branches_at(self.nodes, self.listed, node, values)

    def route(self, values: Array) -> Landing:
        """Send encoded rows down the tree."""
        rows, at, shares = np.arange(len(values), dtype=np.uint32), np.zeros(len(values), np.uint32), _WHOLE
        space = gates_for(len(self.nodes), len(values)), np.empty(BLOCK, WALKER)
        landed: list[tuple[Array, Array, Array]] = []
        only_cuts = self.schema.is_ordered
        while descend(self.nodes, self.listed, only_cuts, values, rows if landed else _EVERY_ROW, at, *space):
            shares = shares if len(shares) else np.ones(len(rows))
            spread = (self.nodes["kind"][at] != LEAF) & (self.nodes["missing"][at] == SPREAD)
            landed.append((rows[~spread], at[~spread], shares[~spread]))
            parents = self.nodes[at[spread]]
            copies = np.repeat(np.arange(len(parents)), parents["n_children"])
            at = ranges(parents["first_child"], parents["n_children"]).astype(np.uint32)
            weights = self.nodes["weight"][at]
            shares = shares[spread][copies] * weights / np.bincount(copies, weights)[copies]
            rows, at, shares = (each[shares > 0] for each in (rows[spread][copies], at, shares))
        if not landed:
            return Landing(rows, at, shares)
        return Landing(*map(np.concatenate, zip(*landed, (rows, at, shares), strict=True)))

    def outputs(self, vote: bool) -> Outputs:
        if vote:
            return Outputs(np.arange(len(self.classes), dtype=np.uint16), np.ones(len(self.classes)), True)
        return Outputs(self.slots, self.amounts, False)

    def add_to(self, totals: Array, values: Array, tree_weight: float = 1.0, vote: bool = False) -> None:
        """Add `tree_weight` times the tree's output for each row, or its vote, to that row's totals."""
        landing = self.route(values)
        if vote and len(landing.shares):  # The vote is for the best class of the blend of leaves.
            totals[np.arange(len(totals)), likeliest(self.blend(landing, len(values)))] += tree_weight
        else:
            add_outputs(self.nodes, self.outputs(vote), *landing, tree_weight, totals)

    def predict(self, values: Array) -> Array:
        """For encoded rows: class shares of shape (rows, classes), or numbers of shape (rows, 1)."""
        if not self.classes:
            return self.amounts[self.nodes["value_start"].take(self.route(values).nodes), None]
        return self.blend(self.route(values), len(values))

    def answers(self, values: Array) -> Array:
        """Each row's class or number."""
        if not self.classes:
            return self.predict(values)[:, 0]
        landing = self.route(values)
        if len(landing.shares):
            return likeliest(self.blend(landing, len(values)))
        return np.ascontiguousarray(self.nodes["label"]).take(landing.nodes)

    def blend(self, landing: Landing, n_rows: int) -> Array:
        """Each row's class shares."""
        shares = np.zeros((n_rows, len(self.classes)))
        add_outputs(self.nodes, self.outputs(False), *landing, 1.0, shares)
        return shares

    def to_text(self, paths: bool = False) -> str:
        """The tree as indented rules, a line per branch. `paths` adds each node's id and path."""
        return tree_text(self, paths)
