"""Figures, rows, trees and scripts, to a file or the clipboard."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.scored_table import ScoredTable, own_scored_table
from forestviz.analysis.rows.top_reasons import TopReasons
from forestviz.analysis.rowset import RowSet
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.io_queue import IoQueue
from forestviz.gui.files.document import Document
from forestviz.gui.files.figure_dialog import FigureDialog
from forestviz.gui.files.figure_size import preset_names, remembered_size
from forestviz.gui.files.locations import ask_to_save
from forestviz.gui.files.pane_figure import PaneFigure, export_figure, nothing_to_draw, size_remark
from forestviz.gui.files.script_export import copy_script
from forestviz.gui.widgets.controls import temporary_menu
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.storage.atomic import write_bytes
from forestviz.storage.rules import write_trees
from forestviz.storage.spreadsheet import write_rows
from forestviz.text.descriptions.models import tree_name
from forestviz.text.language import tr, translatable, trn
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel

N_REASONS = 3
_PICTURES = {
    ".png": translatable("PNG image"),
    ".svg": translatable("SVG drawing"),
    ".pdf": translatable("PDF page"),
}
_PICTURE_ACTIONS = {
    ".png": translatable("Save as PNG…"),
    ".svg": translatable("Save as SVG…"),
    ".pdf": translatable("Save as PDF…"),
}
_TABLES = {
    ".csv": translatable("CSV"),
    ".xlsx": translatable("Excel workbook"),
    ".parquet": translatable("Parquet"),
}
_TREES = {".txt": translatable("Rules"), ".dot": translatable("Graphviz DOT")}


class Exports(QObject):
    def __init__(self, controller: Controller, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self._store = controller.store
        self._io_queue = controller.io_queue
        self._status = controller.status
        self._document = document
        self._window = window
        self.adds_reasons = False  # To exported rows.

    def ask(self, title: str, name: str, kinds: dict[str, str], then: Callable[[Path], None]) -> None:
        ask_to_save(
            QApplication.activeModalWidget() or self._window,
            title,
            f"{self._document.stem} {name}",
            kinds,
            then,
        )

    def offer(self, pane: Pane) -> None:
        """The menu under a pane's own button."""
        menu = temporary_menu(self._window)
        self.fill_menu(menu, pane)
        menu.popup(pane.export_button.mapToGlobal(pane.export_button.rect().bottomLeft()))

    def fill_menu(self, menu: QMenu, pane: Pane) -> None:
        if (rows := pane.listed()) is not None:
            menu.addAction(tr("Save the listed rows…"), partial(self.save_rows, rows))
            return
        menu.addAction(tr("Copy as an image"), partial(self.copy_figure, pane))
        for suffix, label in _PICTURE_ACTIONS.items():
            menu.addAction(tr(label), partial(self._ask_for_figure, pane, suffix))
        menu.addSeparator()
        size = preset_names()[remembered_size().preset]
        menu.addAction(tr("Size and preview ({size})…", size=size), partial(self._preview, pane))
        menu.setEnabled(self._store.state.shown.routed is not None)

    # Figures

    def _ask_for_figure(self, pane: Pane, suffix: str) -> None:
        kinds = _translated({suffix: _PICTURES[suffix]} | _PICTURES)
        self.ask(tr("Save the figure"), pane.title.text.lower(), kinds, partial(self.save_figure, pane))

    def _preview(self, pane: Pane) -> None:
        dialog = FigureDialog(self._controller, pane, self._window)
        dialog.save_asked.connect(partial(self._ask_for_figure, pane, ".png"))
        dialog.copy_asked.connect(partial(self.copy_figure, pane))
        dialog.open()

    def copy_figure(self, pane: Pane) -> None:
        def start(made: PaneFigure) -> None:
            image = made.figure.later(Figure.image)
            self._io_queue.run(tr("Drawing…"), lambda cancel: image(), partial(put, size_remark(made)))

        def put(remark: str, image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._status.announce(
                tr("Copied the image. {remark}", remark=remark) if remark else tr("Copied the image")
            )

        self._draw(pane, start)

    def save_figure(self, pane: Pane, path: Path) -> None:
        def start(made: PaneFigure) -> None:
            self.write(
                path, partial(write, made.figure.encoded_later(path.suffix.lower()), size_remark(made))
            )

        def write(data: Callable[[], bytes], remark: str, cancel: Cancel) -> str:
            write_bytes(path, data())
            return remark

        self._draw(pane, start)

    def _draw(self, pane: Pane, then: Callable[[PaneFigure], None]) -> None:
        def take(made: PaneFigure | None) -> None:
            self._status.announce(nothing_to_draw()) if made is None else then(made)

        export_figure(self._controller, pane, remembered_size(), take)

    def write(self, path: Path, work: Callable[[Cancel], str | None]) -> None:
        """`work` may return a remark."""
        write_file(self._io_queue, path, work)

    # Rows

    def save_rows(self, rows: RowSet | None = None) -> None:
        state = self._store.state
        if (dataset := state.results.dataset) is not None:
            self.save_scored_table(
                tr("predictions") if rows is None else tr("rows"),
                partial(own_scored_table, dataset, state.fresh_run),
                rows,
                state.fresh_run if self.adds_reasons else None,
            )

    def save_selected_rows(self) -> None:
        if (rows := self._store.state.highlighted_rows) is not None:
            self.save_rows(RowSet(rows.rows[rows.rows.argsort()], rows.name))

    def save_scored_table(
        self,
        name: str,
        make: Callable[[Cancel], ScoredTable],
        rows: RowSet | None = None,
        explained: Run | None = None,
    ) -> None:
        """With a run to explain, each row gets its top reasons."""
        chosen = None if rows is None else rows.rows

        def write(path: Path, cancel: Cancel) -> Iterator[float | str]:
            """Yields how far the reasons have come, and at last the announcement."""
            scored_table, remarks = make(cancel), []
            if explained is None:
                frame = scored_table.for_export(chosen)
            else:
                top_reasons = TopReasons(explained, scored_table, chosen, N_REASONS)
                yield from top_reasons.compute(cancel)
                frame = top_reasons.table()
                if "predicted by" in scored_table.added:
                    remarks.append(
                        tr("The reasons come from all the trees, even where the prediction is out of bag.")
                    )
            if (note := write_rows(path, frame, cancel)) is not None:
                remarks.append(str(note))
            yield _saved(path, run_together(remarks))

        def start(path: Path) -> None:
            self._io_queue.run(tr("Writing {name}…", name=path.name), partial(write, path), self._tell)

        title = (
            tr("Save the predictions")
            if rows is None
            else trn("Save {count} row", "Save {count} rows", len(rows.rows))
        )
        self.ask(title, name, _translated(_TABLES), start)

    def _tell(self, news: float | str) -> None:
        if isinstance(news, str):
            self._status.announce(news)
        else:
            self._io_queue.show_activity(tr("Finding each row's reasons… {share}", share=f"{news:.0%}"))

    # Text

    def save_trees(self, every: bool) -> None:
        state = self._store.state
        if (run := state.shown.run) is None:
            return
        indices = range(len(run.model.trees)) if every else [state.tree_index]
        trees = {index: tree_name(run.model, index) for index in indices}
        name = tr("trees") if len(trees) > 1 else trees[indices[0]].lower()
        self.ask(
            trn("Save {count} tree", "Save {count} trees", len(trees)),
            name,
            _translated(_TREES),
            lambda path: self.write(path, partial(write_trees, path, run, trees)),
        )

    def copy_script(self) -> None:
        copy_script(self._controller, self._document, self._window)


def write_file(io_queue: IoQueue, path: Path, work: Callable[[Cancel], str | None]) -> None:
    io_queue.run(tr("Writing {name}…", name=path.name), lambda cancel: _saved(path, work(cancel)))


def reasons_tip() -> str:
    return tr(
        "Adds the {count} columns that moved each prediction most, with their values and contributions "
        "(SHAP values). This can take minutes for a large forest.",
        count=N_REASONS,
    )


def _saved(path: Path, remark: str | None) -> str:
    if remark:
        return tr("Saved {path}. {remark}", path=path, remark=remark)
    return tr("Saved {path}", path=path)


def _translated(kinds: dict[str, str]) -> dict[str, str]:
    return {suffix: tr(name) for suffix, name in kinds.items()}
