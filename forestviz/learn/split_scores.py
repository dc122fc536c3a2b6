"""Score given splits in numpy. The kernels only ever report the best one.

A tally sums some rows along its last axis: their count, their weight, and then each class's weight or, for
numbers, the sum of weight × (value - origin). The axis before that runs over a split's branches.
"""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.monotonic import UNBOUNDED, Interval

COUNT, WEIGHT = range(2)
SUMS = slice(2, None)


def ratio(amounts: Array, weights: Array) -> Array:
    """0 where there is no weight."""
    return np.asarray(amounts / np.where(weights > 0, weights, np.inf))


def means(tallies: Array) -> Array:
    """Class shares, or the mean's distance from the origin."""
    return ratio(tallies[..., SUMS], tallies[..., WEIGHT, None])


def entropy(shares: Array) -> Array:
    return np.asarray(0.0 - (shares * _log2(shares)).sum(axis=-1))


def _log2(shares: Array) -> Array:
    return np.asarray(np.log2(np.where(shares > 0, shares, 1)))


@dataclass(frozen=True)
class Score:
    can_lose: ClassVar[bool] = False  # Whether a gain below 0 is more than rounding.

    n_classes: int  # 0 for numbers.
    by_entropy: bool
    origin: float  # A number inside the node, so that an offset costs no digits.
    bounds: Interval = field(default=UNBOUNDED, kw_only=True)  # On a mean, or the second class's share.

    def tally(self, groups: Array, n_groups: int, targets: Array, weights: Array) -> Array:
        if self.n_classes:
            cells = groups * self.n_classes + targets.astype(np.intp)
            sums = np.bincount(cells, weights, n_groups * self.n_classes).reshape(n_groups, -1)
            totals = sums.sum(axis=1)
        else:
            sums = np.bincount(groups, weights * (targets - self.origin), n_groups)
            totals = np.bincount(groups, weights, n_groups)
        return np.column_stack([np.bincount(groups, minlength=n_groups), totals, sums]).astype(np.float64)

    def impurities(self, groups: Array, n_groups: int, targets: Array, weights: Array) -> Array:
        tallies = self.tally(groups, n_groups, targets, weights)
        if self.n_classes:
            return self.class_impurities(tallies)
        squares = weights * np.square(targets - self.origin - means(tallies)[groups, 0])
        return ratio(np.bincount(groups, squares, n_groups), tallies[:, WEIGHT])

    def curvatures(self, tallies: Array) -> Array:
        """The sum of the loss's second derivatives, which for these losses is the weight."""
        return tallies[..., WEIGHT]

    def magnitude(self, tallies: Array) -> float:
        """Of the terms that a split's gain is the difference of. Rounding is relative to this."""
        squares = 1.0 if self.n_classes else np.square(means(tallies)[:, 0] + self.origin)
        return float((tallies[:, WEIGHT] * squares).sum())

    def class_impurities(self, tallies: Array) -> Array:
        shares = means(tallies)
        return entropy(shares) if self.by_entropy else np.asarray((shares * (1 - shares)).sum(axis=-1))

    def clipped(self, values: Array) -> Array:
        """Some `means`, within the bounds."""
        if self.bounds == UNBOUNDED:
            return values
        low, high = self.bounds
        if self.n_classes:
            return np.asarray(np.clip(values, (1 - high, low), (1 - low, high)))
        return np.asarray(np.clip(values, low - self.origin, high - self.origin))

    def drop(self, fitted: Array, held_out_sums: Array | None = None, smoothing: float = 0.0) -> Array:
        """How much less loss the judged rows have if the fitted branches predict, rather than their sum.

        The loss is the squared error or the log loss, so on the fitted rows themselves this is weight × the
        gain. For the log loss each branch also gets `smoothing` weight of its parent's class shares.
        """
        held_out_sums = fitted if held_out_sums is None else held_out_sums
        weights, whole = fitted[..., WEIGHT, None], means(fitted.sum(axis=-2, keepdims=True))
        parent = self.clipped(whole)
        if self.by_entropy:
            shares = self.clipped(ratio(fitted[..., SUMS] + smoothing * whole, weights + smoothing))
            drops = held_out_sums[..., SUMS] * (_log2(shares) - _log2(parent))
        else:
            steps = self.clipped(means(fitted)) - parent
            drops = steps * (
                2 * held_out_sums[..., SUMS] - held_out_sums[..., WEIGHT, None] * (2 * parent + steps)
            )
        # An empty branch predicts as its parent does.
        return np.asarray((drops * (weights > 0)).sum(axis=(-2, -1)))
