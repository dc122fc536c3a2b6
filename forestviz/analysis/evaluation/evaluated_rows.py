"""Rows with their targets and what a model predicted for them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import (
    Evaluable,
    evaluation_set_of,
    misses_of,
    rows_in_role,
)
from forestviz.analysis.fit.curves import OUT_OF_BAG
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import predictions_at
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel

CROSS_VALIDATED = "cross-validated"
_MOST_ANSWERS = 50_000_000  # Rows × trees, where rows have to be predicted afresh.


@dataclass(frozen=True, eq=False)
class EvaluatedRows:
    dataset: Dataset
    role: str
    rows: Array
    predictions: Array  # (rows, classes), or (rows, 1) for numbers
    notes: tuple[Fact, ...] = ()
    decision: Decision = NO_DECISION

    def deciding(self, decision: Decision) -> "EvaluatedRows":
        return self if decision == self.decision else replace(self, decision=decision)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.dataset.classes

    def part(self, positions: Array) -> "EvaluatedRows":
        return replace(self, rows=self.rows[positions], predictions=self.predictions[positions])

    @cached_property
    def targets(self) -> Array:
        return np.asarray(self.dataset.targets[self.rows], np.intp if self.classes else np.float64)

    @cached_property
    def weights(self) -> Array:
        return np.asarray(self.dataset.weights[self.rows])

    @cached_property
    def answers(self) -> Array:
        """Each row's predicted class or number."""
        return self.decision.classes_of(self.predictions) if self.classes else self.predictions[:, 0]

    @cached_property
    def misses(self) -> Array:
        """1 where the class is wrong and otherwise 0, or the predicted number less the true one."""
        return misses_of(self.answers, self.targets, bool(self.classes))

    @cached_property
    def costs(self) -> Array:
        """For classes: what each row's answer costs. Without costs, 1 for a wrong one."""
        return self.decision.costs_of(self.answers, self.targets)

    @cached_property
    def scored(self) -> Predictions:
        return predictions_at(self.dataset, self.rows, self.predictions, self.decision)


def evaluate(run: Run, role: str, cancel: Cancel) -> EvaluatedRows:
    if role not in run.curves.roles:
        raise DataError(messages.no_rows_in_role(role))
    if role == OUT_OF_BAG:
        return evaluate_afresh(run, role, cancel)
    rows = rows_in_role(run.dataset, run.settings, role)
    return EvaluatedRows(run.dataset, role, rows, run.predictions(cancel)[rows], decision=run.decision)


def evaluate_afresh(run: Evaluable, role: str, cancel: Cancel) -> EvaluatedRows:
    evaluation_set = evaluation_set_of(run, role, _MOST_ANSWERS // len(run.model.trees), cancel)
    return EvaluatedRows(
        run.dataset,
        role,
        evaluation_set.rows,
        evaluation_set.predict(cancel),
        evaluation_set.notes,
        run.model.decision,
    )
