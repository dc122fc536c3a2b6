"""Each tree's own score against the model's as trees are added. For a single tree, score against size."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPen

from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.analysis.fit.dataset import TABLE
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.compared import compared_name
from forestviz.gui.parts.tree_scores import tree_scores
from forestviz.gui.store.state import WEIGHTED, State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.legend import Key, Legend
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.score_axis import score_range, show_score_on
from forestviz.gui.widgets.text import CENTRE, RIGHT, Line, aside
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.ensembles import steps_title
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.models import tree_name
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_name, role_title
from forestviz.text.phrases import labelled

_WEIGHT_HEIGHT = 0.25  # Of the plot, for the largest tree weight.
_MOST_LINEAR_LEAVES = 30
_BOLD = 1.3


def _pens(are_bold: bool = False) -> dict[str, QPen]:
    """Bold ones can be seen from the back of a room."""
    weight = _BOLD if are_bold else 1
    return {
        TRAINING: line_pen(theme.MUTED if are_bold else theme.FAINT, 1.4),
        TABLE: line_pen(theme.MUTED, 1.6 * weight),
        OUT_OF_BAG: line_pen(theme.INK, 1.3 * weight, dashed=True),
        VALIDATION: line_pen(theme.INK, 1.3 * weight, dashed=True),
        TEST: line_pen(theme.ACCENT, 2 * weight),
    }


class ErrorView(Pane):
    def __init__(self, controller: Controller, marks_tree: bool = True) -> None:
        super().__init__(tr("Error"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._marks_tree = marks_tree  # The selected one.
        self.plot = Plot(tr("Error curves"), self._describe)
        self.legend = Legend()
        self.x_title = Line(size=12, align=CENTRE)
        self.score_name = aside(align=RIGHT)
        self.measure = MenuButton(tr("The rows on which each tree is scored"))
        self.measure.setProperty("is_hint", True)  # The key says the same.
        self.arrange((None, self.measure, self.score_name), self.plot, self.x_title, self.legend)
        self.header.tools = [self.measure]
        self.tree_weights = pg.BarGraphItem(
            x=[], height=[], width=0.7, brush=theme.ACCENT_TINT, pen=pg.mkPen(None)
        )
        self.dots = Dots(DotStyle(4.5, theme.faded(theme.MUTED, 120).rgba()))
        self.lines = {role: PlotLine(pen) for role, pen in _pens().items()}
        self.pinned = PlotLine(line_pen(theme.PINNED, 2))
        self.marker = Dots(DotStyle(10, theme.ACCENT.rgba(), theme.PAPER.rgba(), 1.6))
        for item in (self.tree_weights, self.dots, self.pinned, *self.lines.values(), self.marker):
            self.plot.addItem(item)
        self.plot.y_axis.setGrid(255)
        self.plot.y_axis.setZValue(-1000)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._show_whole)
        self.measure.chosen.connect(self._choose_measure)
        self._whole = ((0.0, 1.0), (0.0, 1.0))
        self._xs = self._heights = np.empty(0)  # Of each step, and of each tree's mark.
        self._store.follow(self, self._refresh)
        self._refresh()

    def figure_title(self, target: str) -> FigureTitle:
        state = self._store.state
        assert state.shown.run is not None
        score = state.score_for(state.shown.run).name
        if state.shown.run.model.is_single_tree:
            return FigureTitle(tr("{score} for {target}, as the tree grows", score=score, target=target))
        return FigureTitle(tr("{score} for {target}, as trees are added", score=score, target=target))

    def _choose_measure(self, measure: str) -> None:
        self._controller.view.choose_tree_measure(measure)

    def _refresh(self) -> None:
        state = self._store.state
        self.plot.getPlotItem().setVisible(state.shown.run is not None)
        self.measure.setVisible(bool(state.tree_measures))
        if state.shown.run is None:
            return
        self.score_name.set_text(_score_name(state, state.shown.run))
        self.header.fold_tools(state.layout.is_plain)
        is_restyled = self._watch(
            "style", state.layout.has_audience, state.layout.is_plain, state.layout.panes
        )
        if is_restyled | self._watch(
            "curves", state.shown.run, state.scoring, state.shown_measure, state.results.pinned
        ):
            self._draw(state, state.shown.run)
        if self._watch(
            "marker",
            state.shown.run,
            state.scoring,
            state.shown_measure,
            state.results.pinned,
            state.tree_index,
        ):
            self._mark(state, state.shown.run)

    def _draw(self, state: State, run: Run) -> None:
        score, curves = state.score_for(run), run.curves
        self.plot.x_axis.logMode = run.model.is_single_tree and curves.steps[-1] > _MOST_LINEAR_LEAVES
        self._xs = self._to_x(curves.steps)
        heights = {role: score.of(table) for role, table in curves.whole.items()}
        name, pens = compared_name(state, run), _pens(state.layout.has_audience)
        if name:  # One curve for each of the two models.
            heights = {role: each for role, each in heights.items() if role == curves.fairest_role}
        for role, line in self.lines.items():
            line.setPen(pens[role])
            line.setData(*((self._xs, heights[role]) if role in heights else ([], [])))
        keys = [
            Key(_line_label(name, role), pen.color(), pen) for role, pen in pens.items() if role in heights
        ][::-1]
        has_dots = bool(state.tree_measures) and not name

        # AdaBoost's weighted error is a rate. Beside another measure it has its own axis, on the right.
        scores, own_score, _ = tree_scores(state, run)
        stands_apart = own_score is not score and not name
        # The axes are those of the whole run, so that they stand still along the timeline.
        whole = state.results.full_run or run
        all_scores, pinned = tree_scores(state, whole)[0], self._draw_pinned(state, whole, keys)
        shown: list[Array] = [
            *(score.of(table) for role, table in whole.curves.whole.items() if not name or role in heights),
            pinned,
            np.zeros(1) if stands_apart or name else all_scores,  # The two axes share their 0.
        ]
        bottom, top = score_range(score, np.concatenate(shown))
        scale = top / _ceiling(all_scores) if stands_apart else 1.0
        self._heights = scores * scale
        self.plot.right_axis.show_as(percent=True, stretch=scale)
        self.plot.getPlotItem().showAxis("right", stands_apart)
        self.dots.place(*((self._xs, self._heights) if has_dots else ([], [])))
        self.dots.setOpacity(min(1, (200 / len(scores)) ** 0.7))
        if has_dots:
            keys.append(Key(_dots_label(state.shown_measure, stands_apart), theme.faded(theme.MUTED, 170)))
            options = {
                each: tr("Weighted") if each == WEIGHTED else role_title(each) for each in state.tree_measures
            }
            self.measure.show_options(options, state.shown_measure, tr("Each tree"))

        tree_weights = np.array(run.model.tree_weights if _weighs_trees(run) else [])
        floor = bottom if score.higher_is_better else 0
        shares = tree_weights / _ceiling(np.array(whole.model.tree_weights))
        self.tree_weights.setOpts(
            x=self._xs[: len(tree_weights)], y0=floor, height=shares * (top - floor) * _WEIGHT_HEIGHT
        )
        if len(tree_weights):
            label = tr("weight in the vote, up to {weight}", weight=number_text(tree_weights.max(), 2))
            keys.append(Key(label, theme.ACCENT_TINT, "bar"))
        # A lesson's readers would not know which tree is meant, unless they see it.
        is_tree_shown = not state.layout.is_plain or not {"tree", "dots", "strip"}.isdisjoint(
            state.layout.panes or ("tree",)
        )
        self.marker.setVisible(self._marks_tree and is_tree_shown)
        if self._marks_tree and is_tree_shown:
            keys.append(Key(tr("this tree"), theme.ACCENT))
        self.legend.show_keys(keys)
        self.x_title.set_text(steps_title(run))
        self.plot.x_axis.show_as(whole=True)
        show_score_on(self.plot.y_axis, score)
        self._frame(state, whole, (bottom, top))

    def _draw_pinned(self, state: State, whole: Run, keys: list[Key]) -> Array:
        """Its curve on the fairest rows, or a level line if its steps are of another kind."""
        pinned = state.results.pinned
        role = whole.curves.fairest_role
        xs = heights = np.empty(0)
        if pinned is not None and role in pinned.curves.score and pinned.model.classes == whole.model.classes:
            score, reach = state.score_for(whole), whole.curves.steps[[0, -1]]
            xs, heights = reach, np.full(2, score.of(pinned.curves.score[role]))
            if not pinned.model.is_single_tree and not whole.model.is_single_tree:
                shown = slice(min(state.view.n_rounds or whole.n_rounds, whole.n_rounds))
                xs, heights = pinned.curves.steps[shown], score.of(pinned.curves.whole[role])[shown]
            name = compared_name(state, pinned)
            label = _line_label(name, role) if name else tr("pinned, {role}", role=role_name(role))
            self.pinned.setPen(line_pen(theme.PINNED, 2 * _BOLD if state.layout.has_audience else 2))
            keys.insert(1, Key(label, theme.PINNED, self.pinned.opts["pen"]))
        self.pinned.setData(self._to_x(xs), heights)
        return heights

    def _to_x(self, steps: Array) -> Array:
        return np.log10(steps) if self.plot.x_axis.logMode else steps

    def _frame(self, state: State, run: Run, heights: Range) -> None:
        """Show everything, unless the user has zoomed in on the same kind of curves."""
        settings = run.settings
        first, last = (
            float(self._xs[0]),
            float(
                self._to_x(run.curves.steps)[-1]
                if run.finished or settings is None
                else settings.n_estimators
            ),
        )
        margin = max((last - first) * 0.02, 0.05 if self.plot.x_axis.logMode else 0.5)
        is_zoomed = not np.allclose(self.plot.box.viewRange(), self._whole, atol=0)
        (left, right), (bottom, top) = self._whole = (first - margin, last + margin), heights
        self.plot.box.setLimits(xMin=left, xMax=right, yMin=bottom, yMax=top, minYRange=(top - bottom) / 1e6)
        if (
            self._watch("axes", run.dataset.source.family, settings and settings.traits, state.score_for(run))
            or not is_zoomed
        ):
            self._show_whole()

    def _show_whole(self) -> None:
        self.plot.box.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)

    def _mark(self, state: State, run: Run) -> None:
        model, index = run.model, state.tree_index
        step = model.trees[0].n_leaves if model.is_single_tree else index // model.trees_per_round + 1
        heights = self._heights[index : index + 1]
        self.marker.place(self._to_x(np.array([step])), heights)

    def _step_at(self, point: QPointF) -> int:
        dot = self.plot.nearest(point, self.dots.xs, self.dots.ys)
        return int(np.abs(self._xs - point.x()).argmin()) if dot is None else dot

    def _click(self, point: QPointF) -> None:
        if (run := self._store.state.shown.run) is not None and not run.model.is_single_tree:
            self._controller.selection.select_tree(self._step_at(point) * run.model.trees_per_round)

    def _describe(self, point: QPointF) -> str:
        state = self._store.state
        if (run := state.shown.run) is None:
            return ""
        step, score = self._step_at(point), state.score_for(run)
        lines = []
        if state.tree_measures:
            values, own_score, meaning = tree_scores(state, run)
            value = score_text(own_score, values[step])
            lines.append(
                tr("{tree}: {value} {score}", tree=tree_name(run.model, step), value=value, score=meaning)
            )
        if _weighs_trees(run):
            weight = number_text(run.model.tree_weights[step], 3)
            lines.append(tr("Its weight in the vote: {weight}", weight=weight))
        lines.append(_step_heading(run, step, score))
        for role, table in run.curves.whole.items():
            lines.append("  " + labelled(role_name(role), table_text(score, table[step])))
        return "\n".join(lines)


def _line_label(model: str, role: str) -> str:
    return tr("{model} ({role})", model=model, role=role_name(role)) if model else role_name(role)


def _weighs_trees(run: Run) -> bool:
    return bool(run.round_errors) or len(set(run.model.tree_weights)) > 1


def _dots_label(measure: str, on_right_axis: bool) -> str:
    name = tr("weighted") if measure == WEIGHTED else role_name(measure)
    if on_right_axis:
        return tr("each tree, {measure} (right)", measure=name)
    return tr("each tree, {measure}", measure=name)


def _step_heading(run: Run, step: int, score: Score) -> str:
    count = run.curves.steps[step]
    if run.model.is_single_tree:
        return trn("With {count} leaf, {score}:", "With {count} leaves, {score}:", count, score=score.noun)
    if run.model.is_additive:
        return trn("With {count} round, {score}:", "With {count} rounds, {score}:", count, score=score.noun)
    return trn("With {count} tree, {score}:", "With {count} trees, {score}:", count, score=score.noun)


def _score_name(state: State, run: Run) -> str:
    score = state.score_for(run)
    if state.status.activity and not run.finished and run.curves.lacks(score):
        return tr("{score} is drawn after training", score=score.name)
    return score.name


def _ceiling(heights: Array) -> float:
    return float(heights.max(initial=0, where=np.isfinite(heights))) * 1.06 or 1.0
