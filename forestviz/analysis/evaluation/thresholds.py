"""One class against the rest, as the probability that it takes to call a row that class falls."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.kernels.structs import Array


@dataclass(frozen=True, eq=False)
class ThresholdCurves:
    """ROC and precision-recall, by point. A row is called the class from the threshold upwards."""

    evaluated: EvaluatedRows
    label: int
    thresholds: Array  # Falling, from infinity.
    false_positive_rate: Array  # NaN if every row is of the class.
    recall: Array  # The true positive rate. NaN if no row is.
    precision: Array
    auc: float  # This and the next are from every threshold, not just the points kept.
    average_precision: float
    prevalence: float  # The precision of guessing.

    def rows_called(self, point: int) -> Array:
        return np.asarray(
            self.evaluated.rows[self.evaluated.predictions[:, self.label] >= self.thresholds[point]]
        )


def threshold_curves(evaluated: EvaluatedRows, label: int, most_points: int = 500) -> ThresholdCurves:
    rising, levels = np.unique(evaluated.predictions[:, label], return_inverse=True)
    hits, alarms = (
        np.append(0, np.bincount(levels, evaluated.weights * counts)[::-1].cumsum())
        for counts in (evaluated.targets == label, evaluated.targets != label)
    )
    with np.errstate(invalid="ignore"):
        recall, false_rate = hits / hits[-1], alarms / alarms[-1]
    precision = np.append(1, hits[1:] / (hits + alarms)[1:])
    auc, average = evaluated.scored.areas_of(label)
    kept = _evenly_along(np.nan_to_num([false_rate, recall, precision]), most_points)
    points = (each[kept] for each in (np.append(np.inf, rising[::-1]), false_rate, recall, precision))
    thresholds, false_rate, recall, precision = points
    return ThresholdCurves(
        evaluated, label, thresholds, false_rate, recall, precision, auc, average, float(precision[-1])
    )


def _evenly_along(coordinates: Array, most_points: int) -> Array:
    """The positions of points at equal distances along a path, with both its ends."""
    lengths = np.append(0, np.abs(np.diff(coordinates)).sum(axis=0).cumsum())
    if len(lengths) <= most_points:
        return np.arange(len(lengths))
    marks = np.linspace(0, lengths[-1], most_points)[:-1]
    return np.union1d(np.searchsorted(lengths, marks), [len(lengths) - 1])
