"""From the average to the prediction, a column at a time. Each column's value can be typed over."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from forestviz.analysis.explain.reasons import Reasons, Step
from forestviz.analysis.ranges import Range
from forestviz.analysis.rows.what_if import checked_text, encode_text
from forestviz.errors import DataError
from forestviz.gui.look import theme
from forestviz.gui.panels.inspector.value_field import ValueField
from forestviz.gui.widgets.boxes import column, row, rule, tab_through
from forestviz.gui.widgets.controls import Dropdown, MenuButton
from forestviz.gui.widgets.steps import LINE_HEIGHT, TEXT_HEIGHT, StepMark
from forestviz.gui.widgets.text import (
    RIGHT,
    Line,
    PaintedWidget,
    Paragraph,
    aside,
    text_width,
    tip,
)
from forestviz.model.arrays import largest
from forestviz.text.descriptions.reasons import amount_text, change_text, end_name, is_nothing, step_name
from forestviz.text.language import tr

_GAP = 6
_FIELD_WIDTHS = 64, 118
_MOST_CLASSES = 30


class StepLine(PaintedWidget):
    """A name, a value, a contribution, and its bar below them."""

    value_typed = Signal(str, str)  # A column's name, and a value that fits it.

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.amount = ""
        self._mark: StepMark | None = None
        self._amount_width = 0
        self.field = ValueField()
        self.error = Paragraph(size=11)
        self._top = row(None, self.field)
        self._top.addStrut(TEXT_HEIGHT)
        self.setLayout(column(self._top, LINE_HEIGHT - TEXT_HEIGHT, self.error, spacing=0))
        self.field.typed.connect(self._check)
        self.field.restored.connect(self.error.hide)

    def show_step(self, reasons: Reasons, step: Step, span: Range, amount_width: int) -> None:
        dataset = reasons.run.dataset
        self.name = step_name(dataset.schema, step)
        self.amount = change_text(dataset, step.amount)
        self._mark = StepMark.of(step, span, self.name, self.amount, is_nothing(dataset, step.amount))
        self._amount_width = amount_width
        self._top.setContentsMargins(0, 0, amount_width + _GAP, 0)
        self.field.setVisible(step.kind == "column")
        self.setAccessibleName(f"{self.name} {self.amount}")
        self.update()

    def _check(self, text: str) -> None:
        if self.field.column is None:
            return
        try:
            text = checked_text(self.field.column, text)
        except DataError as error:
            self.error.setStyleSheet(f"color: {theme.DANGER.name()}")
            self.error.set_text(str(error))
        else:
            self.error.hide()
            self.value_typed.emit(self.field.column.name, text)

    def draw(self, painter: QPainter) -> None:
        if self._mark is not None:
            name_end = self.width() - self._amount_width if self.field.isHidden() else self.field.x()
            self._mark.draw(painter, self.width(), name_end - _GAP)

    def tip_at(self, point: QPoint) -> str:
        return tr("{name}\nContribution (SHAP value): {amount}", name=self.name, amount=self.amount)


class Waterfall(QWidget):
    """Its lines keep their order and their widths while the same row's values are changed."""

    value_changed = Signal(str, object)  # A column's name, and the text; None for the row's own value.

    def __init__(self) -> None:
        super().__init__()
        self.can_type = True
        self.listed: list[int] = []
        self.lines: list[StepLine] = []
        self._reasons: Reasons | None = None
        self._amount_width = 0
        self._field_width = 0
        self.explained_class = MenuButton(tr("The class whose probability is explained"), 120)
        self.average = aside(align=RIGHT)
        self.end_name = Line(bold=True)
        self.end = Line(bold=True, align=RIGHT)
        self.other_column = Dropdown(
            tr("Choose another column, to see its contribution and change its value")
        )
        self.other_column.setPlaceholderText(tr("Show another column"))
        start = aside(tr("Average"))
        start.setToolTip(tip(tr("The model's average prediction for the rows that its trees learned from.")))
        for figure in (self.average, self.end):
            figure.least_width = 1000  # The names give way.
        self._lines = column(spacing=3)
        top = row(start, self.explained_class, None, self.average, spacing=2)
        bottom = row(self.end_name, None, self.end)
        self.setLayout(column(top, self._lines, self.other_column, rule(), bottom, spacing=7))
        self.other_column.chosen.connect(self._list_column)

    def line_of(self, name: str) -> StepLine:
        return next(line for line in self.lines if line.name == name and not line.field.isHidden())

    def show_reasons(self, reasons: Reasons) -> None:
        before, self._reasons = self._reasons, reasons
        schema = reasons.run.dataset.schema
        is_other_row = before is None or not _is_same_row(before, reasons)
        is_typing = any(line.field.hasFocus() for line in self.lines)
        if is_other_row or (before is not None and before.run is not reasons.run and not is_typing):
            self.listed, self._amount_width = reasons.worth_listing(), 0
            widest = max(text_width(reasons.text_of(each), theme.font(12)) for each in self.listed)
            self._field_width = min(max(widest + 18, _FIELD_WIDTHS[0]), _FIELD_WIDTHS[1])
        self._show_steps(reasons, is_other_row)
        others = {each: name for each, name in enumerate(schema.names) if each not in self.listed}
        self.other_column.show_options(others, None)
        self.other_column.setVisible(bool(others))
        self._show_ends(reasons)

    def _show_steps(self, reasons: Reasons, is_other_row: bool) -> None:
        dataset, steps, changed = reasons.run.dataset, reasons.steps(self.listed), reasons.changed
        stops = [*(step.start for step in steps), reasons.explained]
        low, high = min(stops), max(stops)
        span = (low - 1, high + 1) if high == low or is_nothing(dataset, high - low) else (low, high)
        # There is room for a step across the whole target, so that a larger one does not move the fields.
        reach = 0.99 if dataset.classes else dataset.target_range[1] - dataset.target_range[0]
        texts = [change_text(dataset, amount) for amount in (reach, *(step.amount for step in steps))]
        widths = [text_width(text, theme.font(12, bold=True)) + 2 for text in texts]
        self._amount_width = max(self._amount_width, *widths)
        self._have_lines(len(steps))
        for line, step in zip(self.lines, steps, strict=False):
            if step.kind == "column":
                (feature,) = step.features
                ink = theme.ACCENT if feature in changed else theme.INK
                line.field.setReadOnly(not self.can_type)
                line.field.setFixedWidth(self._field_width)
                line.field.show_value(dataset.schema[feature], reasons.text_of(feature), ink, is_other_row)
            else:
                line.error.hide()
            line.show_step(reasons, step, span, self._amount_width)

    def _have_lines(self, count: int) -> None:
        while len(self.lines) < count:
            self.lines.append(line := StepLine())
            line.value_typed.connect(self._change)
            self._lines.addWidget(line)
            tab_through(self.explained_class, *(each.field for each in self.lines))
        for place, line in enumerate(self.lines):
            line.setVisible(place < count)

    def _show_ends(self, reasons: Reasons) -> None:
        dataset, label = reasons.run.dataset, reasons.contributions.label
        self.average.set_text(amount_text(dataset, reasons.contributions.average))
        self.end_name.set_text(end_name(reasons))
        self.end.set_text(amount_text(dataset, reasons.explained))
        self.explained_class.setVisible(label is not None)
        if label is not None:
            # The least likely classes are left out only where there are too many to list.
            labels = {label, *largest(reasons.prediction + 1, _MOST_CLASSES)}
            names = [dataset.classes[each] for each in sorted(labels)]
            self.explained_class.show_options({name: name for name in names}, dataset.classes[label])

    def _list_column(self, feature: int) -> None:
        if self._reasons is not None:
            self.listed.append(feature)
            self.show_reasons(self._reasons)
            field = self.lines[len(self.listed) - 1].field
            field.setFocus()
            field.selectAll()

    def _change(self, name: str, text: str) -> None:
        if self._reasons is not None:
            schema = self._reasons.run.dataset.schema
            feature = schema.position(name)
            is_own = encode_text(schema[feature], text) == self._reasons.own[0, feature]
            self.value_changed.emit(name, None if is_own else text)


def _is_same_row(one: Reasons, other: Reasons) -> bool:
    return one.run.dataset is other.run.dataset and one.row == other.row
