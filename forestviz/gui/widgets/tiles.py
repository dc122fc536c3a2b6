"""A list whose items are all of one size, and are drawn by a subclass."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPainter, QResizeEvent, QStandardItemModel
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from forestviz.gui.widgets.grid import Index
from forestviz.gui.widgets.text import tip

_BAR_ROOM = 10
_SCROLL_STEP = 40
_MOVING_KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class Tiles(QListView):
    """Without a `least_width`, each item has a line to itself."""

    chosen = Signal(int)
    opened = Signal(int)

    def __init__(self, name: str, height: int, least_width: int | None = None) -> None:
        super().__init__()
        self._height = height
        self._least_width = least_width
        self._items = QStandardItemModel(0, 1, self)
        self.current = -1
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setModel(self._items)
        self.setItemDelegate(_Painter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(_SCROLL_STEP)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(height)
        self.pressed.connect(self._choose)
        self.doubleClicked.connect(self._open)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPoint) -> str:
        return ""

    def show_count(self, count: int, current: int = -1) -> None:
        self._items.setRowCount(count)
        index = self._items.index(current, 0)
        if current != self.current:
            self.current = current
            self.scrollTo(index)
        self.setCurrentIndex(index)
        self.viewport().update()

    def tile_size(self) -> QSize:
        """The tiles of a line share its width, less room for the scroll bar."""
        width = max(self.width() - _BAR_ROOM, 1)
        across = max(1, width // self._least_width) if self._least_width else 1
        return QSize(width // across, self._height)

    def box(self, place: int) -> QRectF:
        return QRectF(self.visualRect(self._items.index(place, 0)))

    def place_at(self, point: QPointF) -> int | None:
        index = self.indexAt(point.toPoint())
        return index.row() if index.isValid() else None

    def in_view(self) -> list[int]:
        seen = QRectF(self.viewport().rect())
        return [place for place in range(self._items.rowCount()) if self.box(place).intersects(seen)]

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(index.row())

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(index.row())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setGridSize(self.tile_size())
        super().resizeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (text := self.tip_at(event.pos())):
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().viewportEvent(event)

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Left and Right go on past the end of a line."""
        steps = {QListView.CursorAction.MoveLeft: -1, QListView.CursorAction.MoveRight: 1}
        if action in steps:
            return self._items.index(self.current + steps[action], 0)
        return super().moveCursor(action, modifiers)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING_KEYS:
            super().keyPressEvent(event)
            if self.currentIndex().isValid():
                self._choose(self.currentIndex())
        elif event.key() == Qt.Key.Key_Return and self.current >= 0:
            self.opened.emit(self.current)
        else:
            event.ignore()  # Page Up and Page Down turn a lesson's steps.


class _Painter(QStyledItemDelegate):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._tiles.tile_size()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._tiles.draw_item(painter, QRectF(option.rect), index.row())
        painter.restore()
