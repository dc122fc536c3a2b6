"""The losses that gradient boosting descends.

Raw scores have the shape (rows, outputs), or the reverse for `gradients`.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from forestviz.kernels.gradients import LANES, class_residuals, sum_gradients
from forestviz.kernels.structs import TIE, Array
from forestviz.learn.metrics import ERROR, LOG_LOSS, mean_losses
from forestviz.learn.settings import Settings
from forestviz.model.combiners import Sum

_MAX_STEP = 4.0  # In log odds. Newton's step is unbounded where a leaf is sure and wrong.
_LEAST_PRIOR, _MAX_EXPONENT = 1e-15, 700
_FLAT = np.empty(0)
_FEW_HITS = 0.101  # Of the weight. Not a round share, which sums of weights could fall either side of.
_ROUNDING = 1e-14  # Of a raw score, which is a long sum.
_NOISE_ROWS = 1024  # Enough to tell how large the raw scores are.


class Gradient(NamedTuple):
    """What one tree of a round is fitted to."""

    residuals: Array
    # From each row's leaf, and the number of nodes, to each leaf's step.
    steps: Callable[[Array, int], Array]
    noise: float = 0.0  # Residuals this close differ only by rounding.


Gradients = Callable[[int], Gradient]  # By output, so that each tree's thread does its share.


def quantiles(
    values: Array, weights: Array, share: float, groups: Array | None = None, n_groups: int = 1
) -> Array:
    """For each group, the least value with that share of the weight at or below it. 0 for an empty group."""
    kept = np.flatnonzero(weights)
    order = kept[np.argsort(values[kept])]
    groups = (
        np.zeros(len(values), np.uint8) if groups is None else groups.astype(np.min_scalar_type(n_groups))
    )
    order = order[np.argsort(groups[order], kind="stable")]
    totals = np.bincount(groups, weights, n_groups)
    # Each group's weights are scaled to sum to 1, so that a light group is not lost in the running sum.
    reached = np.cumsum(weights[order] / totals[groups[order]])
    present = totals > 0
    result = np.zeros(n_groups)
    result[present] = values[order[np.searchsorted(reached, np.arange(present.sum()) + share - 10 * TIE)]]
    return result


def _noise(raw: Array) -> float:
    sizes = np.abs(raw[:, :: 1 + raw.shape[1] // _NOISE_ROWS])
    return _ROUNDING * float(sizes.sum()) / sizes.size


def _ratio(numerators: Array, denominators: Array) -> Array:
    return np.asarray(numerators / np.maximum(denominators, 1e-290))


class Objective:
    """Squared error, and the base of the other losses."""

    def __init__(self, settings: Settings, n_classes: int) -> None:
        self.settings, self.n_classes = settings, n_classes

    def start(self, targets: Array, weights: Array) -> Array:
        return np.array([targets[0] + np.average(targets - targets[0], weights=weights)])

    def combiner(self, base: Array) -> Sum:
        return Sum(tuple(base.tolist()))

    def gradients(self, targets: Array, raw: Array, weights: Array) -> Gradients:
        return lambda _: self._newton(targets - raw[0], _noise(raw), weights, _FLAT, 1.0, np.inf)

    def loss(self, targets: Array, raw: Array, weights: Array) -> float:
        classify = self.settings.classify
        predictions = self.combiner(np.zeros(1)).link(raw, 1)
        return float(mean_losses(predictions, targets, weights, classify)[LOG_LOSS if classify else ERROR])

    def _newton(
        self,
        residuals: Array,
        noise: float,
        weights: Array,
        probabilities: Array,
        scale: float,
        bound: float,
    ) -> Gradient:
        def steps(leaves: Array, n_nodes: int) -> Array:
            sums = np.zeros((n_nodes, 2 * LANES))
            sum_gradients(leaves.astype(np.uint32, copy=False), weights, residuals, probabilities, sums)
            gradient, hessian = sums[:, 0], sums[:, 1] + self.settings.l2_regularization
            unbounded = _ratio(gradient, hessian) * (scale * self.settings.learning_rate)
            return np.asarray(np.maximum(np.minimum(unbounded, bound), -bound))

        return Gradient(residuals, steps, noise)


class LogLoss(Objective):
    def start(self, targets: Array, weights: Array) -> Array:
        totals = np.bincount(targets.astype(np.intp), weights, self.n_classes)
        logs = np.log(np.maximum(totals / totals.sum(), _LEAST_PRIOR))
        return np.diff(logs) if self.n_classes == 2 else logs - logs.mean()

    def combiner(self, base: Array) -> Sum:
        return Sum(tuple(base.tolist()), "logistic" if self.n_classes == 2 else "softmax")

    def gradients(self, targets: Array, raw: Array, weights: Array) -> Gradients:
        noise, is_pair = _noise(raw), self.n_classes == 2
        scale = 1.0 if is_pair else 1 - 1 / self.n_classes
        powers = np.minimum(raw, _MAX_EXPONENT) if is_pair else raw - raw.max(axis=0)
        np.exp(powers, out=powers)
        sums = powers[0] + 1 if is_pair else powers.sum(axis=0)

        def gradient(output_index: int) -> Gradient:
            probabilities, residuals = np.empty(len(targets)), np.empty(len(targets))
            label = float(output_index + is_pair)
            class_residuals(powers[output_index], sums, targets, label, probabilities, residuals)
            return self._newton(residuals, noise, weights, probabilities, scale, _MAX_STEP)

        return gradient


class Absolute(Objective):
    def start(self, targets: Array, weights: Array) -> Array:
        return (quantiles(targets, weights, 0.5) - quantiles(-targets, weights, 0.5)) / 2

    def gradients(self, targets: Array, raw: Array, weights: Array) -> Gradients:
        misses = targets - raw[0]
        rate = self.settings.learning_rate
        is_missed = _is_missed(misses, targets, raw)
        # A few exact hits count as too low, as in scikit-learn. Many would drown the rows that really are.
        of_a_hit = float(np.average(is_missed, weights=weights) > 1 - _FEW_HITS)
        signs = np.where(is_missed, np.sign(misses), of_a_hit)
        return lambda _: Gradient(
            signs, lambda leaves, n_nodes: rate * quantiles(misses, weights, 0.5, leaves, n_nodes)
        )

    def loss(self, targets: Array, raw: Array, weights: Array) -> float:
        return float(np.average(np.abs(targets - raw[:, 0]), weights=weights))


class Huber(Absolute):
    def gradients(self, targets: Array, raw: Array, weights: Array) -> Gradients:
        misses = targets - raw[0]
        limit = self._limit(misses, targets, raw, weights)

        def steps(leaves: Array, n_nodes: int) -> Array:
            medians = quantiles(misses, weights, 0.5, leaves, n_nodes)
            pull = np.bincount(leaves, weights * np.clip(misses - medians[leaves], -limit, limit), n_nodes)
            return self.settings.learning_rate * (
                medians + _ratio(pull, np.bincount(leaves, weights, n_nodes))
            )

        return lambda _: Gradient(np.clip(misses, -limit, limit), steps, _noise(raw))

    def loss(self, targets: Array, raw: Array, weights: Array) -> float:
        misses = np.abs(targets - raw[:, 0])
        capped = np.minimum(misses, self._limit(misses, targets, raw.T, weights))
        return float(np.average(capped * (misses - capped / 2), weights=weights))

    def _limit(self, misses: Array, targets: Array, raw: Array, weights: Array) -> float:
        """At least the smallest real miss. At 0, which a mostly constant target gives, nothing is learned."""
        sizes = np.abs(misses)
        real = sizes[_is_missed(misses, targets, raw) & (weights > 0)]
        return float(max(quantiles(sizes, weights, self.settings.alpha)[0], real.min() if len(real) else 0))


def _is_missed(misses: Array, targets: Array, raw: Array) -> Array:
    """By more than rounding, so that the same rows count as hit in any units."""
    return np.asarray(np.abs(misses) > _noise(raw) + _ROUNDING * np.abs(targets))


OBJECTIVES = {"squared_error": Objective, "log_loss": LogLoss, "absolute_error": Absolute, "huber": Huber}
