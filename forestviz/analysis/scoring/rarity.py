"""Which class is the rarest, and whether it is rare. Only the training rows decide."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.kernels.records import Array

_RARE = 0.25  # Of the commonest class's weight.


class Rarest(NamedTuple):
    label: int
    is_rare: bool


# The window asks at every change of its state, and counting reads every row.
_known: WeakKeyDictionary[Problem, Rarest] = WeakKeyDictionary()


def rarest_class(problem: Problem) -> Rarest:
    if problem not in _known:
        _known[problem] = _find_rarest(problem) if problem.classes else Rarest(0, False)
    return _known[problem]


def _find_rarest(problem: Problem) -> Rarest:
    """Of equals, the last, such as "yes" or 1. Among many classes, one with a single row is passed over."""
    labels, n_classes = problem.training.targets.astype(np.intp), len(problem.classes)
    weights = np.bincount(labels, problem.training.weights, n_classes)
    is_passed_over = (np.bincount(labels, minlength=n_classes) < 2) & (n_classes > 2)
    label = int(np.lexsort((-np.arange(n_classes), weights, is_passed_over))[0])
    return Rarest(label, bool(weights[label] < _RARE * weights.max()))


def shown_class(problem: Problem, name: str | None) -> int:
    """The class that a plot is drawn for: the one that the user named, or else the rarest."""
    return problem.classes.index(name) if name in problem.classes else rarest_class(problem).label


def predictions_for(problem: Problem, outputs: Array, targets: Array, weights: Array) -> Predictions:
    """Of the problem's target, for rows from anywhere."""
    positive = rarest_class(problem).label if len(problem.classes) == 2 else None
    return Predictions(outputs, targets, weights, bool(problem.classes), positive)


def predictions_at(problem: Problem, rows: Array, outputs: Array) -> Predictions:
    """`outputs` are for those rows of the problem."""
    return predictions_for(problem, outputs, problem.targets[rows], problem.weights[rows])
