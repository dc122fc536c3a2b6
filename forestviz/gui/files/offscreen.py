"""Pages that are drawn out of sight, so that an export never depends on the window's size."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Qt, QTimer

from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import copy_for_export
from forestviz.gui.look import theme
from forestviz.gui.pages.stack import Pages
from forestviz.gui.store import Store
from forestviz.text.language import tr


class OffscreenRenderer(QObject):
    """`script` is a generator that yields whenever it must wait for the pictures to be drawn."""

    def __init__(
        self, outer: Controller, size: tuple[int, int], script: Callable[["OffscreenRenderer"], Iterator[str]]
    ) -> None:
        super().__init__(outer.store)
        self._io_queue = outer.io_queue
        self.store = Store(self)
        self.controller = Controller(self.store)
        self.pages = Pages(self.controller)
        self.pages.setObjectName("page")
        self.pages.setContentsMargins(8, 8, 8, 8)
        theme.apply_theme(self.pages)
        self.pages.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.pages.resize(*size)
        self.pages.show()
        self.store.is_held = True
        copy_for_export(outer.store.state, self.store)
        self._script = script(self)
        self._was_drawing = True
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._go_on)
        self._timer.start()
        outer.io_queue.cancelled.connect(self._finish)
        self._io_queue.show_activity(tr("Drawing…"))

    def _go_on(self) -> None:
        """One result can lead to a request for another, so it waits for two quiet turns."""
        was_drawing = self._was_drawing
        self._was_drawing = self.store.has_jobs or not self.pages.current.updatesEnabled()
        if not self.store.is_held:  # The window has been closed.
            self._finish()
        elif not was_drawing and not self._was_drawing:
            doing, self._was_drawing = None, True
            try:
                doing = next(self._script, None)
            finally:
                self._finish() if doing is None else self._io_queue.show_activity(doing)

    def _finish(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self.store.close()
            self.pages.deleteLater()
            self.deleteLater()
            if not self._io_queue.busy:
                self._io_queue.show_activity("")
