"""Round marks on a plot. pyqtgraph's own keep an object per point, which is too slow to follow a brush."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QTransform

from forestviz.kernels.structs import Array

_ACROSS = 32  # Sprites in a row of the sheet.


class DotStyle(NamedTuple):
    """Colours are ARGB numbers, and 0 is none."""

    size: float
    fill: int
    edge: int = 0
    width: float = 0.0
    is_cross: bool = False  # Drawn with the edge's pen alone.

    def draw(self, painter: QPainter, centre: QPointF) -> None:
        painter.setPen(QPen(QColor.fromRgba(self.edge), self.width) if self.edge else Qt.PenStyle.NoPen)
        if self.is_cross:
            for arm in (QPointF(0.4, 0.4) * self.size, QPointF(0.4, -0.4) * self.size):
                painter.drawLine(centre - arm, centre + arm)
            return
        painter.setBrush(QColor.fromRgba(self.fill))
        painter.drawEllipse(centre, self.size / 2, self.size / 2)


class Dots(pg.GraphicsObject):
    def __init__(self, *inks: DotStyle) -> None:
        super().__init__()
        self.xs = self.ys = self.styles = np.empty(0)
        self.inks = inks
        self._fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def place(self, xs: Any, ys: Any, styles: Array | None = None, inks: Sequence[DotStyle] = ()) -> None:
        """`styles` are positions in `inks`. Later dots lie on top, and those at NaN are not drawn."""
        self.xs, self.ys = np.asarray(xs, np.float64), np.asarray(ys, np.float64)
        self.styles, self.inks = (
            np.zeros(len(self.xs), np.intp) if styles is None else styles,
            tuple(inks) or self.inks,
        )
        self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def _pixels(self, to_pixels: QTransform) -> tuple[Array, Array, Array]:
        with np.errstate(over="ignore"):  # A point that far away is left out below.
            xs, ys = self.xs * to_pixels.m11() + to_pixels.dx(), self.ys * to_pixels.m22() + to_pixels.dy()
        is_near = (np.abs(xs) < 1e5) & (np.abs(ys) < 1e5)
        return xs[is_near], ys[is_near], self.styles[is_near]

    def draw_as_shapes(self, painter: QPainter, to_pixels: QTransform) -> None:
        for x, y, style in zip(*(each.tolist() for each in self._pixels(to_pixels)), strict=True):
            self.inks[style].draw(painter, QPointF(x, y))

    def paint(self, painter: QPainter, *_: Any) -> None:
        xs, ys, styles = self._pixels(painter.transform())
        if not len(xs):
            return
        painter.resetTransform()
        scale = abs(painter.deviceTransform().m11())
        sheet, side = _sheet(self.inks, scale)
        self._fragments.resize(len(xs))
        fragments = self._fragments.ndarray()
        fragments[:, :4] = np.column_stack([xs, ys, styles % _ACROSS * side, styles // _ACROSS * side])
        fragments[:, 4:] = side, side, 1 / scale, 1 / scale, 0, 1
        painter.drawPixmapFragments(*self._fragments.drawargs(), QPixmap.fromImage(sheet))  # type: ignore[call-arg]


@lru_cache(24)
def _sheet(inks: tuple[DotStyle, ...], scale: float) -> tuple[QImage, int]:
    """An image, since a pixmap must not outlive the application."""
    side = math.ceil(max(ink.size + ink.width for ink in inks) * scale) + 2
    sheet = QImage(
        side * min(len(inks), _ACROSS),
        side * math.ceil(len(inks) / _ACROSS),
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        for at, ink in enumerate(inks):
            ink.draw(painter, QPointF(at % _ACROSS + 0.5, at // _ACROSS + 0.5) * side / scale)
    return sheet, side
