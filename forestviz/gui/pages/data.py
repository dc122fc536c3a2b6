"""The Data page: the rows, a profile of each column, and a scatter plot."""

from PySide6.QtCore import Qt

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.views.columns import ColumnsView
from forestviz.gui.views.rows import RowsView
from forestviz.gui.views.scatter import ScatterView
from forestviz.gui.widgets.boxes import splitter


class DataPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.rows, self.columns, self.scatter = (
            RowsView(controller),
            ColumnsView(controller),
            ScatterView(controller),
        )
        self.columns.setMinimumWidth(400)
        top = splitter(Qt.Orientation.Horizontal, {self.columns: 560, self.scatter: 440})
        self.arrange(
            splitter(Qt.Orientation.Vertical, {top: 460, self.rows: 540}), controller.store, veiled=False
        )
        self.main = self.rows.grid
