"""The fitted model in a project, with the rows that it was tested on and its error curves."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from forestviz.analysis.fit.curves import ROLES, TRAINING, Curves, Scorer
from forestviz.analysis.fit.problem import prepare
from forestviz.analysis.fit.run import Run
from forestviz.kernels.records import Array
from forestviz.learn.edits import Dormant
from forestviz.learn.fit import model_class
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.storage.project.archive import read_array, require
from forestviz.storage.project.trees import pack_trees, unpack_trees
from forestviz.table.roles import Question, Source
from forestviz.table.schema import Column


@dataclass(frozen=True)
class RunEntry:
    question: Question
    settings: Settings
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    axes: tuple[str, str | None]
    seconds: float
    finished: bool
    dormant: Dormant  # The edits that their trees could not take.
    # The model's fields. Each learner has only some of those with defaults.
    says: tuple[float, ...]
    note: str
    errors: tuple[float, ...] = ()
    start: tuple[float, ...] = ()
    ccp_alpha: float = 0.0


_MODEL_FIELDS = ("says", "note", "errors", "start", "ccp_alpha")


def pack_run(run: Run, arrays: dict[str, Sequence[Array]]) -> RunEntry:
    problem, model = run.problem, run.model
    is_test = np.zeros(len(problem.source.frame), np.bool_)
    is_test[problem.table_rows[problem.n_training :]] = True
    arrays["is_test"], arrays["curves/steps"] = [is_test], [run.curves.steps]
    for name in ("whole", "score", "own"):
        for role, losses in getattr(run.curves, name).items():
            arrays[f"curves/{name}/{role}"] = [losses]
    pack_trees(model.trees, arrays)
    own = {name: getattr(model, name) for name in _MODEL_FIELDS if hasattr(model, name)}
    dormant = tuple(each for tree in model.trees for each in tree.dormant)
    shared = (model.schema.columns, model.classes, run.axes, run.seconds, run.finished, dormant)
    return RunEntry(problem.question, model.settings, *shared, **own)


def unpack_run(archive: zipfile.ZipFile, entry: RunEntry, source: Source) -> Run:
    settings, kind = entry.settings, model_class(entry.settings)
    problem = prepare(source, entry.question, read_array(archive, "is_test", "b", (len(source.frame),)))
    require(problem.schema.columns == entry.columns and problem.classes == entry.classes, "columns")
    require(entry.axes[0] != entry.axes[1] and set(entry.axes) <= {*problem.schema.names, None}, "axes")

    own: dict[str, Any] = {
        each.name: getattr(entry, each.name) for each in fields(kind) if each.name in _MODEL_FIELDS
    }
    if "start" in own:
        own["start"] = np.array(entry.start)
    model = replace(kind.empty(problem.training, settings), **own)
    trees = unpack_trees(archive, problem.schema, () if "start" in own else problem.classes, model.width)
    for edit, reason in entry.dormant:
        trees[edit.tree] = replace(trees[edit.tree], dormant=(*trees[edit.tree].dormant, (edit, reason)))
    model = replace(model, trees=tuple(trees))
    n_rounds, n_spare = divmod(len(trees), model.trees_per_round)
    require(
        0 < n_rounds <= (1 if settings.learner == "tree" else settings.n_estimators) and not n_spare, "trees"
    )
    require(len(entry.says) == len(own.get("errors", trees)) == len(trees) and min(entry.says) > 0, "says")
    require("start" not in own or len(entry.start) == model.width, "start")

    steps = read_array(archive, "curves/steps", "i")
    require(
        len(steps) and steps.min() > 0 and (settings.learner == "tree" or len(steps) == n_rounds), "curves"
    )
    whole, score, alone = (
        {
            role: read_array(archive, f"curves/{name}/{role}", "f", shape)
            for role in ROLES
            if f"curves/{name}/{role}.npy" in archive.NameToInfo
        }
        for name, shape in (("whole", (len(steps), 2)), ("score", (2,)), ("own", (len(steps), 2)))
    )
    guess, guess_score = Scorer(problem, settings, Cancel()).baseline()
    require(TRAINING in score and score.keys() == whole.keys() <= guess_score.keys(), "curves")
    curves = Curves(steps, whole, score, alone)
    return Run(problem, model, curves, guess, guess_score, entry.axes, entry.seconds, entry.finished)
