"""A tree that is built by hand. It is an edit for each split, and one that keeps each mixed leaf a leaf."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from forestviz.analysis.audit import Trial, try_split
from forestviz.analysis.audit.curve import thresholds
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.errors import DataError
from forestviz.kernels.structs import CUT, Array
from forestviz.learn.edits import Edit
from forestviz.model.nodes import Path
from forestviz.text.messages.lessons import building_needs_one_tree
from forestviz.workers import Cancel

LONE_ROOT = (Edit(0, (), via=()),)


class Place(NamedTuple):
    """Of a node. Under another split, the same path leads to other rows."""

    path: Path
    via: tuple[str, ...]
    cuts: tuple[float | None, ...]

    @classmethod
    def of(cls, routed: RoutedTree, node: int) -> "Place":
        lineage = routed.lineage(node)
        cuts = tuple(routed.tree.split(each).cut for each in lineage[:-1])
        return cls(routed.path_to(node), routed.tree.columns_along(lineage), cuts)


@dataclass(frozen=True, eq=False)
class Progress:
    """Where the building stands at the selected node. It knows nothing of the columns not yet tried."""

    routed: RoutedTree
    node: int
    is_open: bool
    next_open: Path | None  # Another leaf that can be split.
    trials: dict[str, Trial]
    cuts: dict[str, Array]  # Those to choose from, for each tried column of numbers.

    @property
    def place(self) -> Place:
        return Place.of(self.routed, self.node)


def can_build(run: Run) -> bool:
    return run.settings is not None and run.settings.traits.is_single


def with_edits(run: Run, edits: tuple[Edit, ...], cancel: Cancel) -> Run:
    if run.settings is None or not can_build(run):
        raise DataError(building_needs_one_tree())
    *_, edited = run_fit(run.dataset, replace(run.settings, edits=edits), cancel)
    return edited


def progress_at(routed: RoutedTree, node: int, tried: Mapping[str, float | None], cancel: Cancel) -> Progress:
    """`tried` has each column's cut, or None for its best split."""
    is_open, trials, cuts = _is_open(routed, node), {}, {}
    if is_open:
        rows, schema = routed.replay().rows(node, as_grown=False), routed.dataset.schema
        for name in tried.keys() & schema.names:
            cancel.check()
            trial = trials[name] = try_split(rows, schema.position(name), tried[name])
            if trial.split is not None and trial.split.kind == CUT:
                cuts[name] = thresholds(
                    rows, trial.split.feature, rows.context.split(trial.split.feature, None, None)
                )
    return Progress(routed, node, is_open, next(_open_leaves_after(routed, node), None), trials, cuts)


def after_split(run: Run, progress: Progress, column: str, cancel: Cancel) -> tuple[Run, Path]:
    """The tree with that column's trial at the node, and the leaf to go on with."""
    (path, via, _), trial = progress.place, progress.trials[column]
    assert run.settings is not None and trial.split is not None
    leaves = (
        Edit(0, (*path, place), via=(*via, column))
        for place, branch in enumerate(trial.branches)
        if branch.n_rows > 1
    )
    edits = (*_outside(run.settings.edits, path), Edit(0, path, column, trial.split.cut, via=via), *leaves)
    run = with_edits(run, edits, cancel)
    routed = RoutedTree(run, 0, False, cancel)
    return run, next(_open_leaves_after(routed, routed.node_at(path)), ())


def last_split(edits: tuple[Edit, ...]) -> Edit | None:
    return next((each for each in reversed(edits) if each.column is not None), None)


def without_split(edits: tuple[Edit, ...], split: Edit) -> tuple[Edit, ...]:
    return (*_outside(edits, split.path), Edit(0, split.path, via=split.via))


def _outside(edits: tuple[Edit, ...], path: Path) -> Iterator[Edit]:
    return (each for each in edits if each.path[: len(path)] != path)


def _open_leaves_after(routed: RoutedTree, node: int) -> Iterator[Path]:
    """Depth first, as the textbooks recurse, and then round from the start."""
    order = sorted(routed.order.tolist(), key=routed.path_to)
    place = order.index(node)
    others = chain(order[place + 1 :], order[:place])
    return (routed.path_to(each) for each in others if _is_open(routed, each))


def _is_open(routed: RoutedTree, node: int) -> bool:
    """Whether it is a leaf whose rows differ in their target, and in some column."""
    if not routed.kept.is_leaf(node) or routed.is_pruned[node]:
        return False
    rows, weights = routed.rows_at(node)[0], routed.sample.weights
    rows = rows[rows < len(weights)]
    rows = rows[weights[rows] > 0]
    if len(rows) < 2 or not np.ptp(routed.sample.targets[rows]):
        return False
    columns = (np.nan_to_num(each[rows], nan=np.inf, posinf=np.inf) for each in routed.dataset.values.T)
    return any((each != each[0]).any() for each in columns)
