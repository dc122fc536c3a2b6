"""From a file or a table to a dataset."""

from dataclasses import replace
from pathlib import Path

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project, open_project
from forestviz.table.reading import ImportProblem, Pasted, load_table
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source
from forestviz.text.messages.datasets import target_guessed
from forestviz.workers import Cancel


def load(
    table: Path | Pasted | Source, target: str | None, settings: Settings | None, cancel: Cancel
) -> Dataset | Origin:
    """The dataset, or the file's origin if reading it needs a decision."""
    if not isinstance(table, Source):
        origin = Origin(table, {}).stamped()
        try:
            loaded = load_table(table)
        except ImportProblem:
            return origin
        if loaded.frame.shape[1] == 1:  # Most likely its separator was not found.
            return origin
        cancel.check()
        table = Source.read(loaded, origin)
    task = table.usual_task(target)
    if settings is not None:
        task = replace(task, classify=settings.classify)
    cancel.check()
    dataset = prepare_for_new_target(table, task)
    if target is None and task.target != table.frame.columns[-1]:
        return replace(dataset, notices=(target_guessed(task.target), *dataset.notices))
    return dataset


def prepare_for_new_target(source: Source, task: Task) -> Dataset:
    return prepare(source.with_classes_merged(task.target), task)


def load_project(path: Path, cancel: Cancel) -> tuple[Project, Dataset]:
    project = open_project(path)
    (source, task, _), run = project.recipe, project.run
    is_current = run is not None and (run.dataset.source, run.dataset.task) == (source, task)
    return project, run.dataset if run and is_current else prepare(source, task)


def load_with_kind(
    before: Source, task: Task, name: str, kind: Kind, levels: list[str] | None, cancel: Cancel
) -> Dataset:
    source = before.with_kind(name, kind, levels)
    if name == task.held_by:
        task = source.holding_out(before.holding_out(task, None), name)
    if name == task.target:
        task = replace(task, classify=kind is not Kind.NUMBER)
    if name == task.weight:
        task = replace(task, weight=None, ignored=task.ignored | {name})
    return prepare(source, task)
