"""The sections of the report: findings in words, then figures and comparisons, then the details."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from forestviz.analysis.fit.curves import OUT_OF_BAG, VALIDATION
from forestviz.analysis.fit.recipe import PastRun
from forestviz.analysis.fit.run import Run
from forestviz.analysis.overview.findings import Findings
from forestviz.analysis.tuning.search import Search
from forestviz.storage.report import Picture, Report
from forestviz.storage.rules import TreeRules
from forestviz.text.descriptions import comparisons
from forestviz.text.descriptions import findings as words
from forestviz.text.descriptions import report as texts
from forestviz.text.descriptions.column_labels import column_role_name, kind_name
from forestviz.text.descriptions.decision import decision_text
from forestviz.text.descriptions.imported import main_parameters, rows_note
from forestviz.text.descriptions.metrics import score_lines, scores_note, table_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import missing_text
from forestviz.text.descriptions.settings import setting_text
from forestviz.text.descriptions.weak_spots import spots_caption
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role_title
from forestviz.workers import Cancel

_MOST_COLUMNS, _MOST_RULE_NODES = 300, 101


class Importance(NamedTuple):
    columns: Sequence[str]  # The most important first.
    amounts: Sequence[str]
    meaning: str


class Contents(NamedTuple):
    findings: Findings
    figures: Sequence[Picture] = ()
    comparisons: Sequence[Picture] = ()
    tree_figures: Sequence[Picture] = ()
    importance: Importance = Importance((), (), "")
    tree: int = 0
    past_runs: Sequence[PastRun] = ()
    search: Search | None = None


def build_report(contents: Contents, cancel: Cancel) -> Report:
    findings, run = contents.findings, contents.findings.run
    report = Report(texts.title(run), texts.subtitle(run), texts.made_on(date.today()))
    report.heading(tr("Findings"))
    report.paragraph(words.task_text(run.dataset))
    for add in (_add_quality, _add_drivers, _add_weak_spots, _add_checks):
        add(report, findings)

    report.heading(tr("Figures"))
    _add_pictures(report, contents.figures, cancel)
    _add_comparisons(report, contents, cancel)

    report.heading(tr("Details"))
    _add_scores(report, findings)
    _add_columns(report, run, contents.importance)
    _add_settings(report, run)
    report.heading(tr("Inside the model"), 3)
    _add_pictures(report, contents.tree_figures, cancel)
    _add_rules(report, run, contents.tree, cancel)
    return report


def _add_pictures(report: Report, pictures: Sequence[Picture], cancel: Cancel) -> None:
    for picture in pictures:
        cancel.check()
        report.picture(picture)


def _add_quality(report: Report, findings: Findings) -> None:
    scores = findings.overview.scores
    lines = score_lines(scores, findings.score.key)
    report.heading(tr("How well it predicts"), 3)
    report.callout(words.quality_text(findings))
    report.callout(words.warning_text(findings), "warning")
    report.headlines(line[:3] for line in lines)
    role = scores.evaluated.role
    report.note(
        joined(texts.headlines_note(scores), words.judged_rows_text(role), scores_note(scores, lines))
    )
    if findings.ranges is not None:
        report.paragraph(words.ranges_text(findings.ranges))
    if decision := decision_text(findings.run):
        report.heading(tr("The decision"), 3)
        report.paragraph(decision)


def _add_drivers(report: Report, findings: Findings) -> None:
    report.heading(tr("What drives the prediction"), 3)
    for found in findings.drivers:
        report.paragraph(words.drivers_text(found), "intro")
        if not found.main:
            return
        report.table(
            words.driver_titles(found), (words.driver_cells(found, each) for each in found.main), [1]
        )
    report.note(words.drivers_note(findings))


def _add_weak_spots(report: Report, findings: Findings) -> None:
    spots = findings.spots
    report.heading(tr("Where it does worst"), 3)
    report.paragraph(words.spots_text(findings), "intro")
    if spots is not None and (clear := findings.clear_spots):
        report.table(words.spot_titles(spots), (words.spot_cells(spots, spot) for spot in clear), [1, 2])
        report.note(spots_caption(spots))


def _add_checks(report: Report, findings: Findings) -> None:
    report.heading(tr("Checks"), 3)
    failed_first = sorted(findings.checks, key=lambda check: check.is_passed)
    report.checklist((check.is_passed, str(check.finding)) for check in failed_first)
    for notice in texts.notices(findings.run):
        report.paragraph(notice)


def _add_comparisons(report: Report, contents: Contents, cancel: Cancel) -> None:
    findings, search = contents.findings, contents.search
    tables = [
        comparisons.pinned_table(findings.run, findings.pinned, findings.score),
        comparisons.runs_table(findings.run, contents.past_runs, findings.score),
        None if search is None else comparisons.search_table(search),
    ]
    if any(tables) or contents.comparisons:
        report.heading(tr("Comparisons"))
    for table in filter(None, tables):
        report.heading(table.heading, 3)
        report.table(table.titles, table.rows, range(1, len(table.titles)))
        report.note(table.note)
    _add_pictures(report, contents.comparisons, cancel)


def _add_scores(report: Report, findings: Findings) -> None:
    run, score = findings.run, findings.score
    report.heading(tr("Scores"), 3)
    rows = (
        [
            rows_of_role_title(role),
            *(table_text(score, each[role]) for each in (run.curves.score, run.guess_score)),
        ]
        for role in run.curves.roles
    )
    report.table(texts.score_titles(run, score), rows, [1, 2])
    report.note(
        joined(
            *(words.judged_rows_text(role) for role in run.curves.roles if role in (OUT_OF_BAG, VALIDATION))
        )
    )
    lines = score_lines(findings.overview.scores, score.key)
    report.table([tr("Score"), tr("Meaning")], ([line.name, line.meaning] for line in lines))


def _add_columns(report: Report, run: Run, importance: Importance) -> None:
    source, amounts = run.dataset.source, dict(zip(importance.columns, importance.amounts, strict=True))
    names = list(dict.fromkeys([*amounts, *source.traits]))
    rows = (
        [
            name,
            kind_name(source.traits[name].kind),
            column_role_name(run.dataset.task.role_of(name)),
            missing_text(source.traits[name].n_missing, len(source.frame)),
            amounts.get(name, ""),
        ]
        for name in names[:_MOST_COLUMNS]
    )
    report.heading(tr("Columns"), 3)
    report.table(texts.column_titles(), rows, [3, 4])
    others = texts.other_columns(len(names) - _MOST_COLUMNS) if len(names) > _MOST_COLUMNS else ""
    report.note(joined(others, texts.columns_note(len(source.frame)), importance.meaning))


def _add_settings(report: Report, run: Run) -> None:
    report.heading(tr("Settings"), 3)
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


def _add_rules(report: Report, run: Run, tree: int, cancel: Cancel) -> None:
    """Those of a larger tree would fill many pages."""
    if run.model.trees[tree].n_nodes <= _MOST_RULE_NODES:
        report.heading(texts.rules_title(run, tree), 3)
        report.listing(TreeRules(run, tree, cancel).text())
