"""Turn each training column into small integer codes, once for all trees."""

import numpy as np

from forestviz.kernels.rank import find_codes
from forestviz.kernels.records import COLUMN, NARROW, TIE, Array, Ranks
from forestviz.learn.workers import Cancel, in_order
from forestviz.table.schema import Schema

_MANY_VALUED = 0.3  # Categories per row, from which C4.5 distrusts a column's gain.
_THREADED_ROWS = 10_000


def rank_columns(
    schema: Schema, values: Array, weights: Array, max_bins: int | None, n_jobs: int | None, cancel: Cancel
) -> Ranks:
    def rank(feature: int) -> tuple[Array, Array, Array]:
        cancel.check()
        if schema[feature].is_category:
            lows = highs = np.arange(-1.0, len(schema[feature].categories))
            codes = np.fmax(values[:, feature] + 1, 0)
        else:
            codes, lows = _rank_numbers(values[:, feature])
            codes, lows, highs = _merge_into_bins(codes, lows, weights, max_bins)
        return codes.astype(np.uint8 if len(lows) <= NARROW else np.uint32), lows, highs

    threads = n_jobs if len(values) >= _THREADED_ROWS else 1
    codes, lows, highs = zip(*in_order(rank, range(len(schema)), threads), strict=True)
    columns, sizes = np.zeros(len(schema), COLUMN), np.array([len(each) for each in lows])
    is_narrow = sizes <= NARROW
    columns["place"] = np.where(is_narrow, np.cumsum(is_narrow), np.cumsum(~is_narrow)) - 1
    columns["offset"], columns["n_levels"] = np.cumsum(sizes) - sizes, sizes - 1
    columns["is_category"] = [column.is_category for column in schema]
    many = columns["is_category"] & (columns["n_levels"] >= _MANY_VALUED * weights.sum() * (1 - TIE))
    columns["many_valued"] = many & ~many.all()

    narrow, wide = (
        np.array([each for each in codes if each.dtype == kind], kind).reshape(-1, len(values))
        for kind in (np.uint8, np.uint32)
    )
    flat_lows = np.concatenate(lows)
    return Ranks(narrow, wide, columns, flat_lows, flat_lows if max_bins is None else np.concatenate(highs))


def _rank_numbers(column: Array) -> tuple[Array, Array]:
    """Each row's code, and each code's value."""
    column = np.fmax(column, -np.inf)  # A missing value sorts first.
    ordered = np.concatenate([[-np.inf], np.sort(column)])
    levels = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
    codes = np.zeros(len(column), np.uint32)
    find_codes(column, levels, codes)
    return codes, levels


def _merge_into_bins(
    codes: Array, levels: Array, weights: Array, max_bins: int | None
) -> tuple[Array, Array, Array]:
    """Coarser codes of about equal weight, and the least and greatest value of each."""
    if max_bins is None or len(levels) - 1 <= max_bins:
        return codes, levels, levels
    level_weights = np.bincount(codes, weights)[1:]
    middles = (np.cumsum(level_weights) - level_weights / 2) / level_weights.sum()
    bins = np.concatenate([[-1], np.minimum(np.floor(middles * max_bins + 1e-7), max_bins - 1)])
    starts = np.diff(bins, prepend=-2) > 0
    return (np.cumsum(starts) - 1)[codes], levels[starts], levels[np.roll(starts, -1)]
