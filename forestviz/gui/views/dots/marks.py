"""A row's dot, which looks the same in the tree and in the table."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from forestviz.gui.look import theme
from forestviz.gui.look.colours import tint
from forestviz.gui.widgets.text import CENTRE

TYPE = 13  # Pixels of type, before the picture is enlarged.
DIAMETER = 22
_DARK, _LIGHT = (
    "#1B2130",
    "#FFFFFF",
)  # A dot's colour is nearly the same in both looks, and so is its number's.
_WHOLE_TURN = 360 * 16  # In Qt's units.


def square_around(centre: QPointF, diameter: float) -> QRectF:
    return QRectF(centre.x() - diameter / 2, centre.y() - diameter / 2, diameter, diameter)


def draw_dot(
    painter: QPainter, box: QRectF, colour: QColor, row: int | None, share: float = 1.0, size: int = TYPE
) -> None:
    """A row that is not all here fills only its `share` of a ring. `row` is None for no number."""
    radius, is_whole = box.height() / 2, share > 0.995
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    if is_whole:
        painter.drawRoundedRect(box, radius, radius)
    else:
        inner = box.adjusted(1, 1, -1, -1)
        painter.setBrush(theme.PAPER)
        painter.drawRoundedRect(box, radius, radius)
        painter.setBrush(tint(colour, 0.5))
        painter.drawPie(inner, _WHOLE_TURN // 4, -round(_WHOLE_TURN * share))
        painter.setPen(QPen(colour, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(inner, radius - 1, radius - 1)
    if row is not None:
        painter.setPen(_ink_on(colour) if is_whole else theme.INK)
        painter.setFont(theme.font(size, bold=True))
        painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, str(row + 1))


def _ink_on(colour: QColor) -> QColor:
    red, green, blue = theme.rgb(colour)
    return QColor(_DARK if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else _LIGHT)


def draw_ring(painter: QPainter, box: QRectF, colour: QColor) -> None:
    """Around a dot that is selected or pointed at."""
    ring = box.adjusted(-2.2, -2.2, 2.2, 2.2)
    painter.setPen(QPen(colour, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2)
