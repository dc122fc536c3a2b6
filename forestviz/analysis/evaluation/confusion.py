"""Which classes are taken for which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest


@dataclass(frozen=True, eq=False)
class Confusion:
    """The arrays are by class, count weight, and are NaN where there is nothing to divide by."""

    evaluated: EvaluatedRows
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
            self.evaluated.rows[(self.evaluated.targets == true) & (self.evaluated.answers == predicted)]
        )


def confusion_of(evaluated: EvaluatedRows) -> Confusion:
    n_classes = len(evaluated.classes)
    cells = evaluated.targets * n_classes + evaluated.answers
    matrix = np.bincount(cells, evaluated.weights, n_classes**2).reshape(n_classes, n_classes)
    right, support, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    with np.errstate(invalid="ignore"):
        return Confusion(
            evaluated, matrix, right / called, right / support, 2 * right / (support + called), support
        )
