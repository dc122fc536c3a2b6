"""The widget that shows a worked formula."""

import math
from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QPainter, QResizeEvent

from forestviz.analysis.arithmetic.worked import Worked
from forestviz.gui.views.arithmetic.blocks import Mark
from forestviz.gui.views.arithmetic.layout import SMALLEST, Style, fitted, laid_out
from forestviz.gui.widgets.text import PaintedWidget

_MARGIN = 2


class Sheet(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.worked = Worked()
        self.shows_symbols = True
        self.marks: tuple[Mark, ...] = ()

    def show_worked(self, worked: Worked) -> None:
        self.worked = worked
        lines = (*(each.latex for each in worked.equations), *worked.notes)
        self.setAccessibleDescription("\n".join(lines))
        self._lay_out()
        self.updateGeometry()

    def height_in(self, style: Style, width: int) -> int:
        return _height(self.worked, style, width)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        """With less, it is scrolled."""
        return _height(self._without_symbols, SMALLEST, width)

    @property
    def _without_symbols(self) -> Worked:
        return replace(self.worked, symbols=())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        """Short of room, it leaves the symbols' meanings to the tooltip."""
        room = _inner(self.width()), self.height() - 2 * _MARGIN
        sheet = fitted(self.worked, *room)
        self.shows_symbols = sheet is not None
        sheet = sheet or fitted(self._without_symbols, *room)
        sheet = sheet or laid_out(self._without_symbols, room[0], SMALLEST)
        self.marks = sheet.moved(_MARGIN, max((self.height() - sheet.height) / 2, 0) + sheet.ascent)
        self.update()

    def draw(self, painter: QPainter) -> None:
        for mark in self.marks:
            mark.draw(painter)

    def tip_at(self, point: QPoint) -> str:
        """What there was no room for."""
        for mark in self.marks:
            if mark.is_cut_short and mark.box.contains(QPointF(point)):
                return str(mark.content)
        return "" if self.shows_symbols else "\n".join(each.as_text for each in self.worked.symbols)


def _height(worked: Worked, style: Style, width: int) -> int:
    return math.ceil(laid_out(worked, _inner(width), style).height) + 2 * _MARGIN


def _inner(width: int) -> int:
    return max(width - 2 * _MARGIN, 100)
