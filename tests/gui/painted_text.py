"""Measures all the text that a window paints, whether by Qt, by pyqtgraph or by our own widgets.

The window is rendered on a device that notes each piece of text and draws nothing. Typeset formulas are
outlines, so they are not seen.
"""

import math
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QFontInfo, QFontMetricsF, QImage, QPaintDevice, QPaintEngine, QPainter, QTransform
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QGraphicsProxyWidget,
    QGraphicsView,
)

from forestviz.gui.views.strip import Strip

_SLACK = 0.11  # Of the size of type. Ink and edges are rounded to whole pixels before they are magnified.


class Painted(NamedTuple):
    text: str
    pixels: float  # The size of its type on the screen.
    box: QRectF  # Of its ink.
    is_clipped: bool  # Whether an edge cuts it. The edge of a part that scrolls does not count.
    seen: QRectF  # The part of its box that no edge cuts off.

    def is_elided(self, buttons):
        """A button that opens a dialog has its three dots by right."""
        return "…" in self.text and self.text != "…" and all(self.text not in each.text() for each in buttons)


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.items = []

    def begin(self, device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def drawTextItem(self, point, item):
        to_screen, font, text = self.painter().deviceTransform(), item.font(), item.text()
        ink = QFontMetricsF(font).tightBoundingRect(text).translated(point)
        ink.setWidth(min(ink.width(), item.width()))
        pixels = QFontInfo(font).pixelSize() * math.sqrt(abs(to_screen.determinant()))
        self.items.append((text, pixels, to_screen.mapRect(ink), QRectF(self.systemClip().boundingRect())))

    def _ignore(self, *_):
        pass

    updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawTiledPixmap = _ignore
    drawRects = drawLines = drawPoints = drawEllipse = _ignore


class _Device(QPaintDevice):
    def __init__(self, size):
        super().__init__()
        self.engine = _Engine()
        self._like = QImage(size, QImage.Format.Format_Mono)

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self._like.metric(metric)


def painted_text(window, draw=None):
    """Each piece of text that can be seen. A paragraph comes in a piece or more for each line.

    `draw` takes a painter, and stands in for the window's own painting.
    """
    device = _Device(window.size())
    with QPainter(device) as painter:
        window.render(painter, QPoint()) if draw is None else draw(painter)
    scrolling, found = list(_scrolling_parts(window, QTransform())), []
    for text, pixels, box, clip in device.engine.items:
        room = QRectF(window.rect()) & clip if clip.isValid() else QRectF(window.rect())
        if text.strip() and room.intersects(box):
            slack = _SLACK * pixels
            is_whole = room.adjusted(-slack, -slack, slack, slack).contains(box)
            scrolls = any(part.intersects(box) and not part.contains(box) for part in scrolling)
            found.append(Painted(text, pixels, box, not is_whole and not scrolls, box & room))
    return found


def _scrolling_parts(window, to_screen):
    for tiles in (strip.tiles for strip in window.findChildren(Strip) if strip.isVisible()):
        yield to_screen.mapRect(QRectF(tiles.rect().translated(tiles.mapTo(window, QPoint()))))
    for area in window.findChildren(QAbstractScrollArea):
        if not area.isVisible():
            continue
        corner = area.viewport().mapTo(window, QPoint())
        if isinstance(area, QGraphicsView):
            for proxy in (each for each in area.items() if isinstance(each, QGraphicsProxyWidget)):
                yield from _scrolling_parts(proxy.widget(), area.transform())
        elif area.verticalScrollBar().maximum() or area.horizontalScrollBar().maximum():
            to_edge = (
                area.mapTo(window, QPoint()) - corner
            )  # A table's titles and row numbers scroll with it.
            box = QRectF(area.viewport().rect().translated(corner))
            yield to_screen.mapRect(box.adjusted(to_edge.x(), to_edge.y(), 0, 0))


def buttons_of(window):
    yield from window.findChildren(QAbstractButton)
    for view in window.findChildren(QGraphicsView):
        for proxy in (each for each in view.items() if isinstance(each, QGraphicsProxyWidget)):
            yield from proxy.widget().findChildren(QAbstractButton)


def faults(window, least_pixels=18, may_elide=False):
    """What a class could not read, in words. It is empty if all is well."""
    texts, found = painted_text(window), []
    assert texts, "The window paints no text."
    for each in texts:
        if round(each.pixels, 2) < least_pixels:
            found.append(f"{each.pixels:.1f} pixels: {each.text}")
        if each.is_clipped:
            found.append(f"clipped: {each.text}")
        if not may_elide and each.is_elided(buttons_of(window)):
            found.append(f"elided: {each.text}")
    return found


def present(app, width=1366, height=768):
    """As on a screen of that size, whatever the size of the one that the tests have."""
    if not app.state.layout.presenting:
        app.window.presenter.toggle()
    app.window.showNormal()
    app.window.resize(width, height)
    app.settle().window.grab()  # An axis learns how much room it needs as it is painted.
    return app.settle()
