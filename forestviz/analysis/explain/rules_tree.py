"""A small tree that imitates a model's answers, and the edits that force it on a single tree."""

import heapq
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.run import fit_model
from forestviz.kernels.structs import Array
from forestviz.learn.edits import Edit
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.combiners import OneTree
from forestviz.model.ensemble import Ensemble
from forestviz.model.nodes import Path
from forestviz.model.split import Split
from forestviz.model.tree import Tree
from forestviz.table.schema import Kind, Schema
from forestviz.workers import Cancel

_DEEPEST = 8
_ROWS_PER_LEAST_LEAF = 1000
_MOST_MOVED = 0.01  # Of the smaller side's rows, by rounding a cut.


class _Leaf(NamedTuple):
    """With the split that would imitate the model best. The leaf that gains most sorts first."""

    loss: float  # The gain, negated.
    path: Path
    edit: Edit  # As for a root.
    imitated_rows: Array
    training_rows: Array


def surrogate_tree(imitated: Training, training: Training, n_leaves: int, cancel: Cancel) -> Tree:
    """The targets of `imitated` are the model's answers. The result reads only the columns that it splits on.

    An edit cannot say where missing values go. So each split is forced on the real `training` rows before
    the next is sought, and the result is the very tree that its own edits would give.
    """
    stump = replace(Settings.defaults("tree", bool(training.classes)), max_depth=1)
    seeking = replace(stump, min_samples_leaf=1 + len(imitated.targets) // _ROWS_PER_LEAST_LEAF)
    every_column = list(range(len(training.schema)))
    waiting: list[_Leaf] = []
    edits: list[Edit] = []

    def offer(path: Path, imitated_rows: Array, training_rows: Array) -> None:
        if len(path) == _DEEPEST or len(imitated_rows) < 2:
            return
        here = _part(imitated, imitated_rows, every_column)
        tree = fit_model(here, seeking, cancel).trees[0]
        if not tree.is_leaf(0):
            split = tree.split(0)
            cut = _round_cut(split, here.values[:, split.feature])
            gain = tree.gains(tree.structure())[0] * here.weights.sum()
            edit = Edit(0, (), split.column.name, cut, split.categories)
            heapq.heappush(waiting, _Leaf(-gain, path, edit, imitated_rows, training_rows))

    def forced(rows: Array, edits: list[Edit]) -> Tree:
        used = sorted({training.schema.position(str(edit.column)) for edit in edits}) or [0]
        tree = fit_model(_part(training, rows, used), replace(stump, edits=tuple(edits)), cancel).trees[0]
        return tree if edits else tree.pruned(np.ones(tree.n_ids, np.bool_))

    every_row = np.arange(len(training.targets))
    offer((), np.arange(len(imitated.targets)), every_row)
    while waiting and len(edits) + 1 < n_leaves:
        leaf = heapq.heappop(waiting)
        edits.append(replace(leaf.edit, path=leaf.path))
        tree, feature = (
            forced(leaf.training_rows, [leaf.edit]),
            training.schema.position(str(leaf.edit.column)),
        )
        imitated_sides = tree.branches(0, imitated.values[leaf.imitated_rows, feature])
        training_sides = tree.branches(0, training.values[leaf.training_rows, feature])
        for side in range(2):
            rows = leaf.imitated_rows[imitated_sides == side], leaf.training_rows[training_sides == side]
            offer((*leaf.path, side), *rows)
    return forced(every_row, edits)


def _part(training: Training, rows: Array, features: list[int]) -> Training:
    schema = Schema(tuple(training.schema[feature] for feature in features))
    values = np.ascontiguousarray(training.values[rows[:, None], features])
    return Training(schema, values, training.targets[rows], training.weights[rows], training.classes)


def edits_forcing(tree: Tree) -> tuple[Edit, ...]:
    """An edit for each node, parents first."""
    structure = tree.structure()
    edits = []
    for node in structure.order.tolist():
        lineage = structure.lineage(node)
        edit = Edit(0, tree.path_along(lineage), via=tree.columns_along(lineage))
        if not tree.is_leaf(node):
            split = tree.split(node)
            edit = replace(edit, column=split.column.name, cut=split.cut, categories=split.categories)
        edits.append(edit)
    return tuple(edits)


def model_of(tree: Tree, outputs: Mapping[int, Array], training: Training) -> Ensemble:
    """The surrogate tree with those outputs at its leaves. It reads all of the training columns."""
    table, leaves = tree.table(), list(outputs)
    nodes, width = table.nodes, len(training.classes) or 1
    nodes["feature"] = np.take(
        [training.schema.position(name) for name in tree.schema.names], nodes["feature"]
    )
    nodes["value_count"] = 0
    nodes["value_count"][leaves] = width
    nodes["value_start"][leaves] = width * np.arange(len(leaves))
    nodes["label"][leaves] = [each.argmax() for each in outputs.values()]
    indices = np.tile(np.arange(width, dtype=np.uint16), len(leaves))
    table = table._replace(output_indices=indices, values=np.concatenate(list(outputs.values())))
    answering = Tree.of(training.schema, training.classes, table, keeps_inner=False)
    return Ensemble(training.schema, training.classes, OneTree()).adding(answering)


def rows_by_node(tree: Tree, values: Array) -> dict[int, Array]:
    rows = {0: np.arange(len(values))}
    for node in tree.structure().order.tolist():
        if not tree.is_leaf(node):
            branches = tree.branches(node, values[rows[node], tree.feature(node)])
            for branch, child in enumerate(tree.children(node)):
                rows[child] = rows[node][branches == branch]
    return rows


def _round_cut(split: Split, here: Array) -> float | None:
    """The cut with the fewest digits that divides the node's values in nearly the same way."""
    if split.cut is None or split.column.kind is not Kind.NUMBER or np.isinf(split.cut):
        return split.cut
    known = np.sort(here[~np.isnan(here)])
    n_left = int(np.searchsorted(known, split.cut, "right"))
    most_moved = _MOST_MOVED * min(n_left, len(known) - n_left)
    for digits in range(1, 17):
        for near in (split.cut, known[max(n_left - 1, 0)]):
            cut = float(f"{near:.{digits}g}")
            if abs(np.searchsorted(known, cut, "right") - n_left) <= most_moved:
                return cut
    return split.cut
