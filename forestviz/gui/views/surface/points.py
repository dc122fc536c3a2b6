"""The rows, as points over a surface."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QBrush, QColor

from forestviz.analysis.axes import some_rows
from forestviz.analysis.scenes import Range, Scene
from forestviz.gui import theme
from forestviz.gui.colours import Palette
from forestviz.gui.widgets.plot import Plot
from forestviz.kernels.records import Array

MOST_POINTS = 1000


class Points:
    """Training rows are filled and test rows hollow. Rows outside the selected node are faint."""

    def __init__(self, plot: Plot) -> None:
        self.faint, self.lit = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        self.ring = pg.ScatterPlotItem(size=15, pen=pg.mkPen(theme.INK, width=2), brush=None)
        self.faint.setOpacity(0.22)
        for height, item in enumerate((self.faint, self.lit, self.ring), start=10):
            item.setZValue(height)
            plot.addItem(item)
        self.rows, self.xs, self.ys = np.empty(0, np.intp), np.empty(0), np.empty(0)
        self.lit_rows = self.rows
        self._scene: Scene | None = None
        self._rug: Range | None = None

    def place(self, rows: Array) -> tuple[Array, Array]:
        """NaN for a row that lacks a value."""
        assert self._scene is not None
        problem, spots = self._scene.problem, []
        for feature, stride in ((self._scene.x, 0.7548776662), (self._scene.y, 0.5698402910)):
            jitter = (rows * stride) % 1  # These strides spread consecutive rows evenly over a square.
            if feature is None:
                spots.append(
                    problem.targets[rows]
                    if self._rug is None
                    else self._rug[0] + jitter * (self._rug[1] - self._rug[0])
                )
            elif problem.schema[feature].is_category:
                codes = problem.values[rows, feature]
                spots.append(np.where(codes >= 0, codes + (jitter - 0.5) * 0.7, np.nan))
            else:
                spots.append(problem.values[rows, feature])
        return spots[0], spots[1]

    def show(self, scene: Scene, rug: Range | None, lit: Array | None) -> None:
        """`rug` is the band that holds the points under a curve that is not of their target."""
        self._scene, self._rug = scene, rug
        drawn = some_rows(len(scene.problem.targets), MOST_POINTS)
        self.lit_rows = (
            drawn if lit is None else np.sort(lit[some_rows(len(lit), MOST_POINTS)]).astype(np.intp)
        )
        others = drawn[:0] if lit is None else drawn[~np.isin(drawn, lit, kind="table")]
        self._fill(scene, self.lit, self.lit_rows)
        self._fill(scene, self.faint, others)
        self.rows = np.concatenate([self.lit_rows, others])
        self.xs, self.ys = self.place(self.rows)

    def ring_row(self, row: int | None) -> None:
        xs, ys = self.place(np.array([] if row is None else [row], np.intp))
        self.ring.setData(xs[~np.isnan(xs + ys)], ys[~np.isnan(xs + ys)])

    def _fill(self, scene: Scene, item: pg.ScatterPlotItem, rows: Array) -> None:
        problem = scene.problem
        palette, (xs, ys) = Palette.of(problem), self.place(rows)
        order = np.argsort(rows * 0.618034 % 1)  # So that no class or role lies on top of the others.
        order = order[~np.isnan(xs + ys)[order]]
        styles = 2 * palette.shades(problem.targets[rows[order]]) + (rows[order] >= problem.n_training)
        pens, brushes = {}, {}
        for style in np.unique(styles).tolist():
            colour, is_test = palette.shade(style // 2), style % 2
            # A regression surface has the points' own colours, so they need a dark edge to stand out.
            edge = QColor(255, 255, 255, 220) if palette.classes else QColor(20, 26, 40, 190)
            ring = colour if palette.classes else colour.darker(150)
            pens[style] = pg.mkPen(ring, width=1.2) if is_test else pg.mkPen(edge, width=0.7)
            brushes[style] = QBrush(theme.PAPER if is_test else colour)
        size = 9 if len(problem.targets) < 60 else 6.5 if len(problem.targets) < 700 else 5
        chosen = styles.tolist()
        item.clear()
        if chosen:
            item.setData(
                xs[order],
                ys[order],
                size=size,
                pen=[pens[s] for s in chosen],
                brush=[brushes[s] for s in chosen],
            )
