"""How two models of one table differ: in their predictions, and in their trees."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.kernels.structs import EACH, SPREAD, SUBSET, Array
from forestviz.model.arrays import root_mean_square
from forestviz.model.conditions import node_conditions
from forestviz.model.nodes import Path
from forestviz.model.split import Split
from forestviz.model.tree import Tree
from forestviz.text.messages.branches import no_split, split_text
from forestviz.text.messages.tree_rows import changed_classes, moved_numbers
from forestviz.workers import Cancel

_NOTICEABLE = 0.1  # Of the target's standard deviation.


@dataclass(frozen=True, eq=False)
class Change:
    before: Run
    after: Run
    flipped: RowSet  # Rows with another class, or a noticeably different number.
    n_better: int
    n_test: int  # How many of them are test rows now.


def compare(before: Run, after: Run, cancel: Cancel) -> Change:
    """Both have the same table and target. Rows that either leaves out are passed over."""
    dataset = after.dataset
    shared, old_rows, rows = np.intersect1d(before.dataset.table_rows, dataset.table_rows, True, True)
    old, new = _answers(before, cancel)[old_rows], _answers(after, cancel)[rows]
    truth = dataset.targets[rows]
    if dataset.classes:
        flips = old != new
        is_better = new == truth
        name = changed_classes()
    else:
        targets = dataset.training.targets
        flips = np.abs(new - old) > _NOTICEABLE * root_mean_square(
            targets - targets.mean(), np.ones(len(targets))
        )
        is_better = np.abs(new - truth) < np.abs(old - truth)
        name = moved_numbers()
    n_test = np.count_nonzero(rows[flips] >= dataset.n_training)
    return Change(before, after, RowSet(shared[flips], name), int((flips & is_better).sum()), int(n_test))


def _answers(run: Run, cancel: Cancel) -> Array:
    return run.model.answers_of(run.predictions(cancel))


@dataclass(frozen=True)
class Parting:
    path: Path
    before: str  # What each tree does there.
    after: str


def first_parting(before: Run, after: Run, index: int, cancel: Cancel) -> Parting | None:
    """The highest node at which the two models' trees at that position differ, if any does.

    Two cuts count as the same if they divide the training rows at the node alike.
    """
    old, new = (run.model.trees[min(index, len(run.model.trees) - 1)] for run in (before, after))
    waiting: deque[tuple[int, int, Path]] = deque([(0, 0, ())])
    while waiting:
        cancel.check()
        one, other, path = waiting.popleft()
        if not _alike(old, one, new, other, path, after.dataset.training.values):
            return Parting(path, _node_text(old, one), _node_text(new, other))
        pairs = enumerate(zip(old.children(one), new.children(other), strict=True))
        waiting += [(left, right, (*path, branch)) for branch, (left, right) in pairs]
    return None


def _alike(old: Tree, one: int, new: Tree, other: int, path: Path, values: Array) -> bool:
    if old.is_leaf(one) or new.is_leaf(other):
        return old.is_leaf(one) and new.is_leaf(other)
    first, second = old.split(one), new.split(other)
    if _shape(first) != _shape(second):
        return False
    if first.cut == second.cut:
        return True
    rows = np.arange(len(values))
    for node, branch in zip(new.lineage(path), path, strict=False):
        taken = new.branches(node, values[rows, new.feature(node)])
        rows = rows[(taken == branch) | (taken == SPREAD)]
    here = values[rows, second.feature]
    return bool(((here <= first.cut) == (here <= second.cut)).all())


def _shape(split: Split) -> tuple[object, ...]:
    """An imported model may list a column's categories in another order."""
    column = split.column
    levels = set(column.categories) if split.kind == SUBSET else column.categories
    return column.name, column.kind, levels, split.kind, split.n_children, set(split.categories or ())


def _node_text(tree: Tree, node: int) -> str:
    if tree.is_leaf(node):
        return no_split()
    split = tree.split(node)
    every_category = np.arange(len(split.column.categories), dtype=float)
    first = None if split.kind == EACH else node_conditions(tree, node, here=every_category)[0]
    return split_text(split.column.name, first, most=2)
