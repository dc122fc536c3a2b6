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
        table = Source.read(loaded, origin)
    question = table.usual_question(target)
    if settings is not None:
        question = replace(question, classify=settings.classify)
    cancel.check()
    problem = prepare_for_new_target(table, question)
    if target is None and question.target != table.frame.columns[-1]:
        guess = (
            f"“{question.target}” seems to be the column to predict. You can choose another under Predict."
        )
        return replace(problem, notices=(guess, *problem.notices))
    return problem


def prepare_for_new_target(source: Source, question: Question) -> Problem:
    return prepare(source.with_classes_merged(question.target), question)


def load_project(path: Path, cancel: Cancel) -> tuple[Project, Problem]:
    project = open_project(path)
    (source, question, _), run = project.recipe, project.run
    is_current = run is not None and run.recipe[:2] == (source, question)
    return project, run.problem if run and is_current else prepare(source, question)


def load_with_kind(
    before: Source, question: Question, name: str, kind: Kind, levels: list[str] | None, cancel: Cancel
) -> Problem:
    source = before.with_kind(name, kind, levels)
    if name == question.held_by:
        question = source.holding_out(before.holding_out(question, None), name)
    if name == question.target:
        question = replace(question, classify=kind is not Kind.NUMBER)
    if name == question.weight:
        question = replace(question, weight=None, ignored=question.ignored | {name})
    return prepare(source, question)
