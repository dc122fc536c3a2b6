"""A name that does not fit gives way to a shorter one, and is then shown on hover."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QResizeEvent

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import LEFT, Line, text_width


class ShorteningLine(Line):
    def __init__(self, text: str = "", colour: QColor | None = None, align: Qt.AlignmentFlag = LEFT) -> None:
        self._whole = self._short = text
        super().__init__(text, 12, colour=colour, align=align)

    def show_name(self, whole: str, short: str) -> None:
        if (whole, short) != (self._whole, self._short):
            self._whole = whole
            self._short = short
            self.updateGeometry()
            self._fit()

    def sizeHint(self) -> QSize:
        return QSize(text_width(self._whole, theme.font(12)), super().sizeHint().height())

    def _fit(self) -> None:
        self.set_text(self._whole if self.sizeHint().width() <= self.width() + 1 else self._short)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def tip_at(self, point: QPoint) -> str:
        return super().tip_at(point) if self.text == self._whole else self._whole
