"""The model's error beside that of always guessing, and the Train button."""

from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.veil import Veil
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.text import Line, Paragraph, aside, tip
from forestviz.gui.wording.metrics import guess_name, metric_of
from forestviz.gui.wording.numbers import short_number


class ScorePanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self.error_name, self.error = aside("Test error"), Line("–", 22, bold=True)
        self.guess_name, self.guess = aside("Always guessing"), Line("–", 22, colour=theme.MUTED)
        self.note = Paragraph("notice", 11)
        self.train, self.on_change = QPushButton("Train"), QCheckBox("On change")
        self.train.setObjectName("primary")
        self.on_change.setToolTip(
            tip("Train whenever a setting changes. This turns itself off while fits are slow.")
        )
        figures = row(
            column(self.error_name, self.error, spacing=0), column(self.guess_name, self.guess, spacing=0)
        )
        buttons = row(self.train, self.on_change, spacing=12)
        for box in (figures, buttons):
            box.setStretch(0, 1)
            box.setStretch(1, 1)
        results = boxed(column(self.note, figures))
        self.veil = Veil(results, self._store)
        self._buttons = boxed(buttons)
        self.setLayout(column(results, self._buttons, margins=(15, 10, 15, 12)))
        self.train.clicked.connect(controller.train)
        self.on_change.clicked.connect(controller.train_on_change)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        self._buttons.setVisible(state.controls is None or not state.train_on_change)
        self.train.setEnabled(state.problem is not None)
        self.on_change.setChecked(state.train_on_change)
        if (run := state.run) is None:
            return
        metric, role = metric_of(state), run.curves.fairest_role
        self.error_name.set_text(f"{role.capitalize()} {metric.noun}")
        self.error.set_text(metric.text(metric.of(run.curves.score[role])))
        self.guess_name.set_text(guess_name(run, metric))
        self.guess.set_text(metric.text(metric.of(run.guess_score[role])))
        self.error.setToolTip(tip(metric.meaning))
        self.guess.setToolTip(
            tip(f"{guess_name(run, metric)}: the {metric.noun} of a guess that uses no column")
        )
        self.note.set_text(run.model.note or _weight_note(run))


def _weight_note(run: Run) -> str:
    usual = run.problem.training.weights.mean()
    if run.model.settings.algorithm != "c45" or usual > 0.5:
        return ""
    return (
        f"C4.5's minimum per leaf counts weight, and a row here weighs only {short_number(usual)} on average."
    )
