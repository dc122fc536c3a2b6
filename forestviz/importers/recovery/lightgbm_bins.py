"""LightGBM's bins. Its files lack them, but they follow from the training rows."""

import numpy as np

from forestviz.kernels.structs import Array

_ZERO = 1e-35  # Zero has a bin of its own, from minus this to this.
_COVERED_SHARE = 0.99


def binned_categories(counts: Array, max_bins: int, least_rows: int) -> Array:
    """The categories that get a bin, the commonest first."""
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    sizes, places = counts[order], np.arange(len(order))
    is_needed = np.cumsum(sizes) - sizes < round(_COVERED_SHARE * sizes.sum())
    has_room = places + 1 < max_bins
    return np.asarray(order[(is_needed | has_room) & ((sizes >= least_rows) | (places < 2))])


def quantile_edges(values: Array, counts: Array, max_bins: int, least_rows: int) -> Array:
    """From a column's distinct values in order. Negative and positive ones are binned apart."""
    is_below, is_above = values <= -_ZERO, values > _ZERO
    edges: list[float] = []
    if is_below.any():
        share = counts[is_below].sum() / counts[is_below | is_above].sum()
        n_bins = max(1, int(share * (max_bins - 1)))
        edges += [*_edges_of_side(values[is_below], counts[is_below], n_bins, least_rows), -_ZERO]
    if is_above.any() and (n_bins := max_bins - 1 - len(edges)) > 0:
        edges += [_ZERO, *_edges_of_side(values[is_above], counts[is_above], n_bins, least_rows)]
    return np.array(edges)


def _edges_of_side(values: Array, counts: Array, max_bins: int, least_rows: int) -> list[float]:
    if len(values) <= max_bins:
        lasts = _ends_of_small_bins(counts.tolist(), least_rows)
    else:
        lasts = _ends_of_even_bins(counts, max(1, min(max_bins, counts.sum() // least_rows)))
    return [float(values[last] + values[last + 1]) / 2 for last in lasts]


def _ends_of_small_bins(counts: list[int], least_rows: int) -> list[int]:
    lasts, filled = [], 0
    for place, count in enumerate(counts[:-1]):
        filled += count
        if filled >= least_rows:
            lasts.append(place)
            filled = 0
    return lasts


def _ends_of_even_bins(counts: Array, n_bins: int) -> list[int]:
    """A value with a bin's worth of rows ends a bin. The others share out the bins that are left."""
    is_heavy = counts >= counts.sum() / n_bins
    rows_left = np.cumsum((counts * ~is_heavy)[::-1])[::-1].tolist()
    bins_left = n_bins - int(is_heavy.sum())
    heavy = is_heavy.tolist()
    lasts: list[int] = []
    filled = 0
    size = rows_left[0] / bins_left if bins_left else np.inf
    for place, count in enumerate(counts[:-1].tolist()):
        filled += count
        if heavy[place] or filled >= (max(1, size / 2) if heavy[place + 1] else size):
            lasts.append(place)
            filled = 0
            if not heavy[place]:
                bins_left -= 1
                size = rows_left[place + 1] / bins_left if bins_left else np.inf
    return lasts[: n_bins - 1]
