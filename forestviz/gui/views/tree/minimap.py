"""The whole tree in a corner, with the part in view outlined."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.tree.branches import draw_lines
from forestviz.gui.views.tree.projection import Projection
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import PaintedWidget
from forestviz.text.language import tr

_INNER = QRectF(6, 6, 128, 52)


class Minimap(PaintedWidget):
    pointed = Signal(QPointF)  # A place in the layout.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._projection: Projection | None = None
        self._picture: QPixmap | None = None
        self.setFixedSize(140, 64)
        self.setAccessibleName(tr("Map of the whole tree"))
        self.hide()

    def show_projection(self, projection: Projection) -> None:
        if self._projection is None or projection.layout is not self._projection.layout:
            self._picture = None
        self._projection = projection
        self.setVisible(projection.camera.zoom > 0.001 and not theme.is_presenting())
        self.update()

    def _scales(self, projection: Projection) -> tuple[float, float]:
        return _INNER.width() / max(projection.layout.width, 1), _INNER.height() / max(
            projection.layout.depth, 1
        )

    def draw(self, painter: QPainter) -> None:
        if (projection := self._projection) is None:
            return
        across, down = self._scales(projection)
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatio())
            self._picture.setDevicePixelRatio(self.devicePixelRatio())
            self._picture.fill(theme.NONE)
            layout = projection.layout
            xs, ys = layout.xs * across + _INNER.left(), layout.depths * down + _INNER.top()
            with QPainter(self._picture) as sketch:
                draw_lines(sketch, layout, xs, ys, np.arange(1, len(xs)), tree_palette(layout.routed))
        border = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        draw_box(painter, border, theme.faded(theme.PAPER, 240), theme.BORDER)
        painter.drawPixmap(0, 0, self._picture)
        seen = projection.camera.visible
        box = QRectF(seen.x() * across, seen.y() * down, seen.width() * across, seen.height() * down)
        grow = max(1, 4 - box.width() / 2)  # So that it can be found in a very wide tree.
        box = box.translated(_INNER.topLeft()).adjusted(-grow, -1, grow, 1) & border.adjusted(2, 2, -2, -2)
        draw_box(painter, box, theme.faded(theme.PAPER, 70), theme.INK, 1.4, radius=2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._projection is not None:
            (across, down), offset = self._scales(self._projection), event.position() - _INNER.topLeft()
            self.pointed.emit(QPointF(offset.x() / across, offset.y() / down))

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()
