"""Gather the figures and tables of the HTML report."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from forestviz.analysis.evaluation import evaluate, scores_of
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.view import Expansion, Selection
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.figures import captioned
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.wording.metrics import guess_name, score_lines, scores_note, table_text
from forestviz.gui.wording.models import edit_text, model_title, tree_name
from forestviz.gui.wording.numbers import missing_text
from forestviz.gui.wording.settings import setting_text
from forestviz.learn.workers import Cancel
from forestviz.storage.atomic import write_bytes
from forestviz.storage.report import Report
from forestviz.storage.rules import TreeRules
from forestviz.text.phrases import plural

Picture = tuple[str, Callable[[], bytes], int]  # A name, a PNG file and its width on the page.
_LONG_NAME = 20
_PAGE_SIZE = (1020, 1080)
_MOST_COLUMNS, _MOST_RULE_NODES = 300, 2000


class Importance(NamedTuple):
    meaning: str
    by_column: dict[str, str]  # The most important first.


def ask_for_report(controller: Controller, exports: Exports) -> None:
    def gather(path: Path, renderer: OffscreenRenderer) -> Iterator[str]:
        state, pictures = renderer.store.state, []
        if (run := state.whole) is None:
            return
        plain = {
            "n_rounds": None,
            "n_splits": None,
            "pinned": None,
            "panes": (),
            "rows": None,
            "runs_tab": "list",
            "swept": None,
            "judged_on": "",
            "column": None,
            "expansion": Expansion(3 if max(map(len, run.dataset.schema.names)) > _LONG_NAME else 4),
        }
        shown = {"dataset": run.dataset, "task": run.dataset.task, "settings": run.model.settings}
        renderer.store.update(selection=Selection(state.tree_index), **plain, **shown)
        for page in ("forest", "evaluate", "model"):
            renderer.store.update(page=page)
            yield "Drawing the report…"
            for pane in renderer.pages.current.panes:
                if pane.is_reported():
                    figure = captioned(pane, renderer.store.state)
                    pictures.append((pane.title.text, figure.later(Figure.encoded), figure.size.width()))
        ranking = renderer.pages["forest"].importance
        importance = Importance(ranking.caption.text(), {bar.name: bar.text for bar in ranking.bars.bars})
        exports.write(path, partial(_write, path, run, state.score, state.tree_index, pictures, importance))

    def start(path: Path) -> None:
        OffscreenRenderer(controller, _PAGE_SIZE, partial(gather, path))

    exports.ask("Save the report", "report", {".html": "Web page"}, start)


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


def _write(
    path: Path, run: Run, key: str, tree: int, pictures: list[Picture], importance: Importance, cancel: Cancel
) -> None:
    dataset, model, settings = run.dataset, run.model, run.model.settings
    rows = f"{plural(dataset.n_training, 'training row')} and {plural(dataset.n_test, 'test row')}"
    if (held_by := dataset.task.held_by) is not None:
        is_date = dataset.source.traits[held_by].kind.is_calendar
        rows += f", which are {'the latest by' if is_date else 'whole groups of'} {held_by}"
    report = Report(
        f"Predicting {dataset.task.target}",
        f"{model_title(model)} on {dataset.source.name}, with {rows}. {date.today():%d %B %Y}.",
    )
    _add_scores(report, run, key, cancel)
    report.notices(
        filter(None, (*dataset.notices, model.note, "Training was cancelled early." * (not run.finished)))
    )

    report.notices(f"Edited by hand: {edit_text(model, edit)}." for edit in settings.edits)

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

    report.heading("Settings")
    shown = {
        name: each for name, each in settings.offered().items() if each.matters(settings) and name != "n_jobs"
    }
    report.table(
        ["Setting", "Value", "In Python"],
        ([each.label, setting_text(settings, name), name] for name, each in shown.items()),
    )
    write_bytes(path, report.html(theme.codes()))
