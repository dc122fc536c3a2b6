"""Predictions beside the truth, and the arithmetic of the scores."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forestviz.kernels.auc import measure_areas
from forestviz.kernels.structs import Array
from forestviz.learn.metrics import LOG_LOSS, mean_losses
from forestviz.model.arrays import root_mean_square
from forestviz.model.decision import NO_DECISION, Decision


@dataclass(frozen=True, eq=False)
class Predictions:
    """The arrays are by row, and every weight is above 0. A score that the rows cannot give is NaN."""

    outputs: Array  # (rows, classes) of probabilities, or (rows, 1) of numbers
    targets: Array  # Floats, for classes too.
    weights: Array
    classify: bool
    positive: int | None = None  # Of two classes, the one to be found. None for any other number of classes.
    decision: Decision = NO_DECISION

    def part(self, rows: Array) -> "Predictions":
        return replace(
            self, outputs=self.outputs[rows], targets=self.targets[rows], weights=self.weights[rows]
        )

    def mean(self, values: Array) -> float:
        return float(self.weights @ values / self.weights.sum()) if len(values) else math.nan

    @cached_property
    def losses(self) -> Array:
        """The error rate or the MSE, the log loss, and the balanced error."""
        losses = self._losses_of(self.decision.adjusted(self.outputs))
        if self.decision.thresholds:
            losses[LOG_LOSS] = self._losses_of(self.outputs)[LOG_LOSS]
        return losses

    def _losses_of(self, outputs: Array) -> Array:
        return mean_losses(np.ascontiguousarray(outputs), self.targets, self.weights, self.classify)

    @property
    def costs(self) -> Array:
        return self.decision.costs_of(self.decision.classes_of(self.outputs), self.targets)

    @cached_property
    def true_probabilities(self) -> Array:
        return np.asarray(self.outputs[np.arange(len(self.targets)), self.targets.astype(np.intp)])

    @property
    def brier_losses(self) -> Array:
        """Two classes miss by the same amount, and by custom it is counted once."""
        squares = np.einsum("ij,ij->i", self.outputs, self.outputs) - 2 * self.true_probabilities + 1
        return np.asarray(np.maximum(squares, 0) / (1 if self.positive is None else 2))

    @property
    def residuals(self) -> Array:
        return np.asarray(self.outputs[:, 0] - self.targets)

    @property
    def rmse(self) -> float:
        return root_mean_square(self.residuals, self.weights)

    @property
    def r2(self) -> float:
        if not len(self.targets) or np.ptp(self.targets) == 0:
            return math.nan
        deviation = root_mean_square(self.targets - self.mean(self.targets), self.weights)
        return 1 - (self.rmse / deviation) ** 2 if deviation else math.nan

    @cached_property
    def areas(self) -> tuple[float, float]:
        """AUC and average precision: of the positive class, or the mean over the classes that have rows."""
        return self.areas_of(self.positive)

    def areas_of(self, label: int | None) -> tuple[float, float]:
        n_classes = self.outputs.shape[1]
        targets = self.targets.astype(np.uint16)
        sizes = np.bincount(targets, minlength=n_classes)
        labels = np.flatnonzero(sizes)
        has_rivals = len(labels) > 1
        if label is not None:
            labels = labels[labels == label]
        if not len(labels) or not has_rivals:
            return math.nan, math.nan
        rising = np.argsort(self.true_probabilities)
        thresholds = self.true_probabilities[rising[np.argsort(targets[rising], kind="stable")]]
        starts = np.append(0, sizes.cumsum())
        counts = np.zeros((len(targets), 3))
        areas = np.empty((n_classes, 2))
        outputs = np.ascontiguousarray(self.outputs)
        measure_areas(outputs, targets, self.weights, labels, thresholds, starts, counts, areas)
        auc, average_precision = np.clip(areas[labels].mean(axis=0), 0, 1).tolist()
        return auc, average_precision
