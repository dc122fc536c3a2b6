"""A surface over one column: a line for each output."""

import numpy as np
import pyqtgraph as pg

from forestviz.analysis.scenes import Painting, Range
from forestviz.gui import theme
from forestviz.gui.colours import Palette
from forestviz.gui.widgets.plot import Plot

_LEAST_CHANCE = 0.02  # A class that never reaches this would only thicken the floor.


class Curves:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.lines: list[pg.PlotCurveItem] = []
        self.y_range: Range = (0.0, 1.0)
        self.rug: Range | None = None  # The band for the rows' points, unless the curve is of their target.

    def show(self, painting: Painting, palette: Palette) -> None:
        while self.lines:
            self._plot.removeItem(self.lines.pop())
        self.rug = None
        if painting.scene.y is not None:
            return
        heights = painting.values[0]
        edges = np.linspace(*painting.x_range, len(heights) + 1)
        for output in np.flatnonzero(heights.max(axis=0) > _LEAST_CHANCE) if palette.classes else [0]:
            pen = pg.mkPen(palette.shade(output) if palette.classes else theme.INK, width=2)
            line = pg.PlotCurveItem(edges, heights[:, output], stepMode="center", pen=pen, antialias=True)
            line.setZValue(15)
            self._plot.addItem(line)
            self.lines.append(line)

        targets = painting.scene.problem.targets
        is_of_target = not palette.classes and palette.meaning == "target"
        low, high = (0.0, 1.0) if palette.classes else palette.span
        if is_of_target:
            low, high = min(targets.min(), heights.min()), max(targets.max(), heights.max())
        margin = (high - low) * 0.05 or 1.0
        self.y_range = (low - margin * (1 if is_of_target else 4), high + margin)
        self.rug = None if is_of_target else (low - 3.5 * margin, low - margin)
        self._plot.box.setLimits(minYRange=None, maxYRange=None)
        self._plot.box.setYRange(*self.y_range, padding=0)
