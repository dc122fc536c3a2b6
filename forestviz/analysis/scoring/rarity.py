"""Which class is the rarest, and whether it is rare. Only the training rows decide."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision

_RARE = 0.25  # Of the commonest class's weight.
_LEAST_SHARE, _ENOUGH_ROWS = 0.001, 30


class Rarest(NamedTuple):
    label: int
    is_rare: bool


# The window asks at every change of its state, and counting reads every row.
_known: WeakKeyDictionary[Dataset, Rarest] = WeakKeyDictionary()


def rarest_class(dataset: Dataset) -> Rarest:
    if dataset not in _known:
        _known[dataset] = _find_rarest(dataset) if dataset.classes else Rarest(0, False)
    return _known[dataset]


def class_weights(dataset: Dataset) -> Array:
    """In the training rows."""
    training = dataset.training
    return np.bincount(training.targets.astype(np.intp), training.weights, len(dataset.classes))


def _find_rarest(dataset: Dataset) -> Rarest:
    """Of equals, the last, such as "yes" or 1. Among many classes, the tiniest are passed over."""
    labels, n_classes = dataset.training.targets.astype(np.intp), len(dataset.classes)
    weights = class_weights(dataset)
    least_rows = np.clip(_LEAST_SHARE * len(labels), 2, _ENOUGH_ROWS)
    is_passed_over = (np.bincount(labels, minlength=n_classes) < least_rows) & (n_classes > 2)
    label = int(np.lexsort((-np.arange(n_classes), weights, is_passed_over))[0])
    return Rarest(label, bool(weights[label] < _RARE * weights.max()))


def shown_class(dataset: Dataset, name: str | None) -> int:
    """The class that a plot is drawn for: the one that the user named, or else the rarest."""
    return dataset.classes.index(name) if name in dataset.classes else rarest_class(dataset).label


def predictions_for(
    dataset: Dataset, outputs: Array, targets: Array, weights: Array, decision: Decision = NO_DECISION
) -> Predictions:
    """Of the dataset's target, for rows from anywhere."""
    positive = rarest_class(dataset).label if len(dataset.classes) == 2 else None
    return Predictions(outputs, targets, weights, bool(dataset.classes), positive, decision)


def predictions_at(
    dataset: Dataset, rows: Array, outputs: Array, decision: Decision = NO_DECISION
) -> Predictions:
    """`outputs` are for those rows of the dataset."""
    return predictions_for(dataset, outputs, dataset.targets[rows], dataset.weights[rows], decision)
