"""The one window: its parts, and its opening and closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication

from forestviz.gui.control.controller import Controller
from forestviz.gui.files.applying import Applying
from forestviz.gui.files.document import Document
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.importing import ImportDialog
from forestviz.gui.files.lessons.authoring import Authoring
from forestviz.gui.files.model_export import ask_for_model_export
from forestviz.gui.files.recovery import Recovery
from forestviz.gui.look import theme
from forestviz.gui.pages.stack import Pages
from forestviz.gui.panels.colour_key import ColourKey
from forestviz.gui.panels.data.panel import DataPanel
from forestviz.gui.panels.edits import EditsBar
from forestviz.gui.panels.generator import GeneratorPanel
from forestviz.gui.panels.imported import ImportedPanel
from forestviz.gui.panels.inspector.panel import Inspector
from forestviz.gui.panels.lesson.panel import LessonPanel
from forestviz.gui.panels.model import ModelPanel
from forestviz.gui.panels.pin import PinBar
from forestviz.gui.panels.score import ScorePanel
from forestviz.gui.panels.status import Banner, StatusBar
from forestviz.gui.shell.base_window import BaseWindow
from forestviz.gui.shell.columns import Columns
from forestviz.gui.shell.font_notice import FontNotice
from forestviz.gui.shell.menus import MenuBar, MenuTargets
from forestviz.gui.shell.presenting import Presenter
from forestviz.gui.store import Store
from forestviz.gui.store.crashes import CrashHook
from forestviz.gui.widgets.boxes import GAP, boxed, column, rule, scroll_to_end_of, scrolled
from forestviz.table.source import Origin, Source

_LANGUAGE_DELAY_MS = 50


class Window(BaseWindow):
    closed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._may_close = False
        self._crash_hook = CrashHook(self._report_crash)
        self._frame_parts = set(self.children())
        self._build()

    def _build(self, before: Controller | None = None) -> None:
        self.store = Store(self)
        controller = self.controller = Controller(self.store, before)
        controller.layout.use_dark_look(theme.is_dark())
        self.data = DataPanel(controller)
        self.model = ModelPanel(controller)
        self.imported = ImportedPanel(controller)
        self.score = ScorePanel(controller)
        self.pages = Pages(controller)
        self.document = Document(controller, self)
        self.exports = Exports(controller, self.document, self)
        self.applying = Applying(controller, self.exports, self)
        self.authoring = Authoring(controller, self.document, self)
        self.lesson = LessonPanel(controller, self._close_lesson)
        self.generator = GeneratorPanel(controller)
        self.pin_bar = PinBar(controller)
        self.edits = EditsBar(controller)
        self.banner = Banner(controller)
        self.colour_key = ColourKey(self.store)
        self.recovery = Recovery(controller, self.document)
        self.font_notice = FontNotice(self.store)
        self.inspector = Inspector(controller)
        self.status = StatusBar(controller)
        self._data_rule, self._score_rule = rule(), rule()
        self._below_data = boxed(
            column(self.generator, self._data_rule, self.imported, self.model, None, spacing=0)
        )
        self._sections = column(self.lesson, self.data, self._below_data, spacing=0)
        self._sections.setStretchFactor(self._below_data, 1)
        settings = self.settings = scrolled(self._sections)
        self.side = boxed(
            column(settings, self._score_rule, self.score, self.lesson.footer, spacing=0), "panel"
        )
        self.lesson.turned.connect(lambda: settings.verticalScrollBar().setValue(0))
        self.lesson.wants_in_sight.connect(partial(scroll_to_end_of, settings))

        middle = column(
            self.recovery,
            self.font_notice,
            self.banner,
            self.pin_bar,
            self.edits,
            column(self.pages, self.colour_key, spacing=4),
            spacing=GAP,
            margins=(10, 10, 10, 10),
        )
        middle.setStretch(middle.count() - 1, 1)
        self.columns = Columns(controller, self.width(), self.side, boxed(middle, "page"), self.inspector)
        self.setCentralWidget(self.columns)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.player = controller.player
        keys = {"Right": partial(self.player.step, 1), "Left": partial(self.player.step, -1)}
        turns = {"PgDown": partial(self._turn, 1), "PgUp": partial(self._turn, -1)}
        self.presenter = Presenter(self, controller, keys | turns | {"Space": partial(self.player.toggle)})
        self.menus = MenuBar(
            self,
            MenuTargets(
                controller=controller,
                document=self.document,
                exports=self.exports,
                applying=self.applying,
                authoring=self.authoring,
                pages=self.pages,
                presenter=self.presenter,
                read_again=self.read_again,
                go_to_candidates=self.go_to_candidates,
                quit=self._ask_to_quit,
            ),
        )
        self.setMenuWidget(self.menus)
        self._import_runner = self.store.new_runner()
        controller.opening.unclear.connect(self._show_import)
        self.pages.export_asked.connect(self.exports.offer)
        self.inspector.rows_page.export_asked.connect(self.exports.save_selected_rows)
        self.inspector.summary.apply_asked.connect(self.applying.choose)
        self.inspector.summary.export_asked.connect(partial(ask_for_model_export, controller, self.exports))
        self.pages.current.main.setFocus()
        self.store.changed.connect(self._refresh)
        self.document.changed.connect(self._refresh)
        self.data.chooser.expansion_changed.connect(self._refresh)
        self._refresh()

    @property
    def idle(self) -> bool:
        """True once nothing is running or waiting to be drawn."""
        return not self.store.busy

    @property
    def estimator(self) -> Any:
        """The model on screen, with its edits, as a fitted estimator. None until there is one."""
        from forestviz.estimators import estimator_of  # scikit-learn takes a second to load.

        run = self.store.state.shown.run
        return None if run is None else estimator_of(run)

    @property
    def failure(self) -> str:
        """Why the last thing asked for did not happen, if it did not."""
        dialog = self.findChild(ImportDialog)
        return self.store.state.status.error if dialog is None else dialog.cause.text()

    def apply_theme(self) -> None:
        super().apply_theme()
        if self.store.state.layout.presenting:
            theme.apply_theme(self.columns)
        self.controller.layout.use_dark_look(theme.is_dark())

    def apply_language(self) -> None:
        """Not at once: the menu that asks is among the parts that go."""
        QTimer.singleShot(_LANGUAGE_DELAY_MS, self, self._build_again)

    def _build_again(self) -> None:
        """Every label is worded as it is made, so new parts take over the work of the old ones."""
        if not self.isVisible():
            return
        status = self.store.state.status
        if status.activity or status.io_activity or QApplication.activeModalWidget():
            self.apply_language()  # What is under way may finish first.
            return
        self.presenter.stop()
        controller, document, recovery = self.controller, self.document, self.recovery
        authoring = self.authoring
        old_parts = set(self.children()) - self._frame_parts
        self.store.close()
        self._build(controller)
        self.controller.resume(controller)
        self.document.take_over(document)
        self.recovery.take_over(recovery)
        self.authoring.take_over(authoring)
        self.data.chooser.leave_room(self.height())
        for part in old_parts:
            part.deleteLater()

    def _report_crash(self, error: BaseException) -> None:
        # Not at once: the exception may have come in the middle of painting.
        QTimer.singleShot(0, self, partial(self.controller.status.report, error))

    @property
    def origin(self) -> Origin | None:
        dataset = self.store.state.results.dataset
        return None if dataset is None else dataset.source.origin

    def read_again(self) -> None:
        if (task := self.store.state.request.task) is not None and self.origin is not None:
            self._show_import(self.origin, partial(self._open_again, task.target))

    def _open_again(self, target: str, source: Source) -> None:
        kept = target if target in source.traits else None
        self.document.before_leaving(partial(self.controller.opening.open, source, kept))

    def _show_import(self, origin: Origin, open_table: Callable[[Source], None]) -> None:
        dialog = ImportDialog(origin, self._import_runner, self)
        dialog.chosen.connect(open_table)
        dialog.open()

    def go_to_candidates(self) -> None:
        self.controller.layout.show_inspector(True)
        self.controller.view.show_page("model")
        self.controller.selection.select(focus="node")
        self.inspector.node_page.debugger.candidates.setFocus()

    def _close_lesson(self) -> None:
        """Qt would pass the focus to the first page's tab, which would then look chosen."""
        self.document.close_lesson()
        self.pages.current.main.setFocus()

    def _turn(self, steps: int) -> None:
        """What a presenter's remote does."""
        self.lesson.turn(steps) if self.store.state.layout.lesson else self.player.step(steps)

    def _refresh(self) -> None:
        state = self.store.state
        for panel, is_shown in (
            (self.side, state.layout.show_settings),
            (self.inspector, state.layout.show_inspector),
        ):
            if not is_shown and panel.isAncestorOf(self.focusWidget()):
                self.pages.current.main.setFocus()
            panel.setVisible(is_shown)
        self.columns.follow_lesson()
        has_controls = state.layout.controls != ()
        self.model.setVisible(state.imported_run is None and has_controls)
        self._data_rule.setVisible(has_controls)
        for part in (self.score, self._score_rule):  # The Train button is there too.
            part.setVisible(state.layout.shows("score") or (has_controls and not state.view.train_on_change))
        self.data.setVisible(state.layout.controls is None)
        lists_all_columns = self.data.chooser.is_expanded and state.layout.controls is None
        self._below_data.setHidden(lists_all_columns)
        self._sections.setStretchFactor(self.data, int(lists_all_columns))
        self.setWindowTitle(self._title())

    def _title(self) -> str:
        if (dataset := self.store.state.results.dataset) is None:
            return "forestviz"
        name = self.document.path.name if self.document.path else dataset.source.name
        return f"{name} • – forestviz" if self.document.is_unsaved else f"{name} – forestviz"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.data.chooser.leave_room(self.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.store.state.layout.lesson and event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.lesson.turn(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.store.state.status.activity or self.store.state.status.io_activity:
            self.controller.cancel()
        elif self.store.state.layout.presenting:
            self.presenter.toggle()
        elif not self.pages.current.stop_filling():
            self.controller.timeline.leave()
            self.controller.selection.clear()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.document.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def close(self) -> bool:
        """For scripts: it asks nothing, but unsaved work is offered at the next launch."""
        self._may_close = True
        return super().close()

    def _ask_to_quit(self) -> None:
        self.authoring.before_closing(partial(self.document.before_leaving, self.quit))

    def quit(self) -> None:
        """The user has settled what happens to unsaved work."""
        self.recovery.forget()
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        is_unsaved = (
            self.document.is_unsaved or self.authoring.is_unsaved or self.controller.lesson.unsaved_steps
        )
        if not self._may_close and (is_unsaved or self.store.state.status.io_activity):
            event.ignore()
            self._ask_to_quit()
            return
        self.presenter.stop()
        self.controller.compiling.cancel()
        self.store.close()
        self.authoring.close()
        self.recovery.finish()
        self._crash_hook.remove()
        self.closed.emit(self)
        super().closeEvent(event)
