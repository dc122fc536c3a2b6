"""A tree that is built by hand. It is an edit for each split, and one that keeps each mixed leaf a leaf."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from forestviz.analysis.audit import Trial, try_split
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.errors import DataError
from forestviz.learn.edits import Edit
from forestviz.model.nodes import Path
from forestviz.text.messages.lessons import building_needs_one_tree
from forestviz.workers import Cancel

LONE_ROOT = (Edit(0, (), via=()),)


class Place(NamedTuple):
    """Of a node. Under another split, the same path leads to other rows."""

    path: Path
    via: tuple[str, ...]

    @classmethod
    def of(cls, routed: RoutedTree, node: int) -> "Place":
        return cls(routed.path_to(node), routed.tree.columns_along(routed.lineage(node)))


@dataclass(frozen=True, eq=False)
class Progress:
    """Where the building stands at the selected node. It knows nothing of the columns not yet tried."""

    routed: RoutedTree
    node: int
    is_open: bool
    next_open: Path | None  # Another leaf that can be split.
    trials: dict[str, Trial]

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


def progress_at(routed: RoutedTree, node: int, tried: Iterable[str], cancel: Cancel) -> Progress:
    is_open, trials = _is_open(routed, node), {}
    if is_open:
        rows, schema = routed.replay().rows(node, as_grown=False), routed.dataset.schema
        for name in set(tried) & set(schema.names):
            cancel.check()
            trials[name] = try_split(rows, schema.position(name))
    return Progress(routed, node, is_open, next(_open_leaves_after(routed, node), None), trials)


def after_split(run: Run, progress: Progress, column: str, cancel: Cancel) -> tuple[Run, Path]:
    """The tree with that column's best split at the node, and the leaf to go on with."""
    assert run.settings is not None
    path, via = progress.place
    leaves = (
        Edit(0, (*path, place), via=(*via, column))
        for place, branch in enumerate(progress.trials[column].branches)
        if branch.n_rows > 1
    )
    edits = (*_outside(run.settings.edits, path), Edit(0, path, column, via=via), *leaves)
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
