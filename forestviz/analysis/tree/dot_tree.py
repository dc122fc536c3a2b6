"""A small table's tree, with the rows that each node holds. Each draw of a row is one dot."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forestviz.analysis.audit.node_report import begin_report
from forestviz.analysis.audit.trial import weigh_split
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import entropy
from forestviz.model.nodes import Path
from forestviz.text.messages.branches import Condition
from forestviz.workers import Cancel

MOST_ROWS = 40  # Of the training rows.
_MOST_DOTS = 2 * MOST_ROWS  # With more draws than this, a row is one dot, and its size tells its draws.
_IMPURITIES = {
    "entropy": "entropy",
    "gain": "entropy",
    "gain_ratio": "entropy",
    "gini": "gini",
    "gini_gain": "gini",
    "variance": "variance",
    "variance_gain": "variance",
}


class Dot(NamedTuple):
    row: int  # In the table.
    draw: int  # Which of the row's draws it is, from 0.
    value: float  # Its class, its target or its residual.
    weight: float = 1.0  # Over that of the average dot.
    share: float = 1.0  # How much of it is here, if C4.5 has shared it among branches.


@dataclass(frozen=True, eq=False)
class Group:
    """A node of the tree, or a child that a trial split would have."""

    node: int | None  # None for the child of a trial.
    condition: Condition | None  # None for the root.
    dots: tuple[Dot, ...]
    impurity: float | None
    mean: float  # Of the dots' values.
    column: str | None = None  # The one that it splits.
    n_branches: int = 0
    is_tried: bool = False  # Whether that split is only a trial.


@dataclass(frozen=True, eq=False)
class DotTree:
    routed: RoutedTree
    groups: dict[Path, Group]  # Level by level.
    unused: tuple[Dot, ...]  # The training rows that the tree did not learn from.
    impurity: str | None
    untried: str | None = None  # The column of a trial that has no split to try.

    @cached_property
    def weight_range(self) -> tuple[float, float]:
        weights = [dot.weight for dot in self.groups[()].dots]
        return min(weights), max(weights)

    @property
    def weighs_rows(self) -> bool:
        return self.weight_range[1] > 1.02 * self.weight_range[0]

    @property
    def repeats_rows(self) -> bool:
        return any(dot.draw for dot in self.groups[()].dots)

    @property
    def shares_rows(self) -> bool:
        return any(dot.share < 0.995 for group in self.groups.values() for dot in group.dots)

    @property
    def has_trial(self) -> bool:
        return any(group.is_tried for group in self.groups.values())

    def children(self, path: Path) -> list[Path]:
        paths = ((*path, branch) for branch in range(self.groups[path].n_branches))
        return [each for each in paths if each in self.groups]

    def nearest_node(self, path: Path) -> Path:
        """The last node on a path that is drawn, and is not part of a trial."""
        while path not in self.groups or self.groups[path].node is None:
            path = path[:-1]
        return path

    def way_of(self, values: Array, table_row: int | None) -> set[Path]:
        """The groups that one encoded row passes."""
        nodes = {node for end, _ in self.routed.ends_of(values) for node in self.routed.lineage(end)}
        return {
            path
            for path, group in self.groups.items()
            if group.node in nodes or (group.node is None and any(dot.row == table_row for dot in group.dots))
        }


def is_small(dataset: Dataset) -> bool:
    return dataset.n_training <= MOST_ROWS


def formula_impurity(formula: str | None) -> str | None:
    return _IMPURITIES.get(formula or "")


def impurity_for(formula: str | None, routed: RoutedTree) -> str | None:
    """The one that a formula is about, if what the tree learns has it."""
    impurity = formula_impurity(formula)
    return impurity if (impurity == "variance") != bool(routed.tree.classes) else None


def dot_tree(
    routed: RoutedTree,
    impurity: str | None,
    trial: tuple[int, str] | None,
    cancel: Cancel,
    cut: float | None = None,
) -> DotTree:
    """`trial` is a node and a column, whose best split, or that `cut`, then stands in for the node's own."""
    rows = _Rows(routed, impurity)
    tree, groups, untried = routed.kept, dict[Path, Group](), None
    waiting = deque[tuple[Path, int]]([((), 0)])
    while waiting:
        cancel.check()
        path, node = waiting.popleft()
        group = rows.group(node, routed.condition(node) if node else None, *routed.rows_at(node))
        if not tree.is_leaf(node):
            group = replace(group, column=routed.column_name(node), n_branches=len(tree.children(node)))
        if trial is not None and trial[0] == node and trial[1] != group.column:
            if tried := list(_tried_children(rows, *trial, cut, cancel)):
                groups[path] = replace(group, column=trial[1], n_branches=len(tried), is_tried=True)
                groups |= {(*path, branch): child for branch, child in enumerate(tried)}
                continue
            untried = trial[1]
        groups[path] = group
        if group.dots:  # An imported tree can have thousands of nodes that none of these rows reaches.
            waiting += [((*path, branch), child) for branch, child in enumerate(tree.children(node))]
    by_level = dict(sorted(groups.items(), key=lambda item: (len(item[0]), item[0])))
    return DotTree(routed, by_level, rows.unused(), impurity, untried)


