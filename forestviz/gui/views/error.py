"""Each tree's own error against the model's as trees are added. For a single tree, error against size."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPen

from forestviz.analysis.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.analysis.run import Run
from forestviz.gui import theme
from forestviz.gui.controller import Controller
from forestviz.gui.phrases import METRIC_NAMES, metric_of, model_noun, tree_name, tree_scores
from forestviz.gui.state import WEIGHTED, State
from forestviz.gui.store import Watch
from forestviz.gui.widgets.boxes import Pane
from forestviz.gui.widgets.controls import Chooser
from forestviz.gui.widgets.legend import Key, Legend
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import CENTRE, Line
from forestviz.table.wording import number_text, plural

_SAY_HEIGHT = 0.25  # Of the plot, for the largest say.


def _pens() -> dict[str, QPen]:
    return {
        TRAINING: pg.mkPen(theme.FAINT, width=1.4),
        OUT_OF_BAG: pg.mkPen(theme.INK, width=1.3, style=Qt.PenStyle.DashLine),
        VALIDATION: pg.mkPen(theme.INK, width=1.3, style=Qt.PenStyle.DashLine),
        TEST: pg.mkPen(theme.ACCENT, width=2),
    }


class ErrorView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Error")
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self.plot, self.legend, self.x_title = (
            Plot("Error curves", self._describe),
            Legend(),
            Line(size=12, align=CENTRE),
        )
        self.metric_chooser, self.measure = (
            Chooser("The measure of error"),
            Chooser("The rows on which each tree is scored"),
        )
        self.arrange((None, self.measure, self.metric_chooser), self.plot, self.x_title, self.legend)
        self.says = pg.BarGraphItem(x=[], height=[], width=0.7, brush=QColor("#D7E2FB"), pen=pg.mkPen(None))
        self.dots = pg.ScatterPlotItem(size=4.5, pen=None, brush=QColor(140, 148, 165, 170))
        self.lines = {
            role: pg.PlotCurveItem(pen=pen, connect="finite", antialias=True) for role, pen in _pens().items()
        }
        self.marker = pg.ScatterPlotItem(size=9, pen=pg.mkPen(theme.ACCENT, width=1.6), brush=theme.PAPER)
        for item in (self.says, self.dots, *self.lines.values(), self.marker):
            self.plot.addItem(item)
        self.plot.y_axis.setGrid(255)
        self.plot.y_axis.setZValue(-1000)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._show_whole)
        self.metric_chooser.chosen.connect(self._choose_metric)
        self.measure.chosen.connect(self._choose_measure)
        self._whole = ((0.0, 1.0), (0.0, 1.0))
        self._store.changed.connect(self._refresh)
        self._refresh()

    def _choose_metric(self, other: bool) -> None:
        self._store.update(other_metric=other)

    def _choose_measure(self, measure: str) -> None:
        self._store.update(tree_measure=measure)

    def _refresh(self) -> None:
        state = self._store.state
        self.plot.getPlotItem().setVisible(state.run is not None)
        self.metric_chooser.setVisible(state.run is not None)
        self.measure.setVisible(bool(state.tree_measures))
        if state.run is None:
            return
        if self._watch("curves", state.run, state.other_metric, state.shown_measure):
            self._draw(state, state.run)
        if self._watch("marker", state.run, state.other_metric, state.shown_measure, state.tree_index):
            self._mark(state, state.run)

    def _draw(self, state: State, run: Run) -> None:
        metric, curves, settings = metric_of(state), run.curves, run.model.settings
        is_single = settings.learner == "tree"
        by_log = is_single and curves.steps[-1] > 30
        xs = np.log10(curves.steps) if by_log else curves.steps
        for role, line in self.lines.items():
            line.setData(*((xs, metric.of(curves.whole[role])) if role in curves.whole else ([], [])))
        keys = [Key(role, pen.color(), pen) for role, pen in _pens().items() if role in curves.whole][::-1]
        heights = [metric.of(losses) for losses in curves.whole.values()]

        # AdaBoost's weighted error is a rate, so it shares the axis only with another rate.
        measure = state.shown_measure
        if measure == WEIGHTED and not metric.is_rate:
            measure = state.tree_measures[1]
        if measure:
            heights.append(
                tree_scores(state, run)[0] if measure == WEIGHTED else metric.of(curves.own[measure])
            )
            keys.append(Key("each tree", QColor(150, 157, 172)))
            options = {each: each.capitalize() for each in state.tree_measures}
            self.measure.show_options(options, state.shown_measure, f"Dots: {measure}")
        self.dots.setData(*((xs, heights[-1]) if measure else ([], [])))
        top = float(np.nanmax(np.concatenate(heights))) * 1.06 or 1.0

        says = np.array(run.model.says if settings.learner == "adaboost" else [])
        self.says.setOpts(x=xs[: len(says)], height=says / says.max(initial=1e-300) * top * _SAY_HEIGHT)
        if len(says):
            keys.append(Key(f"say, up to {number_text(says.max(), 2)}", QColor("#B9CCF7"), "bar"))
        self.legend.show_keys(keys + [Key("this tree", theme.ACCENT, "ring")] * is_single)
        self.metric_chooser.show_options(dict(enumerate(METRIC_NAMES[settings.classify])), state.other_metric)
        rounds = (
            "Rounds"
            if settings.learner in ("adaboost", "gradient")
            else f"Trees in the {model_noun(run.model)}"
        )
        self.x_title.set_text("Leaves, as the grown tree is pruned back" if is_single else rounds)
        self.plot.x_axis.logMode = by_log
        self.plot.x_axis.show_as(whole=True)
        self.plot.y_axis.show_as(percent=metric.is_rate)

        first, last = float(xs[0]), float(xs[-1] if run.finished else settings.n_estimators)
        margin = max((last - first) * 0.02, 0.05 if by_log else 0.5)
        is_zoomed = not np.allclose(self.plot.box.viewRange(), self._whole)
        self._whole = (first - margin, last + margin), (-0.05 * top, top)
        self.plot.box.setLimits(xMin=first - margin, xMax=last + margin, yMin=-0.05 * top, yMax=top)
        if self._watch("axes", run.problem, settings.learner, state.other_metric) or not is_zoomed:
            self._show_whole()

    def _show_whole(self) -> None:
        self.plot.box.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)

    def _mark(self, state: State, run: Run) -> None:
        step = state.tree_index // run.model.trees_per_round
        if run.model.settings.learner == "tree":
            leaves = run.model.trees[0].n_leaves
            x, y = np.log10(leaves) if self.plot.x_axis.logMode else leaves, tree_scores(state, run)[0][0]
        else:
            x, y = (
                step + 1,
                self.dots.getData()[1][step]
                if state.tree_measures
                else tree_scores(state, run)[0][state.tree_index],
            )
        self.marker.setData([x], [y])

    def _step_at(self, point: QPointF, run: Run) -> int:
        if (dot := self.plot.nearest(point, *self.dots.getData())) is not None:
            return dot
        return int(
            np.abs(run.curves.steps - (10 ** point.x() if self.plot.x_axis.logMode else point.x())).argmin()
        )

    def _click(self, point: QPointF) -> None:
        if (run := self._store.state.run) is not None and run.model.settings.learner != "tree":
            self._controller.select_tree(self._step_at(point, run) * run.model.trees_per_round)

    def _describe(self, point: QPointF) -> str:
        state = self._store.state
        if (run := state.run) is None:
            return ""
        step, metric, lines = self._step_at(point, run), metric_of(state), []
        if state.tree_measures:
            scores, own_metric, meaning = tree_scores(state, run)
            lines = [f"{tree_name(run.model, step)}: {own_metric.text(scores[step])} {meaning}"]
        if run.model.settings.learner == "adaboost":
            lines.append(f"Its say in the vote: {number_text(run.model.says[step], 3)}")
        nouns = {"tree": ("leaf", "leaves"), "gradient": ("round",)}.get(
            run.model.settings.learner, ("tree",)
        )
        lines.append(f"With {plural(run.curves.steps[step], *nouns)}, {metric.noun}:")
        return "\n".join(
            lines
            + [f"  {role}: {metric.text(metric.of(each[step]))}" for role, each in run.curves.whole.items()]
        )
