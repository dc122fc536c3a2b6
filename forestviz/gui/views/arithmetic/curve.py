"""The pane of the curve of entropy or the Gini index, with the selected node and its branches on it."""

from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.impurity_curve import ImpurityCurve, impurity_curve, measure_for
from forestviz.analysis.view import FormulaName
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.pane_job import PaneJob
from forestviz.gui.views.arithmetic.chart import CurveChart
from forestviz.gui.views.arithmetic.inputs import formula_and_focus
from forestviz.gui.widgets.pane import Pane
from forestviz.text.messages import worked as messages
from forestviz.workers import Cancel


class ImpurityCurveView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(messages.title("entropy"))
        self.title.least_width = 90
        self.chart = CurveChart()
        job = PaneJob(controller.store, self, formula_and_focus, _work_out, self._show)
        self.arrange((None, job), self.chart)

    def _show(self, result: tuple[str, ImpurityCurve | str] | None) -> None:
        if result is not None:
            self.title.set_text(messages.title(result[0]))
        self.chart.show_curve("" if result is None else result[1])

    def has_picture(self) -> bool:
        return isinstance(self.chart.curve, ImpurityCurve)


def _work_out(name: FormulaName | None, focus: Focus, cancel: Cancel) -> tuple[str, ImpurityCurve | str]:
    return measure_for(focus.run, name), impurity_curve(name, focus)
