"""What the reader decided about a file, a live preview, and ways to decide otherwise."""

from functools import partial
from typing import Any, cast

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from forestviz.errors import DataError
from forestviz.gui.files.preview import Preview
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import Dropdown, dialog_buttons, temporary_menu
from forestviz.gui.widgets.text import CENTRE, Line, Paragraph, aside, literal
from forestviz.table.reading import ImportProblem, Loaded, Overrides, load_table
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source
from forestviz.text.language import tr, translatable, trn, trn_as
from forestviz.workers import Cancel

Outcome = tuple[Loaded | None, Source | DataError]  # A table can be read, and so previewed, yet be of no use.

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5", "shift_jis", "euc-kr")
_READ_AS = {
    Kind.NUMBER: translatable("Read as numbers"),
    Kind.DATE: translatable("Read as dates"),
    Kind.TIME: translatable("Read as times"),
    Kind.MONTH: translatable("Read as months"),
    Kind.CATEGORY: translatable("Read as text"),
    Kind.ORDERED: translatable("Read as ordered text"),
}
_PREVIEW_ROWS = 1000


def _choices() -> dict[str, tuple[str, dict[Any, str]]]:
    """The label and the options of each override."""
    separators = {
        ",": tr("Comma"),
        ";": tr("Semicolon"),
        "\t": tr("Tab"),
        "|": tr("Vertical bar"),
        " ": tr("Space"),
    }
    return {
        "sheet": (tr("Sheet"), {}),
        "encoding": (tr("Encoding"), {name: name for name in _ENCODINGS}),
        "separator": (tr("Separator"), separators),
        "skip_lines": (tr("Lines above the table"), {count: str(count) for count in range(21)}),
        "header": (tr("First row"), {True: tr("Names"), False: tr("Values")}),
        "header_rows": (tr("Rows in the header"), {count: str(count) for count in range(1, 6)}),
        "decimal": (tr("Decimal mark"), {".": tr("Point"), ",": tr("Comma")}),
        "day_first": (tr("Dates"), {True: tr("Day first"), False: tr("Month first")}),
    }


