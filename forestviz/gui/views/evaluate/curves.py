"""One class against the rest: ROC, precision against recall, and calibration."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.evaluation import (
    Calibration,
    EvaluatedRows,
    ThresholdCurves,
    calibration_of,
    threshold_curves,
)
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.analysis.scoring.scores import AUC, AVERAGE_PRECISION
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import caption
from forestviz.kernels.structs import Array
from forestviz.text.facts import Fact
from forestviz.text.language import tr, translatable, trn
from forestviz.text.messages import selections
from forestviz.text.messages.roles import role_name
from forestviz.workers import Cancel


class _Rate(NamedTuple):
    """The messages for what an axis shows."""

    title: str
    reading: str


_FALSE_POSITIVES = _Rate(translatable("false positive rate"), translatable("False positive rate: {rate:.1%}"))
_RECALL = _Rate(translatable("recall"), translatable("Recall: {rate:.1%}"))
_PRECISION = _Rate(translatable("precision"), translatable("Precision: {rate:.1%}"))
_PROBABILITY = _Rate(translatable("predicted probability"), translatable("Predicted probability: {rate:.1%}"))
_TRUE_SHARE = _Rate(translatable("true share"), translatable("True share: {rate:.1%}"))
_KINDS = {  # The name, and the rates across and up.
    "roc": (translatable("ROC"), _FALSE_POSITIVES, _RECALL),
    "precision": (translatable("Precision and recall"), _RECALL, _PRECISION),
    "calibration": (translatable("Calibration"), _PROBABILITY, _TRUE_SHARE),
}


class _Curves(NamedTuple):
    label: int
    thresholds: ThresholdCurves
    calibration: Calibration


class _Group(NamedTuple):
    """The rows that a point of a curve stands for."""

    rows: Array
    name: Fact
    summary: str  # With their number.


class CurvesView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Curve"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.curves: _Curves | None = None
        self.kind = MenuButton(tr("Which curve"))
        self.label = MenuButton(tr("The class that is set against the rest"), 100)
        self.plot = Plot(tr("Threshold curves"), self._describe)
        self.caption = caption()
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        self.job = PaneJob(self._store, self, _inputs, _curves_of, self._take)
        body = column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0)
        self.arrange((self.kind, None, self.job, self.label), body, self.caption)
        self.chance = PlotLine(line_pen(theme.FAINT, dashed=True))
        self.line = PlotLine()
        self.dots = Dots()
        for item in (self.chance, self.line, self.dots):
            self.plot.addItem(item)
        for axis in (self.plot.x_axis, self.plot.y_axis):
            axis.show_as(percent=True)
        self.plot.box.setLimits(xMin=-0.03, xMax=1.03, yMin=-0.04, yMax=1.04)
        self.plot.double_clicked.connect(self._frame)
        self.plot.clicked.connect(self._select)
        self.kind.chosen.connect(controller.view.choose_curve)
        self.label.chosen.connect(controller.view.choose_class)
        self._frame()
        self._store.follow(self, self._refresh)

    def _frame(self) -> None:
        self.plot.frame((-0.03, 1.03), (-0.04, 1.04))

    def _take(self, curves: _Curves | None) -> None:
        self.curves = curves
        self._refresh()

    def _places(self, curves: _Curves) -> tuple[Array, Array]:
        each, bins = curves.thresholds, curves.calibration
        places = {"roc": (each.false_positive_rate, each.recall), "precision": (each.recall, each.precision)}
        return places.get(self._store.state.view.curve, (bins.predicted, bins.observed))

    def _refresh(self) -> None:
        state = self._store.state
        curves = self.curves if state.results.evaluated is not None else None
        kind = state.view.curve
        if not self._watch("curves", curves, kind):
            return
        self.kind.show_options({key: tr(name) for key, (name, _, _) in _KINDS.items()}, kind)
        self.plot.getPlotItem().setVisible(curves is not None)
        self.label.setVisible(curves is not None)
        if curves is None:
            self.caption.set_text("")
            return
        each, evaluated = curves.thresholds, curves.thresholds.evaluated
        name, colour = evaluated.classes[curves.label], Palette.of(evaluated.dataset).shade(curves.label)
        self.label.show_options({each: each for each in evaluated.classes}, name)
        _, across, up = _KINDS[kind]
        self.x_title.set_text(tr(across.title))
        self.y_title.set_text(tr(up.title))
        xs, ys = self._places(curves)
        # Between two thresholds, precision is that of the lower, which is also how its average is taken.
        self.line.setData(
            *((np.repeat(xs, 2)[:-1], np.repeat(ys, 2)[1:]) if kind == "precision" else (xs, ys))
        )
        self.line.setPen(line_pen(colour, 2))
        self.chance.setData([0, 1], [each.prevalence] * 2 if kind == "precision" else [0, 1])
        weights = curves.calibration.weights[: None if kind == "calibration" else 0]
        sizes = (4 + 8 * np.sqrt(weights / weights.max(initial=1e-300))).tolist()
        self.dots.place(
            xs[: len(sizes)],
            ys[: len(sizes)],
            np.arange(len(sizes)),
            [DotStyle(size, colour.rgba(), theme.PAPER.rgba(), 1) for size in sizes],
        )
        self.caption.set_text(_caption(each, kind))

    def _group_at(self, point: QPointF) -> _Group | None:
        if (curves := self.curves) is None or (at := self.plot.nearest(point, *self._places(curves))) is None:
            return None
        if self._store.state.view.curve == "calibration":
            return _in_bin(curves.calibration, at)
        return _above_threshold(curves.thresholds, at) if curves.thresholds.thresholds[at] <= 1 else None

    def _select(self, point: QPointF) -> None:
        if self.curves is not None and (group := self._group_at(point)) is not None:
            rows = self.curves.thresholds.evaluated.dataset.table_rows[group.rows]
            self._controller.selection.select_rows(RowSet(rows, group.name))

    def _describe(self, point: QPointF) -> str:
        if self.curves is None or (group := self._group_at(point)) is None:
            return ""
        xs, ys = self._places(self.curves)
        at = self.plot.nearest(point, xs, ys)
        _, across, up = _KINDS[self._store.state.view.curve]
        return "\n".join([group.summary, tr(up.reading, rate=ys[at]), tr(across.reading, rate=xs[at])])


def _caption(curves: ThresholdCurves, kind: str) -> str:
    names = {"label": curves.evaluated.classes[curves.label], "role": role_name(curves.evaluated.role)}
    if kind == "calibration":
        return tr(
            "On the dashed line, probabilities are honest, for “{label}” against the rest ({role}).", **names
        )
    score, area = (AUC, curves.auc) if kind == "roc" else (AVERAGE_PRECISION, curves.average_precision)
    if math.isnan(area):
        return tr("{score} undefined, for “{label}” against the rest ({role}).", score=score.name, **names)
    return tr(
        "{score} {area:.3f}, for “{label}” against the rest ({role}).", score=score.name, area=area, **names
    )


def _in_bin(bins: Calibration, at: int) -> _Group:
    rows = bins.rows_in(at)
    low, high = float(bins.lows[at]), float(bins.highs[at])
    label = bins.evaluated.classes[bins.label]
    summary = trn(
        "{count} row {low:.0%} to {high:.0%} likely to be {label}",
        "{count} rows {low:.0%} to {high:.0%} likely to be {label}",
        len(rows),
        low=low,
        high=high,
        label=label,
    )
    return _Group(rows, selections.probability_between(low, high, label), summary)


def _above_threshold(curves: ThresholdCurves, at: int) -> _Group:
    rows = curves.rows_called(at)
    threshold = float(curves.thresholds[at])
    label = curves.evaluated.classes[curves.label]
    summary = trn(
        "{count} row at least {threshold:.1%} likely to be {label}",
        "{count} rows at least {threshold:.1%} likely to be {label}",
        len(rows),
        threshold=threshold,
        label=label,
    )
    return _Group(rows, selections.probability_from(threshold, label), summary)


def _inputs(state: State) -> Inputs | None:
    return (
        None
        if state.results.evaluated is None or not state.results.evaluated.classes
        else (state.results.evaluated, state.view.label)
    )


def _curves_of(evaluated: EvaluatedRows, name: str | None, cancel: Cancel) -> _Curves:
    label = shown_class(evaluated.dataset, name)
    return _Curves(label, threshold_curves(evaluated, label), calibration_of(evaluated, label))
