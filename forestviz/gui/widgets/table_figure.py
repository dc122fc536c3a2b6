"""A small table as a figure: a column of names, and columns of numbers."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure, line_height
from forestviz.gui.widgets.text import LEFT, RIGHT, draw_text, text_width

_EDGE, _GAP, _LEAST_LINE, _WIDEST_NAME = 5, 24, 20, 460


def table_figure(titles: Sequence[str], rows: Sequence[Sequence[str]], room: QSize) -> Figure:
    """It outgrows `room` only if it must."""
    font, lines = theme.font(12), [titles, *rows]
    widths = [max(text_width(cell, font) for cell in cells) + _GAP for cells in zip(*lines, strict=True)]
    widths[0] = min(widths[0], _WIDEST_NAME)
    spare = max(room.width() - 2 * _EDGE - sum(widths), 0) // len(widths)
    line = line_height(len(lines), room.height(), _LEAST_LINE)
    width = sum(widths) + spare * len(widths)

    def draw(painter: QPainter) -> None:
        for place, cells in enumerate(lines):
            left, colour = _EDGE, theme.INK if place else theme.MUTED
            painter.fillRect(QRectF(_EDGE, (place + 1) * line - 1, width, 1), theme.LINE)
            for at, cell in enumerate(cells):
                box = QRectF(left, place * line, widths[at] + spare, line)
                draw_text(painter, box, cell, font, colour, RIGHT if at else LEFT)
                left += widths[at] + spare

    return Figure(QSize(width + 2 * _EDGE, line * len(lines)), draw, reads_widgets=False)
