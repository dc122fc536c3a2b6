"""Lines on a plot."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from forestviz.kernels.structs import Array

_PIECE = 50


def line_pen(colour: QColor, width: float = 1, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(colour, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)


def stroke_line(painter: QPainter, xs: Array, ys: Array, pen: QPen) -> None:
    """A long jagged line is drawn in pieces, since Qt's time grows with the square of a path's length."""
    step = _PIECE if pen.style() == Qt.PenStyle.SolidLine else len(xs)
    for start in range(0, max(len(xs) - 1, 1), step):
        piece = slice(start, start + step + 1)
        painter.strokePath(pg.arrayToQPath(xs[piece], ys[piece]), pen)


class PlotLine(pg.PlotCurveItem):
    """It breaks at NaN. pyqtgraph's own would be half as thick on a fine screen, or when presenting."""

    def __init__(self, pen: QPen | None = None, *data: Any, **options: Any) -> None:
        super().__init__(*data, pen=pen, connect="finite", **options)

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return QRectF() if box is None else box.viewRect()

    def draw_as_shapes(self, painter: QPainter, to_pixels: QTransform) -> None:
        path = to_pixels.map(self.getPath())
        for pen in filter(None, (self.opts["shadowPen"], self.opts["pen"])):
            painter.strokePath(path, pen)

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw_as_shapes(painter, to_pixels)
