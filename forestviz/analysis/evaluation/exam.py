"""The rows of one role, or a sample of them, and which trees may answer for each."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, VALIDATION
from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.records import Array
from forestviz.learn.arrays import likeliest
from forestviz.learn.bagging import Bags
from forestviz.learn.model import Model
from forestviz.learn.workers import Cancel

MOST_TOTALS = 20_000_000  # Rows × classes.
_MOST_ANSWERS = 5_000_000  # Rows × trees.
_MOST_ROWS, _LEAST_ROWS = 50_000, 100


@dataclass(frozen=True, eq=False)
class Exam:
    problem: Problem
    model: Model
    role: str
    rows: Array
    counted: Array  # bool (trees, rows): false only out of bag, where the tree drew the row.
    note: str = ""

    @cached_property
    def values(self) -> Array:
        return np.asarray(self.problem.values[self.rows])

    @property
    def targets(self) -> Array:
        return np.asarray(self.problem.targets[self.rows])

    @property
    def weights(self) -> Array:
        return np.asarray(self.problem.weights[self.rows])

    def part(self, positions: Array) -> "Exam":
        return replace(self, rows=self.rows[positions], counted=self.counted[:, positions])

    def totals(self, cancel: Cancel) -> Array:
        """The sum of the counted trees, for a model that adds up."""
        model, totals = self.model, np.zeros((len(self.rows), self.model.width))
        for tree, say, counted in zip(model.trees, model.says, self.counted, strict=True):
            cancel.check()
            rows = slice(None) if counted.all() else np.flatnonzero(counted)
            theirs = totals[rows]
            tree.add_to(theirs, self.values[rows], say, model.votes)
            totals[rows] = theirs
        return totals

    def link(self, totals: Array) -> Array:
        """From totals of shape (rows, cases, outputs) to predictions."""
        say: Any = sum(self.model.says)
        if self.role == OUT_OF_BAG:
            say = self.counted.sum(axis=0)[:, None, None]
        return self.model.link(totals, say)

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


def rows_in_role(problem: Problem, model: Model, role: str) -> Array:
    if role == TEST:
        return np.arange(problem.n_training, len(problem.targets))
    return np.flatnonzero(problem.training.validation_mask(model.settings) == (role == VALIDATION))


def sample_note(n_taken: int, n_rows: int) -> str:
    return f"From a random sample of {n_taken:,} of the {n_rows:,} rows." if n_taken < n_rows else ""


def set_exam(problem: Problem, model: Model, role: str, most_rows: int, cancel: Cancel) -> Exam:
    """Out of bag, the rows that every tree drew are left out."""
    every = rows_in_role(problem, model, role)
    rows = every[some_rows(len(every), max(_LEAST_ROWS, min(most_rows, MOST_TOTALS // model.width)))]
    counted = np.ones((len(model.trees), len(rows)), np.bool_)
    exam = Exam(problem, model, role, rows, counted, sample_note(len(rows), len(every)))
    if role != OUT_OF_BAG:
        return exam
    bags = Bags(problem.training, model.settings)
    for index in range(len(model.trees)):
        cancel.check()
        counted[index] = bags[index].draws[rows] == 0
    return exam.part(np.flatnonzero(counted.any(axis=0)))


def fairest_exam(run: Run, cancel: Cancel) -> Exam:
    """On the rows that the model knows least, and few enough of them to keep every tree's answers."""
    most_rows = min(_MOST_ROWS, _MOST_ANSWERS // len(run.model.trees))
    return set_exam(run.problem, run.model, run.curves.fairest_role, most_rows, cancel)
