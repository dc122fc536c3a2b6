"""The Decision pane: the costs of mistakes, the threshold, and the curves on which it is one point."""

from forestviz.analysis.evaluation.mistakes_by_threshold import MistakesByThreshold, mistakes_by_threshold
from forestviz.analysis.evaluation.unseen_rows import unseen_rows_need_refits
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.errors import SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob, fits_slowly, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.evaluate.cost_fields import CostsByClass, TwoCosts, cost_titles
from forestviz.gui.views.evaluate.curves import CurvePlot, Curves, curve_caption, curves_of
from forestviz.gui.views.evaluate.threshold_chart import ThresholdChart
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import MenuButton, Segments, flat_button
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.table_figure import table_figure
from forestviz.gui.widgets.text import caption, tip
from forestviz.model.decision import GIVEN, Decision
from forestviz.text.descriptions.decision import basis_text, parse_cost, rule_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, translatable
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import quoted_in_full
from forestviz.workers import Cancel

_FIGURE_TITLES = {
    "threshold": translatable("The threshold for predicting that {target} is {label}"),
    "roc": translatable("ROC curve for finding rows where {target} is {label}"),
    "precision": translatable("Precision and recall for finding rows where {target} is {label}"),
    "gains": translatable("Gains curve for finding rows where {target} is {label}"),
    "calibration": translatable("Calibration of the probability that {target} is {label}"),
}


class DecisionView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Decision"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._curves: Curves | None = None
        self._mistakes: MistakesByThreshold | None = None
        self.kind = Segments(
            {
                "threshold": tr("Threshold"),
                "roc": tr("ROC"),
                "precision": tr("Precision"),
                "gains": tr("Gains"),
                "calibration": tr("Calibration"),
            }
        )
        self.kind.setStyleSheet("QToolButton { padding-left: 4px; padding-right: 4px }")  # Five must fit.
        self.label = MenuButton(tr("The class to be found"), 70)
        self.label.setProperty("is_hint", True)  # A figure's title names the class.
        self.costs = TwoCosts()
        self.class_costs = CostsByClass()
        self.chart = ThresholdChart()
        self.curve = CurvePlot()
        self.caption = caption()
        self.cheapest = flat_button(tr("Lowest cost"), tr("Choose the threshold that gives the lowest cost"))
        self.clear = flat_button(tr("Clear"), tr("Remove the costs and the threshold"))
        self.job = PaneJob(self._store, self, _chart_inputs, _count_mistakes, self._take_mistakes, _waits)
        self.job.run.setText(tr("Draw the curve"))
        self.job.run.setToolTip(
            tip(tr("Draw the cost at each threshold. This trains the model several times."))
        )
        self._curve_job = PaneJob(self._store, self, _curve_inputs, curves_of, self._take_curves)
        for link in (self.cheapest, self.clear):
            link.setObjectName("link")
        footer = row(self.caption, self.job, self._curve_job, self.cheapest, self.clear, spacing=2)
        footer.setStretch(0, 1)
        costs = row(self.costs, None, self.label, spacing=2)
        self.arrange((None, self.kind), costs, self.chart, self.class_costs, self.curve, footer)
        for part in (self.chart, self.class_costs, self.curve):
            part.hide()
            self.layout().setStretchFactor(part, 1)  # type: ignore[union-attr]
        self.kind.chosen.connect(controller.view.choose_curve)
        self.label.chosen.connect(controller.view.choose_class)
        self.costs.typed.connect(self._set_cost)
        self.class_costs.typed.connect(self._set_cost)
        self.chart.moved.connect(
            lambda threshold: controller.deciding.set_threshold(self.label.caption, threshold)
        )
        self.curve.rows_chosen.connect(controller.selection.select_rows)
        self.cheapest.clicked.connect(controller.deciding.use_cheapest)
        self.clear.clicked.connect(controller.deciding.clear)
        self._store.follow(self, self._refresh)

    def figure(self) -> Figure:
        if self.class_costs.isHidden():
            return super().figure()
        return table_figure(cost_titles(), self.class_costs.cells()[: self.most_lines], self.size())

    def count_lines(self) -> int:
        return 0 if self.class_costs.isHidden() else len(self.class_costs.fields)

    def figure_title(self, target: str) -> FigureTitle:
        names = {"target": target, "label": quoted_in_full(self.label.caption)}
        if not self.class_costs.isHidden():
            return FigureTitle(tr("Costs and thresholds for {target}", target=target), self.caption.text())
        bars = "" if self.chart.isHidden() else tr("The bars show the rows by their predicted probability.")
        return FigureTitle(tr(_FIGURE_TITLES[self._store.state.view.curve], **names), bars)

    def key(self) -> Palette | None:
        mistakes = self.chart.mistakes
        return None if mistakes is None or self.chart.isHidden() else Palette.of(mistakes.evaluated.dataset)

    def _set_cost(self, name: str, text: str) -> None:
        try:
            cost = parse_cost(text)
        except SettingError as error:
            self._controller.status.report(error)
        else:
            self._controller.status.dismiss_error()
            self._controller.deciding.set_cost(name, cost)

    def _take_mistakes(self, mistakes: MistakesByThreshold | None) -> None:
        self._mistakes = mistakes
        self._refresh()

    def _take_curves(self, curves: Curves | None) -> None:
        self._curves = curves
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        run, kind = state.results.full_run, state.view.curve
        curves = None if state.results.evaluated is None else self._curves
        is_new = self._watch(
            "all", run, kind, state.view.label, curves, self._mistakes, state.results.evaluated
        )
        if not is_new or run is None or not run.model.classes:
            return
        decision, classes = run.decision, run.model.classes
        label = shown_class(run.dataset, state.view.label)
        self.kind.show_value(kind)
        self.label.show_options({name: name for name in classes}, classes[label])
        self.label.setVisible(len(classes) == 2 or kind != "threshold")
        self.costs.setVisible(len(classes) == 2 and (bool(decision.costs) or not theme.is_for_figure()))
        self.chart.setVisible(kind == "threshold" and len(classes) == 2)
        self.class_costs.setVisible(kind == "threshold" and len(classes) > 2)
        self.curve.setVisible(kind != "threshold")
        self.cheapest.setVisible(bool(decision.thresholds) and decision.basis == GIVEN)
        self.clear.setVisible(bool(decision.thresholds))
        if len(classes) == 2:
            self.costs.show_costs(decision, classes, label)
        if kind != "threshold":
            self.curve.show_curves(curves, kind)
            self.caption.set_text("" if curves is None else _marked(curves, kind))
        elif len(classes) == 2:
            self._show_chart(run, label)
        else:
            self.class_costs.show_costs(decision, classes)
            self.class_costs.show_misses(state.results.evaluated)
            self.caption.set_text(joined(rule_text(decision, classes), basis_text(decision)))

    def _show_chart(self, run: Run, label: int) -> None:
        classes, mistakes = run.model.classes, self._mistakes
        if mistakes is not None and (mistakes.evaluated.classes, mistakes.label) != (classes, label):
            mistakes = None
        self.chart.show_decision(run.decision, label, classes[label], mistakes)
        line = _line_text(mistakes, run.decision)
        if not run.decision.thresholds:
            self.caption.set_text(line, tr("Drag the ring, or type costs."))
            return
        advice = "" if line else tr("Predictions and exports use this threshold.")
        self.caption.set_text(joined(basis_text(run.decision), line), advice)


