"""Gather the report. Its figures come from pages of their own, so they never depend on the window's size."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from forestviz.analysis.run import Run
from forestviz.analysis.view import Selection
from forestviz.gui import theme
from forestviz.gui.controller import Controller
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.figures import captioned
from forestviz.gui.pages.stack import Pages
from forestviz.gui.phrases import Metric, edit_text, guess_name, missing_text, model_title, tree_name
from forestviz.gui.store import Store
from forestviz.gui.widgets.figure import Figure
from forestviz.learn.domains import Words
from forestviz.learn.workers import Cancel
from forestviz.storage.atomic import write_bytes
from forestviz.storage.report import Report
from forestviz.table.wording import plural

Picture = tuple[str, Callable[[], bytes], int]  # A name, a PNG file and its width on the page.
_PAGE_SIZE = (1020, 1080)
_MOST_COLUMNS, _MOST_RULE_NODES = 300, 2000


class Reporting(QObject):
    def __init__(self, controller: Controller, exports: Exports, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._exports, self._window = controller.store, exports, window

    def choose(self) -> None:
        self._exports.ask("Save the report", "report", {".html": "Web page"}, self.write)

    def write(self, path: Path) -> None:
        state = self._store.state
        if (run := state.run) is None:
            return
        store = Store(self._store)
        pages = Pages(Controller(store))
        theme.dress(pages)
        pages.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        pages.resize(*_PAGE_SIZE)
        pages.show()
        view = replace(state.view, page="model", selection=Selection(state.tree_index))
        store.update(
            problem=run.problem,
            question=run.problem.question,
            settings=run.model.settings,
            run=run,
            **vars(view),
        )
        self._store.update(errand="Drawing the report…")
        timer = QTimer(store, interval=30)

        def finish_once_drawn() -> None:
            if store.has_jobs:
                return
            timer.stop()
            figures = [(pane.title.text, captioned(pane, store.state)) for pane in pages.current.panes]
            pictures = [(name, figure.later(Figure.encoded), figure.size.width()) for name, figure in figures]
            self._exports.write(path, partial(_write, path, run, state.tree_index, pictures))
            store.close()
            store.setParent(None)
            pages.deleteLater()
            store.deleteLater()

        timer.timeout.connect(finish_once_drawn)
        timer.start()


def _write(path: Path, run: Run, tree: int, pictures: list[Picture], cancel: Cancel) -> None:
    problem, model, settings = run.problem, run.model, run.model.settings
    rows = f"{plural(problem.n_training, 'training row')} and {plural(problem.n_test, 'test row')}"
    report = Report(
        f"Predicting {problem.question.target}",
        f"{model_title(model)} on {problem.source.name}, with {rows}. {date.today():%d %B %Y}.",
    )
    report.notices(
        filter(None, (*problem.notices, model.note, "Training was cancelled early." * (not run.finished)))
    )

    report.notices(f"Edited by hand: {edit_text(model, edit)}." for edit in settings.edits)

    report.heading("Error")
    first, second = (Metric(settings.classify, other) for other in (False, True))
    report.table(
        [
            "Rows",
            first.name,
            second.name,
            f"{first.name}: {guess_name(run, first).replace('Always', 'always', 1)}",
        ],
        (
            [
                role.capitalize(),
                *(each.text(each.of(losses)) for each in (first, second)),
                first.text(first.of(run.guess_score[role])),
            ]
            for role, losses in reversed(run.curves.score.items())
        ),
    )

    report.heading("The model")
    for name, render, width in pictures:
        cancel.check()
        report.picture(name, render(), width)
    if model.trees[tree].n_nodes <= _MOST_RULE_NODES:
        report.folded(f"{tree_name(model, tree)} as rules", model.trees[tree].to_text())

    report.heading("Columns")
    report.paragraph(
        "Importance is a column's share of the impurity that the trees remove on training rows. "
        "It favours columns with many values."
    )
    shares, source = dict(zip(problem.schema.names, model.importances(), strict=True)), problem.source
    names = sorted(source.traits, key=lambda name: -shares.get(name, -1))
    report.table(
        ["Name", "Kind", "Role", "Missing", "Importance"],
        (
            [
                name,
                source.traits[name].kind,
                problem.question.role_of(name),
                missing_text(source.traits[name].n_missing, len(source.frame)),
                f"{shares[name]:.1%}" if name in shares else "",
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
        (
            [each.label, _setting_text(each.words_for(settings), getattr(settings, name)), name]
            for name, each in shown.items()
        ),
    )
    write_bytes(path, report.html())


def _setting_text(words: Words, value: object) -> str:
    return words.get(value) or (f"{value:.4g}" if isinstance(value, float) else str(value))
