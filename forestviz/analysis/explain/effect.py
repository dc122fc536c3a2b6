"""One column's contributions against its values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.explain.drivers import Drivers, drivers_of, explained_rows
from forestviz.analysis.explain.interactions import strongest_partner
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import colour_range, drawable
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

_MEAN_POINTS = 16


@dataclass(frozen=True, eq=False)
class Effect:
    drivers: Drivers
    feature: int
    bands: Bands
    partner: int | None  # The column that it acts with most.

    @property
    def run(self) -> Run:
        return self.drivers.run

    @property
    def progress(self) -> float:
        return self.drivers.progress

    @property
    def places(self) -> Array:
        return self.bands.place(self.drivers.values(self.feature))

    @property
    def contributions(self) -> Array:
        return self.drivers.contributions[:, self.feature]

    @property
    def weights(self) -> Array:
        return np.asarray(self.run.dataset.weights[self.drivers.rows])


class Trend(NamedTuple):
    """The mean contribution along a column that has an order."""

    xs: Array
    means: Array
    is_shown: Array  # By row: neither blank nor an outlier.
    n_beyond: int
    n_blank: int
    blank_mean: float


class Group(NamedTuple):
    place: float  # Of a category, on its axis. NaN for the blanks.
    members: Array  # Positions among the rows.
    mean: float


def effects_of(run: Run, feature: int, label: int | None, cancel: Cancel) -> Iterator[Effect]:
    """Each result has more rows. If the work is slow, the first comes before the partner is known."""
    dataset, throttle = run.dataset, Throttle()
    bands = Bands.of(dataset.schema[feature], dataset.training.values[:, feature])
    growing = drivers_of(run, label, cancel)
    effect = Effect(next(growing), feature, bands, None)
    if effect.progress < 1 or throttle.is_due():
        yield effect
    values = dataset.values[explained_rows(dataset)[1]]
    effect = replace(effect, partner=strongest_partner(run.model, values, feature, label, cancel, run.n_jobs))
    for drivers in growing:
        effect = replace(effect, drivers=drivers)
        if drivers.progress < 1 and throttle.is_due():
            yield effect
    yield effect


def trend_of(values: Array, contributions: Array, weights: Array) -> Trend:
    """A mean for each value if they are few, or else for runs of values with about equally many rows."""
    is_blank, is_shown = np.isnan(values), np.zeros(len(values), np.bool_)
    if not is_blank.all():
        low, high = colour_range(drawable(np.sort(values[~is_blank])))
        reach = (high - low) / 2
        is_shown = (values >= low - reach) & (values <= high + reach)
    shown, shown_weights = values[is_shown], weights[is_shown]
    _, parts, counts = np.unique(shown, return_inverse=True, return_counts=True)
    if len(counts) > _MEAN_POINTS:
        counts = np.minimum(counts, len(shown) // _MEAN_POINTS)  # Or a common value would leave few points.
        middles = (np.cumsum(counts) - counts / 2) / counts.sum()
        parts = np.unique((middles * _MEAN_POINTS).astype(np.intp), return_inverse=True)[1][parts]
    shares = shown_weights / np.bincount(parts, shown_weights)[parts]
    xs, means = (np.bincount(parts, each * shares) for each in (shown, contributions[is_shown]))
    n_blank = int(is_blank.sum())
    blank_mean = float(np.average(contributions[is_blank], weights=weights[is_blank])) if n_blank else np.nan
    return Trend(xs, means, is_shown, len(values) - len(shown) - n_blank, n_blank, blank_mean)


def groups_of(places: Array, contributions: Array, weights: Array) -> list[Group]:
    """The categories that occur, the highest mean first."""
    distinct, parts = np.unique(places, return_inverse=True)
    groups = []
    for part, place in enumerate(distinct.tolist()):
        members = np.flatnonzero(parts == part)
        mean = float(np.average(contributions[members], weights=weights[members]))
        groups.append(Group(place, members, mean))
    return sorted(groups, key=lambda group: -group.mean)
