"""The pane of the table, as the selected tree saw it."""

from functools import partial

from PySide6.QtCore import QModelIndex, QRectF, QSize, Signal
from PySide6.QtGui import QPainter

from forestviz.analysis.tree.dot_tree import MOST_ROWS, is_small
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.tree_columns import tree_columns
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.store.state import State
from forestviz.gui.views.dots.cells import Cells
from forestviz.gui.views.dots.grid import MARGIN, DotsGrid
from forestviz.gui.views.dots.key import row_entries
from forestviz.gui.views.dots.pane import MARGINS, KeyedPane
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import FigureTitle
from forestviz.kernels.structs import Array
from forestviz.text.language import tr

_MOST_COLUMNS = 40  # Of a figure.


class TableView(KeyedPane):
    reshaped = Signal()  # Its `whole_size` has changed.

    def __init__(self, controller: Controller) -> None:
        grid = DotsGrid()
        super().__init__(controller, tr("Rows"), grid)
        self.grid = grid
        self.grid.selectionModel().currentRowChanged.connect(self._choose)
        self._store.follow(self, self._refresh)

    def hover(self, row: int | None) -> None:
        self.grid.hovered = row
        self.grid.viewport().update()

    def whole_size(self) -> QSize:
        """The least in which every row and column can be seen."""
        left, top, right, bottom = MARGINS
        above = sum(
            part.sizeHint().height() + 2 for part in (self.header, self.legend) if not part.isHidden()
        )
        return self.grid.least_size() + QSize(left + right + 2, top + bottom + 2 + above)

    def _choose(self, index: QModelIndex) -> None:
        if self.grid.cells is not None and index.isValid():
            self._controller.selection.select_row(int(self.grid.rows[index.row()]))

    def _refresh(self) -> None:
        state = self._store.state
        self.grid.passes_page_keys = state.layout.lesson is not None
        if (routed := state.shown.routed) is None:
            return
        is_of_tree, formula = _is_about_tree(state), state.view.formula
        if self._watch("tree", routed, is_of_tree, formula, _shows_tree(state)):
            self._runner.submit(
                lambda cancel: tree_columns(routed, formula) if is_of_tree else None,
                partial(self._take, routed),
            )
        self._show_cells()

    def _take(self, routed: RoutedTree, own: dict[str, Array] | None) -> None:
        self.grid.show_cells(Cells(routed, own, is_narrow=_shows_tree(self._store.state)))
        self._show_cells()

    def _show_cells(self) -> None:
        state, cells = self._store.state, self.grid.cells
        if cells is None or cells.routed is not state.shown.routed:
            return
        has_key = not _is_beside_dots(state) or theme.is_for_figure()
        if self._watch("key", cells, has_key, state.layout):
            is_one_of_many = cells.is_of_tree and not cells.routed.model.is_single_tree
            name = self.name_of(cells.routed)
            self.title.set_text(tr("{tree}: its rows", tree=name) if is_one_of_many else tr("Rows"))
            entries = row_entries(cells.routed, cells.palette, cells.is_of_tree) if has_key else []
            self.show_key(entries, is_titled=has_key and is_one_of_many)
        self._show_selection(cells)
        if self._watch("size", self.whole_size()):
            self.reshaped.emit()

    def _show_selection(self, cells: Cells) -> None:
        state, grid, routed = self._store.state, self.grid, cells.routed
        if self._watch("node", cells, node := state.node if cells.is_of_tree else 0):
            grid.mark_node(routed.row_set(node).mask(len(routed.dataset.positions)) if node else None)
        if self._watch("row", state.view.selection.row, routed.dataset):
            grid.follow(state.view.selection.row)
        grid.column = _column_in_question(state, routed)
        names = [each.name for each in cells.columns]
        if self._watch("column", grid.column) and grid.column is not None and grid.column in names:
            grid.scrollTo(grid.model().index(max(grid.rowAt(0), 0), names.index(grid.column)))
        grid.viewport().update()
        grid.horizontalHeader().viewport().update()

    def has_picture(self) -> bool:
        return self.grid.cells is not None

    def count_lines(self) -> int:
        """A small table is never cut short."""
        return self.grid.n_rows if self.grid.n_rows > MOST_ROWS else 0

    def figure_title(self, target: str) -> FigureTitle:
        title, n_columns = self.title.text, len(self.grid.titles) - 1
        if n_columns <= _MOST_COLUMNS:
            return FigureTitle(title)
        part = tr("{n_shown} of {count:,} columns are shown.", n_shown=_MOST_COLUMNS, count=n_columns)
        return FigureTitle(title, part)

    def figure(self) -> Figure:
        grid = self.grid
        widths = [grid.columnWidth(column) for column in range(min(len(grid.titles), _MOST_COLUMNS + 1))]
        top, step = grid.horizontalHeader().height(), grid.rowHeight(0)
        n_rows = min(self.count_lines(), self.most_lines) or grid.n_rows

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

        size = QSize(max(sum(widths), self.legend.width()), top + n_rows * step + 6)
        return Figure(size, draw, reads_widgets=True).above(self.legend.height(), self.legend.draw)


def _is_beside_dots(state: State) -> bool:
    """If so, that pane has the key."""
    is_asked = "dots" in state.layout.panes if state.layout.panes else state.view.show_dots
    return is_asked and state.shown.routed is not None and is_small(state.shown.routed.dataset)


def _shows_tree(state: State) -> bool:
    return not state.layout.panes or not {"tree", "dots"}.isdisjoint(state.layout.panes)


def _is_about_tree(state: State) -> bool:
    """Otherwise the step is about the whole model, and one tree's columns would only puzzle."""
    return (
        _shows_tree(state)
        or "strip" in state.layout.panes
        or state.view.formula not in (None, "vote", "mean")
    )


def _column_in_question(state: State, routed: RoutedTree) -> str | None:
    """The candidate, or else the column that the selected node has split so far."""
    if state.view.candidate is not None:
        return state.view.candidate
    is_split = _shows_tree(state) and not routed.tree.is_leaf(state.node)
    return routed.column_name(state.node) if is_split else None
