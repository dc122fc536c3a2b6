"""One class against the rest, as the probability that it takes to call a row that class falls."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.kernels.structs import Array


class Rates(NamedTuple):
    """Each is NaN where there is nothing to divide by."""

    false_positive_rate: Array
    recall: Array
    precision: Array
    share_called: Array


def _rates(hits: Array, alarms: Array, cases: Array, others: Array) -> Rates:
    called = hits + alarms
    with np.errstate(invalid="ignore"):
        return Rates(alarms / others, hits / cases, hits / called, called / (cases + others))


@dataclass(frozen=True, eq=False)
class ThresholdCurves:
    """ROC, precision-recall and gains, by point. A row is called the class from the threshold upwards."""

    evaluated: EvaluatedRows
    label: int
    thresholds: Array  # Falling, from infinity.
    false_positive_rate: Array  # NaN if every row is of the class.
    recall: Array  # The true positive rate. NaN if no row is.
    precision: Array
    share_called: Array  # Of all the rows.
    auc: float  # This and the next are from every threshold, not just the points kept.
    average_precision: float
    prevalence: float  # The precision of guessing.

    @property
    def decided(self) -> Rates:
        """Where the model's own answers lie."""
        evaluated = self.evaluated
        is_called, is_case = evaluated.answers == self.label, evaluated.targets == self.label
        hits, alarms = (evaluated.weights @ (is_called & each) for each in (is_case, ~is_case))
        return _rates(hits, alarms, evaluated.weights @ is_case, evaluated.weights @ ~is_case)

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
    rates = _rates(hits, alarms, hits[-1], alarms[-1])
    rates.precision[0] = 1
    auc, average = evaluated.scored.areas_of(label)
    kept = _evenly_along(np.nan_to_num(rates[:3]), most_points)
    thresholds = np.append(np.inf, rising[::-1])[kept]
    false_rate, recall, precision, called = (each[kept] for each in rates)
    return ThresholdCurves(
        evaluated,
        label,
        thresholds,
        false_rate,
        recall,
        precision,
        called,
        auc,
        average,
        float(precision[-1]),
    )


def _evenly_along(coordinates: Array, most_points: int) -> Array:
    """The positions of points at equal distances along a path, with both its ends."""
    lengths = np.append(0, np.abs(np.diff(coordinates)).sum(axis=0).cumsum())
    if len(lengths) <= most_points:
        return np.arange(len(lengths))
    marks = np.linspace(0, lengths[-1], most_points)[:-1]
    return np.union1d(np.searchsorted(lengths, marks), [len(lengths) - 1])
