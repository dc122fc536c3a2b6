"""`forestviz train`."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.scoring.choice import headline_score
from forestviz.cli.output import check_output
from forestviz.cli.pairs import advising_read_options, overrides_of, with_settings
from forestviz.cli.terminal import progress_line, tell
from forestviz.errors import SettingError
from forestviz.learn.settings import DECLARED, Settings
from forestviz.learn.traits import TRAITS
from forestviz.storage.loading import prepare_for_new_target, read_source
from forestviz.storage.project import SUFFIX, Project, save_project, save_without_table
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.descriptions.metrics import guess_name, table_text
from forestviz.text.descriptions.models import model_title
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_rows, rows_of_role
from forestviz.text.phrases import quoted_list
from forestviz.workers import Cancel


def run(options: Namespace, cancel: Cancel) -> None:
    if options.learner not in TRAITS:
        names = ", ".join(TRAITS)
        raise SettingError(
            tr("There is no learner “{name}”. The learners are: {names}.", name=options.learner, names=names)
        )
    check_output(options.output, [SUFFIX], [options.table])
    with progress_line() as show, advising_read_options():
        show(tr("Reading {name}…", name=options.table.name))
        source = read_source(options.table, overrides_of(options.read))
        dataset = prepare_for_new_target(source, _task(source, options.target, options.ignore))
        settings = with_settings(Settings.defaults(options.learner, dataset.task.classify), options.set)
        fit = _fit(dataset, settings, show, cancel)
        show(tr("Saving {name}…", name=options.output.name))
        if options.without_table:
            save_without_table(options.output, fit)
        else:
            save_project(options.output, Project(Recipe(dataset.source, dataset.task, settings), fit))
    idle = [name for name, _ in options.set if not DECLARED[name].matters(settings)]
    tell([*dataset.notices, _unused_columns_text(dataset), fit.note])
    if dataset.leaks:
        tell([tr("To leave out a column, give its name to --ignore.")])
    tell(tr("{name} has no effect with the other settings.", name=name) for name in idle)
    print(_result_text(fit))


def _task(source: Source, target: str, ignored: list[str]) -> Task:
    task = source.usual_task(target)
    if unknown := [name for name in ignored if name not in source.traits or name == target]:
        raise SettingError(
            tr(
                "--ignore takes columns of the table other than the target, and not {names}.",
                names=quoted_list(unknown, 5),
            )
        )
    return replace(task, ignored=task.ignored.union(ignored))


def _fit(dataset: Dataset, settings: Settings, show: Callable[[str], None], cancel: Cancel) -> Run:
    show(tr("Training…"))
    for fit in run_fit(dataset, settings, cancel):
        show(tr("Training: {share:.0%}", share=fit.n_rounds / settings.n_estimators))
    return fit


def _unused_columns_text(dataset: Dataset) -> str:
    """The window shows them without a tick."""
    if not (
        names := [
            name
            for name, trait in dataset.source.traits.items()
            if trait.flaw and name in dataset.task.ignored
        ]
    ):
        return ""
    return tr(
        "These columns are not used, because they are empty, constant, identifiers or free text: {names}.",
        names=quoted_list(names, 10),
    )


def _result_text(fit: Run) -> str:
    dataset, role = fit.dataset, fit.curves.fairest_role
    score = headline_score(dataset, "", fit.decision)
    model = tr(
        "{model} predicts “{target}”, and learned from {rows}.",
        model=model_title(fit),
        target=dataset.task.target,
        rows=role_rows(dataset.role, dataset.n_training),
    )
    result = tr(
        "{score} on {rows}: {own}. {guessing}: {guess}.",
        score=score.name,
        rows=role_rows(role, dataset.n_test) if role == "test" else rows_of_role(role),
        own=table_text(score, fit.curves.score[role]),
        guessing=guess_name(fit, score),
        guess=table_text(score, fit.guess_score[role]),
    )
    return f"{model}\n{result}"
