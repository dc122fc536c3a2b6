"""Draw a loop on a plot to choose the points inside it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPolygonF

from forestviz.gui.look import theme
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.kernels.structs import Array

_CELLS = 2000


@dataclass(frozen=True, eq=False)
class Loop:
    corners: Array  # (corners, 2), in the plot's units
    adds: bool  # Whether to keep what is selected already.

    def contains(self, xs: Array, ys: Array) -> Array:
        """The loop is filled in on a fine grid, so a million points cost one look-up each."""
        low, size = self.corners.min(axis=0), np.ptp(self.corners, axis=0)
        if not size.all():
            return np.zeros(len(xs), np.bool_)
        image = QImage(_CELLS, _CELLS, QImage.Format.Format_Grayscale8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            outline = QPolygonF([QPointF(*corner) for corner in (self.corners - low) / size * _CELLS])
            painter.drawPolygon(outline, Qt.FillRule.WindingFill)
        filled = np.frombuffer(image.constBits(), np.uint8).reshape(_CELLS, _CELLS)
        across, up = (xs - low[0]) / size[0] * _CELLS, (ys - low[1]) / size[1] * _CELLS
        inside = (across >= 0) & (across < _CELLS) & (up >= 0) & (up < _CELLS)
        inside[inside] = filled[up[inside].astype(np.intp), across[inside].astype(np.intp)] > 0
        return np.asarray(inside)


class LassoBox(pg.ViewBox):
    """Dragging pans, or draws a loop. Shift swaps the two."""

    looped = Signal(object)
    stroked = Signal(QPointF, bool)  # While it paints: a place, and whether a stroke starts there.

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.drags_loop: bool | None = None  # None where there is nothing to choose.
        self.paints = False
        self._corners: list[tuple[float, float]] = []
        self._line = PlotLine(line_pen(theme.INK, 1.4, dashed=True))
        self._line.setZValue(100)
        self.addItem(self._line, ignoreBounds=True)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        keys = event.modifiers()
        if self.paints and event.button() == Qt.MouseButton.LeftButton and not keys and axis is None:
            event.accept()
            if event.isStart():
                self.stroked.emit(self.mapToView(event.buttonDownPos()), True)
            self.stroked.emit(self.mapToView(event.pos()), False)
            return
        if event.isStart():
            is_left = event.button() == Qt.MouseButton.LeftButton and axis is None
            loops = (
                is_left
                and not self.paints
                and self.drags_loop == (not keys & Qt.KeyboardModifier.ShiftModifier)
            )
            self._corners = [self.mapToView(event.buttonDownPos()).toTuple()] if loops else []
        if not self._corners:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self._corners.append(self.mapToView(event.pos()).toTuple())
        corners = np.array([*self._corners, self._corners[0]])
        self._line.setData(*corners[: 0 if event.isFinish() else None].T)
        if event.isFinish():
            self.looped.emit(Loop(corners, bool(keys & Qt.KeyboardModifier.ControlModifier)))
