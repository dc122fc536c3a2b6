"""A table that draws each cell through one call, and so stays quick at any number of rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import LEFT, draw_text, tip

Index = QModelIndex | QPersistentModelIndex


class Title(NamedTuple):
    text: str
    align: Qt.AlignmentFlag = LEFT
    colour: QColor | None = None  # None for ink.
    mark: str = ""  # Such as an arrow for the order. It is never elided.


class Grid(QTableView):
    """Subclasses say what is in it."""

    def __init__(self, name: str, row_height: int) -> None:
        super().__init__()
        self.titles: Sequence[Title] = ()
        self.n_rows = 0
        self._cells = _Cells(self)
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setHorizontalHeader(_Header(self))
        self.setModel(self._cells)
        self.setItemDelegate(_Painter(self))
        # A header that shared the selection would ask about each selected row whenever it is painted.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._cells, self))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

    def show_shape(self, n_rows: int, titles: Sequence[Title]) -> None:
        if (n_rows, len(titles)) != (self.n_rows, len(self.titles)):
            self._cells.beginResetModel()
            self.n_rows, self.titles = n_rows, titles
            self._cells.endResetModel()
        self.titles = titles
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def stretch(self, column: int, widths: dict[int, int]) -> None:
        """That column takes the room that the others leave."""
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for other, width in widths.items():
            self.setColumnWidth(other, width)

    def header_text(self, column: int) -> str:
        return self.titles[column].text

    def cell_text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def cell_tip(self, row: int, column: int) -> str:
        return self.cell_text(row, column)

    def row_colour(self, row: int) -> QColor | None:
        return None

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        draw_text(painter, box, self.cell_text(row, column), theme.font(12), align=self.titles[column].align)

    def draw_title(self, painter: QPainter, box: QRectF, column: int) -> None:
        title = self.titles[column]
        text = f"{title.mark} {title.text}".strip()
        draw_text(painter, box, text, theme.font(12, bold=True), title.colour, title.align)


class _Cells(QAbstractTableModel):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def rowCount(self, parent: Index | None = None) -> int:
        return self._grid.n_rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._grid.titles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self._grid.cell_tip(index.row(), index.column()))
        is_read_out = role == Qt.ItemDataRole.AccessibleTextRole
        return self._grid.cell_text(index.row(), index.column()) if is_read_out else None

    def headerData(self, section: int, side: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_displayed = role == Qt.ItemDataRole.DisplayRole
        if side == Qt.Orientation.Vertical:
            return str(section + 1) if is_displayed else None
        if section >= len(self._grid.titles):
            return None
        if is_displayed:
            return self._grid.header_text(section)
        text = self._grid.titles[section].text
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(text)
        return text if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect)
        painter.fillRect(box, self._grid.row_colour(index.row()) or theme.PAPER)
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme.WELL)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._grid.draw_cell(painter, box.adjusted(8, 0, -8, -1), index.row(), index.column())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


class _Header(QHeaderView):
    def __init__(self, grid: Grid) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid)
        self._grid = grid
        self.setSectionsClickable(True)

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(40, 26)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        box = QRectF(rect)
        painter.fillRect(box, theme.PAPER)
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme.BORDER)
        self._grid.draw_title(painter, box.adjusted(8, 0, -8, 0), section)
