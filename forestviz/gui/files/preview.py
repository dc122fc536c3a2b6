"""The first rows of a table, under each column's name and kind."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from forestviz.gui.look import theme
from forestviz.gui.widgets.grid import Grid, Index, Title
from forestviz.gui.widgets.text import LEFT, RIGHT
from forestviz.table.kinds import cell_text
from forestviz.table.schema import Kind, kind_of
from forestviz.text.language import tr, translatable
from forestviz.text.messages.columns import missing_value

_KIND_NAMES = {
    Kind.NUMBER: translatable("numbers"),
    Kind.DATE: translatable("dates"),
    Kind.TIME: translatable("times"),
    Kind.MONTH: translatable("months"),
    Kind.CATEGORY: translatable("text"),
    Kind.ORDERED: translatable("ordered text"),
}
_ROW_HEIGHT = 30
_SIZED_COLUMNS = 50


class Preview(Grid):
    """It looks like a spreadsheet, with Qt's own headers and cells."""

    def __init__(self) -> None:
        super().__init__(tr("Preview"), _ROW_HEIGHT)
        self.frame = pd.DataFrame()
        self.setObjectName("preview")
        header = QHeaderView(Qt.Orientation.Horizontal, self)
        header.setSectionsClickable(True)
        header.setResizeContentsPrecision(20)
        header.setMaximumSectionSize(260)
        self.setHorizontalHeader(header)
        self.verticalHeader().show()
        self.setItemDelegate(_PlainCell(self))
        self.setShowGrid(True)
        self.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.show_shape(0, [])  # The headers must not ask the new frame for the old columns.
        self.frame = frame
        kinds = zip(frame.columns, frame.dtypes, strict=True)
        self.show_shape(
            len(frame), [Title(str(name), RIGHT if dtype.kind in "if" else LEFT) for name, dtype in kinds]
        )
        for column in range(min(frame.shape[1], _SIZED_COLUMNS)):
            self.resizeColumnToContents(column)

    def header_text(self, column: int) -> str:
        kind = tr(_KIND_NAMES[kind_of(self.frame.iloc[:, column])])
        return f"{self.titles[column].text}\n{kind} ▾"

    def is_missing(self, row: int, column: int) -> bool:
        return bool(pd.isna(self.frame.iat[row, column]))

    def cell_text(self, row: int, column: int) -> str:
        return missing_value() if self.is_missing(row, column) else cell_text(self.frame.iat[row, column])


class _PlainCell(QStyledItemDelegate):
    def __init__(self, preview: Preview) -> None:
        super().__init__(preview)
        self._preview = preview

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDisplay
        option.text = self._preview.cell_text(index.row(), index.column())
        option.displayAlignment = self._preview.titles[index.column()].align
        if self._preview.is_missing(index.row(), index.column()):
            option.palette.setColor(QPalette.ColorRole.Text, theme.FAINT)
