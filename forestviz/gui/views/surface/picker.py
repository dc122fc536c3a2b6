"""An axis title that is also the menu for choosing that axis's column."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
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
        if self.currentIndex() < 0:
            return
        with QPainter(self) as painter:
            box, font = QRectF(self.rect()), theme.font(12)
            if self._upright:
                painter.translate(0, self.height())
                painter.rotate(-90)
                box = box.transposed()
            colour = theme.ACCENT if self.hasFocus() or self.underMouse() else theme.INK
            draw_text(
                painter, box, f"{elide(self.currentText(), font, box.width() - 16)} ▾", font, colour, CENTRE
            )
