"""How well a surface agrees with the model's own predictions for the rows that lie on it."""

from typing import NamedTuple

import numpy as np

from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

_ROUNDING = 1e-9


class RowsOnAxis(NamedTuple):
    axis: Axis
    cells: Array  # By row. It is -1 for a blank, which has no place on the axis.

    @classmethod
    def of(cls, feature: int, values: Array, most_cells: int | None = None) -> "RowsOnAxis":
        """A cell for each distinct value. If those are too many, the cells are at some quantiles."""
        known = np.sort(values[~np.isnan(values)])
        cells = np.unique(known) if len(known) else np.zeros(1)
        if most_cells is not None and len(cells) > most_cells:
            cells = np.unique(np.quantile(known, (np.arange(most_cells) + 0.5) / most_cells, method="lower"))
        nearest = np.searchsorted(cells[:-1] / 2 + cells[1:] / 2, values)
        return cls(Axis(feature, cells), np.where(np.isnan(values), -1, nearest))


def agreement(
    model: Ensemble,
    predictions: Array,
    background: Array,
    x: RowsOnAxis,
    y: RowsOnAxis | None,
    cancel: Cancel,
) -> float:
    """The share of the variance of the rows' `predictions` that the surface reproduces at their places.

    It is 1 if no other column matters, and below 0 if one flat colour would be closer.
    """
    y = y or RowsOnAxis(NO_AXIS, np.zeros_like(x.cells))
    is_drawn = (x.cells >= 0) & (y.cells >= 0)
    own = predictions[is_drawn]
    unit = np.abs(own).max(initial=0)  # Or the squares of huge targets would overflow.
    if not unit or np.ptp(own / unit, axis=0).max() < _ROUNDING:
        return 1.0
    shown = predict_grid(model, background, x.axis, y.axis, cancel)[y.cells[is_drawn], x.cells[is_drawn]]
    own, shown = own / unit, shown / unit
    return float(1 - np.square(own - shown).sum() / np.square(own - own.mean(axis=0)).sum())
