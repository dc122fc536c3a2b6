"""For two classes: how many rows would be missed, and how many false alarms raised, at any threshold."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows, evaluate
from forestviz.analysis.evaluation.unseen_rows import unseen_rows
from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.model.decision import LEAD, Decision
from forestviz.workers import Cancel

N_BARS = 40


@dataclass(frozen=True, eq=False)
class MistakesByThreshold:
    """It does not depend on the costs or the threshold, so those can change without any new work."""

    evaluated: EvaluatedRows
    label: int  # The class to be found.
    rising: Array  # The rows' probabilities of it, in order.
    below: Array  # (rows + 1, classes): the weight of the rows before each place in that order.

    def _below(self, thresholds: Array) -> Array:
        return np.asarray(self.below[np.searchsorted(self.rising, thresholds - LEAD)])

    def costs(self, thresholds: Array, decision: Decision) -> Array:
        """Per row. Without costs, that is the error rate."""
        found, other = self.label, 1 - self.label
        below, totals = self._below(thresholds), self.below[-1]
        costs = decision.costs or (1, 1)
        missed, alarms = below[..., found], totals[other] - below[..., other]
        return np.asarray((costs[found] * missed + costs[other] * alarms) / totals.sum())

    @property
    def stacks(self) -> Array:
        """(bars, classes): the histogram of the probabilities."""
        return np.diff(self._below(np.linspace(0, 1, N_BARS + 1)[:-1]), axis=0, append=self.below[-1:])


def mistakes_by_threshold(run: Run, label: int, cancel: Cancel) -> MistakesByThreshold:
    """On the rows that a threshold is chosen on. Without such rows, on the training rows."""
    try:
        evaluated = unseen_rows(run, cancel)
    except (DataError, SettingError):
        evaluated = evaluate(run, run.dataset.role, cancel)
    probabilities = evaluated.predictions[:, label]
    order = np.argsort(probabilities)
    weights = np.eye(2)[evaluated.targets[order]] * evaluated.weights[order, None]
    below = np.vstack([np.zeros(2), weights.cumsum(axis=0)])
    return MistakesByThreshold(evaluated, label, probabilities[order], below)
