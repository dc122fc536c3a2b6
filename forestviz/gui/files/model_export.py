"""The dialog that exports the model, or the rules that imitate it, with a preview of the result."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from forestviz.analysis.explain.rules import rules_of
from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError
from forestviz.exporters.writers.dialects import DIALECTS
from forestviz.exporters.writers.sql import Query
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.exports import Exports
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import Dropdown, Segments, dialog_buttons
from forestviz.gui.widgets.text import Line, Paragraph
from forestviz.storage.atomic import write_bytes
from forestviz.storage.model_files import model_bytes
from forestviz.text.descriptions.model_export import format_names, how_to_use, size_text, what_it_holds
from forestviz.text.language import tr
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel

_PREVIEW_BYTES, _PREVIEW_WIDTH = 40_000, 400
_MOST_COPIED = 5_000_000  # Bytes. Programs stall when more is pasted into them.
_MOST_KEYS = 200


class _Request(NamedTuple):
    n_rules: int  # 0 for the model itself.
    suffix: str
    query: Query


class _Export(NamedTuple):
    data: bytes  # Empty if it was refused.
    about: str  # What it holds, or why it was refused.
    preview: str = ""


def ask_for_model_export(controller: Controller, exports: Exports) -> None:
    if (run := controller.store.state.shown.run) is not None:
        ModelExportDialog(controller, exports, run).open()


class ModelExportDialog(QDialog):
    def __init__(self, controller: Controller, exports: Exports, run: Run) -> None:
        parent = exports.parent()
        assert isinstance(parent, QWidget)
        super().__init__(parent)
        self._controller = controller
        self._exports = exports
        self._run = run
        self._runner = controller.store.new_runner("pane")
        self._export: _Export | None = None
        source, n_rules = run.dataset.source, controller.store.state.view.n_rules
        keys = [name for name, trait in source.traits.items() if trait.flaw == "identifier"][:1]
        table = source.name.partition(".")[0] or Query.table
        self._request = _Request(0, ".sql", Query(table, keep=tuple(keys)))
        self.setWindowTitle(tr("Export the model"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.subject = Segments({0: tr("The model"), n_rules: tr("Its rules")})
        self.format = Segments(format_names())
        self.engine = Dropdown(tr("Database"))
        self.table = QLineEdit(table)
        self.table.setAccessibleName(tr("Table"))
        self.key = Dropdown(tr("Also return"))
        self.about = Paragraph()
        self.usage = Paragraph(muted=True)
        self.problem = Paragraph("problem")
        self.preview = _preview_box()
        buttons, self.save = dialog_buttons(self, tr("Save…"), self._ask_where)
        self.copy = buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        self._arrange(buttons)

        self.subject.show_value(self._request.n_rules)
        self.format.show_value(self._request.suffix)
        self.engine.show_options({name: each.title for name, each in DIALECTS.items()}, Query.dialect)
        raw = [name for name in dict.fromkeys([*keys, *source.traits]) if name not in source.formulas]
        choices = {(): tr("No other column")} | {(name,): name for name in raw[:_MOST_KEYS]}
        self.key.show_options(choices, self._request.query.keep)
        self.subject.chosen.connect(lambda count: self._ask(self._request._replace(n_rules=count)))
        self.format.chosen.connect(lambda suffix: self._ask(self._request._replace(suffix=suffix)))
        self.engine.chosen.connect(lambda name: self._change_query(dialect=name))
        self.table.textChanged.connect(lambda name: self._change_query(table=name))
        self.key.chosen.connect(lambda names: self._change_query(keep=names))
        self.copy.clicked.connect(self._copy)
        self.finished.connect(self._runner.cancel)
        self._ask(self._request)

    def _arrange(self, buttons: QWidget) -> None:
        fields = {tr("Database"): self.engine, tr("Table"): self.table, tr("Also return"): self.key}
        labelled = row(*(column(Line(name, bold=True), each, spacing=4) for name, each in fields.items()))
        for place in range(len(fields)):
            labelled.setStretch(place, 1)
        self._query_fields = boxed(labelled)
        choices = row(self.format, None, self.subject)
        result = column(self.problem, self.about, self.usage, self.preview, None, spacing=6)
        result.setStretchFactor(self.preview, 100)
        self.setLayout(
            column(choices, self._query_fields, result, buttons, spacing=12, margins=(16, 14, 16, 14))
        )
        self.resize(680, 540)

    def _change_query(self, **changes: Any) -> None:
        self._ask(self._request._replace(query=replace(self._request.query, **changes)))

    def _ask(self, request: _Request) -> None:
        self._request = request
        self._query_fields.setVisible(request.suffix == ".sql")
        self._show(None)
        self._runner.submit(partial(_exported, self._run, request), self._show)

    def _show(self, export: _Export | None) -> None:
        """None while it is being written."""
        self._export, suffix = export, self._request.suffix
        data, about, preview = export or _Export(b"", tr("Writing the model…"))
        is_refused = export is not None and not data
        self.problem.set_text(about if is_refused else "")
        self.about.set_text("" if is_refused else about)
        self.usage.set_text("" if is_refused else how_to_use(suffix))
        self.save.setEnabled(bool(data))
        self.copy.setVisible(suffix != ".onnx")
        self.copy.setEnabled(0 < len(data) <= _MOST_COPIED)
        self.preview.setVisible(not is_refused)
        self.preview.setPlainText(preview)

    def _copy(self) -> None:
        if self._export is not None:
            QApplication.clipboard().setText(self._export.data.decode())
            self._controller.status.announce(tr("Copied the export"))
            self.accept()

    def _ask_where(self) -> None:
        def save(path: Path) -> None:
            self._exports.write(path, lambda cancel: write_bytes(path, data))
            self.accept()

        if self._export is not None and (data := self._export.data):
            suffix, name = self._request.suffix, tr("rules") if self._request.n_rules else tr("model")
            self._exports.ask(tr("Export the model"), name, {suffix: format_names()[suffix]}, save)


def _preview_box() -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    box.setObjectName("code")
    box.setAccessibleName(tr("Preview"))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return box


def _preview_of(data: bytes, suffix: str) -> str:
    if suffix == ".onnx":
        from forestviz.exporters.writers.onnx_graph import signature_of  # Slow to load.

        data = signature_of(data).encode()
    lines = data[:_PREVIEW_BYTES].decode(errors="ignore").split("\n")
    shown = [line if len(line) <= _PREVIEW_WIDTH else line[:_PREVIEW_WIDTH] + "…" for line in lines]
    return "\n".join(shown) + ("\n…" if len(data) > _PREVIEW_BYTES else "")


def _exported(run: Run, request: _Request, cancel: Cancel) -> _Export:
    from forestviz.estimators import estimator_of  # scikit-learn takes a second to load.

    portable = estimator_of(run).portable()
    rules = rules_of(run, request.n_rules, cancel) if request.n_rules else None
    if rules is not None:
        portable = replace(portable, model=rules.model)
    try:
        data = model_bytes(f"model{request.suffix}", portable, request.query, cancel)
    except DataError as refusal:
        return _Export(b"", str(refusal))
    return _Export(
        data,
        run_together([what_it_holds(run, rules), size_text(len(data))]),
        _preview_of(data, request.suffix),
    )
