"""Lines on a plot."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen


def line_pen(colour: QColor, width: float = 1, dashed: bool = False) -> QPen:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)


def new_line(pen: QPen | None = None, smooth: bool = True) -> pg.PlotCurveItem:
    """It breaks at NaN. Smoothing would blur a line that is level or upright."""
    return pg.PlotCurveItem(pen=pen, connect="finite", antialias=smooth)
