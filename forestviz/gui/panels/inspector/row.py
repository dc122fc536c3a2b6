"""The selected row: its prediction, and the reasons for it."""

from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from forestviz.analysis.explain.reasons import Reasons
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.rows.what_if import Case
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.panels.inspector.range_line import RangeLine
from forestviz.gui.panels.inspector.row_details import RowDetails
from forestviz.gui.panels.inspector.waterfall import Waterfall
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Line, Paragraph, aside, text_width, tip
from forestviz.table.kinds import cell_text
from forestviz.text.descriptions.decision import rule_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.reasons import (
    amount_text,
    answer_text,
    comparison,
    reasons_text,
    sureness,
    truth_of,
    why_sentence,
)
from forestviz.text.language import tr
from forestviz.text.phrases import labelled

_ANSWER_SIZES = 26, 20, 16
_ANSWER_WIDTH = 112
_LONGEST_BESIDE = 6  # Characters of a number.
_MOST_IDENTIFIERS = 3


def new_case_button(controller: Controller) -> QPushButton:
    button = QPushButton(tr("New case"))
    button.setToolTip(tip(tr("Start from a typical row, and type in your own values")))
    button.clicked.connect(lambda: controller.selection.start_new_case())
    return button


class RowPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._watch = Watch()
        self.reasons: Reasons | None = None
        self.answer = Line(size=_ANSWER_SIZES[0], bold=True)
        self.sureness = aside()
        self.range = RangeLine(controller.store)
        self.comparison = aside()
        self.identifiers = aside()
        self.sentence = Paragraph("callout")
        self.waterfall = Waterfall()
        self.reset = flat_button(tr("Reset"), tr("Go back to the row's own values"))
        self.reset.setObjectName("link")
        self.reset.setStyleSheet("padding: 0")
        self.reset.setFixedHeight(self.comparison.sizeHint().height())
        self.notes = Paragraph(size=11, muted=True)
        self.details = RowDetails(controller)
        self.new_case = new_case_button(controller)
        self.copy = QPushButton(tr("Copy reasons"))
        self.footer = boxed(row(self.new_case, self.copy))
        compared = row(self.comparison, self.reset, None, spacing=2)
        self._beside = column(None, self.sureness, self.range, compared, None, spacing=0)
        top = boxed(row(self.answer, self._beside, None, spacing=12))
        top.setFixedHeight(38)
        self._headline = column(top, self.identifiers, spacing=0)
        self._advice = Line(tr("Type a new value to see how the prediction changes."), 11, colour=theme.MUTED)
        self._why = boxed(column(self.sentence, self.waterfall, self._advice, self.notes))
        self.setLayout(column(self._headline, self._why, self.details))
        selection = controller.selection
        self.waterfall.value_changed.connect(selection.change_value)
        self.waterfall.explained_class.chosen.connect(lambda name: selection.select(explained_class=name))
        self.reset.clicked.connect(lambda: selection.select(what_if=()))
        self.copy.clicked.connect(self._copy)

    def show_reasons(self, reasons: Reasons) -> None:
        self.reasons = reasons
        layout = self._controller.store.state.layout
        if self._watch("reasons", reasons, theme.is_dark(), layout.inspector_parts):
            self._why.setVisible(layout.inspects("contributions", "what_if"))
            self._advice.setVisible(layout.inspects("what_if"))
            self._show_answer(reasons)
            self._show_sentence(reasons)
            self.sentence.setVisible(layout.inspects("contributions"))
            self.waterfall.can_type = layout.inspects("what_if")
            self.waterfall.show_reasons(reasons)
            self.reset.setVisible(bool(reasons.changed))
            rule = rule_text(reasons.run.decision, reasons.run.model.classes)
            self.notes.set_text(joined(*reasons.notes, rule, *reasons.contributions.notes))
        self.details.show_reasons(reasons)

    def _show_answer(self, reasons: Reasons) -> None:
        dataset = reasons.run.dataset
        answer = answer_text(reasons.run, reasons.prediction)
        fitting = (
            size for size in _ANSWER_SIZES if text_width(answer, theme.font(size, True)) <= _ANSWER_WIDTH
        )
        self.answer.set_size(next(fitting, _ANSWER_SIZES[-1]))
        self.answer.set_text(answer)
        self.answer.least_width = _ANSWER_WIDTH
        self.sureness.set_text(sureness(reasons) if dataset.classes else "")
        self.sureness.setVisible(bool(dataset.classes))
        self._place_range(dataset)
        self.range.show_for(reasons)
        is_wrong = dataset.classes and not reasons.changed and truth_of(dataset, reasons.row) != answer
        self.comparison.set_text("")  # A line takes a new colour only with a new text.
        self.comparison.set_text(comparison(reasons), theme.DANGER if is_wrong else theme.MUTED)
        self.comparison.setVisible(bool(self.comparison.text))
        self.identifiers.set_text(_identifiers(reasons))
        self.identifiers.setVisible(bool(self.identifiers.text))

    def _place_range(self, dataset: Dataset) -> None:
        """Beside the prediction, or under it if the target's numbers are long."""
        if self._watch("range", dataset):
            is_long = any(len(amount_text(dataset, end)) > _LONGEST_BESIDE for end in dataset.target_range)
            for layout in (self._headline, self._beside):
                layout.removeWidget(self.range)
            (self._headline if is_long else self._beside).insertWidget(1, self.range)

    def _show_sentence(self, reasons: Reasons) -> None:
        """It keeps its height while values are changed, so that the fields below it stay in place."""
        sentence, width = self.sentence, self.width()
        is_new = self._watch("sentence", reasons.run.dataset, reasons.row)
        held = sentence.height()
        sentence.setMinimumHeight(0)
        if is_new:
            sentence.set_text("\n\n")
            held = sentence.heightForWidth(width)
        sentence.set_text(why_sentence(reasons))
        if not is_new and sentence.heightForWidth(width) > held:
            sentence.set_text(why_sentence(reasons, most=1))
        sentence.setMinimumHeight(held)

    def _copy(self) -> None:
        if self.reasons is not None:
            QApplication.clipboard().setText(
                reasons_text(self.reasons, self.waterfall.listed, self.range.found)
            )
            self._controller.status.announce(tr("Copied the reasons"))


def _identifiers(reasons: Reasons) -> str:
    """The row's names and numbers, which the model does not read."""
    dataset = reasons.run.dataset
    if isinstance(reasons.row, Case):
        return ""
    frame, at = dataset.source.frame, dataset.table_rows[reasons.row]
    names = [
        name
        for name, trait in dataset.source.traits.items()
        if trait.flaw == "identifier" and name not in dataset.schema.names
    ]
    return " · ".join(labelled(name, cell_text(frame[name].iloc[at])) for name in names[:_MOST_IDENTIFIERS])
