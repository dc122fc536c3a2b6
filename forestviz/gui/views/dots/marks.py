"""A row's dot, which looks the same in the tree, in the table and in the key."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from forestviz.gui.look import theme
from forestviz.gui.look.colours import tint
from forestviz.gui.widgets.text import CENTRE

TYPE = 13  # Pixels of type, before the picture is enlarged.
DIAMETER = 21
_DARK, _LIGHT = "#1B2130", "#FFFFFF"  # A dot has nearly one colour in both looks, and so has its number.
_WHOLE_TURN = 360 * 16  # In Qt's units.


def square_around(centre: QPointF, diameter: float) -> QRectF:
    return QRectF(centre.x() - diameter / 2, centre.y() - diameter / 2, diameter, diameter)


def draw_dot(
    painter: QPainter, box: QRectF, colour: QColor, row: int | None, share: float = 1.0, size: int = TYPE
) -> None:
    """A `share` of 0 is hollow, and one under 1 is a sector. `row` is None for no number."""
    is_whole = share > 0.995
    if is_whole:
        _draw_round(painter, box, QPen(Qt.PenStyle.NoPen), colour)
    elif share:
        _draw_round(painter, box, QPen(theme.BORDER, 1), theme.PAPER)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colour, 0.6))
        painter.drawPie(box, _WHOLE_TURN // 4, -round(_WHOLE_TURN * share))
    else:
        _draw_round(painter, box.adjusted(0.9, 0.9, -0.9, -0.9), QPen(colour, 1.8), theme.PAPER)
    if row is not None:
        painter.setPen(_ink_on(colour) if is_whole else theme.INK)
        painter.setFont(theme.font(size, bold=True))
        painter.drawText(box, CENTRE | Qt.TextFlag.TextDontClip, str(row + 1))


def _ink_on(colour: QColor) -> QColor:
    red, green, blue = theme.rgb(colour)
    return QColor(_DARK if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else _LIGHT)


def _draw_round(painter: QPainter, box: QRectF, edge: QPen, fill: QColor | Qt.BrushStyle) -> None:
    """A circle, unless a long number has widened it."""
    painter.setPen(edge)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)


def draw_link(painter: QPainter, first: QRectF, second: QRectF, colour: QColor) -> None:
    """Under two draws of one row."""
    painter.setPen(QPen(colour, 0.5 * first.height()))
    painter.drawLine(first.center(), second.center())


def draw_ring(painter: QPainter, box: QRectF, colour: QColor) -> None:
    """Around a dot that is selected or pointed at."""
    _draw_round(painter, box.adjusted(-1.6, -1.6, 1.6, 1.6), QPen(colour, 1.8), Qt.BrushStyle.NoBrush)


def trial_pen() -> QPen:
    return QPen(theme.FAINT, 1.2, Qt.PenStyle.DashLine)
