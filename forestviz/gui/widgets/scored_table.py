"""The rows of a scored table, in any order."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from forestviz.analysis.rows.scored_table import WRONG, ScoredTable
from forestviz.analysis.view import Listing
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import LEFT, RIGHT, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.table.kinds import cell_text
from forestviz.text.descriptions.column_labels import column_label, value_label
from forestviz.text.descriptions.numbers import extra_digits, miss_text
from forestviz.text.figures import number_text
from forestviz.text.language import tr
from forestviz.text.messages.columns import missing_value

_SIZED_COLUMNS, _SIZED_ROWS, _WIDEST, _DOT = 60, 25, 190, 13


class ScoredTableGrid(Grid):
    """Its first column numbers the rows."""

    def __init__(self) -> None:
        super().__init__(tr("Rows"), 24)
        self.scored_table: ScoredTable | None = None
        self.rows: Array = np.empty(0, np.intp)  # Positions in the table.
        self.highlighted: Array | None = None  # A mask over the table.
        self.followed: int | None = None
        self._palette = Palette()
        self._names: list[str] = []
        self._columns: dict[int, Any] = {}
        self._meanings: dict[str, str] = {}
        self.horizontalHeader().setDefaultSectionSize(110)

    def show_table(self, scored_table: ScoredTable, palette: Palette, rows: Array, listing: Listing) -> None:
        names = ["", *scored_table.frame.columns]
        widths = dict(zip(self._names, map(self.columnWidth, range(_SIZED_COLUMNS)), strict=False))
        is_same = (
            names == self._names
            and self.scored_table is not None
            and self.scored_table.classes == scored_table.classes
        )
        self.scored_table = scored_table
        self._palette = palette
        self.rows = rows
        self._names = names
        self._columns = {}
        self._meanings = {name: meaning for meaning, name in scored_table.added.items()} | {
            scored_table.target: "target"
        }
        titles = [Title(tr("Row"), RIGHT, theme.MUTED)]
        for name, dtype in scored_table.frame.dtypes.items():
            is_added = name in scored_table.added.values()
            has_dot = self._meanings.get(str(name)) in ("target", "prediction")
            align = RIGHT if dtype.kind in "iuf" and not (has_dot and scored_table.classes) else LEFT
            mark = "↑↓"[listing.descending] if name == listing.sort_by else ""
            titles.append(
                Title(
                    column_label(str(name), scored_table.added),
                    align,
                    theme.ACCENT if is_added else theme.INK,
                    mark,
                )
            )
        self.show_shape(len(rows), titles)
        for column, name in enumerate(names[:_SIZED_COLUMNS]):
            self.setColumnWidth(column, widths[name] if is_same and column else self._fitting_width(column))

    def _fitting_width(self, column: int) -> int:
        assert self.scored_table is not None
        n_rows, font = len(self.scored_table.frame), theme.font(12)
        rows = np.linspace(0, n_rows - 1, _SIZED_ROWS).astype(int).tolist()
        widest = max(text_width(self._text(row, column), font) for row in rows)
        if self._meanings.get(self._names[column]) in ("target", "prediction"):
            widest += _DOT
        title = text_width(f"↑ {self.titles[column].text}", theme.font(12, bold=True))
        return min(max(widest + 8, title) + 16, _WIDEST)

    def sorted_at(self, section: int, listing: Listing) -> Listing:
        """After a click on a title. Errors start with the worst."""
        name = self.name_at(section)
        return listing.sorted_by(
            name, self.scored_table is not None and name == self.scored_table.added.get("error")
        )

    def name_at(self, column: int) -> str | None:
        return self._names[column] if column > 0 else None

    def value(self, table_row: int, column: int) -> Any:
        assert self.scored_table is not None
        if column not in self._columns:
            self._columns[column] = self.scored_table.frame.iloc[:, column - 1].array
        return self._columns[column][table_row]

    def _text(self, table_row: int, column: int) -> str:
        if not column:
            return f"{table_row + 1:,}"
        cell, meaning = self.value(table_row, column), self._meanings.get(self._names[column])
        if pd.isna(cell):
            return "" if meaning == "error" else missing_value()
        if not isinstance(cell, float | np.floating):
            return self._label(cell, column)
        if meaning in ("probability", "error"):
            return f"{cell:.0%}" if meaning == "probability" else miss_text(float(cell))
        digits = (4 if meaning == "prediction" else 7) + (extra_digits(self._palette.span) if meaning else 0)
        return number_text(float(cell), min(digits, 17))

    def cell_text(self, row: int, column: int) -> str:
        return self._text(int(self.rows[row]), column)

    def cell_tip(self, row: int, column: int) -> str:
        cell = self.value(int(self.rows[row]), column) if column else None
        return "" if pd.isna(cell) else self._label(cell, column)[:2000]

    def _label(self, cell: Any, column: int) -> str:
        assert self.scored_table is not None
        return value_label(self._names[column], cell_text(cell), self.scored_table.added)

    def row_colour(self, row: int) -> QColor | None:
        table_row = self.rows[row]
        if table_row == self.followed:
            return theme.ACCENT_TINT
        return theme.ACCENT_WASH if self.highlighted is not None and self.highlighted[table_row] else None

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        text, meaning = self.cell_text(row, column), self._meanings.get(self._names[column])
        cell = self.value(int(self.rows[row]), column) if column else 0
        colour = (
            theme.FAINT
            if pd.isna(cell)
            else theme.MUTED
            if not column or meaning in ("role", "predicted by")
            else theme.INK
        )
        if meaning == "error" and isinstance(cell, str):
            colour = theme.DANGER if cell == WRONG else theme.MUTED
        if meaning in ("target", "prediction") and not pd.isna(cell):
            classes = self._palette.classes
            if not classes or cell_text(cell) in classes:
                shade = self._palette.colour(classes.index(cell_text(cell)) if classes else cell)
                left = box.left() if classes else box.right() - 8
                draw_box(painter, QRectF(left, box.center().y() - 4, 8, 8), shade)
            box.adjust(*((_DOT, 0, 0, 0) if classes else (0, 0, -_DOT, 0)))
        draw_text(painter, box, text[:200], theme.font(12), colour, self.titles[column].align)
