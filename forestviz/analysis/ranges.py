"""Ranges and samples that suit a picture."""

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.table.schema import Column

Range = tuple[float, float]
FARTHEST = 1e300  # No picture reaches further, so that its differences and margins still fit in a float.


def drawable(known: Array) -> Array:
    """Of sorted values, those that a picture can reach, or else the nearest places that it can."""
    within = known[np.searchsorted(known, -FARTHEST, "right") : np.searchsorted(known, FARTHEST)]
    return within if len(within) else np.clip(known, -FARTHEST, FARTHEST)


def range_of(column: Column, known: Array) -> Range:
    """The sorted values' whole range with a margin, unless a few far outliers would squeeze the rest."""
    if column.has_levels:
        return -0.5, max(len(column.categories), 1) - 0.5
    known = drawable(known)
    if not len(known) or known[0] == known[-1]:
        middle = float(known[0]) if len(known) else 0.0
        return middle - max(1, abs(middle) / 100), middle + max(1, abs(middle) / 100)
    low, high = known[len(known) // 500], known[-1 - len(known) // 500]
    reach = (high - low) / 4 or np.inf
    low, high = known[0] if low - known[0] <= reach else low, known[-1] if known[-1] - high <= reach else high
    margin = max((high - low) * 0.04, 512 * np.spacing(abs(high)))
    return float(low - margin), float(high + margin)


def some_rows(n_rows: int, most: int) -> Array:
    """All the row numbers, or a fixed random sample of them."""
    return (
        np.arange(n_rows)
        if n_rows <= most
        else np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
    )


def colour_range(values: Array) -> Range:
    """A range that a few outliers do not stretch."""
    low, high = np.percentile(values[:: 1 + len(values) // 50_000], [1, 99])
    low, high = (low, high) if low < high else (values.min(), values.max())
    return (float(low), float(high)) if low < high else (float(low) - 1, float(low) + 1)
