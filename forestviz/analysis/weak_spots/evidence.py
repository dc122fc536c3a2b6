"""How unlikely it is that chance gave a group of rows so high a loss.

This is the likelihood ratio of a scan statistic (Kulldorff, "A spatial scan statistic", 1997), for losses of
any distribution. A mean's part in it is Cramér's rate function, so by Chernoff's bound a group reaches an
evidence of t with a chance of about exp(-t) at most.
"""

import numpy as np

from forestviz.kernels.structs import Array

_TILTS = np.sinh(np.linspace(-4.5, 4.5, 181))  # Per standard deviation of the losses.
_MOST_ROWS = 5000


class Evidence:
    def __init__(self, losses: Array, weights: Array) -> None:
        """`weights` are in rows, and the losses must vary."""
        self._weight = float(weights.sum())
        self._sum = float(weights @ losses)
        mean = self._sum / self._weight
        deviation = np.sqrt(weights @ np.square(losses - mean) / self._weight)
        values, shares = _distribution(losses, weights)
        powers = np.outer(_TILTS, (values - mean) / deviation)
        peaks = powers.max(axis=1)
        tilted = shares * np.exp(powers - peaks[:, None])
        totals = tilted.sum(axis=1)
        self._means = tilted @ values / totals
        self._rates = _TILTS * (self._means - mean) / deviation - np.log(totals) - peaks

    def of(self, weights: Array, sums: Array) -> Array:
        """For groups with those weights and sums of weight × loss. It is 0 unless a group's mean is high."""
        others = self._weight - weights
        with np.errstate(all="ignore"):  # A group may hold no rows, or all.
            inside, outside = sums / weights, (self._sum - sums) / others
            evidence = weights * self._rate(inside) + others * self._rate(outside)
            return np.where((inside > outside) & (others > 1e-6), evidence, 0.0)

    def _rate(self, means: Array) -> Array:
        # Its square root is nearly straight on either side of the mean, and so interpolates well.
        roots = np.sign(_TILTS) * np.sqrt(np.maximum(self._rates, 0))
        return np.asarray(np.square(np.interp(means, self._means, roots)))


def _distribution(losses: Array, weights: Array) -> tuple[Array, Array]:
    """Values and their shares. Many are pooled with their neighbours, which keeps the mean."""
    order = np.argsort(losses)
    pools = np.arange(len(order)) * min(len(order), _MOST_ROWS) // len(order)
    sizes = np.bincount(pools, weights[order])
    return np.bincount(pools, (weights * losses)[order]) / sizes, sizes / sizes.sum()
