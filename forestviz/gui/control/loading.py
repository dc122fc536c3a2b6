"""From a file or a table to a problem. These run off the window's thread."""

from dataclasses import replace
from pathlib import Path

from forestviz.analysis.fit.problem import Problem, prepare
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.storage.project import Project, open_project
from forestviz.table.reading import ImportProblem, Pasted, load_table
from forestviz.table.roles import Question
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source


def load(
    table: Path | Pasted | Source, target: str | None, settings: Settings | None, cancel: Cancel
) -> Problem | Origin:
    """The problem, or the file's origin if reading it needs a decision."""
    if not isinstance(table, Source):
        origin = Origin(table, {}).stamped()
        try:
            loaded = load_table(table)
        except ImportProblem:
            return origin
        if loaded.frame.shape[1] == 1:  # Most likely its separator was not found.
            return origin
        cancel.check()
        table = Source.of(table.name, loaded.frame, loaded.notes, origin)
    question = table.usual_question(target)
    cancel.check()
    return prepare(table, question if settings is None else replace(question, classify=settings.classify))


def load_project(path: Path, cancel: Cancel) -> tuple[Project, Problem]:
    project = open_project(path)
    (source, question, _), run = project.recipe, project.run
    return project, run.problem if run and run.problem.question == question else prepare(source, question)


def load_with_kind(source: Source, question: Question, name: str, kind: Kind, cancel: Cancel) -> Problem:
    source = source.with_kind(name, kind)
    if name == question.target:
        question = replace(question, classify=kind is not Kind.NUMBER)
    if name == question.weight:
        question = replace(question, weight=None, ignored=question.ignored | {name})
    return prepare(source, question)
