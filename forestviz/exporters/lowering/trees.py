"""From any of our trees to a binary tree for each of a row's totals."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate

from forestviz.exporters.binary_trees import Fork, Node, size_of
from forestviz.exporters.expressions import Expression, in_order
from forestviz.kernels.structs import CUT, FIRST, LEAF, SPREAD, STOP, SUBSET
from forestviz.model.split import Split
from forestviz.model.tree import Tree
from forestviz.table.schema import Schema

ByTotal = dict[int, Node]  # A total that is absent gets nothing.

_INEXACT = {"ln", "exp", "sin", "cos", "power"}
_ROUNDING = 1e-13  # Relative.


class TreeLowering:
    """It gathers the features that the trees turn out to read."""

    def __init__(self, schema: Schema, encoded: Callable[[int], Expression]) -> None:
        self._schema = schema
        self._encoded = encoded
        self._positions: dict[tuple[int, bool], int] = {}
        self._slacks: list[float] = []
        self.features: list[Expression] = []

    def lowered(self, tree: Tree, weight: float, votes: bool, totals: Sequence[int]) -> ByTotal:
        """Only those `totals`. A tree that shares rows must not vote here, since it votes after blending."""
        table, wanted = tree.table(with_inner=tree.stops_rows), set(totals)
        nodes = {name: table.nodes[name].tolist() for name in table.nodes.dtype.names or ()}
        indices, values = table.output_indices.tolist(), table.values.tolist()

        def output(node: int) -> ByTotal:
            start = nodes["value_start"][node]
            places = range(start, start + nodes["value_count"][node])
            pairs = [(nodes["label"][node], 1.0)] if votes else [(indices[at], values[at]) for at in places]
            return {total: weight * value for total, value in pairs if total in wanted}

        done: dict[int, ByTotal] = {}
        for node in tree.structure().order[::-1].tolist():
            if (kind := nodes["kind"][node]) == LEAF:
                done[node] = output(node)
                continue
            first, missing = nodes["first_child"][node], nodes["missing"][node]
            ids = range(first, first + nodes["n_children"][node])
            children, weights = [done.pop(each) for each in ids], nodes["weight"][ids.start : ids.stop]
            column, threshold = nodes["feature"][node], nodes["threshold"][node]
            own = output(node) if tree.stops_rows else {}
            if kind == CUT:
                feature = self._feature(column)
                test = (
                    threshold + abs(threshold) * self._slacks[feature]
                    if math.isfinite(threshold)
                    else threshold
                )
                done[node] = _two_way(feature, test, missing, children, weights, own)
            elif kind == SUBSET:
                listed = Split.read_listed(threshold, table.listed)
                if not missing & 1:  # The listed categories take the second branch, and here they go left.
                    children[:2], weights[:2] = children[1::-1], weights[1::-1]
                    missing = missing if missing < 0 or len(children) > 2 else 1 - missing
                done[node] = _two_way(self._feature(column), listed, missing, children, weights, own)
            else:
                done[node] = self._many_way(column, missing, children, weights, own)
        return done[0]

    def _feature(self, column: int, hides_unseen: bool = False) -> int:
        """With `hides_unseen`, a category that no training row had is missing."""
        if (key := (column, hides_unseen)) not in self._positions:
            self._positions[key] = len(self.features)
            feature = self._encoded(column)
            if hides_unseen:
                feature = feature.only_if(feature >= 0).named(self._schema[column].name)
            self.features.append(feature)
            # Engines differ in the last digit of these, and a value on a cut must stay on its side.
            is_inexact = any(each.operation in _INEXACT for each in in_order([feature]))
            self._slacks.append(_ROUNDING if is_inexact else 0.0)
        return self._positions[key]

    def _many_way(
        self, column: int, missing: int, children: list[ByTotal], weights: list[float], own: ByTotal
    ) -> ByTotal:
        """A branch for each category becomes a search by halves among their codes."""
        feature = self._feature(column, hides_unseen=missing < 0)
        n_codes = min(len(children), len(self._schema[column].categories))
        before = list(accumulate(weights, initial=0.0))

        def among(start: int, stop: int) -> ByTotal:
            if stop - start == 1:
                return children[start]
            middle = (start + stop) // 2
            share = _share(before[middle] - before[start], before[stop] - before[middle])
            share = share if missing == SPREAD else 1.0
            return _joined(feature, middle - 0.5, share, among(start, middle), among(middle, stop))

        known = among(0, n_codes)
        if missing == SPREAD:
            return known
        if missing == STOP:
            return _joined(feature, math.inf, 0.0, known, own)
        seen = _joined(feature, -0.5, 1.0, own, known)
        return _joined(feature, math.inf, 0.0, seen, children[0 if missing == FIRST else -1])


def _two_way(
    feature: int,
    test: float | tuple[int, ...],
    missing: int,
    children: list[ByTotal],
    weights: list[float],
    own: ByTotal,
) -> ByTotal:
    """A missing value may have a third branch, or stop at the node, which then gives its `own` output."""
    left, right = children[:2]
    if missing == SPREAD:
        return _joined(feature, test, _share(*weights[:2]), left, right)
    if missing == FIRST or (missing != STOP and len(children) == 2):
        return _joined(feature, test, float(missing == FIRST), left, right)
    known = _joined(feature, test, 0.0, left, right)
    return _joined(feature, math.inf, 0.0, known, own if missing == STOP else children[2])


def _share(left: float, right: float) -> float:
    return left / (left + right) if right > 0 else 1.0


def _joined(
    feature: int, test: float | tuple[int, ...], share: float, left: ByTotal, right: ByTotal
) -> ByTotal:
    """A fork whose branches add the same to a total is left out of that total's tree."""
    joined: ByTotal = {}
    for total in left.keys() | right.keys():
        one, other = left.get(total, 0.0), right.get(total, 0.0)
        size = 1 + size_of(one) + size_of(other)
        joined[total] = one if one == other else Fork(feature, test, share, one, other, size)
    return joined
