"""Which way a column moves the prediction, reduced to what one sentence can say."""

from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from forestviz.analysis.explain.drivers import Drivers
from forestviz.analysis.explain.effect import groups_of, trend_of
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column

Shape = Literal["rises", "falls", "uneven", "unclear"]
_STRETCHES = 5  # A trend is judged on this many, so that noise between neighbours does not count.
_MOST_AGAINST = 0.2  # Of the whole rise or fall.
_LEAST_SPAN = 0.5  # Of the mean size. With less, rows that have the same value are moved opposite ways.
_LEAST_ROWS, _LEAST_SHARE = 5, 0.01


class Level(NamedTuple):
    value: float  # Encoded, and NaN for the blanks.
    mean: float  # Of the contributions there.


class Direction(NamedTuple):
    column: Column
    size: float
    shape: Shape
    lowest: Level  # For a rise or a fall, these two are its ends.
    highest: Level
    blank: Level | None = None  # Of a column that has an order, if it has many blanks.


def direction_of(drivers: Drivers, feature: int) -> Direction:
    dataset = drivers.run.dataset
    column, size = dataset.schema[feature], float(drivers.sizes[feature])
    rows = drivers.values(feature), drivers.contributions[:, feature], dataset.weights[drivers.rows]
    shape: Shape = "uneven"
    blank = None
    if column.is_category or np.isnan(rows[0]).all():
        groups = groups_of(*rows)
        counts = np.array([len(group.members) for group in groups])
        levels = _common([Level(group.place, group.mean) for group in groups], counts)
    else:
        trend = trend_of(*rows)
        nearest = np.abs(rows[0][trend.is_shown, None] - trend.xs).argmin(axis=1)
        levels = _common(
            list(map(Level, trend.xs.tolist(), trend.means.tolist())),
            np.bincount(nearest, minlength=len(trend.xs)),
        )
        shape = _shape_of(np.array([level.mean for level in levels]))
        blank = Level(np.nan, trend.blank_mean) if trend.n_blank >= _least_rows(len(drivers.rows)) else None
    ranked = sorted(levels if shape == "uneven" else (levels[0], levels[-1]), key=lambda level: level.mean)
    if ranked[-1].mean - ranked[0].mean < _LEAST_SPAN * size:
        shape = "unclear"
    return Direction(column, size, shape, ranked[0], ranked[-1], blank)


def _least_rows(n_rows: int) -> float:
    """In a textbook's table, a few rows are a large part of it."""
    return max(min(_LEAST_ROWS, n_rows / 10), _LEAST_SHARE * n_rows)


def _common(levels: list[Level], counts: Array) -> list[Level]:
    """The mean of a few rows is not worth quoting, unless there is nothing else."""
    common = list(compress(levels, counts >= _least_rows(counts.sum())))
    return common if len(common) > 1 else levels


def _shape_of(means: Array) -> Shape:
    stretches = np.array([part.mean() for part in np.array_split(means, min(len(means), _STRETCHES))])
    overall = means[-1] - means[0]
    against = np.maximum(-np.sign(overall) * np.diff(stretches), 0).sum()
    if against > _MOST_AGAINST * np.ptp(stretches) or abs(overall) <= (1 - 2 * _MOST_AGAINST) * np.ptp(means):
        return "uneven"
    return "rises" if overall > 0 else "falls"
