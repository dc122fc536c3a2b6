"""The table's rows with their dots, and the selected tree's own columns. Its type grows with its room."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from forestviz.gui.look import theme
from forestviz.gui.views.dots.cells import Cells, Column
from forestviz.gui.views.dots.marks import DIAMETER, TYPE, draw_dot, draw_ring, square_around
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.text import CENTRE, LEFT, draw_text
from forestviz.kernels.structs import Array
from forestviz.text.language import tr

ROW_HEIGHT = DIAMETER  # At the smallest type, like the widths of `Cells`.
MARGIN = 8  # On both sides of the box that `Grid` gives for a cell.
_LEAST_SPARE, _MOST_SPARE = 8, 110  # Beside the text of a column, on both sides together.
_LARGEST_TYPE, _TALLEST_ROW = 18, 1.5
_PIP, _WIDEST_PICTURE = 9, 70
_DIMMED = 0.3


class DotsGrid(Grid):
    row_hovered = Signal(object)  # Its place in the table, or None.

    def __init__(self) -> None:
        super().__init__(tr("Rows"), ROW_HEIGHT)
        self.cells: Cells | None = None
        self.column: str | None = None  # The one that stands out.
        self.in_node: Array | None = None  # A mask over the table. The other rows are dimmed.
        self.rows: Array = np.empty(0, np.intp)  # Places in the table, as they are listed.
        self.followed: int | None = None
        self.hovered: int | None = None
        self.type_size = TYPE
        self.passes_page_keys = False
        self.setMouseTracking(True)
        self.setAutoScroll(False)  # Only `follow` scrolls to a row.
        self.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.horizontalHeader().setSectionsClickable(False)
        self.setMinimumHeight(3 * ROW_HEIGHT)

    def show_cells(self, cells: Cells) -> None:
        if self.cells is None or self.cells.routed.dataset is not cells.routed.dataset:
            self.scrollToTop()
        self.cells, self.rows, self.in_node = cells, cells.rows, None
        self.show_shape(len(cells.rows), [Title(each.title, each.align) for each in cells.columns])
        self.fit(self.size())

    def least_size(self) -> QSize:
        """In which all of it can be seen, in the smallest type."""
        if self.cells is None:
            return QSize()
        return QSize(sum(self._widths(TYPE)), self._title_height(TYPE) + self.n_rows * ROW_HEIGHT)

    def _widths(self, size: int) -> list[int]:
        assert self.cells is not None
        return [round(each.width * size / TYPE) + _LEAST_SPARE for each in self.cells.columns]

    def _title_height(self, size: int) -> int:
        assert self.cells is not None
        return max(len(each.title_lines) for each in self.cells.columns) * (size + 2) + 7

    def fit(self, room: QSize) -> None:
        if self.cells is None:
            return

        def row_room(size: int) -> float:
            """In units of the least height of a row."""
            return (room.height() - self._title_height(size)) / self.n_rows / (ROW_HEIGHT * size / TYPE)

        sizes = range(_LARGEST_TYPE, TYPE, -1)
        fitting = (size for size in sizes if row_room(size) >= 1 and sum(self._widths(size)) <= room.width())
        self.type_size = size = next(fitting, TYPE)
        tallness = min(max(row_room(size), 1), _TALLEST_ROW)
        self.verticalHeader().setDefaultSectionSize(int(ROW_HEIGHT * size / TYPE * tallness))
        self.horizontalHeader().setFixedHeight(self._title_height(size))
        widths = self._widths(size)
        bar = self.verticalScrollBar().sizeHint().width() if row_room(size) < 1 else 0
        spare = min(max(room.width() - bar - sum(widths), 0) // (len(widths) - 1), _MOST_SPARE)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + spare * (column > 0))
        self.updateGeometries()

    def follow(self, table_row: int | None) -> None:
        self.followed = table_row
        self._make_followed_current()
        self._show_current()

    def _make_followed_current(self) -> None:
        lines = np.flatnonzero(self.rows == self.followed)
        index = self.model().index(int(lines[0]) if len(lines) else -1, max(self.columnAt(0), 0))
        with QSignalBlocker(self.selectionModel()):
            self.setCurrentIndex(index)

    def _show_current(self) -> None:
        box = self.visualRect(self.currentIndex())
        beyond = max(-box.top(), box.bottom() - self.viewport().height())
        is_far = beyond > 2 * box.height()
        hint = Grid.ScrollHint.PositionAtCenter if is_far else Grid.ScrollHint.EnsureVisible
        self.scrollTo(self.currentIndex(), hint)

    def mark_node(self, in_node: Array | None) -> None:
        self.in_node = in_node
        self._put_in_order()

    def _put_in_order(self) -> None:
        """If not all rows can be seen, those of the selected node come first."""
        if self.cells is None:
            return
        rows = self.cells.rows
        if self.in_node is not None and self.least_size().height() > self.height():
            rows = rows[np.argsort(~self.in_node[rows], kind="stable")]
            self.scrollToTop()
        self.rows = rows
        self._make_followed_current()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(self.size())
        super().resizeEvent(event)
        if event.size().height() != event.oldSize().height():
            self._put_in_order()
            self._show_current()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line = self.rowAt(int(event.position().y()))
        self._hover(None if self.cells is None or line < 0 else int(self.rows[line]))
        super().mouseMoveEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would go to the first row, and so select it."""
        with QSignalBlocker(self.selectionModel()):
            had_row = self.currentIndex().isValid()
            super().focusInEvent(event)
            if not had_row:
                self.selectionModel().clearCurrentIndex()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Letters are the window's shortcuts, and a lesson needs the keys that turn its pages."""
        if event.text() or (
            self.passes_page_keys and event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
        ):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.viewport().update()
            self.row_hovered.emit(row)

    # What `Grid` asks for

    def cell_text(self, row: int, column: int) -> str:
        assert self.cells is not None
        return self.cells.columns[column].text(int(self.rows[row]))

    def row_colour(self, row: int) -> QColor | None:
        assert self.cells is not None
        table_row = self.rows[row]
        if table_row == self.followed:
            return theme.LINE
        return theme.BACKDROP if table_row == self.hovered else None

    def _stands_out(self, column: int) -> bool:
        assert self.cells is not None
        return self.column is not None and self.cells.columns[column].name == self.column

    def _for_text(self, box: QRectF, column: int) -> QRectF:
        """Spare width lies on both sides, so that numbers do not crowd the words in the next column."""
        assert self.cells is not None
        spare = max(
            box.width() - self.cells.columns[column].width * self.type_size / TYPE, _LEAST_SPARE - 2 * MARGIN
        )
        return box.adjusted(spare / 2, 0, -spare / 2, 0)

    def draw_title(self, painter: QPainter, box: QRectF, column: int) -> None:
        assert self.cells is not None
        shown, stands_out = self.cells.columns[column], self._stands_out(column)
        if stands_out:
            painter.fillRect(box.adjusted(-MARGIN, 0, MARGIN, -1), theme.ACCENT_WASH)
        colour = theme.ACCENT if stands_out else theme.INK if shown.meaning else theme.MUTED
        box, step = self._for_text(box, column), self.type_size + 2
        line = QRectF(box.left(), box.bottom() - 4 - step * len(shown.title_lines), box.width(), step)
        for text in shown.title_lines:
            draw_text(
                painter,
                line,
                text,
                theme.font(self.type_size),
                colour,
                LEFT if shown.align == LEFT else CENTRE,
            )
            line.translate(0, step)

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        assert self.cells is not None
        table_row, shown = int(self.rows[row]), self.cells.columns[column]
        if self._stands_out(column) and self.row_colour(row) is None:
            painter.fillRect(box.adjusted(-MARGIN, 0, MARGIN, 1), theme.ACCENT_WASH)
        is_dimmed = self.in_node is not None and not self.in_node[table_row] and table_row != self.followed
        painter.setOpacity(_DIMMED if is_dimmed else 1)
        if not column:
            self._draw_number(painter, self._for_text(box, column), table_row)
        elif shown.align == LEFT:
            self._draw_text(painter, self._for_text(box, column), table_row, shown)
        else:
            self._draw_amount(painter, box, table_row, shown)
        painter.setOpacity(1)

    def _draw_text(self, painter: QPainter, box: QRectF, table_row: int, column: Column) -> None:
        assert self.cells is not None
        font, ink = theme.font(self.type_size), self.cells.ink(table_row, column)
        draw_text(painter, box, column.text(table_row), font, ink, column.align)

    def _draw_amount(self, painter: QPainter, box: QRectF, table_row: int, column: Column) -> None:
        """Numbers line up under the middle of their title, with any picture of them on their right."""
        box = box.adjusted(_LEAST_SPARE / 2 - MARGIN, 0, MARGIN - _LEAST_SPARE / 2, 0)
        width = column.cell_width * self.type_size / TYPE
        picture = min(box.width() - width, _WIDEST_PICTURE) * column.has_picture
        right = box.center().x() + (width - picture) / 2
        self._draw_text(painter, box.adjusted(0, 0, right - box.right(), 0), table_row, column)
        self._draw_picture(
            painter, QRectF(right + 4, box.center().y() - 5, picture - 4, 10), table_row, column
        )

    def _draw_picture(self, painter: QPainter, box: QRectF, table_row: int, column: Column) -> None:
        """A bar for a weight or a residual, and a small dot for each draw."""
        assert self.cells is not None
        if (bar := self.cells.bar(table_row, column)) is not None:
            start, end, colour = bar
            painter.fillRect(box.adjusted(start * box.width(), 0, (end - 1) * box.width(), 0), colour)
        if (n_draws := self.cells.n_draws(table_row, column)) and (look := self.cells.dot(table_row)):
            step = min(_PIP + 2, box.width() / n_draws)
            for draw in range(n_draws):
                centre = QPointF(box.left() + (draw + 0.5) * step, box.center().y())
                draw_dot(painter, square_around(centre, 0.85 * step), look[0], None)

    def _draw_number(self, painter: QPainter, box: QRectF, table_row: int) -> None:
        """A test row has no dot, since it is not in the tree."""
        assert self.cells is not None
        if (look := self.cells.dot(table_row)) is None:
            draw_text(painter, box, str(table_row + 1), theme.font(self.type_size), theme.MUTED, CENTRE)
            return
        scale = self.type_size / TYPE
        spare = (box.height() - (DIAMETER - 1) * scale) / 2
        colour, is_used = look
        box = box.adjusted(scale / 2, spare, -scale / 2, -spare)
        draw_dot(painter, box, colour, table_row, is_used, self.type_size)
        if table_row == self.followed:
            draw_ring(painter, box.adjusted(2, 2, -2, -2), theme.INK)
