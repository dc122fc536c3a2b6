"""Lay a formula out with ziamath, and read its drawing as one outline."""

import re
from threading import Lock
from xml.etree.ElementTree import Element

import ziamath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainterPath, QPainterPathStroker, QTransform
from ziafont.fonttypes import BBox
from ziafont.glyph import SimpleGlyph
from ziafont.svgpath import Lineto, Moveto, Point
from ziamath.mathfont import MathFont
from ziamath.zmath import fontname, loadedfonts

from forestviz.errors import DataError
from forestviz.gui.look import theme
from forestviz.gui.widgets.mathml import mathml_of
from forestviz.text.messages import latex as messages

_SIZE = 24  # ziamath's own, for which its smallest type is set.
_MOST_EMS = QRectF(-100, -40, 400, 80)
_BORROWED_SIZE = 0.9  # The window's type looks larger than the formula's.
_SEGMENT = re.compile(r"([MLQCZ])([^A-Z]*)")
_lock = Lock()  # ziamath reads glyphs from one open file.


class _BorrowedGlyph(SimpleGlyph):
    """A letter that the mathematical font lacks, such as a Chinese one, in the window's font."""

    def __init__(self, letter: str, owner: MathFont) -> None:
        font, outline = theme.font(round(owner.info.layout.unitsperem * _BORROWED_SIZE)), QPainterPath()
        outline.addText(QPointF(), font, letter)
        self._advance = QFontMetricsF(font).horizontalAdvance(letter)
        segments = [
            (Lineto if place else Moveto)(Point(point.x(), -point.y()))
            for polygon in outline.toSubpathPolygons()
            for place, point in enumerate(polygon.toList())
        ]
        ink = outline.boundingRect()
        super().__init__(0, segments, BBox(ink.left(), ink.right(), -ink.bottom(), -ink.top()), owner)

    def advance(self, nextchr: SimpleGlyph | None = None) -> float:
        return self._advance


class _Font(MathFont):
    def __init__(self) -> None:
        super().__init__(fontname)
        self._borrowed: dict[str, SimpleGlyph] = {}

    def glyph(self, char: str) -> SimpleGlyph:
        if self.glyphindex(char):
            return super().glyph(char)
        if char not in self._borrowed:
            self._borrowed[char] = _BorrowedGlyph(char, self)
        return self._borrowed[char]


loadedfonts[__name__] = _Font()


def outline_of(latex: str, display: bool) -> tuple[QPainterPath, float]:
    """The outline and its advance, in ems from the left end of the baseline."""
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    if not latex.strip():
        return outline, 0.0
    try:
        drawing, advance = _drawn(mathml_of(latex, display))
        for shape in drawing:
            outline.addPath(_shape(shape))
    except DataError:
        raise
    except RecursionError:
        raise DataError(messages.too_deep(latex)) from None
    except Exception as error:  # Neither library has one kind of error for a wrong formula.
        raise DataError(messages.unreadable(latex)) from error
    outline = QTransform.fromScale(1 / _SIZE, 1 / _SIZE).map(outline)
    if not outline.isEmpty() and not _MOST_EMS.contains(outline.boundingRect()):
        raise DataError(messages.too_large(latex))
    return outline, advance / _SIZE


def _drawn(mathml: Element) -> tuple[Element, float]:
    with _lock:
        uses_symbols, ziamath.config.svg2 = ziamath.config.svg2, False
        try:
            formula = ziamath.Math(mathml, _SIZE, font=__name__)
            return formula.svgxml(), formula.node.bbox.xmax
        finally:
            ziamath.config.svg2 = uses_symbols


def _shape(element: Element) -> QPainterPath:
    """Colours are left out, since no one colour can be read in both the light and the dark look."""
    path = _path(element.get("d", ""))
    if element.tag == "rect":
        path.addRect(*(float(element.attrib[name]) for name in ("x", "y", "width", "height")))
    if "stroke-width" not in element.attrib:
        return path
    stroker = QPainterPathStroker()
    stroker.setWidth(float(element.attrib["stroke-width"]))
    return stroker.createStroke(path)


def _path(segments: str) -> QPainterPath:
    path = QPainterPath()
    draw = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo, "Z": path.closeSubpath}
    for letter, numbers in _SEGMENT.findall(segments):
        draw[letter](*map(float, numbers.split()))  # type: ignore[operator]
    return path
