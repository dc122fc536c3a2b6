"""The dialog in which a column's formula is written."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGraphicsOpacityEffect, QLineEdit, QWidget

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.rows.formula_preview import Preview, preview_of, usable_columns
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.boxes import boxed, column, row, rule
from forestviz.gui.widgets.controls import Dropdown, dialog_buttons
from forestviz.gui.widgets.formula_field import FormulaField
from forestviz.gui.widgets.formula_preview import FirstRows, Spread
from forestviz.gui.widgets.text import Line, Paragraph
from forestviz.table.formulas.columns import Formula, name_after
from forestviz.table.formulas.tokens import written_name
from forestviz.table.formulas.tree import FormulaError
from forestviz.text.descriptions.formulas import CURSOR, insertions, preview_facts
from forestviz.text.language import tr
from forestviz.text.messages.formulas import name_is_taken

_MOST_NOTES = 3
_LAST_NUMBER = re.compile(r"(?<=[<>=] )-?[\d.]+$")


def ask_for_formula(
    controller: Controller, parent: QWidget, text: str = "", replacing: str | None = None
) -> None:
    if (dataset := controller.store.state.results.dataset) is not None:
        FormulaDialog(controller, dataset, text, replacing, parent).open()


class FormulaDialog(QDialog):
    def __init__(
        self, controller: Controller, dataset: Dataset, text: str, replacing: str | None, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._controller = controller
        self._dataset = dataset
        self._before = None if replacing is None else dataset.source.formulas[replacing].formula
        self._replacing = replacing
        self._runner = controller.store.new_runner()
        self._outcome: Preview | FormulaError | None = None  # None while it is being worked out.
        self._is_submitted = False
        self.setWindowTitle(tr("New column") if replacing is None else tr("Change the formula"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.formula = FormulaField(text if self._before is None else self._before.text)
        self.columns = _inserter(
            tr("Insert a column"),
            {written_name(name): name for name in usable_columns(dataset, replacing).columns},
        )
        self.functions = _inserter(
            tr("Insert a function"),
            {
                each: f"{each.replace(CURSOR, '').strip()}  –  {meaning}"
                for each, meaning in insertions().items()
            },
        )
        self.name = QLineEdit()
        self.name.setAccessibleName(tr("Name"))
        self.as_target = QCheckBox(tr("Predict this column"))
        self.problem = Paragraph("problem")
        self.notes = Paragraph("notice", 11)
        self.facts = Paragraph(muted=True)
        self.rows = FirstRows()
        self.spread = Spread()
        self._fade = QGraphicsOpacityEffect(self, opacity=0.35)
        buttons, self.add = dialog_buttons(
            self, tr("Add the column") if replacing is None else tr("Change"), self._submit
        )
        self._arrange(buttons)
        self._start_from(self._before)
        self.columns.chosen.connect(self.formula.insert_name)
        self.functions.chosen.connect(self.formula.insert_function)
        self.formula.textChanged.connect(self._ask_for_preview)
        self.name.textChanged.connect(self._show_outcome)
        self.finished.connect(self._runner.cancel)
        self._ask_for_preview()

    def _arrange(self, buttons: QWidget) -> None:
        pictures = boxed(row(self.rows, self.spread, spacing=20))
        pictures.setGraphicsEffect(self._fade)
        writing = column(
            Line(tr("Formula"), bold=True), self.formula, row(self.columns, self.functions), spacing=6
        )
        naming = row(Line(tr("Name"), bold=True), self.name, self.as_target, spacing=12)
        preview = column(self.problem, self.facts, pictures, self.notes, None, spacing=6)
        self.setLayout(
            column(writing, naming, rule(), preview, buttons, spacing=12, margins=(16, 14, 16, 14))
        )
        self.resize(640, 500)

    def _start_from(self, before: Formula | None) -> None:
        self.formula.setFocus()
        if before is None:
            return
        self.as_target.setVisible(before.name != self._dataset.task.target)
        if before.has_own_name:
            self.name.setText(before.name)
        if number := _LAST_NUMBER.search(before.text):  # A cut is what most often changes.
            self.formula.select(number.span())

    @property
    def _text(self) -> str:
        return self.formula.toPlainText()

    @property
    def _name(self) -> str:
        return self.name.text().strip() or name_after(self._text)

    def _ask_for_preview(self) -> None:
        self._outcome = None
        self._is_submitted = False
        self.add.setEnabled(True)  # Enter need not wait for the preview.
        self.name.setPlaceholderText(name_after(self._text))
        self._runner.submit(partial(preview_of, self._dataset, self._text, self._replacing), self._take)

    def _take(self, outcome: Preview | FormulaError) -> None:
        self._outcome = outcome
        self._show_outcome()
        if self._is_submitted:
            self._submit()

    def _problem(self) -> str:
        if isinstance(self._outcome, FormulaError):
            return str(self._outcome)
        is_taken = self._name in self._dataset.source.traits and self._name != self._replacing
        return name_is_taken(self._name) if is_taken else ""

    def _show_outcome(self) -> None:
        if (outcome := self._outcome) is None:
            return
        is_begun = self._text.strip() not in (
            "",
            self._name if self._name in self._dataset.source.traits else "",
        )
        self.add.setEnabled(not self._problem())
        self.problem.set_text(self._problem() if is_begun or self.name.text() else "")
        self._fade.setEnabled(isinstance(outcome, FormulaError))
        if isinstance(outcome, FormulaError):
            self.formula.underline(outcome.span)
            self.facts.set_text(
                ""
                if self.problem.text()
                else tr("Use columns, numbers, text in quotes, + − * / ^ and comparisons such as > or =.")
            )
            self.notes.set_text("")
            return
        self.formula.underline((0, 0))
        self.facts.set_text(preview_facts(outcome))
        self.notes.set_text("\n".join(outcome.notes[:_MOST_NOTES]))
        self.rows.show_preview(outcome)
        self.spread.show_preview(outcome, Palette.of(self._dataset))

    def _submit(self) -> None:
        self._is_submitted = self._outcome is None
        if self._outcome is None or self._problem():
            return
        formula = Formula(self._name, self._text.strip())
        if (
            self._before is not None and self._before.text == formula.text
        ):  # It keeps the kind that it was given.
            formula = replace(self._before, name=formula.name)
        self._controller.table.set_formula(formula, self._replacing, self.as_target.isChecked())
        self.accept()


def _inserter(title: str, options: dict[str, str]) -> Dropdown:
    dropdown = Dropdown(title)
    dropdown.setPlaceholderText(title)
    dropdown.show_options(options, None)
    dropdown.chosen.connect(lambda: dropdown.setCurrentIndex(-1))
    return dropdown
