"""How some rows are spread over one column, by target."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import FARTHEST, Range, drawable
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column
from forestviz.table.value_text import value_text
from forestviz.text.messages import surfaces as messages

_BARS = 24
_PROFILE_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Histogram:
    """Rows without a value are not in it."""

    stacks: Array  # Weight, of shape (bars, classes); one column for regression.
    means: Array | None  # Each bar's mean target, for regression.
    labels: tuple[str, ...]  # Of each bar for categories; of the two ends for numbers.
    cut: float | None = None  # Where the split falls, in bars from the left.
    edges: Range = (0.0, 1.0)  # The outer edges of a number column's bars.


def histogram(
    column: Column,
    values: Array,
    targets: Array,
    weights: Array,
    n_classes: int,
    cut: float | None = None,
    sides: Array | None = None,
) -> Histogram:
    """`cut` is a threshold to put between two bars. `sides` groups categories by each row's branch."""
    known = values >= 0 if column.is_category else ~np.isnan(values)
    values, targets, weights = values[known], targets[known], weights[known]
    if not len(values):
        return Histogram(np.zeros((1, max(n_classes, 1))), None, ())
    if column.is_category:
        bars, labels, position = _category_bars(
            column, values.astype(np.intp), weights, None if sides is None else sides[known]
        )
        n_bars, edges = len(labels), (0.0, 1.0)
    else:
        cut = cut if cut is not None and math.isfinite(cut) else None
        is_short = column.has_levels and np.ptp(values) < _BARS
        bars, n_bars, position, (low, high), edges = (_level_bars if is_short else _number_bars)(values, cut)
        first, last = (value_text(column, end, most_digits=5) for end in (low, high))
        labels = (f"≤ {first}" if values.min() < low else first, f"≥ {last}" if values.max() > high else last)
    if n_classes:
        stacks = np.bincount(bars * n_classes + targets.astype(np.intp), weights, n_bars * n_classes)
        return Histogram(stacks.reshape(n_bars, n_classes), None, labels, position, edges)
    heights = np.bincount(bars, weights, n_bars)
    means = np.bincount(bars, weights * targets, n_bars) / np.where(heights > 0, heights, 1)
    return Histogram(heights[:, None], means, labels, position, edges)


def _level_bars(values: Array, cut: float | None) -> tuple[Array, int, float | None, Range, Range]:
    """A bar for each level of an ordered column, from the lowest that occurs to the highest."""
    low, high = values.min(), values.max()
    position = None if cut is None else float(np.clip(math.floor(cut), low - 1, high) + 1 - low)
    return (values - low).astype(np.intp), int(high - low) + 1, position, (low, high), (low - 0.5, high + 0.5)


def _number_bars(values: Array, cut: float | None) -> tuple[Array, int, float | None, Range, Range]:
    """The end bars take in the outermost values, so that an outlier does not flatten the picture."""
    values = np.clip(values, -FARTHEST, FARTHEST)
    cut = None if cut is None else min(max(cut, -FARTHEST), FARTHEST)
    some = drawable(np.sort(values[:: 1 + len(values) // 2000]))
    low, high = some[len(some) // 200], some[-1 - len(some) // 200]
    low, high = (low, high) if low < high else (values.min(), values.max())
    anchor = low if cut is None else cut
    low, high = min(low, anchor), max(high, anchor)
    width = (high / _BARS - low / _BARS) or 1.0
    if (some == np.floor(some)).all():  # Whole numbers would fall unevenly into bars of a fractional width.
        width = math.ceil(width)
    first, last = math.ceil((low - anchor) / width), math.ceil((high - anchor) / width)
    if cut is not None and last < 1:  # Only outliers lie beyond the cut.
        last, high = 1, values[values > cut].min(initial=values.max())
    edges = (anchor + (first - 1) * width, anchor + last * width)
    bars = np.clip(np.ceil((np.clip(values, *edges) - anchor) / width), first, last) - first
    return bars.astype(np.intp), last - first + 1, None if cut is None else 1.0 - first, (low, high), edges


def _category_bars(
    column: Column, codes: Array, weights: Array, sides: Array | None
) -> tuple[Array, tuple[str, ...], float | None]:
    """A bar per category, with the lightest ones of each side merged when there are too many."""
    present, rows = np.unique(codes, return_inverse=True)
    side = np.zeros(len(present), np.intp)
    if sides is not None:
        side[rows] = sides
    rank = np.argsort(np.argsort(-np.bincount(rows, weights), kind="stable"))
    other = len(column.categories)
    keys, bars = np.unique(side * (other + 1) + np.where(rank < _BARS, present, other), return_inverse=True)
    merged = messages.other_categories()
    labels = tuple(column.categories[code] if code < other else merged for code in keys % (other + 1))
    return bars[rows], labels, None if sides is None else float(np.count_nonzero(keys <= other))


def profile(dataset: Dataset, name: str) -> Histogram:
    """Any column of the table, over evenly spaced training rows."""
    return profile_of(dataset, dataset.source.frame[name])


def profile_of(dataset: Dataset, series: pd.Series) -> Histogram:
    """`series` has a value for each row of the table."""
    some = slice(0, dataset.n_training, 1 + dataset.n_training // _PROFILE_ROWS)
    series = series.take(dataset.table_rows[some])
    column = Column.of(series)
    return histogram(
        column, column.encode(series), dataset.targets[some], dataset.weights[some], len(dataset.classes)
    )
