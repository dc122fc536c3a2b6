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
    scale: float = _SHARPNESS  # The pixels of its bitmap for each unit of `size`.
    pixels: QSize | None = None  # The size of that bitmap, where rounding must not change it.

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

    def within(self, room: QSize) -> "Figure":
        """In the middle of that room, and shrunk if it must be."""
        factor = min(1.0, self.share_that_fits(room))

        def draw(painter: QPainter) -> None:
            spare = QSizeF(room) - QSizeF(self.size) * factor
            painter.translate(spare.width() / 2, spare.height() / 2)
            painter.scale(factor, factor)
            self.draw(painter)

        return replace(self, size=room, draw=draw)

    def share_that_fits(self, room: QSize) -> float:
        return min(room.width() / self.size.width(), room.height() / self.size.height())

    def later(self, render: Callable[["Figure"], Result]) -> Callable[[], Result]:
        """For another thread to call. A large tree takes long to draw, so that is put off until then."""
        if not self.reads_widgets:
            return partial(render, self)
        result = render(self)
        return lambda: result

    def image(self) -> QImage:
        scale = min(self.scale, (_MOST_PIXELS / self.size.width() / self.size.height()) ** 0.5)
        image = QImage(self.pixels or self.size * scale, QImage.Format.Format_RGB32)
        self._paint(image, scale)
        return image

    def encoded(self, suffix: str = ".png") -> bytes:
        """As ".svg", ".pdf" or otherwise PNG."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        on_paper = self.scale / _SHARPNESS
        if suffix == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setResolution(_DOTS_PER_INCH)
            drawing.setSize(self.size * on_paper)
            drawing.setViewBox(QRect(QPoint(), self.size))
            self._paint(drawing)
            return for_browsers(bytes(buffer.data().data()))
        if suffix == ".pdf":
            page = QPdfWriter(buffer)
            page.setResolution(_DOTS_PER_INCH)
            inches = QSizeF(self.size) * on_paper / _DOTS_PER_INCH
            page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
            page.setPageMargins(QMarginsF())
            self._paint(page, on_paper)
            return bytes(buffer.data().data())
        return png_of(self.image())

    def encoded_later(self, suffix: str) -> Callable[[], bytes]:
        """As `later`. Compressing a bitmap takes longer than drawing it, and needs no widget."""
        if suffix != ".png":
            return self.later(lambda figure: figure.encoded(suffix))
        image = self.later(Figure.image)
        return lambda: png_of(image())

    def _paint(self, device: QPaintDevice, scale: float = 1) -> None:
        with theme.for_figure(), QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(QPoint(), self.size).adjusted(0, 0, 2, 2), theme.PAPER)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)


def line_height(n_lines: int, room: int, least: int, most: int = 48) -> int:
    """The lines of a list share the room, within limits."""
    return max(least, min(room // max(n_lines, 1), most))


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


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
