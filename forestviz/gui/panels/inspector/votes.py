"""A square for each tree, in the colour of its answer."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from forestviz.gui.look import theme
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import PaintedWidget


class Votes(PaintedWidget):
    tree_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.answers: list[tuple[QColor, str]] = []
        self._selected = 0
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_answers(self, answers: list[tuple[QColor, str]], selected: int) -> None:
        self.answers, self._selected = answers, selected
        self.updateGeometry()
        self.update()

    @property
    def _across(self) -> int:
        return max(20, 10 * round((len(self.answers) / 40) ** 0.5))

    def heightForWidth(self, width: int) -> int:
        return int(-(-len(self.answers) // self._across) * width / self._across) + 2

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(200))

    def box(self, index: int) -> QRectF:
        side, (line, place) = (self.width() - 2) / self._across, divmod(index, self._across)
        return QRectF(place * side + 2, line * side + 2, side * 0.85, side * 0.85)

    def draw(self, painter: QPainter) -> None:
        for index, (colour, _) in enumerate(self.answers):
            draw_box(painter, self.box(index), colour, theme.INK if index == self._selected else None, 2, 2)

    def _index_at(self, point: QPointF) -> int:
        side = (self.width() - 2) / self._across
        return int((point.y() - 1) / side) * self._across + min(int((point.x() - 1) / side), self._across - 1)

    def tip_at(self, point: QPoint) -> str:
        index = self._index_at(QPointF(point))
        return self.answers[index][1] if index < len(self.answers) else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tree_chosen.emit(self._index_at(event.position()))
