"""An axis title that is also the menu for choosing that axis's column."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from forestviz.gui import theme
from forestviz.gui.widgets.controls import Dropdown
from forestviz.gui.widgets.text import CENTRE, draw_text, elide


class AxisPicker(Dropdown):
    def __init__(self, name: str, upright: bool) -> None:
        super().__init__(name)
        self._upright = upright
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        along, across = QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed
        self.setSizePolicy(*((across, along) if upright else (along, across)))

    def sizeHint(self) -> QSize:
        return QSize(18, 18)

    minimumSizeHint = sizeHint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._write(painter, " ▾", theme.ACCENT if self.hasFocus() or self.underMouse() else theme.INK)

    def draw(self, painter: QPainter) -> None:
        """In a figure it is only a title."""
        self._write(painter, "", theme.INK)

    def _write(self, painter: QPainter, mark: str, colour: QColor) -> None:
        if self.currentIndex() < 0:
            return
        box, font = QRectF(self.rect()), theme.font(12)
        if self._upright:
            painter.translate(0, self.height())
            painter.rotate(-90)
            box = box.transposed()
        draw_text(
            painter, box, elide(self.currentText(), font, box.width() - 16) + mark, font, colour, CENTRE
        )
