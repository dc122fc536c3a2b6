"""Copy as Python. A table that is in no file can be saved beside the script, which then stays short."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from forestviz.errors import SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.document import Document
from forestviz.gui.files.locations import ask_to_save
from forestviz.storage.script import can_carry, needs_table_file, save_script, write_script
from forestviz.text.descriptions.history import no_refit
from forestviz.text.language import tr, trn


def copy_script(controller: Controller, document: Document, window: QWidget) -> None:
    if (run := controller.store.state.shown.run) is None:
        return
    if (recipe := run.as_made) is None:
        controller.status.report(SettingError(no_refit()))
        return
    project, threshold = document.file_with(recipe.source), run.decision.by_name(run.model.classes)

    def copy() -> None:
        QApplication.clipboard().setText(write_script(recipe, project, threshold))
        controller.status.announce(tr("Copied a Python script that trains this model again"))

    def save(path: Path) -> None:
        doing = tr("Writing {name}…", name=path.name)
        controller.io_queue.run(
            doing, lambda cancel: save_script(path, recipe, threshold), partial(saved, path)
        )

    def saved(path: Path, table: Path) -> None:
        QApplication.clipboard().setText(write_script(recipe, table, threshold))
        controller.status.announce(
            tr("Saved {path}, with {table} beside it, and copied the script", path=path, table=table.name)
        )

    if project is None and needs_table_file(recipe.source):
        ask = partial(
            ask_to_save, window, tr("Save the script"), document.stem, {".py": tr("Python script")}, save
        )
        _offer(window, len(recipe.source.frame), ask, copy if can_carry(recipe.source) else None)
    else:
        copy()


def _offer(window: QWidget, n_rows: int, save: Callable[[], None], copy: Callable[[], None] | None) -> None:
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, tr("Copy as Python"), tr("Save the table beside the script?"), parent=window
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    cause = trn(
        "No file holds this table as it is now, so the script would have to contain its {count} row.",
        "No file holds this table as it is now, so the script would have to contain its {count} rows.",
        n_rows,
    )
    box.setInformativeText(cause)
    box.setDefaultButton(both := box.addButton(tr("Save both…"), QMessageBox.ButtonRole.AcceptRole))
    both.clicked.connect(save)
    if copy is not None:
        box.addButton(tr("Copy with the rows inside"), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            copy
        )
    box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.open()
