"""Rows, as points on a plot."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.rowset import RowSet
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.lasso import Loop
from forestviz.gui.widgets.plot import Plot
from forestviz.kernels.structs import Array
from forestviz.text.messages import selections

# From a dataset's rows to their x and y; NaN if there is none.
Place = Callable[[Array], tuple[Array, Array]]
_HOLLOW, _MARKED, _CROSS = 1, 2, 4
_STRIDES = (0.7548776662, 0.5698402910)  # These spread consecutive rows evenly over a square.


def jitter(rows: Array, axis: int) -> Array:
    """From 0 to 1."""
    return np.asarray(rows * _STRIDES[axis] % 1)


def in_bands(codes: Array, rows: Array, axis: int) -> Array:
    """Rows spread across the bands of their categories."""
    return np.where(codes >= 0, codes + (jitter(rows, axis) - 0.5) * 0.7, np.nan)


class Look(NamedTuple):
    """How rows are drawn. The arrays are by row."""

    palette: Palette
    values: Array  # What they are coloured by.
    is_hollow: Array
    scales: Array | None = None
    is_marked: Array | None = None
    is_cross: Array | None = None


class Points:
    """Training rows are filled and test rows hollow. If some rows are highlighted, the others are faint."""

    def __init__(self, plot: Plot, most: int) -> None:
        self._plot = plot
        self.most = most
        self.faint = Dots()
        self.highlighted = Dots()
        self.halo = Dots(DotStyle(15, 0, theme.PAPER.rgba(), 5))
        self.ring = Dots(DotStyle(15, 0, theme.INK.rgba(), 2))
        self.faint.setOpacity(0.36 if theme.is_dark() else 0.22)
        for height, item in enumerate((self.faint, self.highlighted, self.halo, self.ring), start=10):
            item.setZValue(height)
            plot.addItem(item)
        self.rows = np.empty(0, np.intp)
        self.xs = np.empty(0)
        self.ys = np.empty(0)
        self.highlighted_rows = self.rows
        self._shown: tuple[Dataset, Place] | None = None

    def show(
        self,
        dataset: Dataset,
        place: Place,
        highlighted: RowSet | None,
        drawn: Array | None = None,
        look: Look | None = None,
    ) -> None:
        """Without `drawn`, a fixed sample of the rows is."""
        self._shown = dataset, place
        drawn = some_rows(len(dataset.targets), self.most) if drawn is None else drawn
        self.highlighted_rows, others = drawn, drawn[:0]
        if highlighted is not None:
            self.highlighted_rows = np.sort(
                dataset.rows_of(highlighted.rows[some_rows(len(highlighted.rows), self.most)])
            ).astype(np.intp)
            others = drawn[~highlighted.mask(len(dataset.source.frame))[dataset.table_rows[drawn]]]
        if look is None:
            look = Look(
                Palette.of(dataset), dataset.targets, np.arange(len(dataset.targets)) >= dataset.n_training
            )
        size = 9 if len(dataset.targets) < 60 else 6.5 if len(dataset.targets) < 700 else 5
        self._fill(self.highlighted, self.highlighted_rows, look, size)
        self._fill(self.faint, others, look, size)
        self.rows = np.concatenate([self.highlighted_rows, others])
        self.xs, self.ys = place(self.rows)

    def place(self, rows: Array) -> tuple[Array, Array]:
        assert self._shown is not None
        return self._shown[1](rows)

    def ring_row(self, table_row: int | None, place: Place | None = None) -> None:
        if self._shown is not None:
            xs, ys = (place or self.place)(
                self._shown[0].rows_of(np.array([] if table_row is None else [table_row], np.intp))
            )
            for item in (self.halo, self.ring):
                item.place(xs, ys)

    def row_at(self, point: QPointF) -> int | None:
        hit = self._plot.nearest(point, self.xs, self.ys)
        return None if hit is None else int(self.rows[hit])

    def table_row_at(self, point: QPointF) -> int | None:
        row = self.row_at(point)
        return None if row is None or self._shown is None else int(self._shown[0].table_rows[row])

    def inside(self, loop: Loop, before: RowSet | None) -> RowSet | None:
        """Every row in the loop, drawn or not."""
        if self._shown is None:
            return None
        dataset, place = self._shown
        rows = dataset.table_rows[loop.contains(*place(np.arange(len(dataset.targets))))]
        return RowSet(
            np.union1d(rows, before.rows) if loop.adds and before else rows, selections.chosen_with_lasso()
        )

    def _fill(self, item: Dots, rows: Array, look: Look, size: float) -> None:
        xs, ys = self.place(rows)
        order = np.argsort(rows * 0.618034 % 1)  # So that no class or role lies on top of the others.
        order = order[~np.isnan(xs + ys)[order]]
        halves = np.full(len(order), round(2 * size))
        if look.scales is not None:  # Small points lie on top.
            order = order[np.argsort(-look.scales[rows[order]], kind="stable")]
            halves = np.round(halves * look.scales[rows[order]]).astype(np.intp)
        rows = rows[order]
        keys = look.palette.shades(look.values[rows]) << 11 | halves << 3
        for bit, flags in ((_HOLLOW, look.is_hollow), (_MARKED, look.is_marked), (_CROSS, look.is_cross)):
            keys = keys if flags is None else keys | bit * flags[rows]
        distinct, styles = np.unique(keys, return_inverse=True)
        item.place(xs[order], ys[order], styles, [_ink(look.palette, key) for key in distinct.tolist()])


def _ink(palette: Palette, key: int) -> DotStyle:
    colour, size = palette.shade(key >> 11), (key >> 3 & 255) / 2
    is_marked, is_hollow = key & _MARKED, key & _HOLLOW
    line = colour if palette.classes or theme.is_dark() else colour.darker(150)
    if key & _CROSS:
        return DotStyle(size, 0, (theme.INK if is_marked else line).rgba(), 1.4, is_cross=True)
    # A regression surface has the points' own colours, so they need a dark edge to stand out.
    edge, width = theme.faded(theme.PAPER, 220) if palette.classes else QColor(20, 26, 40, 190), 0.7
    if is_marked:
        edge, width = theme.INK, 1.6
    elif is_hollow:
        edge, width = line, 1.2
    return DotStyle(size, (theme.PAPER if is_hollow else colour).rgba(), edge.rgba(), width)
