"""From a file or a table to a dataset."""

from dataclasses import replace
from pathlib import Path

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.fitted_run import fitted_run
from forestviz.analysis.fit.given_rows import NO_GIVEN_ROWS, GivenRows
from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError
from forestviz.importers.matching import match_names
from forestviz.learn.settings import Settings
from forestviz.storage.fitted_models import align_with, read_fitted
from forestviz.storage.project import SUFFIX, Project, ProjectWithoutTable, open_project, read_project
from forestviz.table.reading import ImportProblem, Overrides, Pasted, load_table
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source
from forestviz.text.messages.datasets import target_guessed
from forestviz.text.messages.imported import model_needs_table
from forestviz.text.messages.projects import open_table_first
from forestviz.workers import Cancel


def load_source(table: Path | Pasted | Source, cancel: Cancel) -> Source | Origin:
    """The table, or the file's origin if reading it needs a decision."""
    if isinstance(table, Source):
        return table
    origin = Origin(table, {}).stamped()
    try:
        loaded = load_table(table)
    except ImportProblem:
        return origin
    if loaded.frame.shape[1] == 1:  # Most likely its separator was not found.
        return origin
    cancel.check()
    return Source.read(loaded, origin)


def read_source(path: Path, overrides: Overrides | None = None) -> Source:
    """A file's table, or a project's. Where the window would ask for a decision, this raises."""
    if path.suffix.lower() == SUFFIX:
        return open_project(path).recipe.source
    origin = Origin(path, overrides or {}).stamped()
    return Source.read(load_table(path, **origin.overrides), origin)


def load(
    table: Path | Pasted | Source,
    target: str | None,
    settings: Settings | None,
    cancel: Cancel,
    given: GivenRows = NO_GIVEN_ROWS,
) -> Dataset | Origin:
    if isinstance(source := load_source(table, cancel), Origin):
        return source
    task = given.applied_to(source.usual_task(target))
    if settings is not None:
        task = replace(task, classify=settings.classify)
    cancel.check()
    dataset = prepare_for_new_target(source, task)
    if target is None and task.target != source.frame.columns[-1]:
        return replace(dataset, notices=(target_guessed(task.target), *dataset.notices))
    return dataset


def load_with_model(table: Path | Source, model: Path, target: str | None, cancel: Cancel) -> Run | Origin:
    """Of a project, only the table is taken."""
    fitted = read_fitted(model)
    if isinstance(table, Path) and table.suffix.lower() == SUFFIX:
        table, task, _ = open_project(table).recipe
        target = target or task.target
    if isinstance(source := load_source(table, cancel), Origin):
        return source
    return fitted_run(fitted, align_with(fitted, source, target), cancel)


def load_model_onto(dataset: Dataset | None, model: Path, cancel: Cancel) -> Run:
    """The open table's target is kept, unless the model reads it or predicts another kind of thing."""
    fitted = read_fitted(model)
    if dataset is None:
        raise DataError(model_needs_table())
    source, task = dataset.source, dataset.task
    imported = fitted.imported
    is_input = (
        imported.has_names and task.target in match_names(imported.model.schema.names, source.traits).values()
    )
    is_suited = not is_input and task.classify == bool(imported.model.classes)
    given = GivenRows(weight=task.weight)
    return fitted_run(fitted, align_with(fitted, source, task.target if is_suited else None, given), cancel)


def prepare_for_new_target(source: Source, task: Task) -> Dataset:
    return prepare(source.with_classes_merged(task.target), task)


def load_project(path: Path, shown: Dataset | None, cancel: Cancel) -> tuple[Project, Dataset] | Run:
    """One that has no table is shown on the open table."""
    if isinstance(project := read_project(path), ProjectWithoutTable):
        return _run_on_open_table(project, shown, cancel)
    (source, task, _), run = project.recipe, project.run
    is_current = run is not None and (run.dataset.source, run.dataset.task) == (source, task)
    return project, run.dataset if run and is_current else prepare(source, task)


def _run_on_open_table(project: ProjectWithoutTable, shown: Dataset | None, cancel: Cancel) -> Run:
    standalone = project.standalone
    forms = standalone.form, standalone.target_form
    if shown is None or standalone.form.lacking(shown.source.traits):
        raise DataError(open_table_first(project.name, [name for form in forms for name in form.lacking(())]))
    fitted, source = read_fitted(project.estimator), shown.source
    target = shown.task.target if standalone.target_form.lacking(source.traits) else None
    return fitted_run(fitted, align_with(fitted, source, target, GivenRows(weight=shown.task.weight)), cancel)


def load_with_kind(
    before: Source, task: Task, name: str, kind: Kind, levels: list[str] | None, cancel: Cancel
) -> Dataset:
    source = before.with_kind(name, kind, levels)
    if name == task.held_by:
        highest = task.highest and kind is not Kind.CATEGORY and not kind.is_calendar
        task = source.holding_out(before.holding_out(task, None), name, highest)
    if name == task.target:
        task = replace(task, classify=kind is not Kind.NUMBER)
    if name == task.weight:
        task = replace(task, weight=None, ignored=task.ignored | {name})
    return prepare(source, task)
