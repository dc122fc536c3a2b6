"""Views that are drawn out of sight, so that an export depends on neither the window's size nor its look."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import copy_for_export
from forestviz.gui.look import theme
from forestviz.gui.store.scoped import ScopedStore
from forestviz.gui.widgets.plot import delete_with_plots
from forestviz.text.language import tr
from forestviz.workers import Cancel

Script = Callable[["OffscreenRenderer"], Iterator[str | None]]
Result = TypeVar("Result")
_TURN_MS = 4
_ENDED = object()


class OffscreenRenderer(QObject):
    """`script` is a generator that yields whenever it must wait for the pictures to be drawn.

    What it yields, if anything, goes to the status bar. Its widgets are children of `holder`.
    """

    def __init__(self, outer: Controller, script: Script) -> None:
        super().__init__(outer.store)
        self._outer = outer
        self.store = ScopedStore(self, theme.for_figure)
        self.controller = Controller(self.store)
        self.holder = QWidget()
        self.holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.holder.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.store.is_held = True
        copy_for_export(outer.store.state, self.store)
        self._script = script(self)
        self._was_drawing = True
        self._timer = QTimer(self, interval=_TURN_MS)
        self._timer.timeout.connect(self._go_on)
        self._timer.start()
        outer.io_queue.cancelled.connect(self.stop)
        outer.io_queue.show_activity(tr("Drawing…"))
        with theme.for_figure():
            theme.apply_theme(self.holder)
            self.holder.show()
            self._step()  # At once, while the window's panes are still as the user saw them.

    def result_of(self, work: Callable[[Cancel], Result]) -> Generator[None, None, Result]:
        """A step of the script, which is done on another thread."""
        found = list[Result]()
        self.store.new_runner("pane").submit(work, found.append)
        yield
        return found[0]

    def _go_on(self) -> None:
        """One result can lead to a request for another, so it waits for two quiet turns."""
        was_drawing, self._was_drawing = self._was_drawing, self.store.has_jobs
        if error := self.store.state.status.error:
            self._outer.status.report(DataError(error))
            self.stop()
        elif not self.store.is_held:  # The window has been closed.
            self.stop()
        elif not was_drawing and not self._was_drawing:
            self._was_drawing = True
            self._step()

    def _step(self) -> None:
        doing: object = _ENDED
        try:
            with theme.for_figure():
                doing = next(self._script, _ENDED)
        finally:
            if doing is _ENDED:
                self.stop()
        if isinstance(doing, str):
            self._outer.io_queue.show_activity(doing)

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self.store.close()
            delete_with_plots(self.holder)
            self.deleteLater()
            if not self._outer.io_queue.busy:
                self._outer.io_queue.show_activity("")
