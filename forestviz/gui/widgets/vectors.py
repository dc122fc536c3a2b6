"""Draw a pyqtgraph plot in plain pixels.

Left to itself it would draw in the data's units, which SVG and PDF round to a few digits, with lines that
keep their width at any scale, and with each point as a small bitmap.
"""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from forestviz.gui.look import theme
from forestviz.gui.widgets.dots import Dots
from forestviz.gui.widgets.lines import PlotLine
from forestviz.gui.widgets.text import draw_text


def draw_plot(painter: QPainter, plot: pg.PlotWidget) -> None:
    plot.scene().prepareForPaint()
    box = plot.getPlotItem().getViewBox()
    for side in ("left", "bottom", "right"):
        axis = plot.getPlotItem().getAxis(side)
        if axis.isVisible() and (specs := axis.generateDrawSpecs(painter)) is not None:
            (line, ticks, texts), to_pixels = specs, axis.sceneTransform()
            for pen, start, end in (line, *ticks):
                painter.setPen(_plain(pen))
                painter.drawLine(to_pixels.map(start), to_pixels.map(end))
            painter.save()
            painter.setTransform(to_pixels, combine=True)
            axis.draw_names(painter)
            painter.restore()
            for place, flags, text in texts:
                align = Qt.AlignmentFlag(int(flags))
                draw_text(
                    painter, to_pixels.mapRect(place), text, theme.font(11), axis.textPen().color(), align
                )
    painter.setClipRect(box.sceneBoundingRect())
    for item in sorted(plot.getPlotItem().items, key=lambda item: item.zValue()):
        if item.isVisible():
            painter.setOpacity(item.opacity())
            _draw_item(painter, item, item.sceneTransform())


def _draw_item(painter: QPainter, item: pg.GraphicsObject, to_pixels: QTransform) -> None:
    if isinstance(item, pg.ImageItem) and item.image is not None:
        item.render()
        place = to_pixels.mapRect(item.boundingRect())
        # Viewers smooth a small image, which would blur the edges between bands.
        size = item.qimage.size().expandedTo(place.size().toSize().boundedTo(item.qimage.size() * 200) * 2)
        painter.drawImage(place, item.qimage.flipped(Qt.Orientation.Vertical).scaled(size))
    elif isinstance(item, Dots | PlotLine):
        item.draw_as_shapes(painter, to_pixels)
    elif isinstance(item, pg.BarGraphItem) and len(item.getData()[0]):
        for x0, y0, x1, y1 in np.broadcast(*item._getNormalizedCoords()):
            painter.fillRect(to_pixels.mapRect(QRectF(x0, y0, x1 - x0, y1 - y0)), item.opts["brush"])


def _plain(pen: QPen) -> QPen:
    plain = QPen(pen)
    plain.setCosmetic(False)
    plain.setWidthF(pen.widthF() or 1)
    return plain
