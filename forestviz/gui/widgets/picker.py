"""Axis titles. A picker is also the menu for choosing its axis's column."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.controls import Dropdown
from forestviz.gui.widgets.text import CENTRE, PaintedWidget, draw_text, elide


class AxisPicker(Dropdown):
    def __init__(self, name: str, upright: bool) -> None:
        super().__init__(name)
        self._upright = upright
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        along = QSizePolicy.Policy.Ignored
        across = QSizePolicy.Policy.Fixed
        self.setSizePolicy(*((across, along) if upright else (along, across)))

    def sizeHint(self) -> QSize:
        return QSize(18, 18)

    minimumSizeHint = sizeHint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            is_active = self.hasFocus() or self.underMouse()
            mark = " ▾" if is_active or not theme.is_presenting() else ""
            self._write(painter, mark, theme.ACCENT if is_active else theme.INK)

    def draw(self, painter: QPainter) -> None:
        """In a figure it is only a title."""
        self._write(painter, "", theme.INK)

    def _write(self, painter: QPainter, mark: str, colour: QColor) -> None:
        if self.currentIndex() >= 0:
            _write_title(painter, self, self._upright, self.currentText(), mark, colour)


class AxisTitle(PaintedWidget):
    """One that offers no choice."""

    def __init__(self, text: str = "", upright: bool = False) -> None:
        super().__init__()
        self.text = text
        self._upright = upright
        self.setFixedWidth(18) if upright else self.setFixedHeight(18)

    def set_text(self, text: str) -> None:
        self.text = text
        self.update()

    def draw(self, painter: QPainter) -> None:
        _write_title(painter, self, self._upright, self.text, "", theme.INK)


def _write_title(
    painter: QPainter, widget: QWidget, upright: bool, text: str, mark: str, colour: QColor
) -> None:
    box, font = QRectF(widget.rect()), theme.font(12)
    if upright:
        painter.translate(0, widget.height())
        painter.rotate(-90)
        box = box.transposed()
    draw_text(painter, box, elide(text, font, box.width() - 16 * bool(mark)) + mark, font, colour, CENTRE)
