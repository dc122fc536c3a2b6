"""A tree in the form that all three libraries share, and its conversion to ours."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forestviz.importers.damage import Damage, require
from forestviz.importers.subsets import NO_SUBSETS, Subsets
from forestviz.kernels.structs import CUT, FIRST, LAST, LEAF, NODE, SUBSET, Array
from forestviz.model.node_table import NodeTable
from forestviz.model.tree import Tree
from forestviz.table.schema import Schema
from forestviz.text.messages import model_files as messages

NO_CHILD = -1
LARGEST = 1e150  # Of a value or a weight, so that sums and squares stay finite.
_LEAST_WEIGHT = 1e-30  # Of a split, since its branches' shares are divided by it.


@dataclass(frozen=True, eq=False)
class BinaryTree:
    """Arrays by node, in the library's numbering. The root is node 0, and some nodes may be out of use."""

    left: Array  # NO_CHILD at a leaf.
    right: Array
    feature: Array
    threshold: Array  # The largest float64 that goes left.
    missing_goes_left: Array
    weight: Array
    value: Array  # A number, or a row of class shares.
    impurity: Array | None = None
    gain: Array | None = None  # In place of the impurity.
    subsets: Subsets = NO_SUBSETS  # The positions of the categories that go to one side.
    subsets_go_left: bool = True

    def converted(
        self, schema: Schema, classes: tuple[str, ...] = (), total: int = 0, keeps_inner: bool = False
    ) -> Tree:
        """`total` is the one that a number is added to. `keeps_inner` takes the values of splits too."""
        require({len(each) for each in self._arrays()} == {len(self.left)}, messages.counts_disagree)
        order = _breadth_first(self.left.tolist(), self.right.tolist())
        is_split = self.left[order] != NO_CHILD
        nodes = np.zeros(len(order), NODE)
        listed = self._write_splits(nodes, np.flatnonzero(is_split), order[is_split], schema)
        self._write_statistics(nodes, order, is_split)

        has_output = ~is_split | keeps_inner
        values = self.value[order[has_output]].astype(np.float64)
        require(values.shape[1:] == ((len(classes),) if classes else ()), messages.counts_disagree)
        require(np.abs(values) < LARGEST, messages.impossible_number)
        if classes:
            require((values >= 0).all() and values.any(axis=1).all(), messages.impossible_number)
            nodes["label"] = self.value.argmax(axis=1)[order]
            nodes["value_count"][has_output] = np.count_nonzero(values, axis=1)
            indices = np.nonzero(values)[1].astype(np.uint16)
            values = values[values > 0]
        else:
            nodes["value_count"] = has_output
            indices = np.full(len(values), total, np.uint16)
        nodes["value_start"][1:] = np.cumsum(nodes["value_count"][:-1])
        return Tree.of(schema, classes, NodeTable(nodes, indices, values, listed), keeps_inner)

    def _arrays(self) -> list[Array]:
        return [each for each in vars(self).values() if isinstance(each, np.ndarray)]

    def _write_splits(self, nodes: Array, places: Array, splits: Array, schema: Schema) -> Array:
        """`places` are our numbers for the library's `splits`. Returns the tree's listed categories."""
        features = self.feature[splits]
        require((features >= 0) & (features < len(schema)), messages.unknown_column)
        is_subset = schema.is_category[features]
        subset_of = np.full(len(self.left), -1)
        subset_of[self.subsets.nodes] = np.arange(len(self.subsets.nodes))
        require(is_subset == (subset_of[splits] >= 0), messages.unknown_column)
        nodes["kind"] = LEAF
        nodes["kind"][places] = np.where(is_subset, SUBSET, CUT)
        nodes["feature"][places] = features
        nodes["threshold"][places] = self.threshold[splits]
        nodes["missing"][places] = np.where(self.missing_goes_left[splits], FIRST, LAST)
        nodes["first_child"][places] = np.arange(1, len(nodes), 2)
        nodes["n_children"][places] = 2

        listed = np.empty(0, np.int32)
        if is_subset.any():
            subsets = self._apart_from_missing(self.subsets.only(subset_of[splits[is_subset]]), schema)
            nodes["threshold"][places[is_subset]], listed = subsets.written()
        require(~np.isnan(nodes["threshold"]), messages.impossible_number)
        return listed

    def _apart_from_missing(self, subsets: Subsets, schema: Schema) -> Subsets:
        """The categories that take the other branch than a missing value, which are those that we list."""
        has_missing = self.missing_goes_left[subsets.nodes].astype(np.bool_) == self.subsets_go_left
        return subsets.complemented(has_missing, schema.n_categories[self.feature[subsets.nodes]])

    def _write_statistics(self, nodes: Array, order: Array, is_split: Array) -> None:
        weights = self.weight[order].astype(np.float64)
        require((weights >= 0) & (weights < LARGEST), messages.impossible_number)
        weights = np.maximum(weights, is_split * _LEAST_WEIGHT)
        weights[0] = weights[0] or 1  # A tree of one leaf may record no rows.
        nodes["weight"] = weights
        if self.impurity is not None:
            nodes["impurity"] = self.impurity[order]
        elif self.gain is not None:
            gains = np.where(is_split, self.gain[order], 0)
            nodes["impurity"] = _subtree_sums(gains, is_split) / np.where(is_split, weights, 1)
        require(np.isfinite(nodes["impurity"]), messages.impossible_number)


def _breadth_first(left: list[int], right: list[int]) -> Array:
    """The nodes in use. In this order, the children of the k-th split are at 2k + 1 and 2k + 2."""
    order, n_nodes = [0], len(left)
    require(n_nodes, messages.counts_disagree)
    for node in order:
        if not 0 <= node < n_nodes or len(order) > n_nodes:
            raise Damage(messages.not_a_tree())
        if left[node] != NO_CHILD:
            order += left[node], right[node]
    require(len(set(order)) == len(order), messages.not_a_tree)
    return np.array(order, np.intp)


def _subtree_sums(amounts: Array, is_split: Array) -> Array:
    """For nodes in breadth-first order."""
    sums, child = amounts.tolist(), len(amounts)
    for split in np.flatnonzero(is_split)[::-1].tolist():
        child -= 2
        sums[split] += sums[child] + sums[child + 1]
    return np.array(sums)


def float32_cuts(last_left: Array) -> Array:
    """For a library that rounds to float32 first: the largest float64 that rounds to these or less."""
    above = np.nextafter(last_left, np.float32(np.inf))
    middles = (last_left.astype(np.float64) + above) / 2
    cuts = np.where(middles.astype(np.float32) <= last_left, middles, np.nextafter(middles, -np.inf))
    return np.asarray(cuts)


def flat(numbers: Any, dtype: Any) -> Array:
    """A list of numbers from a file, which may hold anything in its place."""
    array = np.asarray(numbers, dtype)
    require(array.ndim == 1, messages.unreadable_part)
    return array
