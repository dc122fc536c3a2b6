"""Find the rows that are copies of one another, as after resampling. A copy must never test its original.

Equal rows are not always copies: a table of four yes-or-no columns has only 16 different rows. So equal rows
count as copies only if they have one target, and chance would hardly have made them equal.
"""

import math
from typing import NamedTuple

import numpy as np

from forestviz.kernels.rng import mix
from forestviz.kernels.structs import Array

_UNLIKELY = 0.05  # How many other rows chance would make equal to this one.
_MOST_DISAGREEING = 0.2  # If more of the equal rows differ in their targets, they are repeated measurements.
_LEAST_SAMPLE = 1000
_CACHED_CELLS = 16_000


class Copies(NamedTuple):
    """Rows in sets of copies. A row that has no copy is a set of its own."""

    firsts: Array  # By set: its first row.
    sets: Array  # By row.

    @classmethod
    def none(cls, n_rows: int) -> "Copies":
        rows = np.arange(n_rows)
        return cls(rows, rows)

    @classmethod
    def of(cls, labels: Array) -> "Copies":
        """Rows with one label form a set."""
        _, firsts, sets = np.unique(labels, return_index=True, return_inverse=True)
        return cls(firsts, sets)

    @property
    def n_repeats(self) -> int:
        """How many rows repeat an earlier one."""
        return len(self.sets) - len(self.firsts)

    def among(self, rows: Array) -> "Copies":
        return Copies.of(self.sets[rows]) if self.n_repeats else Copies.none(len(rows))

    def for_rows(self, by_set: Array) -> Array:
        return by_set[self.sets] if self.n_repeats else by_set


def find_copies(values: Array, targets: Array) -> Copies:
    halves = _hash_halves(values)
    hashes = halves[0] + halves[1]
    if np.diff(np.sort(hashes)).all():
        return Copies.none(len(values))

    equal = Copies.of(hashes)
    sizes = np.bincount(equal.sets)
    disagrees = np.bincount(equal.sets, targets != targets[equal.firsts][equal.sets]) > 0
    repeated = np.flatnonzero(sizes > 1)
    repeated = repeated[_are_unlikely(values, halves, equal.firsts[repeated], equal.firsts)]
    if sizes[repeated] @ disagrees[repeated] > _MOST_DISAGREEING * sizes[repeated].sum():
        return Copies.none(len(values))
    is_copied = np.zeros(len(sizes), np.bool_)
    is_copied[repeated] = ~disagrees[repeated]
    return Copies.of(np.where(is_copied[equal.sets], equal.firsts[equal.sets], np.arange(len(values))))


def _hash_halves(values: Array) -> Array:
    """(2, rows): a hash of each row's even columns, and of its odd ones. A table opens without any kernel."""
    halves, columns = np.empty((2, len(values)), np.uint64), np.arange(values.shape[1])
    sides = np.array([1 - columns % 2, columns % 2], np.uint64)
    step = 1 + _CACHED_CELLS // len(columns)
    for start in range(0, len(values), step):
        plain = np.fmin(values[start : start + step] + 0.0, np.inf)  # NaN and zero have several forms.
        halves[:, start : start + step] = np.einsum("sc,rc->sr", sides, mix(plain.view(np.uint64), columns))
    return halves


def _are_unlikely(values: Array, halves: Array, rows: Array, distinct: Array) -> Array:
    """For each of `rows`, whether chance would hardly give the `distinct` rows one more that equals it.

    Taking the columns as independent would understate that chance where they go together. So the two halves
    of a row are also tried as wholes.
    """
    n_others = [_count_equal(half[distinct], half[rows]) - 1 for half in halves]
    by_halves = n_others[0] * n_others[1] / len(distinct)

    n_sampled = max(_LEAST_SAMPLE, 10 * math.isqrt(len(distinct)))
    sample = distinct[:: 1 + len(distinct) // n_sampled]  # They are in the order of their hashes.
    by_columns = np.full(len(rows), float(len(distinct)))
    for column in values.T:
        by_columns *= np.maximum(_count_equal(column[sample], column[rows]), 1) / len(sample)
        if (by_columns < _UNLIKELY).all():
            break
    return np.asarray(np.maximum(by_halves, by_columns) < _UNLIKELY)


def _count_equal(known: Array, wanted: Array) -> Array:
    ordered = np.sort(known)
    return np.asarray(np.searchsorted(ordered, wanted, "right") - np.searchsorted(ordered, wanted))
