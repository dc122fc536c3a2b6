"""From a model and its view to the step that sets them up again. This is the reverse of `step_setup`.

Nothing here lists what a step cannot hold. It sets the step up and compares, so no new feature can be missed.
"""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.format import Choices, Step
from forestviz.analysis.lessons.step_setup import Models, dataset_of, view_of
from forestviz.analysis.surface.scenes import Scene
from forestviz.analysis.view import View
from forestviz.errors import DataError, SettingError
from forestviz.learn.settings import Settings
from forestviz.model.decision import NO_DECISION
from forestviz.resources import DATA
from forestviz.table.generators import Generated
from forestviz.table.schema import Schema
from forestviz.workers import Cancel

# A step's other fields are its author's, and stay when it is given another view.
_CAPTURED = (
    *("table", "target", "ignore", "kinds", "held_out", "model", "pinned", "project"),
    *("page", "axes", "subject", "real", "levels", "tree", "path", "trees", "splits", "row"),
    *("formula", "candidate", "view", "panes", "paint"),
)


def recipe_step(models: Models, table: str | Generated) -> Step | None:
    """A step that trains these models on that table, if any can. A file is named by its whole path."""
    run, pinned, rows = models
    runs = [run] if pinned is None else [run, pinned]
    choices = [_choices(each) for each in runs]
    if rows is not None or None in choices:
        return None
    source, task = run.dataset.source, run.dataset.task
    usual = source.usual_task(task.target)
    step = Step(
        "",
        table=table,
        target=task.target,
        ignore=None if task.ignored == usual.ignored else tuple(sorted(task.ignored)),
        kinds={name: source.traits[name].kind for name in source.as_read} or None,
        held_out=None if task.held_out == usual.held_out else task.held_out,
        model=choices[0],
        pinned=None if pinned is None else choices[1],
    )
    try:
        dataset = dataset_of(msgspec.convert(msgspec.to_builtins(step), Step), DATA)
    except (DataError, SettingError, msgspec.ValidationError):
        return None
    return step if all(_is_same(dataset, each.dataset) for each in runs) else None


def _choices(run: Run) -> Choices | None:
    """The learner, and the settings that are not its defaults. None if they would give another model."""
    if (settings := run.settings) is None or not run.finished or run.decision != NO_DECISION:
        return None
    usual = Settings.defaults(settings.learner, settings.classify)
    settings = replace(settings, n_jobs=usual.n_jobs)  # It suits one machine, and changes no model.
    values = {name: getattr(settings, name) for name in usual.offered()}
    changed = {name: value for name, value in values.items() if replace(usual, **{name: value}) != usual}
    if replace(usual, **changed) != settings:
        return None
    return {"learner": settings.learner} | {name: _for_toml(value) for name, value in changed.items()}


def _for_toml(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_for_toml(each) for each in value]
    return "none" if value is None else value.item() if isinstance(value, np.generic) else value


def _is_same(one: Dataset, other: Dataset) -> bool:
    frames = one.source.frame, other.source.frame
    return (
        one.task == other.task
        and frames[0].equals(frames[1])
        and Schema.of(frames[0]).columns == Schema.of(frames[1]).columns
        and np.array_equal(one.table_rows, other.table_rows)
    )


def with_view(step: Step, view: View, run: Run, cancel: Cancel) -> Step:
    """What has no field of its own in a step goes into its `view`."""
    view = definite(view, run)
    selection, (x, y) = view.selection, view.surface.axes or run.axes
    follows_row = selection.row is not None and selection.focus == "row"
    step = msgspec.structs.replace(
        step,
        page=view.page,
        axes=(x,) if y is None else (x, y),
        subject=view.surface.subject,
        real=view.show_noise,
        levels=view.expansion.levels,
        tree=1 if view.n_rounds else selection.tree + 1,
        path=selection.path if selection.path or view.n_splits is not None else None,
        trees=view.n_rounds,
        splits=view.n_splits,
        row=selection.row + 1 if selection.row is not None and follows_row else None,
        formula=view.formula,
        candidate=view.candidate,
    )
    given, wanted = (msgspec.to_builtins(each) for each in (definite(view_of(step, run, cancel), run), view))
    return msgspec.structs.replace(step, view=_differences(given, wanted) or None)


def definite(view: View, run: Run) -> View:
    """The one form of all the views that show the same of that run."""
    n_trees = len(run.model.trees)
    n_shown = min(view.n_rounds * run.model.trees_per_round, n_trees) if view.n_rounds else n_trees
    return replace(
        view,
        selection=replace(view.selection, tree=min(view.selection.tree, n_shown - 1)),
        surface=replace(view.surface, axes=Scene.of(run, view.surface, None).axes),
        by_split=view.by_split or run.model.is_single_tree,
        train_on_change=True,
    )


def _differences(given: dict[str, Any], wanted: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _differences(given[name], value) if isinstance(given[name], dict) else value
        for name, value in wanted.items()
        if value != given[name]
    }


def recaptured(step: Step, captured: Step) -> Step:
    """The step's words and exercises, with another model and view."""
    return msgspec.structs.replace(step, **{name: getattr(captured, name) for name in _CAPTURED})
