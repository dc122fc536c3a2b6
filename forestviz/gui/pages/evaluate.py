"""The Evaluate page: scores, where the model goes wrong, and ways to improve it."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.evaluate.confusion import ConfusionView
from forestviz.gui.views.evaluate.decision import DecisionView
from forestviz.gui.views.evaluate.improve import ImproveView
from forestviz.gui.views.evaluate.residuals import ResidualsView
from forestviz.gui.views.evaluate.scores import ScoresView
from forestviz.gui.views.evaluate.weak_spots import WeakSpotsView
from forestviz.gui.widgets.boxes import ACROSS, DOWN, GAP, boxed, column


class EvaluatePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self.scores = ScoresView(controller)
        self.confusion = ConfusionView(controller)
        self.decision = DecisionView(controller)
        self.actual = ResidualsView(controller, False)
        self.residuals = ResidualsView(controller, True)
        self.weak_spots = WeakSpotsView(controller)
        self.improve = ImproveView(controller)
        self._by_task = {
            True: halves(controller, "evaluate top", ACROSS, self.decision, self.confusion, first=60),
            False: halves(controller, "evaluate top", ACROSS, self.actual, self.residuals),
        }
        self._by_task[False].hide()
        top = boxed(column(*self._by_task.values()))
        bottom = halves(controller, "evaluate bottom", ACROSS, self.weak_spots, self.improve, first=60)
        body = column(self.scores, halves(controller, "evaluate", DOWN, top, bottom, first=53), spacing=GAP)
        body.setStretch(1, 1)
        self.arrange(boxed(body), self._store)
        self.main = self.improve.tabs.buttons["search"]
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        run = self._store.state.shown.run
        if self._watch("task", classify := run is None or bool(run.model.classes)):
            self.stop_filling()
            for job, panes in self._by_task.items():
                panes.setVisible(job == classify)
