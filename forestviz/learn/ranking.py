"""Turn each training column into small integer codes, once for all trees."""

import numpy as np

from forestviz.kernels.records import COLUMN, TIE, Array, Ranks
from forestviz.learn.workers import Cancel, in_order
from forestviz.table.schema import Schema

_MANY_VALUED = 0.3  # Categories per row, from which C4.5 distrusts a column's gain.
_THREADED_ROWS = 5000


def rank_columns(
    schema: Schema, values: Array, weights: Array, max_bins: int | None, n_jobs: int | None, cancel: Cancel
) -> Ranks:
    codes = np.empty(values.shape[::-1], np.uint32)

    def rank(feature: int) -> tuple[Array, Array]:
        cancel.check()
        column = np.ascontiguousarray(values[:, feature])
        if not schema[feature].is_category:
            return _rank_numbers(column, weights, max_bins, codes[feature])
        codes[feature] = np.fmax(column + 1, 0)
        levels = np.arange(-1.0, len(schema[feature].categories))
        return levels, levels

    threads = n_jobs if len(values) >= _THREADED_ROWS else 1
    lows, highs = zip(*in_order(rank, range(len(schema)), threads), strict=True)
    columns = np.zeros(len(schema), COLUMN)
    sizes = np.array([len(levels) for levels in lows])
    columns["offset"], columns["n_levels"] = np.cumsum(sizes) - sizes, sizes - 1
    columns["is_category"] = [column.is_category for column in schema]
    many = columns["is_category"] & (columns["n_levels"] >= _MANY_VALUED * weights.sum() * (1 - TIE))
    columns["many_valued"] = many & ~many.all()
    flat_lows = np.concatenate(lows)
    return Ranks(codes, columns, flat_lows, flat_lows if max_bins is None else np.concatenate(highs))


def _rank_numbers(column: Array, weights: Array, max_bins: int | None, codes: Array) -> tuple[Array, Array]:
    """Fill `codes`, and return the least and greatest value of each code."""
    ordered = np.where(
        np.isnan(column), -np.inf, column
    )  # Missing sorts first, and keeps the sort's fast path.
    order = np.argsort(ordered)
    ordered = np.concatenate([[-np.inf], ordered[order]])
    rises = ordered[1:] != ordered[:-1]
    codes[order] = np.cumsum(rises, dtype=np.uint32)
    levels = ordered[np.concatenate([[True], rises])]
    if max_bins is None or len(levels) - 1 <= max_bins:
        return levels, levels

    level_weights = np.bincount(codes, weights)[1:]
    middles = (np.cumsum(level_weights) - level_weights / 2) / level_weights.sum()
    bins = np.concatenate([[-1], np.minimum(np.floor(middles * max_bins + 1e-7), max_bins - 1)])
    starts = np.diff(bins, prepend=-2) > 0
    codes[:] = (np.cumsum(starts) - 1)[codes]
    return levels[starts], levels[np.roll(starts, -1)]
