"""The nodes of a finished tree. Only this package and `kernels` know how they are laid out.

Routes, which are all that a prediction reads, stand apart from statistics. To save memory, a tree may keep
the outputs of its leaves alone. Those of its splits are then worked out when they are asked for.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from forestviz.kernels.routes import (
    FLAG,
    ROUTE,
    Outputs,
    average_upwards,
    flag_of,
    index_of,
    inspect_nodes,
    kind_of,
    missing_of,
    pack_nodes,
    set_values,
)
from forestviz.kernels.structs import CUT, EACH, LEAF, NODE, SUBSET, Array
from forestviz.kernels.traverse import list_depth_first
from forestviz.model import leaves
from forestviz.model.fact_error import FactError
from forestviz.model.node_table import NodeTable
from forestviz.model.split import Split, branches_at
from forestviz.table.schema import Schema
from forestviz.text.messages.edits import no_node_at_path

Path = tuple[int, ...]  # The branches taken from the root.
Ids = Any  # One node, several, or a slice of them. The answer is a number or an array to match.
EVERY = slice(None)
_FEW_NODES = 2000


class Structure(NamedTuple):
    order: Array  # The nodes in use, each before its subtree. The other arrays are by node, and -1 if unused.
    parents: Array
    depths: Array
    sizes: Array  # Of each subtree, with its root.

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        if self.depths[node] < 0:
            raise ValueError(f"Node {node} is not in use.")
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]


@dataclass(frozen=True, eq=False, repr=False)
class Nodes:
    schema: Schema
    classes: tuple[str, ...]  # Empty if the tree predicts a number.
    _routes: Array
    _listed: Array
    _outputs: Outputs  # Its `leaves` are empty unless the outputs of splits are kept.
    _weights: Array  # float32 where that is exact, as it is for counts of rows.
    _impurities: Array
    _labels: Array  # Empty if the tree predicts a number.
    stops_rows: bool  # Whether a split can answer for a row itself, as ID3's do for an unseen value.
    shares_rows: bool  # Whether a row can go down several branches, as in C4.5.
    forced: Array = field(default_factory=lambda: np.empty(0, np.int32))  # The nodes that edits decided.

    @classmethod
    def of(
        cls,
        schema: Schema,
        classes: tuple[str, ...],
        table: NodeTable,
        keeps_inner: bool = True,
        allocate: Callable[[int, Any], Array] = np.empty,
    ) -> Self:
        """`keeps_inner` is whether to keep the outputs of splits, which the table must then have."""
        nodes = table.nodes
        n_shares, is_exact, stops_rows, shares_rows = inspect_nodes(nodes, keeps_inner)

        def copied(array: Array, dtype: Any) -> Array:
            if len(nodes) < _FEW_NODES:
                return array.astype(dtype)
            copy = allocate(len(array), dtype)
            copy[:] = array
            return copy

        allocate = np.empty if len(nodes) < _FEW_NODES else allocate
        routes = allocate(len(nodes), ROUTE)
        as_leaves = allocate(len(nodes) if keeps_inner else 0, ROUTE)
        outputs = Outputs(as_leaves, allocate(n_shares, np.uint16), allocate(n_shares, np.float64), False)
        pack_nodes(nodes, table.output_indices, table.values, routes, outputs)
        weights = copied(nodes["weight"], np.float32 if is_exact else np.float64)
        impurities = copied(nodes["impurity"], np.float64)
        labels = copied(
            nodes["label"] if classes else nodes["label"][:0], np.uint8 if len(classes) <= 256 else np.uint16
        )
        listed = copied(table.listed, np.int32)
        return cls(
            schema, classes, routes, listed, outputs, weights, impurities, labels, stops_rows, shares_rows
        )

    def table(self, with_inner: bool = False) -> NodeTable:
        """The outputs of splits are in it if the tree keeps them, or if they are asked for."""
        nodes = np.zeros(self.n_ids, NODE)
        is_split = self.kind() != LEAF
        nodes["kind"] = self.kind()
        nodes["feature"] = self.feature()
        nodes["missing"] = self.missing()
        nodes["threshold"] = np.where(is_split & (self.kind() != EACH), self._routes["number"], 0)
        nodes["first_child"] = self.first_child()
        nodes["n_children"] = np.where(self.was_pruned(), 2, self.n_children())
        nodes["weight"] = self._weights
        nodes["impurity"] = self._impurities
        nodes["label"] = self._labels if self.classes else 0

        has_all = with_inner or self.keeps_inner
        having = np.flatnonzero(has_all | ~is_split)
        starts, counts, indices, values = leaves.as_ranges(
            self._all_outputs if has_all else self._leaf_outputs, having
        )
        nodes["value_start"][having] = starts
        nodes["value_count"][having] = counts
        return NodeTable(nodes, indices, values, self._listed)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays can come back from a pickle read-only, which would compile every kernel again.
        def writable(value: Any) -> Any:
            if isinstance(value, Outputs):
                return Outputs._make(map(writable, value))
            is_array = isinstance(value, np.ndarray)
            return np.require(value, requirements=["C", "A", "W", "E"]) if is_array else value

        vars(self).update({name: writable(value) for name, value in state.items()})

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    # Size

    @property
    def n_ids(self) -> int:
        """The length of an array by node. The nodes that were pruned away keep their ids."""
        return len(self._routes)

    @property
    def n_bytes(self) -> int:
        arrays = (
            self._routes,
            self._listed,
            *self._outputs[:3],
            self._weights,
            self._impurities,
            self._labels,
        )
        return sum(array.nbytes for array in arrays)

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

    # Splits

    def kind(self, nodes: Ids = EVERY) -> Any:
        """LEAF, CUT, SUBSET or EACH."""
        return kind_of(self._routes[nodes])

    def feature(self, nodes: Ids = EVERY) -> Any:
        """The column that is split; 0 at a leaf."""
        return np.intp(index_of(self._routes[nodes])) * (self.kind(nodes) != LEAF)

    def threshold(self, nodes: Ids = EVERY) -> Any:
        """NaN unless the split is a cut."""
        return np.where(self.kind(nodes) == CUT, self._routes["number"][nodes], np.nan)[()]

    def missing(self, nodes: Ids = EVERY) -> Any:
        """Where a missing value goes: FIRST, LAST, SPREAD or STOP."""
        return missing_of(self._routes[nodes])

    def first_child(self, nodes: Ids = EVERY) -> Any:
        return np.intp(self._routes["first"][nodes]) * (self.kind(nodes) != LEAF)

    def n_children(self, nodes: Ids = EVERY) -> Any:
        routes = self._routes[nodes]
        counts = np.where(kind_of(routes) == EACH, routes["number"], 2 + flag_of(routes))
        return np.intp(counts * (kind_of(routes) != LEAF))

    def was_pruned(self, nodes: Ids = EVERY) -> Any:
        """Whether the node is a leaf that had a split before pruning by cost or by class weights."""
        return (self.kind(nodes) == LEAF) & (flag_of(self._routes[nodes]) == 1)

    def is_leaf(self, node: int) -> bool:
        return bool(self.kind(node) == LEAF)

    def children(self, node: int) -> range:
        if self.is_leaf(node):
            return range(0)
        first = int(self._routes["first"][node])
        return range(first, first + int(self.n_children(node)))

    def split(self, node: int) -> Split:
        kind, feature = int(self.kind(node)), int(self.feature(node))
        number = float(self._routes["number"][node])
        return Split(
            feature=feature,
            column=self.schema[feature],
            kind=kind,
            missing=int(self.missing(node)),
            n_children=int(self.n_children(node)),
            cut=number if kind == CUT else None,
            listed=Split.read_listed(number, self._listed) if kind == SUBSET else (),
        )

    def branches(self, node: int, values: Array) -> Array:
        """The branch that each encoded value of the node's column takes, or SPREAD or STOP."""
        return branches_at(self._routes, self._listed, node, values)

    # Paths

    def structure(self) -> Structure:
        order, *by_node = np.full((4, self.n_ids), -1, np.int32)
        return Structure(order[: list_depth_first(self._routes, order, *by_node)], *by_node)

    def lineage(self, path: Sequence[int]) -> list[int]:
        """The nodes from the root to the end of a path."""
        nodes = [0]
        for branch in path:
            children = self.children(nodes[-1])
            if not 0 <= branch < len(children):
                raise FactError(no_node_at_path(str(tuple(path))))
            nodes.append(children[branch])
        return nodes

    def path_along(self, lineage: list[int]) -> Path:
        return tuple(child - int(self._routes["first"][parent]) for parent, child in pairwise(lineage))

    def columns_along(self, lineage: list[int]) -> tuple[str, ...]:
        return tuple(self.schema[self.feature(parent)].name for parent in lineage[:-1])

    # Statistics

    def weight(self, nodes: Ids = EVERY) -> Any:
        """Of the training rows at the node."""
        return self._weights[nodes].astype(np.float64)

    def impurity(self, nodes: Ids = EVERY) -> Any:
        return self._impurities[nodes]

    def gains(self, structure: Structure) -> Array:
        """By node: the drop in impurity from it to its children, times its share of the tree's weight."""
        risks = self.weight() / self.weight(0) * self._impurities
        below = structure.order[1:]
        children = np.bincount(structure.parents[below], risks[below], len(risks))
        return np.where(structure.sizes > 1, np.maximum(risks - children, 0), 0)

    # Outputs

    @property
    def keeps_inner(self) -> bool:
        return len(self._outputs.leaves) > 0

    def label(self, nodes: Ids = EVERY) -> Any:
        """The heaviest class, in a tree that predicts classes."""
        return np.intp(self._labels[nodes])

    def value(self, nodes: Ids = EVERY) -> Any:
        """The number that the node predicts, in a tree that predicts numbers."""
        if self.keeps_inner:
            return self._outputs.leaves["number"][nodes]
        if np.all(self.kind(nodes) == LEAF):
            return self._routes["number"][nodes]
        means = np.empty(self.n_ids)
        average_upwards(self._routes, self.weight(), means)
        return means[nodes]

    def output(self, node: int) -> Array:
        """The node's class shares, or the one number that it predicts."""
        outputs = self._leaf_outputs if self.is_leaf(node) else self._all_outputs
        _, indices, values = leaves.read_outputs(outputs, np.array([node]))
        return np.bincount(indices, values, len(self.classes)) if self.classes else values

    @property
    def _leaf_outputs(self) -> Outputs:
        return self._outputs._replace(leaves=self._routes)

    @cached_property
    def _all_outputs(self) -> Outputs:
        if self.keeps_inner:
            return self._outputs
        if not self.classes:
            return self.with_values(self.value())._outputs
        order, parents, depths, _ = self.structure()
        below_root = order[1:][np.argsort(-depths[order[1:]], kind="stable")]
        levels = np.split(below_root, np.flatnonzero(np.diff(depths[below_root])) + 1)
        groups = [(level, parents[level]) for level in levels]
        outputs = leaves.with_means(self._leaf_outputs, groups, self.weight(), self.label())
        empty = order[self._weights[order] == 0]  # These have their parent's output, to the last digit.
        outputs.leaves[parents[empty]] = outputs.leaves[empty]
        outputs.leaves["bits"][parents[empty]] |= FLAG
        return outputs

    # Changed copies

    def with_leaves(self, is_leaf: Array) -> Self:
        """The same nodes, with those of a mask made into leaves."""
        outputs = self._all_outputs
        return replace(self, _routes=np.where(is_leaf, outputs.leaves, self._routes), _outputs=outputs)

    def with_values(self, values: Array, output_index: int = 0) -> Self:
        """Each node predicts another number, which is added to that one of a row's totals."""
        routes, as_leaves = np.empty(self.n_ids, ROUTE), np.empty(self.n_ids, ROUTE)
        set_values(self._routes, np.array(values, np.float64), output_index, routes, as_leaves)
        return replace(self, _routes=routes, _outputs=Outputs(as_leaves, *self._outputs[1:]))
