"""What the table beside a tree of dots holds. A cell is worded only when it is drawn."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from forestviz.analysis.tree.dot_tree import shown_values
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.dots.marks import DIAMETER, TYPE
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, text_width, wrapped
from forestviz.kernels.structs import Array
from forestviz.table.kinds import cell_text
from forestviz.text.descriptions.dots import column_cell, column_title
from forestviz.text.figures import number_text
from forestviz.text.language import tr
from forestviz.text.messages.columns import missing_value
from forestviz.text.messages.roles import role_name

_MEASURED_ROWS, _MEASURED_COLUMNS = 40, 60
_USUAL_WIDTH, _WIDEST, _WIDEST_OWN_TITLE, _LEAST_PICTURE = 90, 170, 66, 22
_WEIGHTS = ("weight", "next_weight")


class Column(NamedTuple):
    title: str
    text: Callable[[int], str]  # Of a row of the table.
    align: Qt.AlignmentFlag = LEFT
    name: str | None = None  # Of one of the table's columns.
    meaning: str = ""  # Of one of the tree's own.
    width: int = _USUAL_WIDTH
    title_lines: tuple[str, ...] = ()
    cell_width: int = _USUAL_WIDTH  # Of its widest cell.

    @property
    def has_picture(self) -> bool:
        return self.meaning in (*_WEIGHTS, "residual", "draws")


class Cells:
    def __init__(self, routed: RoutedTree, own: dict[str, Array] | None, is_narrow: bool) -> None:
        """`own` is from `tree_columns`. With None, nothing in the table is about one tree."""
        dataset = routed.dataset
        self.routed = routed
        self._is_narrow = is_narrow
        self.rows = np.flatnonzero(dataset.positions >= 0)  # Places in the table.
        self.is_of_tree = own is not None
        self.palette = tree_palette(routed) if self.is_of_tree else Palette.of(dataset)
        self._values = shown_values(routed) if self.is_of_tree else dataset.training.targets
        self._own = own = own or {}
        weights = [own[each].max() for each in _WEIGHTS if each in own]
        self._heaviest = max(weights, default=1.0)
        columns = [self._of_table(name) for name in (*dataset.schema.names, dataset.task.target)]
        columns += [self._of_tree(meaning) for meaning in own]
        if dataset.n_test:
            columns.append(Column(tr("role"), self._role))
        width = max(DIAMETER, text_width(str(self.rows[-1] + 1), theme.font(TYPE, bold=True)) + 2)
        self.columns = [
            Column("", lambda row: str(row + 1), CENTRE, width=width, cell_width=width),
            *map(self._measured, columns[:_MEASURED_COLUMNS]),
            *(each._replace(title_lines=(each.title,)) for each in columns[_MEASURED_COLUMNS:]),
        ]

    def _of_table(self, name: str) -> Column:
        series = self.routed.dataset.source.frame[name]
        align = RIGHT if series.dtype.kind in "iuf" else LEFT
        return Column(name, partial(_table_cell, series.array), align, name)

    def _of_tree(self, meaning: str) -> Column:
        def text(table_row: int) -> str:
            row = self._training_row(table_row)
            return "" if row is None else column_cell(self.routed, meaning, self._own[meaning][row])

        return Column(
            column_title(self.routed, meaning), text, LEFT if meaning == "wrong" else RIGHT, meaning=meaning
        )

    def _role(self, table_row: int) -> str:
        return role_name("test") if self._training_row(table_row) is None else ""

    def _training_row(self, table_row: int) -> int | None:
        dataset = self.routed.dataset
        row = int(dataset.positions[table_row])
        return row if row < dataset.n_training else None

    def _measured(self, column: Column) -> Column:
        """In a narrow table, the title of one of the tree's columns takes two lines."""
        font, lines = theme.font(TYPE), [column.title]
        if (
            self._is_narrow
            and column.meaning
            and len(lines := wrapped(column.title, font, _WIDEST_OWN_TITLE)) > 2
        ):
            lines = wrapped(column.title, font, _WIDEST)[:2]
        rows = self.rows[:: 1 + len(self.rows) // (_MEASURED_ROWS + 1)].tolist()
        cell_width = min(max(text_width(column.text(row), font) for row in rows) + 1, _WIDEST)
        title_width = min(max(text_width(line, font) for line in lines) + 1, _WIDEST)
        width = max(cell_width + _LEAST_PICTURE * column.has_picture, title_width)
        return column._replace(width=width, title_lines=tuple(lines), cell_width=cell_width)

    def dot(self, table_row: int) -> tuple[QColor, bool] | None:
        """Its colour, and whether the tree learned from it. None for a test row."""
        if (row := self._training_row(table_row)) is None:
            return None
        is_used = not self.is_of_tree or self.routed.sample.weights[row] > 0
        return self.palette.colour(self._values[row]), bool(is_used)

    def bar(self, table_row: int, column: Column) -> tuple[float, float, QColor] | None:
        """Beside a weight or a residual: its two ends, as shares of its room, and its colour."""
        if column.meaning not in (*_WEIGHTS, "residual") or (row := self._training_row(table_row)) is None:
            return None
        value = float(self._own[column.meaning][row])
        if column.meaning in _WEIGHTS:
            return 0, value / self._heaviest, theme.FAINT
        end = 0.5 + min(max(value / self.palette.span[1], -1), 1) / 2
        return min(end, 0.5), max(end, 0.5), self.palette.colour(math.copysign(self.palette.span[1], value))

    def n_draws(self, table_row: int, column: Column) -> int:
        """0 in any other column than theirs."""
        row = self._training_row(table_row)
        return int(self._own["draws"][row]) if column.meaning == "draws" and row is not None else 0

    def ink(self, table_row: int, column: Column) -> QColor:
        if column.meaning != "wrong" or (row := self._training_row(table_row)) is None:
            return theme.INK
        return theme.DANGER if self._own["wrong"][row] else theme.MUTED


def _table_cell(cells: Any, table_row: int) -> str:
    if pd.isna(cell := cells[table_row]):
        return missing_value()
    return number_text(float(cell), 7) if isinstance(cell, float | np.floating) else cell_text(cell)[:200]
