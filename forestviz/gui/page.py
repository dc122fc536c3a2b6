"""The Model page: the tree, the strip of trees, the surface and the error curves."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from forestviz.gui import theme
from forestviz.gui.controller import Controller
from forestviz.gui.panels.status import Banner
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.strip import Strip
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.boxes import Pane, boxed, column
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, Drawn, draw_text, text_width

_GAP = 9
_BLINK_MS = 250  # A fit that ends sooner needs no mark.


class ModelPage(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("page")
        self._store = controller.store
        self._filling: Pane | None = None
        self.banner = Banner(self._store)
        self.tree, self.strip = TreeView(controller), Strip(controller)
        self.surface, self.error = SurfaceView(controller), ErrorView(controller)
        self._top = boxed(column(self.tree, self.strip, spacing=_GAP))
        self._bottom = _splitter(Qt.Orientation.Horizontal, {self.surface: 540, self.error: 460})
        panes = _splitter(Qt.Orientation.Vertical, {self._top: 620, self._bottom: 380})
        box = column(self.banner, panes, spacing=_GAP, margins=(10, 10, 10, 10))
        box.setStretch(1, 1)
        self.setLayout(box)
        self.veil = _Veil(self)
        self._veil_timer = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._veil_timer.timeout.connect(self.veil.show)
        for pane in (self.tree, self.surface, self.error):
            pane.fill_toggled.connect(self._fill)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _fill(self, pane: Pane, fills: bool) -> None:
        self._filling = pane if fills else None
        self._refresh()

    def _refresh(self) -> None:
        state, filling = self._store.state, self._filling
        self._top.setVisible(filling in (None, self.tree))
        self._bottom.setVisible(filling is not self.tree)
        self.surface.setVisible(filling in (None, self.surface))
        self.error.setVisible(filling in (None, self.error))
        self.strip.setVisible(state.run is not None and state.run.model.settings.learner != "tree")

        self.veil.text = "Out of date. Training…" if state.activity else "Out of date. Press Train."
        self.veil.update()
        if not state.is_stale:
            self._veil_timer.stop()
            self.veil.hide()
        elif not state.activity and not state.train_on_change:
            self.veil.show()
        elif not self._veil_timer.isActive():
            self._veil_timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(self.size())


def _splitter(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, handleWidth=_GAP, childrenCollapsible=False)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes([10 * size for size in sizes.values()])
    return splitter


class _Veil(Drawn):
    """Marks the pictures as stale. They can still be explored through it."""

    def __init__(self, page: ModelPage) -> None:
        super().__init__(page)
        self._page, self.text = page, ""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def draw(self, painter: QPainter) -> None:
        top = self._page.banner.geometry().bottom() + 2 if self._page.banner.isVisible() else 0
        painter.fillRect(self.rect().adjusted(0, top, 0, 0), QColor(244, 245, 248, 120))
        width = text_width(self.text, theme.font(12)) + 26
        pill = QRectF(24, top + 46, width, 26)
        draw_box(painter, pill, theme.INK, radius=13)
        draw_text(painter, pill, self.text, theme.font(12), theme.PAPER, CENTRE)
