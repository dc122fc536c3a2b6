"""Small pictures that trees, panels and the inspector all draw."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from forestviz.analysis.histogram import Histogram
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.kernels.structs import Array


def draw_box(
    painter: QPainter,
    box: QRectF,
    fill: QColor,
    edge: QColor | None = None,
    width: float = 1,
    radius: float = 6,
) -> None:
    painter.setPen(Qt.PenStyle.NoPen if edge is None else QPen(edge, width))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, radius, radius)


def draw_histogram(
    painter: QPainter, box: QRectF, histogram: Histogram, palette: Palette, with_cut: bool = True
) -> None:
    heights = histogram.stacks.sum(axis=1)
    if not heights.any():
        return
    step = box.width() / len(heights)
    gap = min(step * 0.16, 4)
    # A bar that holds any row stays visible beside a far taller one.
    scales = np.maximum(box.height() / heights.max(), 1.2 / np.where(heights > 0, heights, np.inf))
    sizes = histogram.stacks * scales[:, None]
    tops = box.bottom() - np.cumsum(sizes, axis=1)
    colours = [QColor(*rgb) for rgb in palette.table.tolist()]
    shades = None if histogram.means is None else palette.shades(histogram.means)
    for bar, label in zip(*np.nonzero(sizes > 0.02), strict=True):
        part = QRectF(box.left() + bar * step + gap / 2, tops[bar, label], step - gap, sizes[bar, label])
        painter.fillRect(part, colours[label if shades is None else shades[bar]])
    if histogram.cut is not None and with_cut:
        x = box.left() + histogram.cut * step
        painter.setPen(QPen(theme.INK, 1.2))
        painter.drawLine(QPointF(x, box.top() - 1), QPointF(x, box.bottom() + 2))


def draw_mix(painter: QPainter, box: QRectF, weights: Array, mean: float, palette: Palette) -> None:
    """One bar, divided by class or in the colour of the mean."""
    if not palette.classes:
        painter.fillRect(box, palette.colour(mean))
    left = box.left()
    for label in np.flatnonzero(weights):
        width = box.width() * weights[label] / weights.sum()
        painter.fillRect(QRectF(left, box.top(), width, box.height()), palette.shade(label))
        left += width
