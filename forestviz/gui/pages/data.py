"""The Data page: the rows, a profile of each column, and a scatter plot."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.views.columns import ColumnsView
from forestviz.gui.views.rows import RowsView
from forestviz.gui.views.scatter import ScatterView
from forestviz.gui.widgets.boxes import ACROSS, DOWN


class DataPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.rows = RowsView(controller)
        self.columns = ColumnsView(controller)
        self.scatter = ScatterView(controller)
        store = controller.store
        top = halves(controller, "data top", ACROSS, self.columns, self.scatter, first=62)
        self.arrange(halves(controller, "data", DOWN, top, self.rows, first=46), store, dims_when_stale=False)
        self.main = self.rows.grid
