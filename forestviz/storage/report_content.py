"""What the HTML report says and tabulates."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

from forestviz.analysis.evaluation import evaluate, scores_of
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import headline_score
from forestviz.learn.settings import Settings
from forestviz.storage.atomic import write_bytes
from forestviz.storage.report import Report
from forestviz.storage.rules import TreeRules
from forestviz.text.descriptions.history import no_refit
from forestviz.text.descriptions.metrics import guess_name, score_lines, scores_note, table_text
from forestviz.text.descriptions.models import edit_text, model_title, tree_name
from forestviz.text.descriptions.numbers import missing_text
from forestviz.text.descriptions.settings import setting_text
from forestviz.text.phrases import plural
from forestviz.workers import Cancel

Picture = tuple[str, Callable[[], bytes], int]  # A name, a PNG file and its width on the page.
_MOST_COLUMNS, _MOST_RULE_NODES = 300, 2000


class Importance(NamedTuple):
    meaning: str
    by_column: dict[str, str]  # The most important first.


def _add_scores(report: Report, run: Run, key: str, cancel: Cancel) -> None:
    score, curves = headline_score(run.dataset, key), run.curves
    complete_curves(run, score, cancel)
    report.heading("Scores")
    report.table(
        ["Rows", score.name, guess_name(run, score)],
        (
            [
                role.capitalize(),
                table_text(score, curves.score[role]),
                table_text(score, run.guess_score[role]),
            ]
            for role in curves.roles
        ),
    )
    scores = scores_of(evaluate(run, curves.fairest_role, cancel))
    lines = score_lines(scores, key)
    report.table([f"On {curves.fairest_role} rows", "Score", "95% interval"], (line[:3] for line in lines))
    report.notices(filter(None, [scores_note(scores, lines)]))


def write_report(
    path: Path,
    run: Run,
    key: str,
    tree: int,
    pictures: list[Picture],
    importance: Importance,
    colours: Mapping[str, str],
    cancel: Cancel,
) -> None:
    """`key` names the headline score, and `colours` are those that the pictures were drawn in."""
    dataset, model, settings = run.dataset, run.model, run.settings
    rows = f"{plural(dataset.n_training, 'training row')} and {plural(dataset.n_test, 'test row')}"
    if (held_by := dataset.task.held_by) is not None:
        is_date = dataset.source.traits[held_by].kind.is_calendar
        rows += f", which are {'the latest by' if is_date else 'whole groups of'} {held_by}"
    report = Report(
        f"Predicting {dataset.task.target}",
        f"{model_title(run)} on {dataset.source.name}, with {rows}. {date.today():%d %B %Y}.",
    )
    _add_scores(report, run, key, cancel)
    report.notices(
        filter(
            None,
            (*map(str, dataset.notices), run.note, "" if run.finished else "Training was cancelled early."),
        )
    )

    edits = () if settings is None else settings.edits
    report.notices(f"Edited by hand: {edit_text(model, edit)}." for edit in edits)

    report.heading("Figures")
    for name, render, width in pictures:
        cancel.check()
        report.picture(name, render(), width)
    if model.trees[tree].n_nodes <= _MOST_RULE_NODES:
        report.folded(f"{tree_name(model, tree)} as rules", TreeRules(run, tree, cancel).text())

    report.heading("Columns")
    report.paragraph(f"Importance is as in the figure. {importance.meaning}")
    source = dataset.source
    names = list(dict.fromkeys([*importance.by_column, *source.traits]))
    report.table(
        ["Name", "Kind", "Role", "Missing", "Importance"],
        (
            [
                name,
                source.traits[name].kind,
                dataset.task.role_of(name),
                missing_text(source.traits[name].n_missing, len(source.frame)),
                importance.by_column.get(name, ""),
            ]
            for name in names[:_MOST_COLUMNS]
        ),
    )
    if len(names) > _MOST_COLUMNS:
        report.paragraph(f"And {plural(len(names) - _MOST_COLUMNS, 'other column')}.")

    _add_settings(report, settings)
    write_bytes(path, report.html(colours))


def _add_settings(report: Report, settings: Settings | None) -> None:
    report.heading("Settings")
    if settings is None:
        report.paragraph(no_refit())
        return
    shown = {
        name: each for name, each in settings.offered().items() if each.matters(settings) and name != "n_jobs"
    }
    report.table(
        ["Setting", "Value", "In Python"],
        ([each.label, setting_text(settings, name), name] for name, each in shown.items()),
    )
