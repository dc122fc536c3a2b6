"""Whether rows given a probability of a class turn out to be that class as often."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.judged import Judged
from forestviz.kernels.records import Array


@dataclass(frozen=True, eq=False)
class Calibration:
    """The arrays are by bin of probability. The bins are of equal width, and empty ones are left out."""

    judged: Judged
    label: int
    lows: Array
    highs: Array
    predicted: Array  # The mean probability.
    observed: Array  # The share of weight that is of the class.
    weights: Array
    bins: Array  # By judged row: its position in the arrays above.

    def rows_in(self, position: int) -> Array:
        return np.asarray(self.judged.rows[self.bins == position])


def calibration_of(judged: Judged, label: int, n_bins: int = 10) -> Calibration:
    chances, edges = judged.predictions[:, label], np.linspace(0, 1, n_bins + 1)
    used, bins = np.unique(np.searchsorted(edges[1:-1], chances), return_inverse=True)
    weights = np.bincount(bins, judged.weights)
    predicted, observed = (
        np.bincount(bins, judged.weights * each) / weights for each in (chances, judged.targets == label)
    )
    return Calibration(judged, label, edges[used], edges[used + 1], predicted, observed, weights, bins)
