"""Choose the two columns that a surface shows at first, and what its other columns are set to."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from forestviz.analysis.bands import MOST_BANDS, Bands
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import FARTHEST, range_of, some_rows
from forestviz.analysis.surface.agreement import RowsOnAxis, agreement
from forestviz.analysis.surface.subjects import mean_of_trees
from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.model.impurity_importance import impurity_importance
from forestviz.table.schema import Column
from forestviz.workers import Cancel

AXIS_TREES = 20  # Only the first trees count, so that the axes do not change late in a fit.
_TOP_LEVELS = 5  # Deeper splits favour noisy columns with many values.
_CANDIDATES = 5
_SOME_ROWS, _BACKGROUND_ROWS = 1500, 20
_MOST_VALUES = 1 << 21  # Rows × columns.
_PARTS = 12  # Of an axis, for counting how widely the points spread.
_SPREAD_POWER = 0.3  # A pair that spreads the points ten times as widely may agree half as well.
_UPRIGHT_NAMES, _LEVEL_NAMES = 12, 30  # The bands that a small plot can name, up and across.
_IMPORTANCE_POWER = 0.1  # Just enough to keep out a column that does nothing but spread the points.
_POOR = 0.05  # Of agreement.
# A slice is sharper and quicker to draw, so an average must be better, above all if it is made row by row.
_AVERAGE_MERIT, _SLOW_AVERAGE_MERIT = 0.9, 0.75
_ALIKE, _ALIKE_MERIT = 0.98, 0.5  # The points of two columns that correlate so closely lie on one line.
_TWO_NUMBERS_MERIT, _CATEGORY_MERIT, _UNNAMED_MERIT = 0.5, 0.85, 0.5
# Beyond these, an average is too slow to draw at every change. The nodes are those of the first trees.
_MOST_AVERAGED_ROWS, _MOST_AVERAGED_NODES = 100_000, 120_000


class FirstSurface(NamedTuple):
    axes: tuple[str, str | None]
    mode: str = "typical"  # Or "average".


class _Candidate(NamedTuple):
    column: Column  # As its axis names it.
    rows: RowsOnAxis
    parts: Array  # By row: the part of the axis in which its point lies.

    @classmethod
    def of(cls, column: Column, feature: int, values: Array) -> "_Candidate":
        bands = Bands.of(column, values)
        places = bands.place(values)
        low, high = range_of(bands.shown, np.sort(places[~np.isnan(places)]))
        parts = (np.nan_to_num(places, nan=low).clip(low, min(high, FARTHEST)) - low) / (high - low) * _PARTS
        rows = RowsOnAxis.of(feature, values, MOST_BANDS)
        return cls(bands.shown, rows, np.minimum(parts.astype(np.intp), _PARTS - 1))

    @property
    def n_names(self) -> int:
        return len(self.column.categories) if self.column.is_category else 0

    @property
    def merit(self) -> float:
        """Numbers give a finer picture than bands, unless there are two: all points then lie on the edges."""
        if self.column.has_levels:
            return _CATEGORY_MERIT
        return _TWO_NUMBERS_MERIT if len(self.rows.axis.cells) <= 2 else 1


def first_surface(dataset: Dataset, model: Ensemble) -> FirstSurface:
    """The pair whose surface best reproduces the predictions for training rows, and spreads them out."""
    schema, cancel = dataset.schema, Cancel()
    if len(schema) == 1:
        return FirstSurface((schema[0].name, None))
    first_trees = model.first(-(-AXIS_TREES // model.trees_per_round))
    importances = impurity_importance(first_trees, cancel, _TOP_LEVELS).shares + 1e-4
    n_rows = min(_SOME_ROWS, _BACKGROUND_ROWS + _MOST_VALUES // len(schema))
    values = np.ascontiguousarray(dataset.training.values[some_rows(dataset.n_training, n_rows)])
    trees = mean_of_trees(first_trees)
    predictions = trees.predict(values, n_jobs=1)
    modes = {"typical": schema.typical_row(values)[None]}
    n_nodes = sum(tree.n_nodes for tree in trees.trees)
    if dataset.n_training <= _MOST_AVERAGED_ROWS and n_nodes <= _MOST_AVERAGED_NODES:
        modes["average"] = values[some_rows(len(values), _BACKGROUND_ROWS)]
    average_merit = _AVERAGE_MERIT if model.combiner.is_mean else _SLOW_AVERAGE_MERIT

    def merit(x: _Candidate, y: _Candidate, mode: str) -> float:
        share = agreement(trees, predictions, modes[mode], x.rows, y.rows, cancel)
        # Below 0 it falls ever more slowly, so that poor surfaces are still ranked.
        share = float(np.logaddexp(0, share / _POOR)) * _POOR
        importance = (
            importances[x.rows.axis.feature] * importances[y.rows.axis.feature]
        ) ** _IMPORTANCE_POWER
        return float(share * importance * _legibility(x, y) * (average_merit if mode == "average" else 1))

    candidates = [
        _Candidate.of(schema[feature], feature, values[:, feature])
        for feature in np.argsort(-importances, kind="stable")[:_CANDIDATES].tolist()
    ]
    surfaces = [(*_across_and_up(*pair), mode) for pair in combinations(candidates, 2) for mode in modes]
    x, y, mode = max(surfaces, key=lambda each: merit(*each))
    return FirstSurface((x.column.name, y.column.name), mode)


def _legibility(one: _Candidate, other: _Candidate) -> float:
    """It is low if the points bunch up: with few values, mostly zeros, a long tail, or two like columns."""
    is_drawn = (one.rows.cells >= 0) & (other.rows.cells >= 0)
    counts = np.unique((one.parts * _PARTS + other.parts)[is_drawn], return_counts=True)[1]
    shares = counts / counts.sum()
    n_filled = np.exp(-shares @ np.log(shares))
    fewer, more = sorted((one.n_names, other.n_names))
    can_be_named = fewer <= _UPRIGHT_NAMES and more <= _LEVEL_NAMES
    merit = one.merit * other.merit * (1 if can_be_named else _UNNAMED_MERIT)
    merit *= _ALIKE_MERIT if _are_alike(one.rows.cells[is_drawn], other.rows.cells[is_drawn]) else 1
    return float(n_filled**_SPREAD_POWER * is_drawn.mean() * merit)


def _are_alike(one: Array, other: Array) -> bool:
    is_varied = len(one) > 0 and np.ptp(one) > 0 and np.ptp(other) > 0
    return bool(is_varied and abs(np.corrcoef(one, other)[0, 1]) > _ALIKE)


def _across_and_up(one: _Candidate, other: _Candidate) -> tuple[_Candidate, _Candidate]:
    """A few names read best on the upright axis. Otherwise more values get the longer side."""

    def need_for_width(each: _Candidate) -> tuple[bool, bool, int]:
        return each.n_names > _UPRIGHT_NAMES, not each.n_names, min(len(each.rows.axis.cells), _PARTS)

    return (other, one) if need_for_width(other) > need_for_width(one) else (one, other)
