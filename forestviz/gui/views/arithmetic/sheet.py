"""The widget that shows a worked formula."""

import math

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QPainter, QResizeEvent

from forestviz.analysis.arithmetic.worked import Worked
from forestviz.gui.views.arithmetic.blocks import Mark
from forestviz.gui.views.arithmetic.layout import SMALLEST, Style, fitted, laid_out
from forestviz.gui.widgets.text import PaintedWidget, text_width

_MARGIN = 2


class Sheet(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.worked = Worked()
        self.marks: tuple[Mark, ...] = ()

    def show_worked(self, worked: Worked) -> None:
        self.worked = worked
        lines = (*(each.latex for each in worked.equations), *worked.notes)
        self.setAccessibleDescription("\n".join(lines))
        self._lay_out()
        self.updateGeometry()

    def height_in(self, style: Style, width: int) -> int:
        return math.ceil(laid_out(self.worked, _inner(width), style).height) + 2 * _MARGIN

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        """With less, it is scrolled."""
        return self.height_in(SMALLEST, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        sheet = fitted(self.worked, _inner(self.width()), self.height() - 2 * _MARGIN)
        self.marks = sheet.moved(_MARGIN, max((self.height() - sheet.height) / 2, 0) + sheet.ascent)
        self.update()

    def draw(self, painter: QPainter) -> None:
        for mark in self.marks:
            mark.draw(painter)

    def tip_at(self, point: QPoint) -> str:
        """The whole of a label that was cut short."""
        for mark in self.marks:
            if isinstance(mark.content, str) and mark.box.contains(QPointF(point)):
                return mark.content if text_width(mark.content, mark.font) > mark.box.width() else ""
        return ""


def _inner(width: int) -> int:
    return max(width - 2 * _MARGIN, 100)
