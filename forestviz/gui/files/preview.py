"""The first rows of a table, under each column's name and kind."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QWidget

from forestviz.gui.look import theme
from forestviz.gui.widgets.grid import Index
from forestviz.gui.widgets.text import LEFT, RIGHT
from forestviz.table.kinds import cell_text
from forestviz.table.schema import Kind, kind_of

KIND_NAMES = {
    Kind.NUMBER: "numbers",
    Kind.DATE: "dates",
    Kind.TIME: "times",
    Kind.MONTH: "months",
    Kind.CATEGORY: "text",
    Kind.ORDERED: "ordered text",
}


class Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.frame = pd.DataFrame()

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.beginResetModel()
        self.frame = frame
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.frame)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.frame.shape[1]

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        return f"{self.frame.columns[section]}\n{KIND_NAMES[kind_of(self.frame.iloc[:, section])]} ▾"

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if self.frame.dtypes.iloc[index.column()].kind in "if" else LEFT
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole):
            return None
        cell = self.frame.iat[index.row(), index.column()]
        if role == Qt.ItemDataRole.ForegroundRole:
            return theme.FAINT if pd.isna(cell) else None
        return "missing" if pd.isna(cell) else cell_text(cell)
