"""Three ways to a better model: a search, a sweep of one setting, and the runs so far."""

from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.scoring.choice import ranking_score
from forestviz.gui.control.controller import Controller
from forestviz.gui.views.evaluate.runs import RunsView
from forestviz.gui.views.evaluate.search import SearchView
from forestviz.gui.views.evaluate.sweep import SweepView
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.text.descriptions.settings import label_of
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

    def copy(self, controller: Controller) -> Pane:
        made = ImproveView(controller)
        made.runs.table.ticked = self.runs.table.ticked
        for control in (made.tabs, made.sweep.setting, made.runs.showing):  # The title says the same.
            control.hide()
        return made

    def figure_title(self, target: str) -> FigureTitle:
        if (sweep := self.sweep.sweep) is not None:
            score = ranking_score(sweep.dataset, self._store.state.view.score).name
            setting = label_of(sweep.name, sweep.settings)
            title = tr("{score} for {target}, by “{setting}”", score=score, target=target, setting=setting)
            return FigureTitle(title, sweep.settings.traits.title)
        if self._store.state.view.runs_tab == "learners":
            return FigureTitle(tr("Learners compared at predicting {target}", target=target))
        return FigureTitle(tr("Runs compared at predicting {target}", target=target))

    def has_picture(self) -> bool:
        view = self._store.state.view
        if view.improve_tab == "sweep":
            return self.sweep.sweep is not None
        if view.runs_tab == "learners":
            return self.runs.comparison.entries.comparison is not None
        return bool(self.runs.lines)

    def _refresh(self) -> None:
        view = self._store.state.view
        self.tabs.show_value(view.improve_tab)
        for name, part in self._parts.items():
            if name != view.improve_tab:
                part.hide()
        self._parts[view.improve_tab].show()
        has_picture = view.improve_tab == "sweep" or (view.improve_tab == "runs" and view.runs_tab != "list")
        self.export_button.setEnabled(has_picture)
