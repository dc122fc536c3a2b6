"""One class against the rest: ROC, precision against recall, and calibration."""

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
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import Chooser
from forestviz.gui.widgets.dots import Dots, Ink
from forestviz.gui.widgets.lines import Trace, line_pen
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import caption
from forestviz.kernels.structs import Array
from forestviz.text.phrases import plural
from forestviz.workers import Cancel

_KINDS = {
    "roc": ("ROC", "false positive rate", "recall"),
    "precision": ("Precision and recall", "recall", "precision"),
    "calibration": ("Calibration", "predicted probability", "true share"),
}


class _Curves(NamedTuple):
    label: int
    thresholds: ThresholdCurves
    calibration: Calibration


class CurvesView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Curve")
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.curves: _Curves | None = None
        self.kind = Chooser("Which curve")
        self.label = Chooser("The class that is set against the rest", 100)
        self.plot = Plot("Threshold curves", self._describe)
        self.caption = caption()
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        self.job = PaneJob(self._store, self, _inputs, _trace, self._take)
        body = column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0)
        self.arrange((self.kind, None, self.job, self.label), body, self.caption)
        self.chance = Trace(line_pen(theme.FAINT, dashed=True))
        self.line = Trace()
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
        curves, kind = self.curves if state.results.evaluated is not None else None, state.view.curve
        if not self._watch("curves", curves, kind):
            return
        self.kind.show_options({name: texts[0] for name, texts in _KINDS.items()}, kind)
        self.plot.getPlotItem().setVisible(curves is not None)
        self.label.setVisible(curves is not None)
        if curves is None:
            self.caption.set_text("")
            return
        each, evaluated = curves.thresholds, curves.thresholds.evaluated
        name, colour = evaluated.classes[curves.label], Palette.of(evaluated.dataset).shade(curves.label)
        self.label.show_options({each: each for each in evaluated.classes}, name)
        self.x_title.set_text(_KINDS[kind][1])
        self.y_title.set_text(_KINDS[kind][2])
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
            [Ink(size, colour.rgba(), theme.PAPER.rgba(), 1) for size in sizes],
        )
        area = {"roc": f"AUC {each.auc:.3f}", "precision": f"Average precision {each.average_precision:.3f}"}
        gist = area.get(kind, "On the dashed line, probabilities are honest").replace("nan", "undefined")
        self.caption.set_text(f"{gist}, for “{name}” against the rest ({evaluated.role}).")

    def _point_at(self, point: QPointF) -> tuple[str, Array] | None:
        """What it stands for, and its rows."""
        if (curves := self.curves) is None or (at := self.plot.nearest(point, *self._places(curves))) is None:
            return None
        name, bins = curves.thresholds.evaluated.classes[curves.label], curves.calibration
        if self._store.state.view.curve == "calibration":
            return f"{bins.lows[at]:.0%} to {bins.highs[at]:.0%} likely to be {name}", bins.rows_in(at)
        threshold = curves.thresholds.thresholds[at]
        return (
            (f"at least {threshold:.1%} likely to be {name}", curves.thresholds.rows_called(at))
            if threshold <= 1
            else None
        )

    def _select(self, point: QPointF) -> None:
        if self.curves is not None and (found := self._point_at(point)) is not None:
            self._controller.selection.select_rows(
                RowSet(self.curves.thresholds.evaluated.dataset.table_rows[found[1]], found[0])
            )

    def _describe(self, point: QPointF) -> str:
        if self.curves is None or (found := self._point_at(point)) is None:
            return ""
        xs, ys = self._places(self.curves)
        at, (_, across, up) = self.plot.nearest(point, xs, ys), _KINDS[self._store.state.view.curve]
        rates = f"{up.capitalize()}: {ys[at]:.1%}\n{across.capitalize()}: {xs[at]:.1%}"
        return f"{plural(len(found[1]), 'row')} {found[0]}\n{rates}"


def _inputs(state: State) -> Inputs | None:
    return (
        None
        if state.results.evaluated is None or not state.results.evaluated.classes
        else (state.results.evaluated, state.view.label)
    )


def _trace(evaluated: EvaluatedRows, name: str | None, cancel: Cancel) -> _Curves:
    label = shown_class(evaluated.dataset, name)
    return _Curves(label, threshold_curves(evaluated, label), calibration_of(evaluated, label))
