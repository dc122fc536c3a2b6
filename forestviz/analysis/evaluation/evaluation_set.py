"""The rows of one role, or a sample of them, and which trees may answer for each."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, VALIDATION
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.learn.arrays import likeliest
from forestviz.learn.bagging import Bags
from forestviz.learn.model import Model
from forestviz.learn.workers import Cancel

MOST_TOTALS = 20_000_000  # Rows × classes.
_MOST_ANSWERS = 5_000_000  # Rows × trees.
_MOST_ROWS, _LEAST_ROWS = 50_000, 100


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    dataset: Dataset
    model: Model
    role: str
    rows: Array
    counted: Array  # bool (trees, rows): false only out of bag, where the tree drew the row.
    note: str = ""

    @cached_property
    def values(self) -> Array:
        return np.asarray(self.dataset.values[self.rows])

    @property
    def targets(self) -> Array:
        return np.asarray(self.dataset.targets[self.rows])

    @property
    def weights(self) -> Array:
        return np.asarray(self.dataset.weights[self.rows])

    def part(self, positions: Array) -> "EvaluationSet":
        return replace(self, rows=self.rows[positions], counted=self.counted[:, positions])

    def totals(self, cancel: Cancel) -> Array:
        """The sum of the counted trees, for a model that adds up."""
        model, totals = self.model, np.zeros((len(self.rows), self.model.width))
        for tree, tree_weight, counted in zip(model.trees, model.tree_weights, self.counted, strict=True):
            cancel.check()
            rows = slice(None) if counted.all() else np.flatnonzero(counted)
            theirs = totals[rows]
            tree.add_to(theirs, self.values[rows], tree_weight, model.votes)
            totals[rows] = theirs
        return totals

    def link(self, totals: Array) -> Array:
        """From totals of shape (rows, cases, outputs) to predictions."""
        tree_weight: Any = sum(self.model.tree_weights)
        if self.role == OUT_OF_BAG:
            tree_weight = self.counted.sum(axis=0)[:, None, None]
        return self.model.link(totals, tree_weight)

    def predict(self, cancel: Cancel) -> Array:
        if self.role == OUT_OF_BAG:
            return self.link(self.totals(cancel)[:, None])[:, 0]
        return predict_in_stretches(self.model, self.values, cancel)


def answers_of(predictions: Array, classify: bool) -> Array:
    """The class or the number that each prediction, along the last axis, comes to."""
    if not classify:
        return predictions[..., 0]
    rows = np.ascontiguousarray(predictions).reshape(-1, predictions.shape[-1])
    return likeliest(rows).reshape(predictions.shape[:-1])


def misses_of(answers: Array, targets: Array, classify: bool) -> Array:
    """1 for a wrong class and 0 for the right one, or how far a number is too high.

    Either way, the mean square is the error: the misclassification rate or the MSE.
    """
    return np.asarray(answers != targets if classify else answers - targets, np.float64)


def rows_in_role(dataset: Dataset, model: Model, role: str) -> Array:
    if role == TEST:
        return np.arange(dataset.n_training, len(dataset.targets))
    return np.flatnonzero(dataset.training.validation_mask(model.settings) == (role == VALIDATION))


def sample_note(n_taken: int, n_rows: int) -> str:
    return f"From a random sample of {n_taken:,} of the {n_rows:,} rows." if n_taken < n_rows else ""


def evaluation_set_of(
    dataset: Dataset, model: Model, role: str, most_rows: int, cancel: Cancel
) -> EvaluationSet:
    """Out of bag, the rows that every tree drew are left out."""
    every = rows_in_role(dataset, model, role)
    rows = every[some_rows(len(every), max(_LEAST_ROWS, min(most_rows, MOST_TOTALS // model.width)))]
    counted = np.ones((len(model.trees), len(rows)), np.bool_)
    evaluation_set = EvaluationSet(dataset, model, role, rows, counted, sample_note(len(rows), len(every)))
    if role != OUT_OF_BAG:
        return evaluation_set
    bags = Bags(dataset.training, model.settings)
    for index in range(len(model.trees)):
        cancel.check()
        counted[index] = bags[index].draws[rows] == 0
    return evaluation_set.part(np.flatnonzero(counted.any(axis=0)))


def fairest_evaluation_set(run: Run, cancel: Cancel) -> EvaluationSet:
    """On the rows that the model knows least, and few enough of them to keep every tree's answers."""
    most_rows = min(_MOST_ROWS, _MOST_ANSWERS // len(run.model.trees))
    return evaluation_set_of(run.dataset, run.model, run.curves.fairest_role, most_rows, cancel)
