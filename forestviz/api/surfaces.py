"""`forestviz.surface`: a fitted estimator's prediction over one or two columns."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.ranges import some_rows
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.analysis.surface.predicted_grid import PredictedGrid
from forestviz.api.checks import check_count, check_mode, column_position, row_position
from forestviz.api.loading import load_model
from forestviz.errors import DataError, SettingError
from forestviz.inline import DrawnInline
from forestviz.kernels.structs import Array
from forestviz.table.frames import to_pandas
from forestviz.table.schema import Column, Schema
from forestviz.text.messages import estimators as messages
from forestviz.workers import Cancel

_MAX_NUMBERS = 1 << 29


@dataclass(frozen=True, eq=False)
class Surface(DrawnInline):
    xs: Array  # Numbers, dates, or one name per category.
    ys: Array | None  # None for a curve, whose `values` have no y axis.
    values: Array  # [iy, ix] for regression, [iy, ix, class] for classes.
    rows: Array | None  # The positions in X of the rows behind it; None for a typical or given row.
    caption: str
    grid: PredictedGrid = field(repr=False)  # The same in the model's own terms, for `plot_surface`.


def surface(
    model: Any,
    X: Any,
    x: str | int,
    y: str | int | None = None,
    size: int = 512,
    mode: str = "slice",
    row: Any = None,
    max_rows: int = 1000,
) -> Surface:
    """What `model` predicts as columns `x` and `y` run over their ranges in `X`, at `size` values each.

    With `mode="slice"` the other columns are those of `row`: a position in X, a mapping or Series of values,
    or None for each column's median or commonest value. With `mode="average"` the result is the mean over
    the rows of X (partial dependence), or over a sample of `max_rows` of them.
    """
    check_mode(mode, row)
    check_count("size", size)
    check_count("max_rows", max_rows)
    model = load_model(model)
    values, schema = model.encode(X), model.model_.schema
    x_axis, y_axis = _axis(schema, values, x, size), NO_AXIS if y is None else _axis(schema, values, y, size)
    if x_axis.feature == y_axis.feature:
        raise DataError(messages.x_same_as_y())
    if len(x_axis.cells) * len(y_axis.cells) * model.model_.n_totals > _MAX_NUMBERS:
        raise SettingError(messages.surface_too_large(_MAX_NUMBERS))

    rows = None
    if mode == "average":
        rows = some_rows(len(values), max_rows)
        background = values[rows]
        caption = messages.average_caption(len(rows), len(values))
    elif row is None:
        background = schema.typical_row(values)[None]
        caption = messages.typical_slice_caption()
    elif isinstance(row, Integral):
        rows = np.array([row_position(row, len(values))])
        background = values[rows]
        caption = messages.position_slice_caption(int(rows[0]))
    else:
        row = to_pandas(row)
        background = model.encode(row if isinstance(row, pd.DataFrame) else pd.DataFrame([row]))[:1]
        caption = messages.given_slice_caption()

    picture = predict_grid(model.model_, background, x_axis, y_axis, Cancel())
    classes = model.model_.classes
    grid = PredictedGrid(
        schema, classes, x_axis, None if y is None else y_axis, picture, model.model_.decision
    )
    picture = model.by_class(np.clip(picture, 0, 1, out=picture)) if classes else picture[..., 0]
    xs = _decode(schema[x_axis.feature], x_axis.cells)
    if y is None:
        return Surface(xs, None, picture[0], rows, caption, grid)
    return Surface(xs, _decode(schema[y_axis.feature], y_axis.cells), picture, rows, caption, grid)


def _axis(schema: Schema, values: Array, name: str | int, size: int) -> Axis:
    feature = column_position(schema, name)
    if schema[feature].has_levels:
        return Axis(feature, np.arange(float(len(schema[feature].categories))))
    known = values[np.isfinite(values[:, feature]), feature]
    if not len(known):
        raise DataError(messages.column_without_range(str(name)))
    cells = np.linspace(known.min(), known.max(), size)
    return Axis(feature, np.round(cells) if schema[feature].kind.is_temporal else cells)


def _decode(column: Column, cells: Array) -> Array:
    if column.has_levels:
        return np.array(column.categories, object)
    return np.asarray(column.decode(cells))
