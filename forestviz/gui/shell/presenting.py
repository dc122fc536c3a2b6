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
from forestviz.gui.shell.text_size import USUAL, TextSize, TextSizeBar

_WIDTH, _HEIGHT = 986, 554  # The body's room at the usual text size. 1366 × 768 then makes 13 pixels 18.
_LEAST_SCALE = 1.15


def _scale_for(screen: QSize, size: TextSize) -> float:
    return max(min(screen.width() / _WIDTH, screen.height() / _HEIGHT), _LEAST_SCALE) * size.percent / 100


class _Magnifier(QGraphicsView):
    """It must outlive its use: PySide takes the body's parts for deleted once the scene is."""

    def __init__(self, size: TextSize) -> None:
        super().__init__()
        self._size = size
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self._proxy = QGraphicsProxyWidget()
        self.scene().addItem(self._proxy)
        self._proxy.geometryChanged.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        size.changed.connect(self._fit)

    def hold(self, body: QWidget) -> None:
        theme.apply_theme(body)  # Within a scene it is a window of its own.
        self._proxy.setWidget(body)
        body.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Less than was asked for, if some of the body would otherwise be off the screen."""
        scale = min(
            _scale_for(self.size(), self._size),
            self.width() / max(self._proxy.minimumWidth(), 1),
            self.height() / max(self._proxy.minimumHeight(), 1),
        )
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
        size = self.text_size = TextSize(window)
        self._magnifier = _Magnifier(size)
        self.bar = TextSizeBar(size, self.toggle, self._magnifier)
        keys = keys | {
            "Ctrl++": partial(size.step, 1),
            "Ctrl+=": partial(size.step, 1),
            "Ctrl+-": partial(size.step, -1),
            "Ctrl+0": partial(size.choose, USUAL),
        }
        self._before: Qt.WindowState | None = None
        self._shortcuts = [
            QShortcut(QKeySequence(key), window, partial(act), enabled=False) for key, act in keys.items()
        ]

    def stop(self) -> None:
        if self._before is not None:
            self.toggle()

    def toggle(self) -> None:
        window = self._window
        starts, body = self._before is None, window.takeCentralWidget()
        assert body is not None
        for bar in filter(None, (window.menuWidget(), window.statusBar())):
            bar.setVisible(not starts)
        for shortcut in self._shortcuts:
            shortcut.setEnabled(starts)
        theme.present(_scale_for(window.screen().size(), self.text_size) if starts else None)
        theme.apply_theme(window)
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
