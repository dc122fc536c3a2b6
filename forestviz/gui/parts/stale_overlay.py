"""Dims whatever shows a model that is out of date. It can still be explored."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from forestviz.gui.look import theme
from forestviz.gui.store import Store
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, PaintedWidget, draw_text, text_width
from forestviz.text.language import tr

_BLINK_MS = 250  # A fit that ends sooner needs no mark.


class StaleOverlay(PaintedWidget):
    def __init__(self, over: QWidget, store: Store, explains: bool = False) -> None:
        super().__init__(over)
        self._over = over
        self._store = store
        self._explains = explains
        self._timer = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._timer.timeout.connect(self.show)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        over.installEventFilter(self)
        store.changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._over.size())
        return False

    def _refresh(self) -> None:
        state = self._store.state
        if not state.is_stale:
            self._timer.stop()
            self.hide()
        elif not state.status.activity and not state.view.train_on_change:
            self.show()
        elif not self._timer.isActive():
            self._timer.start()
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.faded(theme.PAPER, 135))
        if self._explains:
            text = (
                tr("Out of date. Training…")
                if self._store.state.status.activity
                else tr("Out of date. Press Train.")
            )
            pill = QRectF(14, 58, text_width(text, theme.font(12)) + 26, 26)
            draw_box(painter, pill, theme.INK, radius=13)
            draw_text(painter, pill, text, theme.font(12), theme.PAPER, CENTRE)
