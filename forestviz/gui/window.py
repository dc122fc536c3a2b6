"""The one window: its panels, its menus, and its opening and closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QSplitter, QWidget

from forestviz.gui import theme
from forestviz.gui.controller import Controller
from forestviz.gui.crashes import CrashHook
from forestviz.gui.importing.dialog import ImportDialog
from forestviz.gui.page import ModelPage
from forestviz.gui.panels.data.panel import DataPanel
from forestviz.gui.panels.inspector.panel import Inspector
from forestviz.gui.panels.model.panel import ModelPanel
from forestviz.gui.panels.score import ScorePanel
from forestviz.gui.panels.status import StatusBar
from forestviz.gui.store import Store
from forestviz.gui.widgets.boxes import boxed, column, rule, scrolled
from forestviz.gui.widgets.text import tip
from forestviz.resources import ASSETS
from forestviz.table.reading import Pasted
from forestviz.table.roles import Origin, Source
from forestviz.table.samples import SAMPLES

_SIZE = (1440, 900)
_FILE_FILTER = (
    "Tables (*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.arff);;All files (*)"
)
_PANEL_WIDTHS = (262, 300)


class Window(QMainWindow):
    closed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        theme.dress(self)
        self.store = Store(self)
        self._crash_hook = CrashHook(self._report_crash)
        controller = self.controller = Controller(self.store)
        self.data = DataPanel(controller)
        self.model = ModelPanel(controller)
        self.score = ScorePanel(controller)
        self.page = ModelPage(controller)
        self.inspector = Inspector(controller)
        self.status = StatusBar(controller)
        settings = scrolled(column(self.data, rule(), self.model, None, spacing=0))
        self.side = boxed(column(settings, rule(), self.score, spacing=0), "panel")
        self.side.setMinimumWidth(_PANEL_WIDTHS[0])

        screen = self.screen().availableSize()
        is_real = self.screen().name() != ""
        self.resize(
            *((min(_SIZE[0], screen.width()), min(_SIZE[1], screen.height() - 30)) if is_real else _SIZE)
        )
        columns = QSplitter(handleWidth=1)
        columns.setObjectName("columns")
        for part in (self.side, self.page, self.inspector):
            columns.addWidget(part)
        columns.setChildrenCollapsible(False)
        columns.setStretchFactor(1, 1)
        columns.setSizes([_PANEL_WIDTHS[0], self.width() - sum(_PANEL_WIDTHS), _PANEL_WIDTHS[1]])
        self.setCentralWidget(columns)
        self.setStatusBar(self.status)
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        self.setAcceptDrops(True)
        self._add_menus()
        self._import_lane = self.store.new_lane()
        controller.unclear.connect(self._show_import)
        self.page.tree.canvas.setFocus()
        self.store.changed.connect(self._show_table)
        self._show_table()

    @property
    def idle(self) -> bool:
        """True once nothing is running or waiting to be drawn."""
        return not self.store.busy

    def _report_crash(self, error: BaseException) -> None:
        # Not at once: the exception may have come in the middle of painting.
        QTimer.singleShot(0, self, partial(self.store.report, error))

    def _add_menus(self) -> None:
        controller, keys = self.controller, QKeySequence.StandardKey
        files = self.file_menu = self.menuBar().addMenu("&File")
        files.addAction("&Open…", QKeySequence(keys.Open), self._choose_file)
        files.addAction("&Paste a table", QKeySequence(keys.Paste), self._paste)
        self._reread = files.addAction("&Import choices…", self._read_again)
        files.addSeparator()
        files.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)

        self.samples = self.menuBar().addMenu("&Samples")
        self.samples.setToolTipsVisible(True)
        for sample in SAMPLES:
            self.samples.addAction(sample.title, partial(controller.open, sample.path)).setToolTip(
                tip(sample.credit)
            )

        model = self.menuBar().addMenu("&Model")
        model.addAction("&Train", QKeySequence("Ctrl+Return"), controller.train)
        model.addAction("&Cancel\tEsc", controller.cancel)
        model.addSeparator()
        model.addAction("&Next tree", QKeySequence("Ctrl+]"), partial(self._step_tree, 1))
        model.addAction("&Previous tree", QKeySequence("Ctrl+["), partial(self._step_tree, -1))

        view = self.menuBar().addMenu("&View")
        panels: list[tuple[str, str, QWidget]] = [
            ("&Settings panel", "Ctrl+1", self.side),
            ("&Inspector", "Ctrl+2", self.inspector),
        ]
        for text, key, panel in panels:
            action = view.addAction(text)
            action.setShortcut(QKeySequence(key))
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(panel.setVisible)

    def _step_tree(self, step: int) -> None:
        self.controller.select_tree(self.store.state.tree_index + step)

    def _choose_file(self) -> None:
        dialog = QFileDialog(self, "Open a table", filter=_FILE_FILTER)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self._open_file)
        dialog.open()

    def _open_file(self, name: str) -> None:
        self.controller.open(Path(name))

    def _paste(self) -> None:
        self.controller.open(Pasted(QApplication.clipboard().text()))

    def _read_again(self) -> None:
        if (problem := self.store.state.problem) is not None and problem.source.origin is not None:
            self._show_import(problem.source.origin, partial(self._open_again, problem.question.target))

    def _open_again(self, target: str, source: Source) -> None:
        self.controller.open(source, target if target in source.traits else None)

    def _show_import(self, origin: Origin, open_table: Callable[[Source], None]) -> None:
        dialog = ImportDialog(origin, self._import_lane, self)
        dialog.chosen.connect(open_table)
        dialog.open()

    def _show_table(self) -> None:
        problem = self.store.state.problem
        self._reread.setEnabled(problem is not None and problem.source.origin is not None)
        self.setWindowTitle("forestviz" if problem is None else f"{problem.source.name} – forestviz")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.store.state.activity:
            self.controller.cancel()
        elif not self.page.stop_filling():
            self.controller.select(path=(), row=None, on_row=False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self._open_file(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.store.close()
        self._crash_hook.remove()
        self.closed.emit(self)
        super().closeEvent(event)
