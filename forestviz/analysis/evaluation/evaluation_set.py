"""The rows of one role, or a sample of them, and which trees may answer for each."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, VALIDATION
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.learn.out_of_bag import Sampler, out_of_bag_masks
from forestviz.learn.settings import Settings
from forestviz.model.ensemble import Ensemble
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel

MOST_TOTALS = 20_000_000  # Rows × classes.
_MOST_ANSWERS = 5_000_000  # Rows × trees.
_MOST_ROWS, _LEAST_ROWS = 50_000, 100


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    dataset: Dataset
    model: Ensemble
    role: str
    rows: Array
    counted: Array  # bool (trees, rows): false only out of bag, where the tree drew the row.
    notes: tuple[Fact, ...] = ()
    n_jobs: int | None = None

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

    def totals(self, cancel: Cancel) -> tuple[Array, Array]:
        """For a model that adds up: the sum of the counted trees, and their weight."""
        return self.model.partial_totals(self.values, self.counted, cancel)

    def predict(self, cancel: Cancel) -> Array:
        if self.role == OUT_OF_BAG:
            return self.model.combiner.link(*self.totals(cancel))
        return predict_in_stretches(self.model, self.values, cancel, self.n_jobs)


def misses_of(answers: Array, targets: Array, classify: bool) -> Array:
    """1 for a wrong class and 0 for the right one, or how far a number is too high.

    Either way, the mean square is the error: the misclassification rate or the MSE.
    """
    return np.asarray(answers != targets if classify else answers - targets, np.float64)


def rows_in_role(dataset: Dataset, settings: Settings | None, role: str) -> Array:
    if role == TEST:
        return np.arange(dataset.n_training, len(dataset.targets))
    return np.flatnonzero(dataset.training.validation_mask(settings) == (role == VALIDATION))


def sample_notes(n_taken: int, n_rows: int) -> tuple[Fact, ...]:
    return (messages.evaluated_on_sample(n_taken, n_rows),) if n_taken < n_rows else ()


class Evaluable(Protocol):
    """A run, or a fit that has no curves."""

    @property
    def dataset(self) -> Dataset: ...
    @property
    def model(self) -> Ensemble: ...
    @property
    def settings(self) -> Settings | None: ...
    def bags(self) -> Sampler | None: ...


def evaluation_set_of(run: Evaluable, role: str, most_rows: int, cancel: Cancel) -> EvaluationSet:
    """Out of bag, the rows that every tree drew are left out."""
    dataset, model, settings = run.dataset, run.model, run.settings
    every = rows_in_role(dataset, settings, role)
    rows = every[some_rows(len(every), max(_LEAST_ROWS, min(most_rows, MOST_TOTALS // model.n_totals)))]
    counted = np.ones((len(model.trees), len(rows)), np.bool_)
    notes = sample_notes(len(rows), len(every))
    evaluation_set = EvaluationSet(
        dataset, model, role, rows, counted, notes, settings.n_jobs if settings else None
    )
    if role != OUT_OF_BAG or (bags := run.bags()) is None:
        return evaluation_set
    for index, mask in enumerate(out_of_bag_masks(model, bags)):
        cancel.check()
        counted[index] = mask[rows]
    return evaluation_set.part(np.flatnonzero(counted.any(axis=0)))


def fairest_evaluation_set(run: Run, cancel: Cancel) -> EvaluationSet:
    """On the rows that the model knows least, and few enough of them to keep every tree's answers."""
    most_rows = min(_MOST_ROWS, _MOST_ANSWERS // len(run.model.trees))
    return evaluation_set_of(run, run.curves.fairest_role, most_rows, cancel)
