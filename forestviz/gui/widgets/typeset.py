"""LaTeX as outlines, which stay sharp at any size and in PDF and SVG."""

import html
import math
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

_REMEMBERED = 1024
_SVG_UNITS = 1000  # To the em.
_SVG_LETTERS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


@dataclass(frozen=True, eq=False)
class Typeset:
    """Lengths are in ems: multiply them by the pixel size of the type."""

    latex: str
    outline: QPainterPath  # From the left end of the baseline.
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def size(self, pixels: float) -> QSizeF:
        return QSizeF(self.width, self.height) * pixels

    def baseline(self, pixels: float) -> float:
        """How far it is below the top."""
        return self.ascent * pixels

    def paint(self, painter: QPainter, top_left: QPointF, pixels: float, colour: QColor) -> None:
        # Scaled beforehand, since SVG and PDF round a path to a few digits.
        outline = QTransform.fromScale(pixels, pixels).map(self.outline)
        outline.translate(top_left + QPointF(0, self.baseline(pixels)))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outline, colour)
        painter.restore()

    def svg(self, scale: float = 1.0) -> str:
        """For a web page. It has the colour of the text around it, and `scale` times its size."""
        points = map(self.outline.elementAt, range(self.outline.elementCount()))
        path = "".join(
            f"{_SVG_LETTERS[each.type]}{each.x * _SVG_UNITS:.0f} {each.y * _SVG_UNITS:.0f}" for each in points
        )
        box = (math.ceil(each * _SVG_UNITS) for each in (0, -self.ascent, self.width, self.height))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{html.escape(self.latex)}" '
            f'viewBox="{" ".join(map(str, box))}" '
            f'width="{self.width * scale:.3f}em" height="{self.height * scale:.3f}em" '
            f'style="vertical-align:{-self.descent * scale:.3f}em;overflow:visible">'
            f'<path fill="currentColor" d="{path}"/></svg>'
        )


@lru_cache(_REMEMBERED)
def typeset(latex: str, display: bool = True) -> Typeset:
    """Raises a DataError that says what is wrong. Without `display`, it is low enough for a line of text."""
    from forestviz.gui.widgets.math_outline import outline_of  # ziamath reads its font when imported.

    outline, advance = outline_of(latex, display)
    ink = outline.boundingRect()
    overhang = max(-ink.left(), 0.0)
    outline.translate(overhang, 0)
    width = max(advance, ink.right()) + overhang
    return Typeset(latex, outline, width, max(-ink.top(), 0.0), max(ink.bottom(), 0.0))
