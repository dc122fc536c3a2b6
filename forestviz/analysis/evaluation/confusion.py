"""Which classes are taken for which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forestviz.analysis.evaluation.judged import Judged
from forestviz.kernels.records import Array
from forestviz.learn.arrays import largest


@dataclass(frozen=True, eq=False)
class Confusion:
    """The arrays are by class, count weight, and are NaN where there is nothing to divide by."""

    judged: Judged
    matrix: Array  # [true class, predicted class]
    precision: Array
    recall: Array
    f1: Array
    support: Array

    @cached_property
    def commonest_mistakes(self) -> list[tuple[int, int]]:
        """Up to three cells."""
        wrong = (self.matrix * (1 - np.eye(len(self.matrix)))).ravel()
        return [divmod(cell, len(self.matrix)) for cell in largest(wrong, 3)]

    def rows_in(self, true: int, predicted: int) -> Array:
        return np.asarray(
            self.judged.rows[(self.judged.targets == true) & (self.judged.answers == predicted)]
        )


def confusion_of(judged: Judged) -> Confusion:
    n_classes = len(judged.classes)
    cells = judged.targets * n_classes + judged.answers
    matrix = np.bincount(cells, judged.weights, n_classes**2).reshape(n_classes, n_classes)
    right, support, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    with np.errstate(invalid="ignore"):
        return Confusion(
            judged, matrix, right / called, right / support, 2 * right / (support + called), support
        )
