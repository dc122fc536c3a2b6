"""A lesson's text, drawn: emphasis, lists, formulas and pictures. The slides draw a `TextLayout` too."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QImageReader,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.lessons.markup import Block, Formula, Picture, Span, Text, Words, plain
from forestviz.analysis.lessons.pictures import picture_path
from forestviz.errors import DataError
from forestviz.gui.look import theme
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import PaintedWidget
from forestviz.gui.widgets.typeset import Typeset, typeset
from forestviz.text.messages.lessons import unreadable_picture

# In ems.
_ASCENT, _DESCENT = 1.02, 0.32
_PARAGRAPH_GAP, _ITEM_GAP, _INDENT, _PADDING = 0.55, 0.2, 1.35, 0.55
_INLINE, _DISPLAYED = 1.08, 1.2  # The letters of formulas are small for their size.
_TALLEST_PICTURE = 14
_MOST_PIXELS = 1600  # Along a picture's side, as it is kept.
_HOLDER = "\u00a0"  # It is widened to keep the room of a formula in a line.


class TextLayout:
    """A text whose figures are filled in, set in that width with type of `size` pixels."""

    def __init__(
        self, text: Text, width: float, size: int, folder: Path | None = None, bold: bool = False
    ) -> None:
        self.width = max(width, 3.0 * size)
        self.height = 0.0
        self.faults: list[str] = []  # Why a formula or a picture is shown as plain words.
        self._size = size
        self._folder = folder
        self._is_bold = bold
        self._marks: list[Callable[[QPainter], None]] = []
        for before, block in zip((None, *text), text, strict=False):
            if before is not None:
                self.height += size * (_ITEM_GAP if before.marker and block.marker else _PARAGRAPH_GAP)
            self._add(block)

    def draw(self, painter: QPainter, top_left: QPointF, colour: QColor | None = None) -> None:
        painter.save()
        painter.translate(top_left)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for mark in self._marks:
            painter.setPen(colour or theme.INK)
            mark(painter)
        painter.restore()

    def _add(self, block: Block) -> None:
        parts = [self._loaded(span) for span in block.spans]
        match parts, block.spans:
            case [QImage() as image], _:
                self._add_picture(image)
            case [Typeset() as formula], [Formula(display=True)]:
                self._add_displayed(formula)
            case _:
                self._add_lines([each for each in parts if not isinstance(each, QImage)], block.marker)

    def _loaded(self, span: Span) -> Words | Typeset | QImage:
        try:
            if isinstance(span, Formula):
                return typeset(span.latex, span.display)
            if isinstance(span, Picture) and self._folder is not None:
                path = picture_path(self._folder, span.file)
                return _image(path, path.stat().st_mtime_ns)
        except DataError as error:
            self.faults.append(str(error))
        return span if isinstance(span, Words) else Words(plain((Block((span,)),)), italic=True)

    def _add_picture(self, image: QImage) -> None:
        room = QSizeF(self.width, _TALLEST_PICTURE * self._size).boundedTo(QSizeF(image.size()))
        size = QSizeF(image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(QPointF((self.width - size.width()) / 2, self.height), size)
        self._marks.append(lambda painter: painter.drawImage(box, image))
        self.height = box.bottom()

    def _add_displayed(self, formula: Typeset) -> None:
        padding = _PADDING * self._size
        pixels = _fitting(formula, _DISPLAYED * self._size, self.width - padding)
        size = formula.size(pixels)
        well = QRectF(0, self.height, self.width, size.height() + 2 * padding)
        corner = QPointF((self.width - size.width()) / 2, well.top() + padding)
        self._marks.append(lambda painter: draw_box(painter, well, theme.BACKDROP, radius=7))
        self._marks.append(partial(_draw_formula, formula, corner, pixels))
        self.height = well.bottom()

    def _add_lines(self, parts: list[Words | Typeset], marker: str) -> None:
        font = theme.font(self._size, self._is_bold)
        marker_width = QFontMetricsF(font).horizontalAdvance(f"{marker} ")
        indent = max(_INDENT * self._size, marker_width) if marker else 0
        layout, formulas = self._paragraph(parts, font, self.width - indent)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self.width - indent)
            here = [each for each in formulas if 0 <= each[0] - line.textStart() < line.textLength()]
            baseline = self.height + max(
                [_ASCENT * self._size, *(formula.ascent * pixels + 1 for _, formula, pixels in here)]
            )
            line.setPosition(QPointF(indent, baseline - line.ascent()))
            for place, formula, pixels in here:
                left = line.cursorToX(place)[0]  # type: ignore[index]
                corner = QPointF(left, baseline - formula.baseline(pixels))
                self._marks.append(partial(_draw_formula, formula, corner, pixels))
            if marker and not line.lineNumber():
                self._marks.append(partial(_draw_marker, marker, font, baseline))
            self.height = baseline + max(
                [_DESCENT * self._size, *(formula.descent * pixels + 1 for _, formula, pixels in here)]
            )
        layout.endLayout()
        self._marks.append(lambda painter: layout.draw(painter, QPointF()))

    def _paragraph(
        self, parts: list[Words | Typeset], font: QFont, width: float
    ) -> tuple[QTextLayout, list[tuple[int, Typeset, float]]]:
        """With each formula's place in the text, and the size of its type."""
        text, ranges, formulas, start = "", [], [], 0
        for part in parts:
            style = QTextCharFormat()
            if isinstance(part, Words):
                words = part.text.replace("\n", "\u2028")
                style.setFont(theme.font(self._size, part.bold or self._is_bold))
                style.setFontItalic(part.italic)
            else:
                words, pixels = _HOLDER, _fitting(part, _INLINE * self._size, width)
                formulas.append((start, part, pixels))
                style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                style.setFontLetterSpacing(part.width * pixels - QFontMetricsF(font).horizontalAdvance(words))
            stretch = QTextLayout.FormatRange()
            length = len(words.encode("utf-16-le", "replace")) // 2  # As Qt counts.
            stretch.start, stretch.length, stretch.format = start, length, style
            ranges.append(stretch)
            text, start = text + words, start + length
        layout, option = QTextLayout(text, font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(ranges)
        return layout, formulas


def _fitting(formula: Typeset, pixels: float, width: float) -> float:
    return min(pixels, width / formula.width) if formula.width > 0 else pixels


def _draw_formula(formula: Typeset, corner: QPointF, pixels: float, painter: QPainter) -> None:
    formula.paint(painter, corner, pixels, painter.pen().color())


def _draw_marker(marker: str, font: QFont, baseline: float, painter: QPainter) -> None:
    painter.setFont(font)
    painter.drawText(QPointF(0, baseline), marker)


@lru_cache(8)
def _image(path: Path, changed: int) -> QImage:
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if max((size := reader.size()).width(), size.height()) > _MOST_PIXELS:
        reader.setScaledSize(size.scaled(_MOST_PIXELS, _MOST_PIXELS, Qt.AspectRatioMode.KeepAspectRatio))
    if (image := reader.read()).isNull():
        raise DataError(unreadable_picture(path.name))
    return image


class RichText(PaintedWidget):
    """It takes no room while empty. A formula or a picture that cannot be drawn says why on hover."""

    def __init__(self, size: int = 15, bold: bool = False, colour: QColor | None = None) -> None:
        super().__init__()
        self.text: Text = ()
        self.colour = colour
        self._size = size
        self._is_bold = bold
        self._folder: Path | None = None
        self._laid_out: tuple[tuple[object, ...], TextLayout] | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.hide()

    def show_text(self, text: Text, folder: Path | None = None) -> None:
        """Its pictures are in `folder`."""
        self.text, self._folder = text, folder
        self.setAccessibleName(plain(text))
        self.setVisible(bool(text))
        self.updateGeometry()
        self.update()

    def set_size(self, size: int) -> None:
        if size != self._size:
            self._size = size
            self.updateGeometry()
            self.update()

    def laid_out(self, width: int) -> TextLayout:
        inputs = self.text, width, self._size, self._folder, self._is_bold
        if self._laid_out is None or self._laid_out[0] != inputs:
            self._laid_out = inputs, TextLayout(*inputs)
        return self._laid_out[1]

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self.laid_out(width).height)

    def sizeHint(self) -> QSize:
        return QSize(3 * self._size, self._size)

    def draw(self, painter: QPainter) -> None:
        self.laid_out(self.width()).draw(painter, QPointF(), self.colour)

    def tip_at(self, point: QPoint) -> str:
        return "\n".join(self.laid_out(self.width()).faults)
