"""The pane of the table, as the selected tree saw it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QRectF, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QPainter

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.tree_columns import tree_columns
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.dots.cells import Cells
from forestviz.gui.views.dots.grid import MARGIN, DotsGrid
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.models import tree_name
from forestviz.text.language import tr

_MOST_COLUMNS = 40  # Of a figure.


class TableView(Pane):
    reshaped = Signal()  # Its `whole_size` has changed.

    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Rows"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self.grid = DotsGrid()
        self.arrange((None,), self.grid)
        self.grid.selectionModel().currentRowChanged.connect(self._choose)
        self._store.follow(self, self._refresh)

    def hover(self, row: int | None) -> None:
        self.grid.hovered = row
        self.grid.viewport().update()

    def whole_size(self) -> QSize:
        """The least in which every row and column can be seen."""
        header = 0 if self.header.isHidden() else self.header.sizeHint().height() + 4
        return self.grid.least_size() + QSize(26, 17 + header)

    def _choose(self, index: QModelIndex) -> None:
        if self.grid.cells is not None and index.isValid():
            self._controller.selection.select_row(int(self.grid.cells.rows[index.row()]))

    def _refresh(self) -> None:
        state = self._store.state
        # In a lesson its title would only cost a row.
        self.header.setVisible(state.layout.lesson is None and not theme.is_for_figure())
        if (routed := state.shown.routed) is not None and self._watch("tree", routed):
            self._runner.submit(lambda cancel: tree_columns(routed), partial(self._take, routed))
        self._show_selection()

    def _take(self, routed: RoutedTree, own: dict[str, Array]) -> None:
        self.grid.show_cells(Cells(routed, own))
        if self._watch("size", self.whole_size()):
            self.reshaped.emit()
        self._show_selection()

    def _show_selection(self) -> None:
        state, grid = self._store.state, self.grid
        if grid.cells is None or (routed := grid.cells.routed) is not state.shown.routed:
            return
        if self._watch("node", routed, node := state.node):
            n_rows = len(routed.dataset.positions)
            grid.in_node = routed.row_set(node).mask(n_rows) if node else None
        grid.column, grid.followed = _column_in_question(state, routed), state.view.selection.row
        if self._watch("row", grid.followed, routed.dataset):
            lines = np.flatnonzero(grid.cells.rows == grid.followed)
            index = grid.model().index(int(lines[0]) if len(lines) else -1, max(grid.columnAt(0), 0))
            with QSignalBlocker(grid.selectionModel()):
                grid.setCurrentIndex(index)
            grid.scrollTo(index)
        names = [each.name for each in grid.cells.columns]
        if self._watch("column", grid.column) and grid.column is not None and grid.column in names:
            grid.scrollTo(grid.model().index(max(grid.rowAt(0), 0), names.index(grid.column)))
        grid.viewport().update()
        grid.horizontalHeader().viewport().update()

    def key(self) -> Palette | None:
        return None if self.grid.cells is None else tree_palette(self.grid.cells.routed)

    def has_picture(self) -> bool:
        return self.grid.cells is not None

    def count_lines(self) -> int:
        return self.grid.n_rows

    def figure_title(self, target: str) -> FigureTitle:
        assert self.grid.cells is not None
        routed, n_columns = self.grid.cells.routed, len(self.grid.titles) - 1
        title = self.title.text
        if not routed.model.is_single_tree:
            title = tr("{tree}: its rows", tree=tree_name(routed.model, routed.index))
        if n_columns <= _MOST_COLUMNS:
            return FigureTitle(title)
        part = tr("{n_shown} of {count:,} columns are shown.", n_shown=_MOST_COLUMNS, count=n_columns)
        return FigureTitle(title, part)

    def figure(self) -> Figure:
        grid = self.grid
        widths = [grid.columnWidth(column) for column in range(min(len(grid.titles), _MOST_COLUMNS + 1))]
        top, step, n_rows = grid.horizontalHeader().height(), grid.rowHeight(0), self.count_lines()
        n_rows = min(n_rows, self.most_lines)

        def draw(painter: QPainter) -> None:
            for line in range(n_rows):
                box = QRectF(0, top + line * step, sum(widths), step)
                painter.fillRect(box, grid.row_colour(line) or theme.PAPER)
                painter.fillRect(box.adjusted(0, step - 1, 0, 0), theme.WELL)
            for column, width in enumerate(widths):
                box = QRectF(sum(widths[:column]) + MARGIN, 0, width - 2 * MARGIN, top)
                grid.draw_title(painter, box, column)
                box.setHeight(step - 1)
                for line in range(n_rows):
                    grid.draw_cell(painter, box.translated(0, top + line * step), line, column)

        return Figure(QSize(sum(widths), top + n_rows * step), draw, reads_widgets=True)


def _column_in_question(state: State, routed: RoutedTree) -> str | None:
    """The candidate, or else the column that the selected node has split so far."""
    if state.view.candidate is not None:
        return state.view.candidate
    is_tree_hidden = state.layout.panes and not {"tree", "dots"} & {*state.layout.panes}
    return None if is_tree_hidden or routed.tree.is_leaf(state.node) else routed.column_name(state.node)
