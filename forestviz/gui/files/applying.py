"""Apply the model to another file, and show what came of it."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QMessageBox, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.applying import Applied, NewRows, apply_to, read_rows
from forestviz.analysis.rows.listing import list_rows
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.view import Listing
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.document import TABLES
from forestviz.gui.files.exports import Exports, reasons_tip
from forestviz.gui.files.locations import ask_to_open, name_filter
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.scored_table import ScoredTableGrid
from forestviz.gui.widgets.text import Line, Paragraph, aside, tip
from forestviz.kernels.structs import Array
from forestviz.table.reading import ImportProblem
from forestviz.table.rereading import inherited_overrides
from forestviz.table.source import Origin, Source
from forestviz.text.descriptions.metrics import guess_name, table_text
from forestviz.text.descriptions.models import model_title
from forestviz.text.language import tr, trn
from forestviz.text.messages.new_rows import doubts_text
from forestviz.workers import Cancel

_INSPECTOR_ROOM = 380
_LEAST_WIDTH = 640


class Applying(QObject):
    def __init__(self, controller: Controller, exports: Exports, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self._exports = exports
        self._window = window
        self._sorting = controller.store.new_runner()

    def choose(self) -> None:
        ask_to_open(
            self._window, tr("Apply the model to a table"), name_filter(tr("Tables"), TABLES), self.apply
        )

    def apply(self, path: Path) -> None:
        if (run := self._controller.store.state.results.full_run) is not None:
            self._start(run, Origin(path, inherited_overrides(run.dataset.source.conventions)))

    def _start(self, run: Run, origin: Origin) -> None:
        def attempt(cancel: Cancel) -> NewRows | None:
            try:
                return read_rows(run, origin)
            except ImportProblem:
                return None

        self._controller.io_queue.run(
            tr("Reading {name}…", name=origin.file.name), attempt, partial(self._check, run, origin)
        )

    def _check(self, run: Run, origin: Origin, rows: NewRows | None) -> None:
        def again(source: Source) -> None:
            self._start(run, source.origin or origin)

        if rows is None:
            self._controller.opening.unclear.emit(origin, again)
        elif rows.doubts:
            self._ask(run, rows)
        else:
            self._predict(run, rows)

    def _ask(self, run: Run, rows: NewRows) -> None:
        box = QMessageBox(self._window)
        box.setWindowTitle("forestviz")
        box.setTextFormat(Qt.TextFormat.PlainText)
        heading = tr(
            "“{name}” is different from the training table, so the predictions may be wrong.", name=rows.name
        )
        box.setText("\n\n".join([heading, doubts_text(rows.doubts, "\n\n")]))
        go_on = box.addButton(tr("Predict anyway"), QMessageBox.ButtonRole.AcceptRole)
        go_on.clicked.connect(lambda: self._predict(run, rows))
        cancel = box.addButton(QMessageBox.StandardButton.Cancel)
        cancel.setText(tr("Cancel"))
        box.setDefaultButton(cancel)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _predict(self, run: Run, rows: NewRows) -> None:
        self._controller.io_queue.run(
            tr("Predicting {name}…", name=rows.name), partial(apply_to, run, rows), partial(self._show, run)
        )

    def _show(self, run: Run, applied: Applied) -> None:
        score = self._controller.store.state.score_for(run)
        for earlier in self._window.findChildren(AppliedDialog):  # They would share the runner that sorts.
            earlier.reject()
        dialog = AppliedDialog(run, applied, score, self._exports, self._sorting, self._window)
        dialog.row_chosen.connect(partial(self._explain, run, applied))
        # It leaves the inspector in sight and in use.
        room = self._window.geometry().adjusted(20, 0, -_INSPECTOR_ROOM, 0)
        dialog.resize(max(min(dialog.width(), room.width()), _LEAST_WIDTH), dialog.height())
        dialog.move(room.left(), room.center().y() - dialog.height() // 2)
        dialog.show()

    def _explain(self, run: Run, applied: Applied, row: int) -> None:
        shown = self._controller.store.state.shown.run
        if shown is None or _subject(shown) != _subject(run):
            self._controller.status.show_error(
                tr("These predictions were made for an earlier table or target. Apply the model again.")
            )
            return
        self._controller.selection.select_case(applied.case(run.dataset, row))
        if shown.model is not run.model:
            self._controller.status.announce(
                tr("The inspector explains the model on screen, which has changed since these predictions.")
            )


def _subject(run: Run) -> tuple[object, str]:
    return run.dataset.source.family, run.dataset.task.target


class AppliedDialog(QDialog):
    row_chosen = Signal(int)

    def __init__(
        self, run: Run, applied: Applied, score: Score, exports: Exports, runner: JobRunner, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.applied = applied
        self._palette = Palette.of(run.dataset)
        self._runner = runner
        self._listing = Listing()
        self.setWindowTitle(tr("Predictions for {name}", name=applied.name))
        self.setObjectName("scrolled")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(960, 580)
        n_rows = len(applied.scored_table.frame)
        target = applied.scored_table.target
        about = tr("{model}, trained on {table}.", model=model_title(run), table=run.dataset.source.name)
        if not applied.n_scored:
            about += " " + tr(
                "This table has no values of “{target}”, so the predictions cannot be scored.", target=target
            )
        title = trn("{count} row of {table}", "{count} rows of {table}", n_rows, table=applied.name)
        top = row(column(Line(title, 16, bold=True), aside(about), spacing=2), None, spacing=28)
        self.error = Line(table_text(score, applied.score), 22, bold=True)
        self.guess = Line(table_text(score, applied.guess_score), 22, colour=theme.MUTED)
        names = (
            trn("{score} on {count} row", "{score} on {count} rows", applied.n_scored, score=score.name),
            guess_name(run, score),
        )
        for name, figure in zip(names, (self.error, self.guess), strict=True) if applied.n_scored else ():
            top.addLayout(column(aside(name), figure, spacing=0))
        self.notices = Paragraph("notice")
        self.grid = ScoredTableGrid()
        self.grid.setSelectionMode(ScoredTableGrid.SelectionMode.NoSelection)
        self.grid.show_table(applied.scored_table, self._palette, np.arange(n_rows), self._listing)
        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.grid.pressed.connect(self._choose)
        self.grid.selectionModel().currentRowChanged.connect(self._follow_keys)
        self.reasons = QCheckBox(tr("With each row's reasons"))
        self.reasons.setToolTip(tip(reasons_tip()))
        self.reasons.setChecked(exports.adds_reasons)
        buttons = QDialogButtonBox()
        self.save = buttons.addButton(tr("Save the predictions…"), QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setObjectName("primary")
        self.save.clicked.connect(
            lambda: exports.save_scored_table(
                Path(applied.name).stem,
                lambda _: applied.scored_table,
                explained=run if self.reasons.isChecked() else None,
            )
        )
        buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole).clicked.connect(self.reject)
        self.finished.connect(runner.cancel)
        table = boxed(column(self.grid, margins=(4, 4, 4, 4)), "pane")
        bottom = row(
            aside(tr("Click a row to see the reasons for its prediction.")),
            None,
            self.reasons,
            buttons,
            spacing=14,
        )
        self.setLayout(column(top, self.notices, table, bottom, spacing=12, margins=(16, 14, 16, 14)))
        self.notices.set_text("\n".join(map(str, applied.notices)))

    def _follow_keys(self, index: QModelIndex, before: QModelIndex) -> None:
        if before.isValid():  # Otherwise the table has only just got the focus.
            self._choose(index)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.grid.followed = int(self.grid.rows[index.row()])
            self.grid.viewport().update()
            self.row_chosen.emit(self.grid.followed)

    def _sort(self, section: int) -> None:
        self._listing = self.grid.sorted_at(section, self._listing)
        self._runner.submit(
            partial(list_rows, self.applied.scored_table, self._listing, None), self._show_rows
        )

    def _show_rows(self, rows: Array) -> None:
        self.grid.show_table(self.applied.scored_table, self._palette, rows, self._listing)
