"""From a lesson's step to the model and the view that it asks for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.lessons.building import LONE_ROOT, with_edits
from forestviz.analysis.lessons.figures import check_argument
from forestviz.analysis.lessons.format import Choices, Lesson, Step, read_lesson
from forestviz.analysis.lessons.markup import Figure
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.selection import Selection
from forestviz.analysis.surface.scenes import SurfaceChoice
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import split_order
from forestviz.analysis.view import Expansion, View
from forestviz.errors import DataError, SettingError
from forestviz.learn.settings import Settings
from forestviz.table.generators import Generated
from forestviz.table.reading import load_table
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Origin, Source
from forestviz.text.messages import lessons as messages
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class StepSetup:
    lesson: Lesson
    number: int  # From 0.
    run: Run
    pinned: Run | None
    view: View
    rows: RowSet | None = None  # The selected ones.

    @property
    def setup(self) -> Step:
        return self.lesson.steps[self.number]


class Models(NamedTuple):
    run: Run
    pinned: Run | None
    rows: RowSet | None = None


def train_step(step: Step, folder: Path, cancel: Cancel) -> Models:
    dataset = dataset_of(step, folder)
    run = _fit(dataset, step.model or {}, cancel)
    return Models(run, None if step.pinned is None else _fit(dataset, step.pinned, cancel))


def set_up_step(
    lesson: Lesson | Path,
    number: int,
    cancel: Cancel,
    models_of: Callable[[Step, Path, Cancel], Models] = train_step,
) -> StepSetup:
    """`storage.lessons.steps.open_step` can also set up a step that names a project."""
    lesson = read_lesson(lesson) if isinstance(lesson, Path) else lesson
    step = lesson.steps[number := number % len(lesson.steps)]
    try:
        run, pinned, rows = models_of(step, lesson.path.parent, cancel)
        if lesson.markdown:  # In a file from before that, such a figure is a dash.
            _check_figures(step, run)
        run = with_edits(run, LONE_ROOT, cancel) if step.build else run
        return StepSetup(lesson, number, run, pinned, view_of(step, run, cancel), rows)
    except (DataError, SettingError) as error:
        raise DataError(messages.step_failed(lesson.path.name, number + 1, str(error))) from None


def _check_figures(step: Step, run: Run) -> None:
    for span in step.spans(markdown=True):
        if isinstance(span, Figure) and not span.of_pinned:
            check_argument(span, run.dataset)


def dataset_of(step: Step, folder: Path) -> Dataset:
    if isinstance(step.table, Generated):
        source = Source.made(step.table)
    else:
        path = next((each.path for each in SAMPLES if each.name == step.table), folder / str(step.table))
        origin, loaded = Origin(path, {}).stamped(), load_table(path)
        source = Source.read(loaded, origin)
    if absent := {*(step.ignore or ()), *(step.axes or ()), *(step.kinds or ())} - source.traits.keys():
        raise DataError(messages.no_such_column(source.name, min(absent)))
    for name, kind in (step.kinds or {}).items():
        source = source.with_kind(name, kind)
    task = source.usual_task(step.target)
    ignored = task.ignored if step.ignore is None else frozenset(step.ignore)
    held_out = task.held_out if step.held_out is None else step.held_out
    return prepare(source, replace(task, ignored=ignored, held_out=held_out))


def _fit(dataset: Dataset, choices: Choices, cancel: Cancel) -> Run:
    given = {name: _as_setting(value) for name, value in choices.items()}
    usual = Settings.defaults(given.pop("learner", "forest"), dataset.task.classify)
    if unknown := given.keys() - usual.offered().keys():
        raise SettingError(messages.no_such_setting(usual.traits.title, min(unknown)))
    *_, run = run_fit(dataset, replace(usual, **given), cancel)
    return run


def _as_setting(value: Any) -> Any:
    """TOML has no null, so "none" stands for None."""
    return None if value == "none" else _as_tuples(value)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def view_of(step: Step, run: Run, cancel: Cancel) -> View:
    view = _view(step, run, cancel)
    try:
        return msgspec.convert(_merged(msgspec.to_builtins(view), step.view), View) if step.view else view
    except msgspec.ValidationError as error:
        raise DataError(messages.bad_view(str(error))) from None


def _merged(fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    if unknown := changes.keys() - fields.keys():
        raise DataError(messages.bad_view(min(unknown)))
    return fields | {
        name: _merged(fields[name], value) if type(fields[name]) is type(value) is dict else value
        for name, value in changes.items()
    }


def _view(step: Step, run: Run, cancel: Cancel) -> View:
    model, path = run.model, step.path
    tree = min(
        (step.trees - 1) * model.trees_per_round if step.trees else step.tree - 1, len(model.trees) - 1
    )
    if step.splits is not None and path is None:
        routed = RoutedTree(run, tree, False, cancel)
        path = next((routed.path_to(int(node)) for node in split_order(routed)[step.splits :]), ())
    x, y = (*step.axes, None)[:2] if step.axes else run.axes
    if x == y or x is None:
        raise DataError(messages.same_axes())
    if step.row is not None and run.dataset.row_of(step.row - 1) is None:
        raise DataError(messages.no_such_row(step.row))
    if step.candidate is not None:
        run.dataset.schema.position(step.candidate)  # It refuses a column that the model lacks.
    return View(
        page=step.page,
        selection=Selection(tree, path or (), *(() if step.row is None else (step.row - 1, "row"))),
        formula=step.formula,
        candidate=step.candidate,
        expansion=Expansion(step.levels),
        surface=SurfaceChoice(step.subject, axes=(x, y)),
        show_noise=step.real,
        n_rounds=step.trees,
        n_splits=step.splits,
        by_split=step.splits is not None,
    )
