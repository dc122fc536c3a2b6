"""The gain of XGBoost, LightGBM and histogram boosting: G²/(H + λ) of the branches, less that of the node.

Chen and Guestrin, "XGBoost: A Scalable Tree Boosting System", 2016, equation 7. A row's target is a pair: its
residual, which is minus its gradient, and its hessian. A tally ends with the weighted sum of each.
"""

import math
from dataclasses import dataclass

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import WEIGHT, Score, ratio

RESIDUAL, HESSIAN = 2, 3


@dataclass(frozen=True)
class Regularisation:
    l2: float = 0.0
    l1: float = 0.0
    max_step: float = math.inf
    charges_l1: bool = True  # XGBoost leaves L1 out of the gain wherever a step may be clipped.

    def shrunk(self, residuals: Array) -> Array:
        return np.asarray(residuals - np.clip(residuals, -self.l1, self.l1)) if self.l1 else residuals

    def steps(self, tallies: Array) -> Array:
        """What a leaf would add, before the learning rate."""
        steps = ratio(self.shrunk(tallies[..., RESIDUAL]), tallies[..., HESSIAN] + self.l2)
        return steps if self.max_step == math.inf else np.clip(steps, -self.max_step, self.max_step)

    def term(self, fitted: Array, judged: Array | None = None) -> Array:
        """Twice the judged rows' fall in loss from the fitted step, less their share of its penalty."""
        steps = self.steps(fitted)
        penalties = self.l2 * steps**2 + 2 * self.l1 * self.charges_l1 * np.abs(steps)
        if judged is None:
            judged = fitted
        else:
            penalties = penalties * ratio(judged[..., WEIGHT], fitted[..., WEIGHT])
        return np.asarray(steps * (2 * judged[..., RESIDUAL] - steps * judged[..., HESSIAN]) - penalties)


@dataclass(frozen=True)
class NewtonScore(Score):
    can_lose = True

    n_classes: int = 0
    by_entropy: bool = False
    origin: float = 0.0
    of_branches: Regularisation = Regularisation()
    of_node: Regularisation | None = Regularisation()  # None if the node's own term is not taken off.

    def tally(self, groups: Array, n_groups: int, targets: Array, weights: Array) -> Array:
        by_row = None, weights, weights * targets[:, 0], weights * targets[:, 1]
        return np.column_stack([np.bincount(groups, each, n_groups) for each in by_row]).astype(np.float64)

    def impurities(self, groups: Array, n_groups: int, targets: Array, weights: Array) -> Array:
        """The squares that a Newton step leaves, per unit of hessian. With hessians of 1, the variance."""
        tallies = self.tally(groups, n_groups, targets, weights)
        left = targets[:, 0] - targets[:, 1] * Regularisation().steps(tallies)[groups]
        return ratio(np.bincount(groups, weights * left**2, n_groups), tallies[:, HESSIAN])

    def curvatures(self, tallies: Array) -> Array:
        return tallies[..., HESSIAN]

    def magnitude(self, tallies: Array) -> float:
        return float(self.of_branches.term(tallies).sum() + self.node_term(tallies.sum(axis=0)))

    def node_term(self, fitted: Array, judged: Array | None = None) -> Array:
        return np.zeros(fitted.shape[:-1]) if self.of_node is None else self.of_node.term(fitted, judged)

    def drop(self, fitted: Array, held_out_sums: Array | None = None, smoothing: float = 0.0) -> Array:
        if held_out_sums is None:
            return np.asarray(
                self.of_branches.term(fitted).sum(axis=-1) - self.node_term(fitted.sum(axis=-2))
            )
        node = np.broadcast_to(fitted.sum(axis=-2, keepdims=True), fitted.shape)
        drops = self.of_branches.term(fitted, held_out_sums) - self.node_term(node, held_out_sums)
        return np.asarray((drops * (fitted[..., WEIGHT] > 0)).sum(axis=-1))
