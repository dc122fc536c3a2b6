"""Where the costs of mistakes are typed: two fields for two classes, and a list for more."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QWidget

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import boxed, column, row, scrolled
from forestviz.gui.widgets.shortening_line import ShorteningLine
from forestviz.gui.widgets.text import CENTRE, RIGHT, Line, aside, draw_text, text_width
from forestviz.model.decision import Decision
from forestviz.text.descriptions.decision import cost_text, threshold_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import quoted


class CostField(QLineEdit):
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__(alignment=CENTRE, placeholderText="1")
        self._shown = ""
        self.setAcceptDrops(False)
        self.setFixedSize(42, 26)
        self.setStyleSheet("padding: 0")
        self.editingFinished.connect(self._type)

    def show_cost(self, decision: Decision, label: int, name: str) -> None:
        """It is empty while there are no costs. `name` says what it is the cost of."""
        self.setAccessibleName(name)
        if (text := cost_text(decision.costs[label]) if decision.costs else "") != self._shown:
            self._shown = text
            self.setText(text)
            self.setFixedWidth(min(max(42, text_width(text, theme.font(13)) + 14), 90))

    def _type(self) -> None:
        text = self.text()
        self.setText(self._shown)  # It stands unless the new value is accepted.
        if text != self._shown:
            self.typed.emit(text.strip() or self.placeholderText())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)

    def draw(self, painter: QPainter) -> None:
        """In a figure it is only the number."""
        draw_text(painter, QRectF(self.rect()), self._shown or self.placeholderText(), theme.font(12, True))


class TwoCosts(QWidget):
    typed = Signal(str, str)  # The class that is missed, and the text.

    def __init__(self) -> None:
        super().__init__()
        self._names = ("", "")
        self.miss = CostField()
        self.alarm = CostField()
        self._miss_title = ShorteningLine(align=RIGHT)
        self._alarm_title = Line(tr("A false alarm costs"), 12)
        self._alarm_title.least_width = 200  # The longer title gives way first.
        self.setLayout(row(self._miss_title, self.miss, 4, self._alarm_title, self.alarm, spacing=5))
        self.miss.typed.connect(lambda text: self.typed.emit(self._names[0], text))
        self.alarm.typed.connect(lambda text: self.typed.emit(self._names[1], text))

    def show_costs(self, decision: Decision, classes: tuple[str, ...], label: int) -> None:
        self._names = classes[label], classes[1 - label]
        self._miss_title.show_name(_miss_title(classes[label]), tr("A miss costs"))
        self.miss.show_cost(decision, label, _miss_title(classes[label]))
        self.alarm.show_cost(decision, 1 - label, self._alarm_title.text)


class CostsByClass(QWidget):
    typed = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, CostField] = {}
        self._thresholds: list[Line] = []
        self.misses: list[Line] = []
        self._titles: list[Line] = []
        self._area = scrolled(column())
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self.setLayout(column(self._area))

    def show_costs(self, decision: Decision, classes: tuple[str, ...]) -> None:
        if classes != tuple(self.fields):
            self._list(classes)
        for label, name in enumerate(classes):
            self.fields[name].show_cost(decision, label, _miss_title(name))
            self._thresholds[label].set_text(
                threshold_text(decision.thresholds[label]) if decision.thresholds else "–"
            )

    def show_misses(self, evaluated: EvaluatedRows | None) -> None:
        """So that the user sees what a cost does to its class."""
        if evaluated is None or evaluated.classes != tuple(self.fields):
            return
        n_classes, targets = len(evaluated.classes), evaluated.targets
        n_rows = np.bincount(targets, minlength=n_classes).tolist()
        n_missed = np.bincount(targets[targets != evaluated.answers], minlength=n_classes).tolist()
        self._titles[1].set_text(tr("Missed {rows}", rows=rows_of_role(evaluated.role)))
        for line, missed, count in zip(self.misses, n_missed, n_rows, strict=True):
            line.set_text(tr("{part:,} of {whole:,}", part=missed, whole=count))

    def cells(self) -> list[list[str]]:
        """For a figure."""
        lines = zip(self.fields.items(), self._thresholds, strict=True)
        return [[name, field.text() or field.placeholderText(), line.text] for (name, field), line in lines]

    def _list(self, classes: tuple[str, ...]) -> None:
        self.fields = {name: CostField() for name in classes}
        self._thresholds = [Line(size=12, align=RIGHT) for _ in classes]
        self.misses = [Line(size=12, align=RIGHT) for _ in classes]
        name_title, *others = cost_titles()
        self._titles = [aside(name_title), aside(align=RIGHT), *map(aside, others)]
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(3)
        for place, title in enumerate(self._titles):
            grid.addWidget(title, 0, place)
        for label, (name, field) in enumerate(self.fields.items()):
            field.typed.connect(partial(self.typed.emit, name))
            cells = Line(name, 12), self.misses[label], field, self._thresholds[label]
            for place, widget in enumerate(cells):
                grid.addWidget(widget, label + 1, place)
        grid.setColumnStretch(0, 1)
        self._area.setWidget(boxed(column(grid, None, margins=(0, 4, 10, 0)), "scrolled"))


def cost_titles() -> list[str]:
    return [tr("Class"), tr("A miss costs"), tr("Threshold")]


def _miss_title(name: str) -> str:
    return tr("A missed {label} costs", label=quoted(name))
