"""A finished tree, and what it predicts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forestviz.inline import DrawnInline
from forestviz.kernels.keys import KEY_GATE, write_keys
from forestviz.kernels.matrix import matrix_of
from forestviz.kernels.routes import Outputs
from forestviz.kernels.structs import LEAF, SPREAD, Array
from forestviz.kernels.traverse import BLOCK, GATE, WALKER, WalkingSpace, add_outputs, descend
from forestviz.model import leaves
from forestviz.model.arrays import likeliest
from forestviz.model.describe import tree_text
from forestviz.model.nodes import Nodes
from forestviz.model.sharing import Landing, Sharing, has_many_siblings
from forestviz.table.schema import Schema
from forestviz.text.printing import PrintableText

_WHOLE, _EVERY_ROW = np.empty(0), np.empty(0, np.uint32)
NO_KEYS = np.empty(0, np.uint64)
_COLUMNS_PER_TREE, _MOST_KEYS = 4, 1 << 23
_GATES_PER_ROW = 16
_MOST_SHARES = 1 << 20  # Of rows, at a time.


def space_for(n_nodes: int, n_rows: int) -> WalkingSpace:
    """With room for `descend` to use gates, unless setting them would take longer than the rows do."""
    gates = np.empty(min(n_nodes, _GATES_PER_ROW * n_rows), GATE)
    return WalkingSpace(gates, np.frombuffer(gates, KEY_GATE), np.empty(BLOCK, WALKER))


def keys_for(schema: Schema, values: Array, n_trees: int) -> Array:
    """Empty unless they pay for that many trees. Without categories, the rows themselves are as quick."""
    if schema.is_ordered or len(schema) > _COLUMNS_PER_TREE * n_trees or values.size > _MOST_KEYS:
        return NO_KEYS
    keys = np.empty(len(values) * len(schema), np.uint64)
    write_keys(matrix_of(values), schema.is_category, keys)
    return keys


def add_at_ends(outputs: Outputs, at: Array, tree_weight: float, totals: Array) -> None:
    add_outputs(outputs, _EVERY_ROW, at, _WHOLE, tree_weight, totals)


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Nodes, DrawnInline):
    grown: "Tree | None" = None  # The tree before pruning, which has the same node ids.

    def __repr__(self) -> str:
        return f"Tree(n_nodes={self.n_nodes}, n_leaves={self.n_leaves}, depth={self.depth})"

    def to_text(self, paths: bool = False) -> str:
        """The tree as indented rules, a line per branch. `paths` adds each node's id and path."""
        return PrintableText(tree_text(self, paths))

    def renamed(self, schema: Schema, classes: tuple[str, ...]) -> "Tree":
        grown = None if self.grown is None else self.grown.renamed(schema, classes)
        return replace(self, schema=schema, classes=classes if self.classes else (), grown=grown)

    # Pruning

    def pruned(self, is_leaf: Array) -> "Tree":
        return replace(self.with_leaves(is_leaf), grown=self.grown or self)

    def regrafted(self) -> "Tree":
        """The pruned tree, with the branches that were cut from its leaves hung back on."""
        if self.grown is None:
            return self
        kept, grown = self.table(with_inner=True), self.grown.table(with_inner=True)
        sizes, nodes = self.structure().sizes, grown.nodes
        nodes["value_start"] += len(kept.values)
        for name in ("value_start", "value_count", "label", "weight", "impurity"):
            nodes[name][sizes > 0] = kept.nodes[name][sizes > 0]
        nodes[sizes > 1] = kept.nodes[sizes > 1]
        table = kept._replace(
            nodes=nodes,
            output_indices=np.concatenate([kept.output_indices, grown.output_indices]),
            values=np.concatenate([kept.values, grown.values]),
        )
        return replace(Tree.of(self.schema, self.classes, table), forced=self.forced)

    # What the kernels read

    @property
    def routing(self) -> tuple[Array, Array]:
        """The routes, and the categories that they list."""
        return self._routes, self._listed

    def outputs(self, votes: bool) -> Outputs:
        return Outputs(*self.arrays[2:], votes)

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        """Those of `routing`, and then those of `outputs`."""
        leaves, classes, shares, _ = self._all_outputs if self.stops_rows else self._leaf_outputs
        return self._routes, self._listed, leaves, classes, shares

    # Prediction

    def route(self, values: Array, stops_at_wide: bool = False) -> Landing:
        """Send encoded rows down the tree. If asked, a split with very many branches shares out no row."""

        def sharing() -> Sharing:
            return Sharing(self, has_many_siblings(self) & stops_at_wide)

        landings = list(self._landings(values, sharing))
        return (
            landings[0] if len(landings) == 1 else Landing(*map(np.concatenate, zip(*landings, strict=True)))
        )

    def end_nodes(self, values: Array, keys: Array, rows: Array) -> Array:
        """Where some of the encoded rows end, in a tree that shares no row. `rows` are uint32."""
        assert values.shape[1] >= len(self.schema)
        at, space = np.zeros(len(rows), np.uint32), space_for(self.n_ids, len(rows))
        descend(*self.routing, self.schema.is_ordered, matrix_of(values), keys, rows, at, space)
        return at

    def _landings(self, values: Array, sharing_of: Callable[[], Sharing]) -> Iterator[Landing]:
        """Either one landing of whole rows, or several of a limited size, which all have shares."""
        assert values.shape[1] >= len(self.schema)  # The kernel checks no bounds.
        matrix = matrix_of(values)
        rows, at = np.arange(len(values), dtype=np.uint32), np.zeros(len(values), np.uint32)
        space = space_for(self.n_ids, len(values))
        only_cuts = self.schema.is_ordered
        if not descend(*self.routing, only_cuts, matrix, NO_KEYS, _EVERY_ROW, at, space):
            yield Landing(rows, at, _WHOLE)
            return
        sharing, waiting = sharing_of(), [Landing(rows, at, np.ones(len(rows)))]
        while waiting:
            landing = waiting.pop()
            is_shared = self.missing(landing.nodes) == SPREAD
            yield landing.only(~is_shared)
            shared = landing.only(is_shared)
            n_now = max(1, int(np.searchsorted(np.cumsum(sharing.counts[shared.nodes]), _MOST_SHARES)))
            if n_now < len(shared.rows):
                waiting.append(shared.only(slice(n_now, None)))
            shared = shared.only(slice(n_now))
            yield sharing.staying(shared)
            if len((below := sharing.going_on(shared)).rows):
                descend(*self.routing, only_cuts, matrix, NO_KEYS, below.rows, below.nodes, space)
                waiting.append(below)

    @cached_property
    def _blending(self) -> tuple[Sharing, Outputs]:
        """For predictions, the leaves under a split with very many branches are merged into one."""
        sharing = Sharing(self, has_many_siblings(self) & (self.kind() == LEAF) & (self.weight() > 0))
        return sharing, leaves.with_means(self.outputs(False), [sharing.merged], self.weight(), self.label())

    def ends(self, values: Array, votes: bool) -> tuple[Outputs, Array]:
        """Some outputs, and which of them each row gets. Where leaves are blended, each row has its own."""
        shares = np.empty(0)
        for landing in self._landings(values, lambda: self._blending[0]):
            if not len(shares) and len(landing.shares) < len(landing.rows):
                return self.outputs(votes), landing.nodes
            if not len(shares):
                shares = np.zeros((len(values), len(self.classes)))
            if len(landing.rows):
                add_outputs(self._blending[1], *landing, 1.0, shares)
        return leaves.of_shares(shares, votes), np.arange(len(values), dtype=np.uint32)

    def add_to(self, totals: Array, values: Array, tree_weight: float = 1.0, votes: bool = False) -> None:
        """Add `tree_weight` times the tree's output for each row, or its vote, to that row's totals."""
        if len(values):
            add_at_ends(*self.ends(values, votes), tree_weight, totals)

    def predict(self, values: Array) -> Array:
        """For encoded rows: class shares of shape (rows, classes), or numbers of shape (rows, 1)."""
        if not self.classes:
            return np.asarray(self.outputs(False).leaves["number"].take(self.route(values).nodes)[:, None])
        shares = np.zeros((len(values), len(self.classes)))
        self.add_to(shares, values)
        return shares

    def answers(self, values: Array) -> Array:
        """Each row's class or number."""
        if not self.classes:
            return self.predict(values)[:, 0]
        if self.shares_rows:
            return likeliest(self.predict(values))
        return np.asarray(self.label(self.route(values).nodes))