class ImportDialog(QDialog):
    chosen = Signal(object)  # A Source.

    def __init__(self, origin: Origin, runner: JobRunner, parent: QWidget) -> None:
        super().__init__(parent)
        self._origin = origin
        self._runner = runner
        self._source: Source | None = None
        self.setWindowTitle(tr("Import {name}", name=origin.file.name))
        self.setObjectName("scrolled")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 540)

        self._form = QFormLayout(verticalSpacing=8)
        self.choices = {name: Dropdown(label) for name, (label, _) in _choices().items()}
        for name, dropdown in self.choices.items():
            dropdown.setMinimumWidth(150)
            dropdown.setPlaceholderText(tr("Automatic"))
            dropdown.chosen.connect(partial(self._change, name))
            self._form.addRow(_label(_choices()[name][0]), dropdown)
            self._form.setRowVisible(dropdown, False)
        self.missing = QLineEdit()
        self.missing.setToolTip(
            tr("Texts that mean a missing value, besides a blank cell. Separate them with semicolons.")
        )
        self.missing.editingFinished.connect(self._change_missing)
        self._form.addRow(_label(tr("Missing values")), self.missing)

        self.cause = Paragraph(size=13)
        self.notes = Paragraph("callout")
        self.summary = aside()
        self.fixes: list[QPushButton] = []
        self._fix_row = row(None)
        self._trouble = boxed(column(self.cause, self._fix_row, margins=(12, 10, 12, 10)), "banner")
        self._trouble.hide()
        self.preview = Preview()
        self._hint = aside(tr("The preview appears once the file can be read."), CENTRE)
        self.preview.viewport().setLayout(column(self._hint))
        self.preview.horizontalHeader().sectionClicked.connect(self._offer_kinds)
        buttons, self.open_button = dialog_buttons(self, tr("Open"), self._open)
        self.finished.connect(runner.cancel)

        left = boxed(column(self._form, self.notes, None))
        left.setFixedWidth(300)
        body = row(left, column(self._trouble, self.preview), spacing=16)
        self.setLayout(column(body, row(self.summary, None, buttons), spacing=12, margins=(16, 16, 16, 14)))
        self._read({})

    def _change(self, name: str, value: Any) -> None:
        self._read({name: value})

    def _change_missing(self) -> None:
        if self.missing.isModified():
            self._read(
                {"missing": [marker.strip() for marker in self.missing.text().split(";") if marker.strip()]}
            )

    def _offer_kinds(self, section: int) -> None:
        name = self.preview.frame.columns[section]
        header = self.preview.horizontalHeader()
        menu = temporary_menu(self)
        for kind, label in _READ_AS.items():
            kinds = {**self._origin.overrides.get("kinds", {}), name: kind.value}
            menu.addAction(tr(label), partial(self._change, "kinds", kinds))
        corner = header.rect().bottomLeft()
        corner.setX(header.sectionViewportPosition(section))
        menu.popup(header.mapToGlobal(corner))

    def _read(self, changes: Any) -> None:
        overrides = dict(self._origin.overrides)
        if changes.keys() & {
            "sheet",
            "separator",
            "skip_lines",
            "header",
            "header_rows",
        }:  # The columns will be others.
            overrides.pop("kinds", None)
        self._origin = Origin(self._origin.file, cast(Overrides, overrides | changes))
        self.missing.setText("; ".join(self._origin.overrides.get("missing", ["?"])))
        self.open_button.setEnabled(False)
        self.summary.set_text(tr("Reading…"))
        self._runner.submit(partial(_attempt, self._origin), self._show)

    def _show(self, outcome: Outcome) -> None:
        loaded, result = outcome
        self._source = result if isinstance(result, Source) else None
        self.open_button.setEnabled(self._source is not None)
        if known := loaded or (result if isinstance(result, ImportProblem) else None):
            self._show_choices({**known.decided, **self._origin.overrides}, known.sheets)
        self._trouble.setVisible(isinstance(result, DataError))
        if isinstance(result, DataError):
            self._show_trouble(result)

        frame = pd.DataFrame() if loaded is None else loaded.frame
        self.preview.show_frame(frame.iloc[:_PREVIEW_ROWS])
        self._hint.setVisible(loaded is None)
        self.notes.set_text("" if loaded is None else "\n".join(loaded.notes))
        summary = tr(
            "{rows}, {columns}. Click a column's name to change its kind.",
            rows=trn_as("of a table", "{count} row", "{count} rows", len(frame)),
            columns=trn("{count} column", "{count} columns", frame.shape[1]),
        )
        self.summary.set_text("" if loaded is None else summary)

    def _show_choices(self, values: dict[str, Any], sheets: tuple[str, ...]) -> None:
        if values.get("header"):
            values = {"header_rows": 1, **values}
        for name, dropdown in self.choices.items():
            if name in values:  # A control stays once shown, so that a wrong choice can be taken back.
                options = {sheet: sheet for sheet in sheets} if name == "sheet" else _choices()[name][1]
                value = values[name]
                dropdown.show_options(
                    options if value in options or value is None else {value: str(value), **options}, value
                )
                self._form.setRowVisible(dropdown, True)

    def _show_trouble(self, error: DataError) -> None:
        self.cause.set_text(error.cause if isinstance(error, ImportProblem) else str(error))
        while self.fixes:
            self.fixes[-1].hide()
            self.fixes.pop().deleteLater()
        for label, overrides in error.fixes if isinstance(error, ImportProblem) else ():
            self.fixes.append(QPushButton(literal(label), autoDefault=False))
            self.fixes[-1].clicked.connect(lambda _=False, overrides=overrides: self._read(overrides))
            self._fix_row.insertWidget(len(self.fixes) - 1, self.fixes[-1])

    def _open(self) -> None:
        if self.open_button.isEnabled():
            self.chosen.emit(self._source)
            self.accept()


def _label(text: str) -> Line:
    label = Line(text)
    label.setFixedSize(134, 28)
    return label


def _attempt(origin: Origin, cancel: Cancel) -> Outcome:
    loaded, origin = None, origin.stamped()
    try:
        loaded = load_table(origin.file, **origin.overrides)
        return loaded, Source.read(loaded, origin)
    except DataError as error:
        return loaded, error
