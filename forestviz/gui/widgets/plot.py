"""A pyqtgraph plot in the window's style, which reports clicks and hovers in data coordinates."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPicture
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.axis import Axis
from forestviz.gui.widgets.band_names import LEVEL_HEIGHT
from forestviz.gui.widgets.lasso import LassoBox
from forestviz.gui.widgets.text import tip
from forestviz.gui.widgets.vectors import draw_plot
from forestviz.kernels.structs import Array

_REACH = 9  # Pixels within which a point counts as hit.


class Plot(pg.PlotWidget):
    clicked = Signal(QPointF)
    double_clicked = Signal()

    def __init__(self, name: str, describe: Callable[[QPointF], str]) -> None:
        sides = {side: Axis(side) for side in ("bottom", "left", "right")}
        self.x_axis, self.y_axis, self.right_axis = sides.values()
        super().__init__(background=theme.PAPER, axisItems=sides, enableMenu=False, viewBox=LassoBox())
        self.getPlotItem().hideAxis("right")
        self.getPlotItem().getAxis("top").unlinkFromView()  # Hidden, it would still follow each move.
        self._describe = describe
        self.box = self.getPlotItem().getViewBox()
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setMinimumSize(120, 70)
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.viewport().setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.getPlotItem().hideButtons()
        self.getPlotItem().setContentsMargins(0, 6, 14, 0)
        self.x_axis.setHeight(LEVEL_HEIGHT)
        self.box.disableAutoRange()
        self.is_zoomed = False
        self.box.sigRangeChangedManually.connect(self._note_zoom)
        self.scene().sigMouseClicked.connect(self._click)

    def draw(self, painter: QPainter) -> None:
        """For a figure. On screen, pyqtgraph paints."""
        draw_plot(painter, self)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            for axis in (self.x_axis, self.y_axis, self.right_axis):
                axis.follow_style()
        super().changeEvent(event)

    def frame(
        self, x_range: tuple[float, float], y_range: tuple[float, float], has_equal_scales: bool = False
    ) -> None:
        """Show these ranges. Zooming stops well before floats run out of digits, or they shrink to a dot."""
        (x_least, x_most), (y_least, y_most) = (
            (min(high - low, max((high - low) * 1e-6, abs(high) * 1e-13)), (high - low) * 1000)
            for low, high in (x_range, y_range)
        )
        self.box.setAspectLocked(has_equal_scales)
        self.y_axis.reset_width(only_widens=has_equal_scales)
        self.box.setLimits(minXRange=x_least, maxXRange=x_most, minYRange=y_least, maxYRange=y_most)
        self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
        self.is_zoomed = False

    def zoom_to(self, view: QRectF) -> None:
        """As if the user had."""
        self.box.setRange(view, padding=0)
        self.box.sigRangeChangedManually.emit([True, True])

    def _note_zoom(self) -> None:
        self.is_zoomed = True

    def measure_axes(self) -> None:
        """An axis learns how much room its labels need only as they are made."""
        scratch = QPicture()
        with QPainter(scratch) as painter:
            for axis in (self.x_axis, self.y_axis, self.right_axis):
                if axis.isVisible():
                    axis.generateDrawSpecs(painter)

    def nearest(self, point: QPointF, xs: Array, ys: Array) -> int | None:
        """The position of the point that a click there would mean, if any is near."""
        (x0, x1), (y0, y1) = self.box.viewRange()
        gaps = np.hypot(
            (xs - point.x()) / (x1 - x0) * self.box.width(), (ys - point.y()) / (y1 - y0) * self.box.height()
        )
        gaps = np.nan_to_num(gaps, nan=np.inf)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= _REACH else None

    def _click(self, event: Any) -> None:
        is_inside = self.box.sceneBoundingRect().contains(event.scenePos())
        if event.double() and not self.box.paints:
            self.double_clicked.emit()
        elif is_inside and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.box.mapSceneToView(event.scenePos()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        event.accept()  # Otherwise, while presenting, the rest of the click would go elsewhere.

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        point = self.mapToScene(event.pos())
        QToolTip.showText(event.globalPos(), tip(self._tip_at(point)), self)
        return True

    def _tip_at(self, point: QPointF) -> str:
        """Beside the plot, it is the whole name of a band."""
        area, place = self.box.sceneBoundingRect(), self.box.mapSceneToView(point)
        if area.contains(point):
            return self._describe(place)
        if point.y() > area.bottom():
            return self.x_axis.name_at(place.x())
        return self.y_axis.name_at(place.y()) if point.x() < area.left() else ""


def delete_with_plots(holder: QWidget) -> None:
    """Left to the garbage collector, a widget could be destroyed on any of a kernel's threads."""
    menus = [plot.getPlotItem().ctrlMenu for plot in holder.findChildren(Plot)]  # These have no parent.
    for widget in (*menus, holder):
        widget.deleteLater()
        QApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)
