"""A drawn list that paints only the lines in view."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSizePolicy

from forestviz.gui.widgets.text import Drawn

_BAR = 10


class Tiles(Drawn):
    """Items of one size, in lines. Without a `least_width`, each has a line to itself."""

    chosen = Signal(int)
    opened = Signal(int)

    def __init__(self, name: str, height: int, least_width: int | None = None) -> None:
        super().__init__()
        self._height, self._least_width = height, least_width
        self.count, self.current = 0, -1
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.bar.setSingleStep(height)
        self.bar.valueChanged.connect(self.update)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        raise NotImplementedError

    def show_count(self, count: int, current: int = -1) -> None:
        has_moved, self.count, self.current = current != self.current, count, current
        self.bar.setPageStep(self.height())
        self.bar.setMaximum(max(0, -(-count // self._across) * self._height - self.height()))
        self.bar.setVisible(self.bar.maximum() > 0)
        if has_moved and current >= 0:
            box = self.box(current)
            self.bar.setValue(
                self.bar.value() + int(min(box.top(), 0) + max(box.bottom() - self.height(), 0))
            )
        self.update()

    @property
    def _across(self) -> int:
        return max(1, (self.width() - _BAR) // self._least_width) if self._least_width else 1

    def box(self, place: int) -> QRectF:
        (line, at), width = divmod(place, self._across), (self.width() - _BAR) / self._across
        return QRectF(at * width, line * self._height - self.bar.value(), width, self._height)

    def in_view(self) -> range:
        first, last = self.bar.value() // self._height, (self.bar.value() + self.height()) // self._height
        return range(first * self._across, min((last + 1) * self._across, self.count))

    def place_at(self, point: QPointF) -> int | None:
        return next((place for place in self.in_view() if self.box(place).contains(point)), None)

    def draw(self, painter: QPainter) -> None:
        painter.setClipRect(self.rect())
        for place in self.in_view():
            self.draw_item(painter, self.box(place), place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.bar.setGeometry(self.width() - 8, 0, 8, self.height())
        self.show_count(self.count, self.current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.setValue(self.bar.value() - event.angleDelta().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self.place_at(event.position())) is not None:
            self.chosen.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (place := self.place_at(event.position())) is not None:
            self.opened.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        steps = {
            keys.Key_Left: -1,
            keys.Key_Right: 1,
            keys.Key_Up: -self._across,
            keys.Key_Down: self._across,
            keys.Key_Home: -self.count,
            keys.Key_End: self.count,
        }
        if (step := steps.get(keys(event.key()))) is not None and self.count:
            self.chosen.emit(min(max(self.current + step, 0), self.count - 1))
        elif event.key() == keys.Key_Return and self.current >= 0:
            self.opened.emit(self.current)
        else:
            super().keyPressEvent(event)
