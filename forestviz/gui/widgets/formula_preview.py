"""A formula's first rows beside their ingredients, and how all its values are spread."""

import pandas as pd
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from forestviz.analysis.histogram import Histogram
from forestviz.analysis.rows.formula_preview import SHOWN_ROWS, Preview
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.marks import draw_histogram
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, PaintedWidget, draw_text
from forestviz.table.schema import Column, Kind
from forestviz.table.value_text import value_text
from forestviz.text.language import tr

_ROW_HEIGHT, _MOST_INGREDIENTS, _DIGITS = 24, 4, 7
_MOST_LABELS = 4


class FirstRows(Grid):
    def __init__(self) -> None:
        super().__init__(tr("The first rows"), _ROW_HEIGHT)
        self._texts: list[list[str]] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setFixedHeight(_ROW_HEIGHT * SHOWN_ROWS + 28)

    def show_preview(self, preview: Preview) -> None:
        columns = [series for _, series in preview.ingredients.items()][:_MOST_INGREDIENTS]
        titles = [Title(str(each.name), _side(each), theme.MUTED) for each in columns]
        self._texts = [_texts(each) for each in (*columns, preview.cells)]
        self.show_shape(len(preview.cells), [*titles, Title(tr("Result"), _side(preview.cells))])

    def cell_text(self, row: int, column: int) -> str:
        return self._texts[column][row]

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        is_result = column == len(self.titles) - 1
        title, font = self.titles[column], theme.font(12, bold=is_result)
        draw_text(painter, box, self.cell_text(row, column), font, title.colour, title.align)


def _side(series: pd.Series) -> Qt.AlignmentFlag:
    return RIGHT if Column.of(series).kind is Kind.NUMBER else LEFT


def _texts(series: pd.Series) -> list[str]:
    column = Column.of(series)
    return [value_text(column, value, _DIGITS) for value in column.encode(series).tolist()]


class Spread(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Histogram, Palette, bool] | None = None
        self.setFixedWidth(170)

    def show_preview(self, preview: Preview, palette: Palette) -> None:
        self._shown = preview.histogram, palette, preview.trait.kind is Kind.CATEGORY
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self._shown is None:
            return
        histogram, palette, is_category = self._shown
        box, labels, font = QRectF(self.rect()), histogram.labels, theme.font(11)
        draw_histogram(painter, box.adjusted(0, 34, 0, -22), histogram, palette)
        under = QRectF(0, box.bottom() - 20, box.width() / max(len(labels), 1), 18)
        for place, label in enumerate(labels if len(labels) <= _MOST_LABELS else ()):
            side = CENTRE if is_category else (LEFT, RIGHT)[place]
            draw_text(painter, under.translated(place * under.width(), 0), label, font, theme.MUTED, side)
