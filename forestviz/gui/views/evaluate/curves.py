"""One class against the rest: ROC, precision against recall, gains and calibration."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QWidget

from forestviz.analysis.evaluation import (
    Calibration,
    EvaluatedRows,
    ThresholdCurves,
    calibration_of,
    threshold_curves,
)
from forestviz.analysis.evaluation.thresholds import Rates
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.analysis.scoring.scores import AUC, AVERAGE_PRECISION
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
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
_CALLED = _Rate(translatable("share of rows chosen"), translatable("Share of rows chosen: {rate:.1%}"))
_AXES = {  # Across and up.
    "roc": (_FALSE_POSITIVES, _RECALL),
    "precision": (_RECALL, _PRECISION),
    "gains": (_CALLED, _RECALL),
    "calibration": (_PROBABILITY, _TRUE_SHARE),
}


class Curves(NamedTuple):
    label: int
    thresholds: ThresholdCurves
    calibration: Calibration


class _Group(NamedTuple):
    """The rows that a point of a curve stands for."""

    rows: Array
    name: Fact
    summary: str  # With their number.


class CurvePlot(QWidget):
    rows_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.curves: Curves | None = None
        self._kind = "roc"
        self.plot = Plot(tr("Threshold curves"), self._describe)
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        self.setLayout(column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0))
        self.chance = PlotLine(line_pen(theme.FAINT, dashed=True))
        self.line = PlotLine()
        self.dots = Dots()
        self.threshold = PlotLine(line_pen(theme.INK, 1.4))
        self.mark = Dots()
        for item in (self.chance, self.threshold, self.line, self.dots, self.mark):
            self.plot.addItem(item)
        for axis in (self.plot.x_axis, self.plot.y_axis):
            axis.show_as(percent=True)
        self.plot.box.setLimits(xMin=-0.03, xMax=1.03, yMin=-0.04, yMax=1.04)
        self.plot.double_clicked.connect(self._frame)
        self.plot.clicked.connect(self._select)
        self._frame()

    def _frame(self) -> None:
        self.plot.frame((-0.03, 1.03), (-0.04, 1.04))

    def _places(self, curves: Curves) -> tuple[Array, Array]:
        if self._kind == "calibration":
            return curves.calibration.predicted, curves.calibration.observed
        return _along(curves.thresholds, self._kind)

    def show_curves(self, curves: Curves | None, kind: str) -> None:
        self.curves = curves
        self._kind = kind
        self.plot.getPlotItem().setVisible(curves is not None)
        if curves is None:
            return
        each = curves.thresholds
        colour = Palette.of(each.evaluated.dataset).shade(curves.label)
        across, up = _AXES[kind]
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
        self._mark_decision(each)

    def _mark_decision(self, curves: ThresholdCurves) -> None:
        """A ring where the model's answers lie, or for calibration a line at the one threshold."""
        evaluated, is_calibration = curves.evaluated, self._kind == "calibration"
        has_line = is_calibration and len(evaluated.classes) == 2
        self.threshold.setData(
            *(([evaluated.decision.threshold_of(curves.label)] * 2, [0, 1]) if has_line else ([], []))
        )
        places = np.array([] if is_calibration else [_along(curves.decided, self._kind)]).reshape(-1, 2)
        xs, ys = places[~np.isnan(places).any(axis=1)].T
        ring = DotStyle(11, theme.PAPER.rgba(), theme.INK.rgba(), 1.6)
        self.mark.place(xs, ys, np.zeros(len(xs), np.intp), [ring])

    def _group_at(self, point: QPointF) -> _Group | None:
        if (curves := self.curves) is None or (at := self.plot.nearest(point, *self._places(curves))) is None:
            return None
        if self._kind == "calibration":
            return _in_bin(curves.calibration, at)
        return _above_threshold(curves.thresholds, at) if curves.thresholds.thresholds[at] <= 1 else None

    def _select(self, point: QPointF) -> None:
        if self.curves is not None and (group := self._group_at(point)) is not None:
            rows = self.curves.thresholds.evaluated.dataset.table_rows[group.rows]
            self.rows_chosen.emit(RowSet(rows, group.name))

    def _describe(self, point: QPointF) -> str:
        if self.curves is None or (group := self._group_at(point)) is None:
            return ""
        xs, ys = self._places(self.curves)
        at = self.plot.nearest(point, xs, ys)
        across, up = _AXES[self._kind]
        return "\n".join([group.summary, tr(up.reading, rate=ys[at]), tr(across.reading, rate=xs[at])])


def curve_caption(curves: ThresholdCurves, kind: str) -> str:
    names = {"label": curves.evaluated.classes[curves.label], "role": role_name(curves.evaluated.role)}
    if kind == "calibration":
        return tr(
            "The probability of “{label}” against the other classes ({role}). A well calibrated model "
            "follows the dashed line.",
            **names,
        )
    if kind == "gains":
        return tr(
            "The share of “{label}” that is found when the most likely rows are chosen first ({role}).",
            **names,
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


def _along(rates: ThresholdCurves | Rates, kind: str) -> tuple[Array, Array]:
    return {
        "roc": (rates.false_positive_rate, rates.recall),
        "precision": (rates.recall, rates.precision),
        "gains": (rates.share_called, rates.recall),
    }[kind]


def curves_of(evaluated: EvaluatedRows, name: str | None, cancel: Cancel) -> Curves:
    label = shown_class(evaluated.dataset, name)
    return Curves(label, threshold_curves(evaluated, label), calibration_of(evaluated, label))
