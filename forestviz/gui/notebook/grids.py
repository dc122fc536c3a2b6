"""A surface without its rows as a figure, from the parts of the surface pane."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from forestviz.analysis.ranges import Range, range_of
from forestviz.analysis.surface.grid_prediction import Axis
from forestviz.analysis.surface.predicted_grid import PredictedGrid
from forestviz.gui.files.figures import with_key
from forestviz.gui.look.colours import Palette
from forestviz.gui.notebook.rendering import place, settle_layout
from forestviz.gui.views.surface.curves import output_lines
from forestviz.gui.views.surface.picture import CLASS_STRENGTH
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.table.schema import Column, Kind
from forestviz.text.language import tr


def grid_figure(grid: PredictedGrid, caption: str, size: tuple[int, int], holder: QWidget) -> Figure:
    quantity = tr("probability") if grid.classes else tr("prediction")
    low, high = float(grid.values.min()), float(grid.values.max())
    palette = Palette(grid.classes, (low, high) if low < high else _around(low, high))
    plot = Plot(quantity, lambda point: "")
    plot.x_axis.show_as(grid.schema[grid.x.feature])
    if grid.y is None:
        _add_curves(plot, grid, palette)
    else:
        _add_image(plot, grid, grid.y, palette)
    x_title = AxisTitle(grid.schema[grid.x.feature].name)
    y_title = AxisTitle(quantity if grid.y is None else grid.schema[grid.y.feature].name, upright=True)
    pane = Pane(tr("Surface"))
    pane.arrange((None,), column(row(y_title, plot, spacing=0), x_title))
    place(pane, holder, size)
    settle_layout(pane)
    has_key = bool(grid.classes) or grid.y is not None
    return with_key(pane.figure(), palette if has_key else None, quantity, [caption])


def _add_curves(plot: Plot, grid: PredictedGrid, palette: Palette) -> None:
    plot.y_axis.show_as(percent=bool(grid.classes))
    for line in output_lines(_edges(grid.x), grid.values[0], palette):
        plot.addItem(line)
    plot.frame(_edges(grid.x), _around(0, 1) if grid.classes else _around(*palette.span))


def _add_image(plot: Plot, grid: PredictedGrid, up: Axis, palette: Palette) -> None:
    plot.y_axis.show_as(grid.schema[up.feature])
    (left, right), (bottom, top) = _edges(grid.x), _edges(up)
    image = pg.ImageItem(
        palette.render(grid.decision.adjusted(grid.values), CLASS_STRENGTH),
        axisOrder="row-major",
        autoLevels=False,
    )
    image.setRect(QRectF(left, bottom, right - left, top - bottom))
    plot.addItem(image)
    plot.frame((left, right), (bottom, top))


def _edges(axis: Axis) -> Range:
    """Each value lies in the middle of its cell."""
    first, last = float(axis.cells[0]), float(axis.cells[-1])
    half = (last - first) / (len(axis.cells) - 1) / 2 if first < last else max(0.5, abs(first) / 100)
    return first - half, last + half


def _around(low: float, high: float) -> Range:
    return range_of(Column("", Kind.NUMBER), np.array([low, high]))
