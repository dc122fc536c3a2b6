"""A small tree that imitates a model's answers, and the edits that force it on a single tree."""

import heapq
from dataclasses import replace

import numpy as np

from forestviz.analysis.fit.run import fit_model
from forestviz.kernels.structs import Array
from forestviz.learn.edits import Edit
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.split import Split
from forestviz.model.tree import Tree
from forestviz.table.schema import Kind, Schema
from forestviz.workers import Cancel

_DEEPEST = 8
_ROWS_PER_LEAST_LEAF = 1000
_MOST_MOVED = 0.01  # Of the smaller side's rows, by rounding a cut.


def surrogate_tree(imitated: Training, training: Training, n_leaves: int, cancel: Cancel) -> Tree:
    """The targets of `imitated` are the model's answers. The result reads only the columns that it splits on.

    An edit cannot say where missing values go. So the splits are forced on the real `training` rows, and the
    result is the very tree that its own edits would give.
    """
    single = Settings.defaults("tree", bool(training.classes))
    settings = replace(
        single,
        max_depth=min(n_leaves, _DEEPEST),
        min_samples_leaf=1 + len(imitated.targets) // _ROWS_PER_LEAST_LEAF,
    )
    tree = _best_first(fit_model(imitated, settings, cancel).trees[0], n_leaves)
    edits = _with_round_cuts(tree, imitated.values)
    used = sorted({training.schema.position(edit.column) for edit in edits if edit.column is not None}) or [0]
    schema = Schema(tuple(training.schema[feature] for feature in used))
    values = np.ascontiguousarray(training.values[:, used])
    narrow = Training(schema, values, training.targets, training.weights, training.classes)
    return fit_model(narrow, replace(single, max_depth=1, edits=edits), cancel).trees[0]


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


def rows_by_node(tree: Tree, values: Array) -> dict[int, Array]:
    rows = {0: np.arange(len(values))}
    for node in tree.structure().order.tolist():
        if not tree.is_leaf(node):
            branches = tree.branches(node, values[rows[node], tree.feature(node)])
            for branch, child in enumerate(tree.children(node)):
                rows[child] = rows[node][branches == branch]
    return rows


def _best_first(tree: Tree, n_leaves: int) -> Tree:
    """Keep splitting the leaf that gains most. So one more rule changes only one of the others."""
    gains = tree.gains(tree.structure())
    is_leaf = np.ones(tree.n_ids, np.bool_)
    waiting = [] if tree.is_leaf(0) else [(-gains[0], 0)]
    while waiting and np.count_nonzero(~is_leaf) + 1 < n_leaves:
        _, node = heapq.heappop(waiting)
        is_leaf[node] = False
        for child in tree.children(node):
            if not tree.is_leaf(child):
                heapq.heappush(waiting, (-gains[child], child))
    return tree.pruned(is_leaf)


def _with_round_cuts(tree: Tree, values: Array) -> tuple[Edit, ...]:
    rows = rows_by_node(tree, values)
    edits = []
    for node, edit in zip(tree.structure().order.tolist(), edits_forcing(tree), strict=True):
        if edit.cut is not None:
            split = tree.split(node)
            edits.append(replace(edit, cut=_round_cut(split, values[rows[node], split.feature])))
        else:
            edits.append(edit)
    return tuple(edits)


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