def _line_text(mistakes: MistakesByThreshold | None, decision: Decision) -> str:
    """On screen it is empty if the threshold was chosen on the same rows, which are named already."""
    if mistakes is None or (mistakes.evaluated.role == decision.basis and not theme.is_for_figure()):
        return ""
    rows = rows_of_role(mistakes.evaluated.role)
    if decision.costs:
        return tr("The line is the cost per row on {rows}.", rows=rows)
    return tr("The line is the error on {rows}.", rows=rows)


def _marked(curves: Curves, kind: str) -> str:
    text = curve_caption(curves.thresholds, kind)
    return text if kind == "calibration" else joined(text, tr("The ring marks the current threshold."))


def _waits(state: State) -> bool:
    """With costs the model is cross-validated anyway."""
    run = state.results.full_run
    return run is not None and not run.decision.costs and fits_slowly(state) and unseen_rows_need_refits(run)


def _chart_inputs(state: State) -> Inputs | None:
    """The threshold is that of the whole model, wherever the timeline stands."""
    run = state.results.full_run
    if (
        run is None
        or settled_run(state) is None
        or len(run.model.classes) != 2
        or state.view.curve != "threshold"
    ):
        return None
    return run.undecided, shown_class(run.dataset, state.view.label), _waits(state)


def _count_mistakes(run: Run, label: int, waits: bool, cancel: Cancel) -> MistakesByThreshold:
    """`waits` is among the inputs only so that the work starts once it no longer holds."""
    return mistakes_by_threshold(run, label, cancel)


def _curve_inputs(state: State) -> Inputs | None:
    evaluated = state.results.evaluated
    if evaluated is None or not evaluated.classes or state.view.curve == "threshold":
        return None
    return evaluated, state.view.label
