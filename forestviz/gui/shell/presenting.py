"""Presentation mode: the window's body, magnified to fill the screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QResizeEvent, QShortcut, QTransform
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsProxyWidget,
    QGraphicsScene,
    QGraphicsView,
    QMainWindow,
    QWidget,
)

from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme

_WIDTH, _HEIGHT = 986, 554  # The body is laid out in at least this room, on all but the smallest screens.
_LEAST_SCALE = 1.15


def _scale_for(screen: QSize) -> float:
    return max(min(screen.width() / _WIDTH, screen.height() / _HEIGHT), _LEAST_SCALE)


class _Magnifier(QGraphicsView):
    """It must outlive its use: PySide takes the body's parts for deleted once the scene is."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._proxy = QGraphicsProxyWidget()
        self.scene().addItem(self._proxy)
        self._proxy.geometryChanged.connect(self._fit, Qt.ConnectionType.QueuedConnection)

    def hold(self, body: QWidget) -> None:
        theme.apply_theme(body, _scale_for(self.screen().size()))  # Within a scene it is a window of its own.
        self._proxy.setWidget(body)
        body.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        least_width = max(self._proxy.minimumWidth(), 1)
        scale = min(_scale_for(self.size()), self.width() / least_width)
        self.setTransform(QTransform.fromScale(scale, scale))
        self._proxy.setGeometry(box := QRectF(0, 0, self.width() / scale, self.height() / scale))
        self.setSceneRect(box)

    def release(self) -> QWidget:
        body = self._proxy.widget()
        self._proxy.setWidget(None)  # type: ignore[arg-type]
        body.setStyleSheet("")
        return body


class Presenter:
    def __init__(
        self, window: QMainWindow, controller: Controller, keys: dict[str, Callable[[], object]]
    ) -> None:
        """`keys` work only while presenting."""
        self._window = window
        self._layout = controller.layout
        self._magnifier = _Magnifier()
        self._before: Qt.WindowState | None = None
        self._shortcuts = [
            QShortcut(QKeySequence(key), window, partial(act), enabled=False) for key, act in keys.items()
        ]

    def toggle(self) -> None:
        window = self._window
        starts, body = self._before is None, window.takeCentralWidget()
        assert body is not None
        for bar in filter(None, (window.menuWidget(), window.statusBar())):
            bar.setVisible(not starts)
        for shortcut in self._shortcuts:
            shortcut.setEnabled(starts)
        theme.present(starts)
        if self._before is None:
            self._before = window.windowState()
            self._layout.start_presenting()
            self._magnifier.hold(body)
            window.setCentralWidget(self._magnifier)
            self._magnifier.show()
            self._magnifier.setFocus()
            window.showFullScreen()
        else:
            window_state = self._before
            self._before = None
            window.setCentralWidget(released := self._magnifier.release())
            released.show()
            self._magnifier.setParent(window)
            window.setWindowState(window_state)
            self._layout.stop_presenting()
