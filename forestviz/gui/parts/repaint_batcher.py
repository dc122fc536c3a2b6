"""Shows a new model's pictures in one frame. Drawn one by one, each would slow the work on the others."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.plot import Plot

_LONGEST_MS = 60


class RepaintBatcher(QObject):
    def __init__(self, page: QWidget, store: Store) -> None:
        super().__init__(page)
        self._page = page
        self._store = store
        self._watch = Watch()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._open)
        store.rested.connect(self._open_if_ready)
        store.notified.connect(self._refresh)  # By then every view has asked for its picture.

    def _refresh(self) -> None:
        state = self._store.state
        if (
            self._watch("model", state.shown.run, state.view.n_splits)
            and self._page.updatesEnabled()
            and not state.layout.presenting  # Magnified, a page that is held back is drawn blank.
            and self._store.works_on("picture")
        ):
            self._page.setUpdatesEnabled(False)
            self._timer.start(_LONGEST_MS)

    def _open_if_ready(self) -> None:
        if self._timer.isActive() and not self._store.works_on("picture"):
            self._open()

    def _open(self) -> None:
        self._timer.stop()
        # Otherwise painting would move the plots, and paint them again.
        for plot in self._page.findChildren(Plot):
            plot.scene().prepareForPaint()
            QApplication.sendPostedEvents(plot.scene(), QEvent.Type.MetaCall)
        self._page.setUpdatesEnabled(True)
