"""Turn each training column into small integer codes, once for all trees."""

from itertools import chain

import numpy as np

from forestviz.kernels.bin_lookup import CACHED_CODES
from forestviz.kernels.binning import find_codes, list_levels
from forestviz.kernels.structs import COLUMN, NARROW, TIE, Array, BinnedColumns
from forestviz.table.schema import Schema
from forestviz.workers import Cancel, in_order

_MANY_VALUED = 0.3  # Categories per row, from which C4.5 distrusts a column's gain.
_BATCH_CELLS = 100_000  # Short columns are sorted together, so that threads need not take turns at the GIL.
_TALL = 50_000

Coded = tuple[Array, Array, Array]  # Each row's code, and each code's least and greatest value.


def bin_columns(
    schema: Schema, values: Array, weights: Array, max_bins: int | None, n_jobs: int | None, cancel: Cancel
) -> BinnedColumns:
    step = 1 + _BATCH_CELLS // len(values)
    unequal = None if (weights == weights[0]).all() else weights

    def bin_batch(start: int) -> list[Coded]:
        cancel.check()
        batch = values[:, start : start + step].T.copy()
        orders = np.pad(batch, ((0, 0), (1, 0)), constant_values=-np.inf)
        orders.sort()
        return [
            _bin_categories(own, len(column.categories))
            if column.is_category
            else _bin_numbers(own, ordered, unequal, max_bins)
            for column, own, ordered in zip(schema.columns[start : start + step], batch, orders, strict=True)
        ]

    # Each column goes straight to its place. Room that is never written to takes no memory.
    narrow, wide = (np.empty(values.shape[::-1], kind) for kind in (np.uint8, np.uint32))
    is_binned = max_bins is not None
    sizes = np.zeros(len(schema), np.int64)
    most_levels = min(len(values), max_bins or len(values))
    room = sum(1 + (len(each.categories) or most_levels) for each in schema)
    lows = np.empty(room)
    highs = np.empty(room) if is_binned else lows
    n_narrow = filled = 0
    coded = chain.from_iterable(in_order(bin_batch, range(0, len(schema), step), n_jobs))
    for feature, (codes, own_lows, own_highs) in enumerate(coded):
        size = sizes[feature] = len(own_lows)
        lows[filled : filled + size], highs[filled : filled + size] = own_lows, own_highs
        (narrow[n_narrow] if size <= NARROW else wide[feature - n_narrow])[:] = codes
        n_narrow += size <= NARROW
        filled += size
    narrow, wide = narrow[:n_narrow], wide[: len(schema) - n_narrow]
    columns = np.zeros(len(schema), COLUMN)
    is_narrow = sizes <= NARROW
    columns["place"] = np.where(is_narrow, np.cumsum(is_narrow), np.cumsum(~is_narrow)) - 1
    columns["offset"], columns["n_levels"] = np.cumsum(sizes) - sizes, sizes - 1
    columns["is_category"] = schema.is_category
    n_rows = max(weights.sum(), len(weights))  # As C4.5 counts them.
    many = columns["is_category"] & (columns["n_levels"] >= _MANY_VALUED * n_rows * (1 - TIE))
    columns["many_valued"] = many & ~many.all()

    is_tall = len(values) > _TALL and wide.size > CACHED_CODES
    return BinnedColumns(
        narrow=narrow,
        wide=wide,
        narrow_by_row=narrow.T[: len(values) * is_binned].copy(),
        wide_by_row=wide.T[: len(values) * is_tall].copy(),
        histogram_starts=np.cumsum(np.append(0, sizes[is_narrow]), dtype=np.uint32),
        columns=columns,
        lows=lows[:filled],
        highs=highs[:filled],
        multiples=np.empty(0),
    )


def _bin_categories(column: Array, n_categories: int) -> Coded:
    levels = np.arange(-1.0, n_categories)
    return np.fmax(column + 1, 0), levels, levels


def _bin_numbers(column: Array, ordered: Array, weights: Array | None, max_bins: int | None) -> Coded:
    """`ordered` is -inf and then the sorted column, and is used up. `weights` is None if all are equal."""
    ends = np.empty(0 if max_bins is None else len(column) + 1)
    n_levels = list_levels(ordered, ends)
    lows = highs = ordered[: n_levels + 1]
    if max_bins is not None and n_levels > max_bins:
        sizes = np.diff(ends[: n_levels + 1])
        firsts = _first_in_bin(
            sizes if weights is None else np.bincount(_codes(column, lows), weights)[1:], max_bins
        )
        lows, highs = lows[firsts], highs[np.roll(firsts, -1)]
    return _codes(column, lows), lows, highs


def _codes(column: Array, lows: Array) -> Array:
    codes = np.zeros(len(column), np.uint32)
    find_codes(column, lows, codes)
    return codes


def _first_in_bin(level_weights: Array, max_bins: int) -> Array:
    """A mask of the levels that begin bins of about equal weight. Missing values come first, in their own."""
    middles = (np.cumsum(level_weights) - level_weights / 2) / level_weights.sum()
    bins = np.concatenate([[-1], np.minimum(np.floor(middles * max_bins + 1e-7), max_bins - 1)])
    return np.asarray(np.diff(bins, prepend=-2) > 0)
