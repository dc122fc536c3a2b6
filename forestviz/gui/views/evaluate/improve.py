"""Three ways to a better model: a search, a sweep of one setting, and the runs so far."""

from PySide6.QtWidgets import QSizePolicy

from forestviz.gui.control.controller import Controller
from forestviz.gui.views.evaluate.runs import RunsView
from forestviz.gui.views.evaluate.search import SearchView
from forestviz.gui.views.evaluate.sweep import SweepView
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.pane import Pane
from forestviz.text.language import tr


class ImproveView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Improve"))
        self._store = controller.store
        self.tabs = Segments({"search": tr("Search"), "sweep": tr("Sweep"), "runs": tr("Runs")})
        self.search = SearchView(controller)
        self.sweep = SweepView(controller)
        self.runs = RunsView(controller)
        self._parts = {"search": self.search, "sweep": self.sweep, "runs": self.runs}
        for part in self._parts.values():
            part.hide()
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.arrange((None,), self.tabs, *self._parts.values())
        self.tabs.chosen.connect(controller.view.show_improve_tab)
        self._store.follow(self, self._refresh)

    def is_reported(self) -> bool:
        return False

    def _refresh(self) -> None:
        view = self._store.state.view
        self.tabs.show_value(view.improve_tab)
        for name, part in self._parts.items():
            if name != view.improve_tab:
                part.hide()
        self._parts[view.improve_tab].show()
        has_picture = view.improve_tab == "sweep" or (view.improve_tab == "runs" and view.runs_tab != "list")
        self.export_button.setEnabled(has_picture)
