"""Which trees get which rows wrong."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import (
    EvaluationSet,
    fairest_evaluation_set,
    misses_of,
)
from forestviz.analysis.fit.run import Run
from forestviz.kernels.structs import Array
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class Mistakes:
    """A miss is 1 for a wrong class and 0 for the right one, or the predicted number less the true one."""

    rows: Array  # Hardest first: by the share of trees that are wrong, or by their RMS miss.
    misses: Array  # (trees, rows); NaN where the tree drew an out-of-bag row.
    ensemble: Array  # By row: the whole model's miss.
    by_round: bool  # Whether a line of `misses` is the model after a round of gradient boosting, not a tree.
    role: str
    notes: tuple[Fact, ...]


def mistakes_of(run: Run, cancel: Cancel, most_rows: int = 2000) -> Mistakes:
    evaluation_set = fairest_evaluation_set(run, cancel)
    misses, ensemble = misses_in(evaluation_set, cancel)
    errors = np.nanmean(np.square(misses / (np.nanmax(np.abs(misses)) or 1)), axis=0)
    hardest = np.lexsort((-np.abs(ensemble), -errors))[:most_rows]
    notes = evaluation_set.notes
    if len(errors) > most_rows:
        notes += (messages.only_hardest_rows(most_rows, len(errors)),)
    return Mistakes(
        evaluation_set.rows[hardest],
        misses[:, hardest],
        ensemble[hardest],
        run.model.is_additive,
        evaluation_set.role,
        notes,
    )


def misses_in(evaluation_set: EvaluationSet, cancel: Cancel) -> tuple[Array, Array]:
    """The misses of each tree, or of gradient boosting after each round, and those of the whole model."""
    model = evaluation_set.model
    classify = bool(model.classes)
    targets = evaluation_set.targets
    answers = (
        map(model.answers_of, model.staged(evaluation_set.values))
        if model.is_additive
        else (model.as_answers(tree.answers(evaluation_set.values)) for tree in model.trees)
    )
    misses = np.empty((len(model.trees) // model.trees_per_round, len(targets)))
    for index, answer in enumerate(answers):
        cancel.check()
        misses[index] = np.where(evaluation_set.counted[index], misses_of(answer, targets, classify), np.nan)
    return misses, misses_of(model.answers_of(evaluation_set.predict(cancel)), targets, classify)
