"""The fitted model in a project, with the rows that it was tested on and its error curves."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from forestviz.analysis.fit.curves import Scorer
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import Run
from forestviz.learn.edits import Dormant
from forestviz.learn.fit import model_class
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.storage.project.curves import pack_curves, unpack_curves
from forestviz.storage.project.trees import pack_trees, unpack_trees
from forestviz.table.roles import Task
from forestviz.table.schema import Column
from forestviz.table.source import Source


@dataclass(frozen=True)
class RunEntry:
    task: Task
    settings: Settings
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    axes: tuple[str, str | None]
    seconds: float
    finished: bool
    dormant: Dormant  # The edits that their trees could not take.
    # The model's fields. Each learner has only some of those with defaults.
    tree_weights: tuple[float, ...]
    note: str
    errors: tuple[float, ...] = ()
    start: tuple[float, ...] = ()
    ccp_alpha: float = 0.0
    table: int = 0  # Which version it was trained on: 0 for the current one, or an earlier one from 1.


_MODEL_FIELDS = ("tree_weights", "note", "errors", "start", "ccp_alpha")


def pack_run(run: Run, arrays: Pieces, tables: list[Source]) -> RunEntry:
    dataset, model = run.dataset, run.model
    is_test = np.zeros(len(dataset.source.frame), np.bool_)
    is_test[dataset.table_rows[dataset.n_training :]] = True
    arrays["is_test"] = [is_test]
    pack_curves(run.curves, arrays)
    pack_trees(model.trees, arrays)
    own = {name: getattr(model, name) for name in _MODEL_FIELDS if hasattr(model, name)}
    dormant = tuple(each for tree in model.trees for each in tree.dormant)
    shared = (model.schema.columns, model.classes, run.axes, run.seconds, run.finished, dormant)
    return RunEntry(dataset.task, model.settings, *shared, **own, table=tables.index(dataset.source))


def unpack_run(folder: Folder, entry: RunEntry, source: Source) -> Run:
    settings, kind = entry.settings, model_class(entry.settings)
    dataset = prepare(source, entry.task, folder.read("is_test", "b", (len(source.frame),)))
    require(dataset.schema.columns == entry.columns and dataset.classes == entry.classes, "columns")
    require(entry.axes[0] != entry.axes[1] and set(entry.axes) <= {*dataset.schema.names, None}, "axes")

    own: dict[str, Any] = {
        each.name: getattr(entry, each.name) for each in fields(kind) if each.name in _MODEL_FIELDS
    }
    if "start" in own:
        own["start"] = np.array(entry.start)
    model = replace(kind.empty(dataset.training, settings), **own)
    trees = unpack_trees(folder, dataset.schema, () if "start" in own else dataset.classes, model.width)
    for edit, reason in entry.dormant:
        trees[edit.tree] = replace(trees[edit.tree], dormant=(*trees[edit.tree].dormant, (edit, reason)))
    model = replace(model, trees=tuple(trees))
    n_rounds, n_spare = divmod(len(trees), model.trees_per_round)
    require(
        0 < n_rounds <= (1 if settings.learner == "tree" else settings.n_estimators) and not n_spare, "trees"
    )
    require(
        len(entry.tree_weights) == len(own.get("errors", trees)) == len(trees)
        and min(entry.tree_weights) > 0,
        "tree_weights",
    )
    require("start" not in own or len(entry.start) == model.width, "start")

    curves, (guess, guess_score) = unpack_curves(folder), Scorer(dataset, settings, Cancel()).baseline()
    require(settings.learner == "tree" or len(curves.steps) == n_rounds, "curves")
    require(curves.score.keys() <= guess_score.keys(), "curves")
    return Run(dataset, model, curves, guess, guess_score, entry.axes, entry.seconds, entry.finished)
