"""A picture that can be drawn on anything: a bitmap, an SVG file or a PDF page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.svg import for_browsers
from forestviz.gui.widgets.text import draw_text, text_width

Result = TypeVar("Result")
_SHARPNESS, _MOST_PIXELS = 2, 40_000_000
_DOTS_PER_INCH = 96
MARGIN, _HEADER = 14, 42


@dataclass(frozen=True)
class Figure:
    size: QSize
    draw: Callable[[QPainter], None]
    reads_widgets: bool  # If so, only the window's thread may draw it.

    def titled(self, title: str, details: str) -> "Figure":
        def draw(painter: QPainter) -> None:
            line, bold = QRectF(MARGIN, 8, self.size.width(), 22), theme.font(13, bold=True)
            draw_text(painter, line, title, bold)
            draw_text(
                painter,
                line.adjusted(text_width(title, bold) + 10, 0, 0, 0),
                details,
                theme.font(12),
                theme.MUTED,
            )
            painter.translate(MARGIN, _HEADER)
            self.draw(painter)

        return replace(self, size=self.size + QSize(2 * MARGIN, _HEADER), draw=draw)

    def above(self, height: int, draw_below: Callable[[QPainter], None]) -> "Figure":
        def draw(painter: QPainter) -> None:
            painter.save()
            self.draw(painter)
            painter.restore()
            painter.translate(0, self.size.height())
            draw_below(painter)

        return replace(self, size=self.size + QSize(0, height), draw=draw)

    def later(self, render: Callable[["Figure"], Result]) -> Callable[[], Result]:
        """For another thread to call. A large tree takes long to draw, so that is put off until then."""
        if not self.reads_widgets:
            return partial(render, self)
        result = render(self)
        return lambda: result

    def image(self) -> QImage:
        scale = min(_SHARPNESS, (_MOST_PIXELS / self.size.width() / self.size.height()) ** 0.5)
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        self._paint(image, scale)
        return image

    def encoded(self, suffix: str = ".png") -> bytes:
        """As ".svg", ".pdf" or otherwise PNG."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setResolution(_DOTS_PER_INCH)
            drawing.setSize(self.size)
            drawing.setViewBox(QRect(QPoint(), self.size))
            self._paint(drawing)
            return for_browsers(bytes(buffer.data().data()))
        if suffix == ".pdf":
            page = QPdfWriter(buffer)
            page.setResolution(_DOTS_PER_INCH)
            inches = QSizeF(self.size) / _DOTS_PER_INCH
            page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
            page.setPageMargins(QMarginsF())
            self._paint(page)
        else:
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def _paint(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(QPoint(), self.size).adjusted(0, 0, 1, 1), theme.PAPER)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)


def figure_of(pane: QWidget) -> Figure:
    """The parts of a pane that have a `draw` method, where they stand. So buttons are left out."""

    def draw(painter: QPainter) -> None:
        for part in _drawn_parts(pane):
            painter.save()
            painter.translate(part.mapTo(pane, QPoint()))
            part.draw(painter)  # type: ignore[attr-defined]
            painter.restore()

    return Figure(pane.size(), draw, reads_widgets=True)


def _drawn_parts(pane: QWidget) -> Iterator[QWidget]:
    for part in pane.findChildren(QWidget, options=Qt.FindChildOption.FindChildrenRecursively):
        if part.isVisibleTo(pane) and hasattr(part, "draw") and not part.property("is_hint"):
            yield part
