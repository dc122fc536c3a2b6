"""How much each column matters: by the impurity that it removes, and by the harm of shuffling it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from forestviz.analysis.ensemble.perturbation import BLOCK_CELLS, adds_leaves, predict_perturbed
from forestviz.analysis.evaluation.evaluation_set import EvaluationSet, evaluation_set_of
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import ranking_score
from forestviz.analysis.scoring.rarity import predictions_at
from forestviz.analysis.scoring.scores import BRIER, Score
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import key_for, uniform
from forestviz.model.impurity_importance import impurity_importance
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages
from forestviz.workers import Cancel, in_order

_WORK = 1_000_000_000  # Roughly, in steps down a tree.
_STEPS = 50  # What a tree costs for one row and repeat.
_MOST_ROWS, _LEAST_ROWS = 20_000, 200
_BLOCK_ROWS, _LEAST_BLOCK_ROWS = 2048, 64
_GROUP_CELLS = 8 * BLOCK_CELLS  # The predictions that are held at a time.
_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Importance:
    """The arrays are by column."""

    impurity: Array  # Shares that add up to 1, from the training rows.
    impurity_spread: Array  # Their standard deviation over the trees.
    score: Score
    harms: Array  # (columns, repeats): how much worse the score gets. No repeats if no row can judge them.
    ranking: Array  # The columns that have been measured, most important first.
    baseline: float  # The score before shuffling; NaN without repeats.
    rows: Array
    role: str
    notes: tuple[Fact, ...]
    progress: float

    @property
    def permutation(self) -> Array | None:
        return self.harms.mean(axis=1) if self.harms.size else None


def importance_of(run: Run, cancel: Cancel, n_repeats: int = 5, key: str = "") -> Iterator[Importance]:
    """By the score with that `key`. Each result takes in more columns, the likeliest to matter first."""
    model = run.model
    role = run.curves.fairest_role
    throttle = Throttle()
    score = ranking_score(run.dataset, key)
    impurity, spread, is_used = impurity_importance(model, cancel)
    used = np.flatnonzero(is_used)
    no_harms = np.empty((len(impurity), 0))
    ranking = np.argsort(-impurity, kind="stable")
    result = Importance(impurity, spread, score, no_harms, ranking, np.nan, np.arange(0), role, (), 1.0)
    if role == TRAINING:
        yield replace(result, notes=(messages.no_rows_to_shuffle(),))
        return

    evaluation_set = _affordable_evaluation_set(run, len(used), n_repeats, cancel)
    if score.key != key and model.classes and np.ptp(evaluation_set.targets) == 0:  # AUC needs two classes.
        score = BRIER
    n_rows = len(evaluation_set.rows)
    by_perturbations = adds_leaves(evaluation_set)
    shuffles = [np.argsort(uniform(key_for(0, "shuffle", 1 + n), n_rows)) for n in range(n_repeats)]
    # Error rates move by whole rows and often tie. Probabilities are finer, so they settle ties.
    scores = [score, BRIER if model.classes else score]
    harms = np.zeros((len(scores), len(impurity), n_repeats))
    waiting = ranking[np.isin(ranking, used)]
    group_size = max(1, _GROUP_CELLS // (n_rows * n_repeats * model.n_totals))
    for _ in range(0, max(len(used), 1), group_size):  # Once even if no column is used.
        group, waiting = waiting[:group_size], waiting[group_size:]
        outputs = _shuffled_outputs(evaluation_set, group, np.transpose(shuffles), by_perturbations, cancel)
        values = _measure(evaluation_set, outputs, scores, cancel)
        if np.isnan(values[0, 0]):
            yield replace(result, notes=(messages.score_undefined_on_rows(role, score.noun_message),))
            return
        for harm, each, (before, *after) in zip(harms, scores, values, strict=True):
            harm[group] = each.as_loss(np.reshape(after, (-1, n_repeats)) - before)
        if not len(waiting) or throttle.is_due():
            ranked = _rank(harms[0].mean(axis=1), harms[1].mean(axis=1), impurity)
            yield replace(
                result,
                score=score,
                harms=harms[0].copy(),
                ranking=ranked[~np.isin(ranked, waiting)],
                baseline=float(values[0, 0]),
                rows=evaluation_set.rows,
                notes=evaluation_set.notes,
                progress=1 - len(waiting) / max(len(used), 1),
            )


def _affordable_evaluation_set(run: Run, n_used: int, n_repeats: int, cancel: Cancel) -> EvaluationSet:
    def evaluation_set_costing(n_trees: int) -> EvaluationSet:
        most_rows = _WORK // (n_repeats * (n_used * run.model.n_totals + _STEPS * n_trees))
        most_rows = min(
            max(most_rows, _LEAST_ROWS), _MOST_ROWS, _GROUP_CELLS // (n_repeats * run.model.n_totals)
        )
        return evaluation_set_of(run, run.curves.fairest_role, most_rows, cancel)

    evaluation_set = evaluation_set_costing(len(run.model.trees))
    return (
        evaluation_set
        if adds_leaves(evaluation_set)
        else evaluation_set_costing(len(run.model.trees) * max(n_used, 1))
    )


def _shuffled_outputs(
    evaluation_set: EvaluationSet, features: Array, donors: Array, by_perturbations: bool, cancel: Cancel
) -> Array:
    """(1 + features × repeats, rows, outputs). The first predictions are with nothing shuffled.

    `donors` is (rows, repeats): the row that each takes its value from.
    """
    model, (n_rows, n_repeats) = evaluation_set.model, donors.shape
    outputs = np.empty((1 + len(features) * n_repeats, n_rows, len(model.classes) or 1))

    def predict(block: Array) -> None:
        swaps = evaluation_set.values[donors[block][:, None], features[:, None]]
        predictions = predict_perturbed(evaluation_set.part(block), features, swaps, by_perturbations, cancel)
        # Adding and taking away leaves a little rounding, which would break the ties that AUC counts.
        outputs[:, block] = (predictions.round(_DECIMALS) if model.classes else predictions).swapaxes(0, 1)

    per_row = max(len(outputs) * model.n_totals, n_repeats * len(model.schema))
    step = min(max(BLOCK_CELLS // per_row, _LEAST_BLOCK_ROWS), _BLOCK_ROWS)
    blocks = np.array_split(np.arange(n_rows), -(-n_rows // step))
    list(in_order(predict, blocks, evaluation_set.n_jobs))
    return outputs


def _measure(evaluation_set: EvaluationSet, outputs: Array, scores: list[Score], cancel: Cancel) -> Array:
    """(scores, cases), for each case along the first axis of `outputs`."""
    unshuffled = predictions_at(
        evaluation_set.dataset, evaluation_set.rows, outputs[0], evaluation_set.model.decision
    )

    def measure(case: Array) -> list[float]:
        cancel.check()
        predictions = replace(unshuffled, outputs=case)
        return [score.measure(predictions) for score in scores]

    return np.transpose([measure(case) for case in outputs])


def _rank(harms: Array, finer_harms: Array, impurity: Array) -> Array:
    rounded = np.round(harms / (np.abs(harms).max() or 1), 10)
    return np.lexsort((-impurity, -finer_harms, -rounded))
