"""Whether rows given a probability of a class turn out to be that class as often."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.kernels.structs import Array


@dataclass(frozen=True, eq=False)
class Calibration:
    """The arrays are by bin of probability. The bins are of equal width, and empty ones are left out."""

    evaluated: EvaluatedRows
    label: int
    lows: Array
    highs: Array
    predicted: Array  # The mean probability.
    observed: Array  # The share of weight that is of the class.
    weights: Array
    bins: Array  # By judged row: its position in the arrays above.

    def rows_in(self, position: int) -> Array:
        return np.asarray(self.evaluated.rows[self.bins == position])


def calibration_of(evaluated: EvaluatedRows, label: int, n_bins: int = 10) -> Calibration:
    chances, edges = evaluated.predictions[:, label], np.linspace(0, 1, n_bins + 1)
    used, bins = np.unique(np.searchsorted(edges[1:-1], chances), return_inverse=True)
    weights = np.bincount(bins, evaluated.weights)
    predicted, observed = (
        np.bincount(bins, evaluated.weights * each) / weights
        for each in (chances, evaluated.targets == label)
    )
    return Calibration(evaluated, label, edges[used], edges[used + 1], predicted, observed, weights, bins)
