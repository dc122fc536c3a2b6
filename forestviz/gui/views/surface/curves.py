"""A surface over one column: a line for each output."""

import numpy as np
from PySide6.QtGui import QPen

from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import SurfaceGrid
from forestviz.analysis.tree.tree_inputs import TreeInputs
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.legend import Key
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.plot import Plot
from forestviz.kernels.structs import Array
from forestviz.text.language import tr

_LEAST_CHANCE = 0.02  # A class that never reaches this would only thicken the floor.


class Curves:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.lines: list[PlotLine] = []
        self.keys: list[Key] = []
        self.y_range: Range = (0.0, 1.0)
        self.rug: Range | None = None  # The band for the rows' points, unless the curve is of their target.

    def show(
        self, surface_grid: SurfaceGrid, palette: Palette, inputs: TreeInputs | None, reframe: bool
    ) -> None:
        while self.lines:
            self._plot.removeItem(self.lines.pop())
        self.rug, self.keys = None, []
        if surface_grid.scene.y is not None:
            return
        heights = surface_grid.values[0]
        for line in output_lines(surface_grid.x_range, heights, palette):
            self._add(line)

        targets = surface_grid.scene.dataset.targets
        has_heights = not palette.classes and palette.meaning == "target"
        if inputs is not None and inputs.residuals is not None:
            targets, has_heights = inputs.residuals, True
            if not surface_grid.scene.dataset.classes and inputs.routed.settings is not None:
                self._draw_unshrunk(
                    surface_grid.x_range, heights[:, 0] / inputs.routed.settings.learning_rate
                )
        low, high = (0.0, 1.0) if palette.classes else palette.span
        if has_heights:
            low, high = min(targets.min(), heights.min()), max(targets.max(), heights.max())
        if inputs is not None and inputs.residuals is not None and not surface_grid.scene.dataset.classes:
            # The scale is that of the first round, so that the residuals can be seen to shrink.
            first = surface_grid.scene.dataset.training.targets
            first = first if (logarithm := inputs.routed.logarithm) is None else logarithm.of(first)
            high = max(np.abs(first - first.mean()).max(), high, -low)
            low = -high
        margin = (high - low) * 0.05 or 1.0
        self.y_range = (low - margin * (1 if has_heights else 4), high + margin)
        self.rug = None if has_heights else (low - 3.5 * margin, low - margin)
        if reframe:
            self._plot.box.setLimits(minYRange=None, maxYRange=None)
            self._plot.box.setYRange(*self.y_range, padding=0)

    def _draw_unshrunk(self, x_range: Range, heights: Array) -> None:
        """What the tree would add at a learning rate of 1."""
        pen = line_pen(theme.MUTED, 1.3, dashed=True)
        self.keys = [
            Key(tr("the tree"), theme.MUTED, pen),
            Key(tr("what it adds"), theme.INK, self.lines[0].opts["pen"]),
        ]
        self._add(_steps(x_range, heights, pen))

    def _add(self, line: PlotLine) -> None:
        line.setZValue(15)
        self._plot.addItem(line)
        self.lines.append(line)


def output_lines(x_range: Range, heights: Array, palette: Palette) -> list[PlotLine]:
    """`heights` has the shape (cells, outputs)."""
    if not palette.classes:
        return [_steps(x_range, heights[:, 0], line_pen(theme.INK, 2))]
    labels = np.flatnonzero(heights.max(axis=0) > _LEAST_CHANCE)
    return [_steps(x_range, heights[:, label], line_pen(palette.shade(label), 2)) for label in labels]


def _steps(x_range: Range, heights: Array, pen: QPen) -> PlotLine:
    return PlotLine(pen, np.linspace(*x_range, len(heights) + 1), heights, stepMode="center")
