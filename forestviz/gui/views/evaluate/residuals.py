"""A regression's predictions against the truth, or its residuals against its predictions."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.evaluation import EvaluatedRows
from forestviz.analysis.ranges import Range, some_rows
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import PaneJob, evaluated_rows
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Look, Points
from forestviz.gui.widgets.text import hint
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.numbers import miss_text, target_number
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_rows, rows_of_role
from forestviz.workers import Cancel

_MOST_POINTS, _WORST = 2500, 50


@dataclass(frozen=True, eq=False)
class _Scatter:
    evaluated: EvaluatedRows
    xs: Array  # By row of the dataset, and NaN for those not judged.
    ys: Array
    drawn: Array
    ranges: tuple[Range, Range]


class ResidualsView(Pane):
    def __init__(self, controller: Controller, as_residuals: bool) -> None:
        self._name = tr("Residuals") if as_residuals else tr("Predicted and actual")
        super().__init__(self._name)
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._as_residuals = as_residuals
        self.scatter: _Scatter | None = None
        self.plot = Plot(self._name, self._describe)
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        for axis in (self.plot.x_axis, self.plot.y_axis):
            axis.show_as(grouped=True)
        self.points = Points(self.plot, _MOST_POINTS)
        self.perfect = PlotLine(line_pen(theme.INK, dashed=True))
        self.perfect.setZValue(20)
        self.plot.addItem(self.perfect)
        self.job = PaneJob(self._store, self, evaluated_rows, partial(_scatter_of, as_residuals), self._take)
        body = column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0)
        self.arrange((hint(tr("Drag to select")), None, self.job), body)
        self.plot.box.drags_loop = True
        self.plot.box.looped.connect(
            lambda loop: controller.selection.select_rows(
                self.points.inside(loop, self._store.state.request.selected_rows)
            )
        )
        self.plot.clicked.connect(
            lambda point: controller.selection.select_row(self.points.table_row_at(point))
        )
        self.plot.double_clicked.connect(self._frame)
        self._store.follow(self, self._refresh)

    def copy(self, controller: Controller) -> Pane:
        return ResidualsView(controller, self._as_residuals)

    def figure_title(self, target: str) -> FigureTitle:
        if self._as_residuals:
            return FigureTitle(tr("Residuals against the predicted {target}", target=target))
        return FigureTitle(tr("Predicted against actual {target}", target=target))

    def _frame(self) -> None:
        if self.scatter is not None:
            self.plot.frame(*self.scatter.ranges)

    def _take(self, scatter: _Scatter | None) -> None:
        self.scatter = scatter
        if scatter is not None:
            across = scatter.ranges[0]
            self.x_title.set_text(_x_title(scatter, self._as_residuals))
            self.y_title.set_text(tr("actual − predicted") if self._as_residuals else tr("predicted"))
            self.perfect.setData(list(across), [0, 0] if self._as_residuals else list(across))
            self._frame()
        self._refresh()

    def _refresh(self) -> None:
        state, scatter = self._store.state, self.scatter
        self.plot.getPlotItem().setVisible(scatter is not None and state.results.evaluated is not None)
        if scatter is not None and self._watch(
            "points", scatter, state.highlighted_rows, state.view.selection.row
        ):
            dataset = scatter.evaluated.dataset
            look = Look(Palette.of(dataset), dataset.targets, np.zeros(len(dataset.targets), np.bool_))
            self.points.show(
                dataset,
                lambda rows: (scatter.xs[rows], scatter.ys[rows]),
                state.highlighted_rows,
                scatter.drawn,
                look,
            )
            self.points.ring_row(state.view.selection.row)

    def _describe(self, point: QPointF) -> str:
        if self.scatter is None or (at := self.points.row_at(point)) is None:
            return ""
        dataset = self.scatter.evaluated.dataset
        predicted = (self.scatter.xs if self._as_residuals else self.scatter.ys)[at]
        truth = dataset.targets[at]
        lines = [
            row_name(dataset, at),
            tr("Actual: {value}", value=target_text(dataset, truth)),
            tr(
                "Predicted: {value}, {miss}",
                value=target_number(dataset, predicted),
                miss=miss_text(predicted - truth),
            ),
        ]
        return "\n".join(lines)


def _x_title(scatter: _Scatter, as_residuals: bool) -> str:
    evaluated = scatter.evaluated
    rows = rows_of_role(evaluated.role)
    if len(scatter.drawn) < len(evaluated.rows):
        every = role_rows(evaluated.role, len(evaluated.rows))
        rows = tr("{n_drawn:,} of {rows}", n_drawn=len(scatter.drawn), rows=every)
    target = evaluated.dataset.task.target
    if as_residuals:
        return tr("predicted {target} ({rows})", target=target, rows=rows)
    return tr("actual {target} ({rows})", target=target, rows=rows)


def _scatter_of(as_residuals: bool, evaluated: EvaluatedRows, cancel: Cancel) -> _Scatter | None:
    """A sample always has the worst misses."""
    if evaluated.classes:
        return None
    across, up = (
        (evaluated.answers, -evaluated.misses) if as_residuals else (evaluated.targets, evaluated.answers)
    )
    xs, ys = np.full((2, len(evaluated.dataset.targets)), np.nan)
    xs[evaluated.rows], ys[evaluated.rows] = across, up
    drawn = np.union1d(some_rows(len(across), _MOST_POINTS), np.argsort(-np.abs(evaluated.misses))[:_WORST])
    both = np.concatenate([across, up])
    ranges = (_span(across), _span(np.concatenate([up, -up]))) if as_residuals else (_span(both), _span(both))
    return _Scatter(evaluated, xs, ys, evaluated.rows[drawn], ranges)


def _span(values: Array) -> Range:
    margin = float(np.ptp(values)) * 0.04 or max(abs(float(values[0])) / 100, 1)
    return float(values.min()) - margin, float(values.max()) + margin
