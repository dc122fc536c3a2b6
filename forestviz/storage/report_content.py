"""The sections and tables of the HTML report."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

from forestviz.analysis.evaluation import evaluate, scores_of
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import headline_score
from forestviz.storage.atomic import write_bytes
from forestviz.storage.report import Report
from forestviz.storage.rules import TreeRules
from forestviz.text.descriptions import report as texts
from forestviz.text.descriptions.column_labels import column_role_name, kind_name
from forestviz.text.descriptions.decision import decision_text
from forestviz.text.descriptions.imported import main_parameters, rows_note
from forestviz.text.descriptions.metrics import score_lines, scores_note, table_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import missing_text
from forestviz.text.descriptions.settings import setting_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_title
from forestviz.workers import Cancel

Picture = tuple[str, Callable[[], bytes], int]  # A name, a PNG file and its width on the page.
_MOST_COLUMNS, _MOST_RULE_NODES = 300, 2000


class Importance(NamedTuple):
    meaning: str
    by_column: dict[str, str]  # The most important first.


def _add_scores(report: Report, run: Run, key: str, cancel: Cancel) -> None:
    score = headline_score(run.dataset, key, run.decision)
    curves = run.curves
    complete_curves(run, score, cancel)
    report.heading(texts.heading("scores"))
    if decision := decision_text(run):
        report.paragraph(decision)
    report.table(
        texts.score_titles(run, score),
        (
            [
                role_title(role),
                table_text(score, curves.score[role]),
                table_text(score, run.guess_score[role]),
            ]
            for role in curves.roles
        ),
    )
    scores = scores_of(evaluate(run, curves.fairest_role, cancel))
    lines = score_lines(scores, key)
    report.table(texts.interval_titles(curves.fairest_role), (line[:3] for line in lines))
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
    dataset = run.dataset
    report = Report(texts.title(run), texts.subtitle(run, date.today()))
    _add_scores(report, run, key, cancel)
    report.notices(texts.notices(run))

    report.heading(texts.heading("figures"))
    for name, render, width in pictures:
        cancel.check()
        report.picture(name, render(), width)
    if run.model.trees[tree].n_nodes <= _MOST_RULE_NODES:
        report.folded(texts.rules_title(run, tree), TreeRules(run, tree, cancel).text())

    report.heading(texts.heading("columns"))
    report.paragraph(texts.importance_note(importance.meaning))
    source = dataset.source
    names = list(dict.fromkeys([*importance.by_column, *source.traits]))
    report.table(
        texts.column_titles(),
        (
            [
                name,
                kind_name(source.traits[name].kind),
                column_role_name(dataset.task.role_of(name)),
                missing_text(source.traits[name].n_missing, len(source.frame)),
                importance.by_column.get(name, ""),
            ]
            for name in names[:_MOST_COLUMNS]
        ),
    )
    if len(names) > _MOST_COLUMNS:
        report.paragraph(texts.other_columns(len(names) - _MOST_COLUMNS))

    _add_settings(report, run)
    write_bytes(path, report.html(colours))


def _add_settings(report: Report, run: Run) -> None:
    report.heading(texts.heading("settings"))
    if (settings := run.settings) is None:
        report.paragraph(joined(tr("This model was imported."), rows_note(run)))
        if run.provenance is not None and (parameters := main_parameters(run.provenance)):
            report.table(texts.setting_titles()[:2], map(list, parameters))
        return
    shown = {
        name: each for name, each in settings.offered().items() if each.matters(settings) and name != "n_jobs"
    }
    report.table(
        texts.setting_titles(),
        (
            [each.label, setting_text(settings, name, run.dataset.classes), name]
            for name, each in shown.items()
        ),
    )
