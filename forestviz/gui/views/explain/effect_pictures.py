"""The two pictures of a column's effect. Each draws numbers on a plot, and categories as a list of swarms."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.ensemble import Cuts, Dependence
from forestviz.analysis.explain.effect import Effect, groups_of, trend_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, range_of
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.state import State
from forestviz.gui.views.explain import row_dots
from forestviz.gui.views.explain.swarms import Scale, Swarm, Swarms
from forestviz.gui.widgets.dots import Dots
from forestviz.gui.widgets.legend import Key
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import jitter
from forestviz.kernels.structs import Array
from forestviz.table.value_text import value_text
from forestviz.text.descriptions import drivers as texts
from forestviz.text.descriptions.numbers import target_number
from forestviz.text.descriptions.rows import row_name
from forestviz.text.language import tr
from forestviz.text.phrases import labelled

_JITTER = 0.02  # Of the axis, for a column with few values.
_FEW_VALUES = 30


@dataclass(frozen=True, eq=False)
class PartialDependence:
    run: Run
    dependence: Dependence
    cuts: Cuts


class Marks:
    """What is on the plot."""

    def __init__(self, plot: Plot) -> None:
        self.each = PlotLine(line_pen(theme.faded(theme.MUTED, 45), 0))  # A hairline is far quicker to draw.
        self.zero = PlotLine(line_pen(theme.BORDER))
        self.dots = Dots()
        self.mean = PlotLine()
        self.own = PlotLine(line_pen(theme.INK, 1.6))
        self.rings = [Dots(style) for style in row_dots.ring_styles()]
        for item in (self.each, self.zero, self.dots, self.mean, self.own, *self.rings):
            plot.addItem(item)

    def clear(self) -> None:
        for line in (self.each, self.zero, self.mean, self.own):
            line.setData([], [])
        for dots in (self.dots, *self.rings):
            dots.place([], [])


class ContributionPicture:
    def __init__(self, effect: Effect) -> None:
        self._effect, drivers = effect, effect.drivers
        self.run, self.label, self.column = effect.run, drivers.label, effect.bands.shown
        self.quantity = texts.contribution_title(drivers)
        self._scale = texts.unit_scale(self.label)
        self._places, self._heights = effect.places, effect.contributions * self._scale
        self._shades = np.full(len(drivers.rows), row_dots.NEUTRAL)
        self.keys: list[Key] = []
        if effect.partner is not None:
            partner = self.run.dataset.schema[effect.partner]
            self._shades, self.keys = row_dots.shades_and_keys(partner, drivers.values(effect.partner))
        self._trend = None
        self.ranges: tuple[Range, Range] = (0, 1), (0, 1)
        if not self.column.is_category:
            self._trend = trend_of(self._places, effect.contributions, effect.weights)
            known = np.sort(self._places[self._trend.is_shown])
            across = range_of(self.column, known[[0, -1]] if len(known) else known)
            self.ranges = across, _with_margin(np.append(self._heights[self._trend.is_shown], 0))
            spread = _JITTER * (across[1] - across[0]) if len(np.unique(known)) <= _FEW_VALUES else 0
            moved = self._places + (jitter(drivers.rows, 0) - 0.5) * spread
            self._xs = np.where(self._trend.is_shown, moved, np.nan)

    def caption(self, with_cuts: bool) -> str:
        return texts.effect_caption(self._effect, self._trend)

    def _ring(self, followed: row_dots.Followed | None) -> tuple[Array, Array]:
        if followed is None or not followed.belongs_to(self._effect.drivers):
            return np.empty(0), np.empty(0)
        at = [self._effect.feature]
        return self._effect.bands.place(followed.values[at]), followed.contributions[at] * self._scale

    def _faint(self, state: State) -> Array:
        return row_dots.faint_rows(self.run.dataset, self._effect.drivers.rows, state.highlighted_rows)

    def draw_plot(self, plot: Plot, marks: Marks, state: State, followed: row_dots.Followed | None) -> None:
        assert self._trend is not None
        plot.y_axis.show_as(grouped=True)
        marks.zero.setData(np.array(self.ranges[0]), np.zeros(2))
        row_dots.place_dots(marks.dots, self._xs, self._heights, self._shades, self._faint(state), 5)
        marks.mean.setData(self._trend.xs, self._trend.means * self._scale)
        marks.mean.setPen(line_pen(theme.ACCENT, 2))
        for ring in marks.rings:
            ring.place(*self._ring(followed))

    def draw_list(self, swarms: Swarms, state: State, followed: row_dots.Followed | None) -> None:
        groups = groups_of(self._places, self._heights, self._effect.weights)
        rows, is_faint = self._effect.drivers.rows, self._faint(state)
        own_place, own_height = self._ring(followed)
        lines = []
        for place, members, mean in groups:
            ring = own_height[0] if np.array_equal(own_place, [place], equal_nan=True) else np.nan
            lines.append(
                Swarm(
                    rows[members],
                    self._heights[members],
                    self._shades[members],
                    is_faint[members],
                    ring,
                    mean,
                )
            )
        largest, ends = max(abs(group.mean) for group in groups), np.r_[self._heights, own_height, 0]
        swarms.show_swarms(
            [value_text(self.column, group.place) for group in groups],
            [texts.amount_text(group.mean, largest, signed=True) for group in groups],
            lines.__getitem__,
            Scale((ends.min(), ends.max()), partial(texts.tick_text, signed=True), self.quantity),
        )

    def row_at(self, plot: Plot, point: QPointF) -> int | None:
        at = None if self._trend is None else plot.nearest(point, self._xs, self._heights)
        return None if at is None else int(self._effect.drivers.rows[at])

    def describe_point(self, plot: Plot, point: QPointF) -> str:
        return "" if (row := self.row_at(plot, point)) is None else self.describe_row(row)

    def describe_row(self, row: int) -> str:
        effect, dataset = self._effect, self.run.dataset
        amount = float(self._heights[effect.drivers.rows == row][0])
        lines = [row_name(dataset, row)]
        for feature in (effect.feature, effect.partner):
            if feature is not None:
                each = dataset.schema[feature]
                lines.append(labelled(each.name, value_text(each, dataset.values[row, feature], 7)))
        lines.append(tr("Contribution: {amount}", amount=texts.amount_text(amount, abs(amount), signed=True)))
        return "\n".join(lines)


class DependencePicture:
    def __init__(self, found: PartialDependence, class_name: str | None) -> None:
        self.run, self._dependence, self._cuts = found.run, found.dependence, found.cuts
        dataset, grid = self.run.dataset, self._dependence.grid
        self._output = shown_class(dataset, class_name)
        self.label = self._output if dataset.classes else None
        self.column = self._dependence.bands.shown
        self.quantity = tr("probability") if dataset.classes else dataset.task.target
        self.keys: list[Key] = []
        self._curves = self._dependence.curves[:, :, self._output]
        self._mean = self._dependence.mean[:, self._output]
        heights = (
            np.array([0, 1]) if dataset.classes or not len(grid) else np.append(self._curves, self._mean)
        )
        self.ranges = range_of(self.column, grid[[0, -1]] if len(grid) else grid), _with_margin(heights)

    def caption(self, with_cuts: bool) -> str:
        return texts.dependence_caption(
            self._dependence, self.run.dataset.role, self._cuts if with_cuts else None
        )

    def _own_curve(self, state: State) -> Array:
        """The selected row's, or NaN."""
        dependence, values = self._dependence, state.followed_values(self.run.dataset)
        if values is None or not len(dependence.grid):
            return np.full(len(dependence.grid), np.nan)
        tried = dependence.bands.values_to_predict(dependence.grid)
        rows = np.repeat(values, len(tried), axis=0)
        rows[:, dependence.feature] = tried
        return dependence.bands.pool(self.run.model.predict(rows)[:, self._output], dependence.grid, axis=0)

    def draw_plot(self, plot: Plot, marks: Marks, state: State, followed: row_dots.Followed | None) -> None:
        grid, own = self._dependence.grid, self._own_curve(state)
        plot.y_axis.show_as(percent=self.label is not None, grouped=self.label is None)
        with_breaks = np.tile(np.append(grid, np.nan), len(self._curves))
        marks.each.setData(with_breaks, np.pad(self._curves, ((0, 0), (0, 1))).ravel())
        marks.mean.setData(grid, self._mean)
        colour = theme.ACCENT if self.label is None else Palette.of(self.run.dataset).shade(self.label)
        marks.mean.setPen(line_pen(colour, 3))
        if not np.isnan(own).all():
            marks.own.setData(grid, own)

    def draw_list(self, swarms: Swarms, state: State, followed: row_dots.Followed | None) -> None:
        rows, own = self._dependence.curve_rows, self._own_curve(state)
        shades = np.full(len(rows), row_dots.NEUTRAL)
        is_faint = row_dots.faint_rows(self.run.dataset, rows, state.highlighted_rows)
        order = np.argsort(-self._mean, kind="stable").tolist()
        lines = [Swarm(rows, self._curves[:, at], shades, is_faint, own[at], self._mean[at]) for at in order]
        swarms.show_swarms(
            [value_text(self.column, self._dependence.grid[at]) for at in order],
            [self._text(self._mean[at]) for at in order],
            lines.__getitem__,
            Scale(self.ranges[1], self._tick_text, self.quantity),
        )

    def _text(self, value: float) -> str:
        if self.label is not None:
            return f"{value:.1%}"
        return texts.tick_text(float(target_number(self.run.dataset, value).replace(",", "")), False)

    def _tick_text(self, value: float) -> str:
        return texts.tick_text(value, False) if self.label is None else f"{value:z.0%}"

    def row_at(self, plot: Plot, point: QPointF) -> int | None:
        """The row whose curve passes there."""
        if not len(grid := self._dependence.grid):
            return None
        heights = np.array([np.interp(point.x(), grid, each) for each in self._curves])
        at = plot.nearest(point, np.full(len(heights), point.x()), heights)
        return None if at is None else int(self._dependence.curve_rows[at])

    def describe_point(self, plot: Plot, point: QPointF) -> str:
        if not len(grid := self._dependence.grid):
            return ""
        at, near = int(np.abs(grid - point.x()).argmin()), self.row_at(plot, point)
        lines = [
            labelled(self.column.name, value_text(self.column, grid[at], 5)),
            tr("Mean: {value}", value=self._text(self._mean[at])),
        ]
        return "\n".join(lines if near is None else [*lines, self.describe_row(near)])

    def describe_row(self, row: int) -> str:
        return row_name(self.run.dataset, row)


def _with_margin(heights: Array) -> Range:
    low, high = float(heights.min()), float(heights.max())
    margin = (high - low) * 0.04 or max(1, abs(high) / 100)
    return low - margin, high + margin