def _tried_children(
    rows: "_Rows", node: int, column: str, cut: float | None, cancel: Cancel
) -> Iterator[Group]:
    routed = rows.routed
    if not routed.can_replay or not routed.summary(node).weight:
        return
    report = begin_report(routed.replay(), node, cancel)
    split = next((each.split for each in report.audit.candidates if each.column == column), None)
    context = report.rows.context
    if cut is not None:
        split = context.split(routed.dataset.schema.position(column), cut, None)
    if split is None:
        return
    dealt = context.samples.deal(split, routed.dataset.training.values, range(split.n_children))
    for branch, theirs in zip(weigh_split(report.rows, split).branches, dealt, strict=True):
        shares = theirs.weights * context.weight_unit / routed.sample.weights[theirs.rows]
        yield rows.group(None, branch.condition, theirs.rows, shares)


def shown_values(routed: RoutedTree) -> Array:
    """By training row: what its dot is coloured by."""
    return routed.sample.targets if routed.fits_residuals else routed.dataset.training.targets


class _Rows:
    """Makes dots of the tree's sample."""

    def __init__(self, routed: RoutedTree, impurity: str | None) -> None:
        sample, dataset = routed.sample, routed.dataset
        self.routed = routed
        self._impurity = impurity
        self._values = shown_values(routed)
        self._is_used = sample.weights > 0
        draws = sample.draws if sample.draws.sum() <= _MOST_DOTS else 1
        self._n_dots = np.where(self._is_used, np.maximum(draws, 1), 0).astype(np.intp)
        self._weights = (
            sample.weights / np.maximum(self._n_dots, 1) * self._n_dots.sum() / sample.weights.sum()
        )
        self._order = self._values
        if routed.tree.classes:  # The commonest class comes first.
            labels = self._values.astype(np.intp)
            self._order = labels - np.bincount(labels)[labels] * len(dataset.classes)

    def group(self, node: int | None, condition: Condition | None, rows: Array, shares: Array) -> Group:
        is_kept = np.isin(rows, np.flatnonzero(self._is_used))
        rows, shares = rows[is_kept].astype(np.intp), shares[is_kept]
        if not len(rows):
            return Group(node, condition, (), None, np.nan)
        dots = tuple(
            self._dot(rows[place], draw)._replace(weight=self._weights[rows[place]], share=shares[place])
            for place in np.lexsort((rows, self._order[rows]))
            for draw in range(self._n_dots[rows[place]])
        )
        targets, weights = self.routed.sample.targets[rows], self.routed.sample.weights[rows] * shares
        mean = float(self.routed.as_answers(np.average(targets, weights=weights)))
        return Group(node, condition, dots, self._impurity_of(targets, weights), mean)

    def unused(self) -> tuple[Dot, ...]:
        return tuple(self._dot(row, 0) for row in np.flatnonzero(~self._is_used).tolist())

    def _dot(self, row: int, draw: int) -> Dot:
        return Dot(int(self.routed.dataset.table_rows[row]), draw, float(self._values[row]))

    def _impurity_of(self, targets: Array, weights: Array) -> float | None:
        if self._impurity == "variance":
            gaps = targets - targets[0]  # So that equal targets give exactly 0.
            return float(np.average((gaps - np.average(gaps, weights=weights)) ** 2, weights=weights))
        if self._impurity is None:
            return None
        totals = np.bincount(targets.astype(np.intp), weights)
        shares = totals / totals.sum()
        return float(entropy(shares) if self._impurity == "entropy" else 1 - shares @ shares)
