"""The whole tree in a corner, with the part in view outlined."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from forestviz.gui.look import theme
from forestviz.gui.look.palettes import flow_palette
from forestviz.gui.views.tree.branches import draw_lines
from forestviz.gui.views.tree.frame import Frame
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import Drawn

_INNER = QRectF(6, 6, 128, 52)


class Minimap(Drawn):
    pointed = Signal(QPointF)  # A place in the layout.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._frame: Frame | None = None
        self._picture: QPixmap | None = None
        self.setFixedSize(140, 64)
        self.setAccessibleName("Map of the whole tree")
        self.hide()

    def show_frame(self, frame: Frame) -> None:
        if self._frame is None or frame.layout is not self._frame.layout:
            self._picture = None
        self._frame = frame
        self.setVisible(frame.camera.zoom > 0.001)
        self.update()

    def _scales(self, frame: Frame) -> tuple[float, float]:
        return _INNER.width() / max(frame.layout.width, 1), _INNER.height() / max(frame.layout.depth, 1)

    def draw(self, painter: QPainter) -> None:
        if (frame := self._frame) is None:
            return
        across, down = self._scales(frame)
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatio())
            self._picture.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.fill(theme.NONE)
            layout = frame.layout
            xs, ys = layout.xs * across + _INNER.left(), layout.depths * down + _INNER.top()
            with QPainter(self._picture) as sketch:
                draw_lines(sketch, layout, xs, ys, np.arange(1, len(xs)), flow_palette(layout.flow))
        border = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        draw_box(painter, border, theme.faded(theme.PAPER, 240), theme.BORDER)
        painter.drawPixmap(0, 0, self._picture)
        seen = frame.camera.visible
        box = QRectF(seen.x() * across, seen.y() * down, seen.width() * across, seen.height() * down)
        grow = max(1, 4 - box.width() / 2)  # So that it can be found in a very wide tree.
        box = box.translated(_INNER.topLeft()).adjusted(-grow, -1, grow, 1) & border.adjusted(2, 2, -2, -2)
        draw_box(painter, box, theme.faded(theme.PAPER, 70), theme.INK, 1.4, radius=2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._frame is not None:
            (across, down), offset = self._scales(self._frame), event.position() - _INNER.topLeft()
            self.pointed.emit(QPointF(offset.x() / across, offset.y() / down))

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()
