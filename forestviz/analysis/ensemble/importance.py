"""How much each column matters: by the impurity that it removes, and by the harm of shuffling it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from forestviz.analysis.ensemble.swapping import BLOCK_CELLS, adds_leaves, predict_swapped
from forestviz.analysis.evaluation.exam import Exam, answers_of, misses_of, set_exam
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.pace import Pace
from forestviz.kernels.records import Array
from forestviz.learn.draws import key_for, uniform
from forestviz.learn.model import Model
from forestviz.learn.workers import Cancel, in_order

_WORK = 1_000_000_000  # Roughly, in steps down a tree.
_STEPS = 50  # What a tree costs for one row and repeat.
_MOST_ROWS, _LEAST_ROWS = 20_000, 200
_BLOCK_ROWS, _LEAST_BLOCK_ROWS = 2048, 64
_NO_ROWS = "The model trained on every row, so shuffling cannot be judged. Hold out some rows for testing."


@dataclass(frozen=True, eq=False)
class Importance:
    """The arrays are by column."""

    impurity: Array  # Shares that add up to 1, from the training rows.
    impurity_spread: Array  # Their standard deviation over the trees.
    rises: Array  # (columns, repeats): in error rate or MSE. There are no repeats if no row can judge them.
    ranking: Array  # The columns, most important first.
    error: float  # Before shuffling; NaN without repeats.
    rows: Array  # Those judged so far.
    role: str
    note: str
    progress: float

    @property
    def permutation(self) -> Array | None:
        return self.rises.mean(axis=1) if self.rises.size else None


def importance_of(run: Run, cancel: Cancel, n_repeats: int = 5) -> Iterator[Importance]:
    """Each result takes in more rows, for every column."""
    model, role, pace = run.model, run.curves.fairest_role, Pace()
    impurity, spread, used = _by_impurity(model, cancel)
    no_rises, ranking = np.empty((len(impurity), 0)), np.argsort(-impurity, kind="stable")
    result = Importance(impurity, spread, no_rises, ranking, np.nan, np.arange(0), role, _NO_ROWS, 1.0)
    if role == TRAINING:
        yield result
        return

    exam = _affordable_exam(run, len(used), n_repeats, cancel)
    n_rows = len(exam.rows)
    # One more order for the rows themselves, so that the first blocks are a fair sample.
    order, *shuffles = (np.argsort(uniform(key_for(0, "shuffle", n), n_rows)) for n in range(1 + n_repeats))
    per_row = n_repeats * max(len(used) * max(len(model.classes), 1), len(model.schema))
    step = min(max(BLOCK_CELLS // per_row, _LEAST_BLOCK_ROWS), _BLOCK_ROWS)
    blocks = np.array_split(order, -(-n_rows // step))
    shuffle = partial(_harm, exam, used, np.transpose(shuffles), adds_leaves(exam), cancel)
    error, harms, n_done = 0.0, np.zeros((2, len(impurity), n_repeats)), 0
    with closing(in_order(shuffle, blocks, model.settings.n_jobs)) as results:
        for block, (block_error, block_harms) in zip(blocks, results, strict=True):
            error, n_done = error + block_error, n_done + len(block)
            harms[:, used] += block_harms
            if n_done == n_rows or pace.is_due():
                done = np.sort(order[:n_done])
                weight = exam.weights[done].sum()
                rises, doubts = harms / weight
                yield replace(
                    result,
                    rises=rises,
                    ranking=_rank(rises.mean(axis=1), doubts.mean(axis=1), impurity),
                    error=error / weight,
                    rows=exam.rows[done],
                    note=exam.note,
                    progress=n_done / n_rows,
                )


def _by_impurity(model: Model, cancel: Cancel) -> tuple[Array, Array, Array]:
    """The mean and the deviation over trees of each column's share, and the columns that are split on."""
    moments, is_used = np.zeros((3, len(model.schema))), np.zeros(len(model.schema), np.bool_)
    for tree, say in zip(model.trees, model.says, strict=True):
        cancel.check()
        structure = tree.structure()
        is_used[tree.nodes["feature"][structure.sizes > 1]] = True
        gains = np.bincount(tree.nodes["feature"], tree.gains(structure), len(is_used))
        if total := gains.sum():
            weight = say * total if model.settings.learner == "gradient" else say  # As `Model.importances`.
            moments += weight * (gains / total) ** np.arange(3)[:, None]
    mean, square = moments[1:] / (moments[0, 0] or 1)
    return mean, np.sqrt(np.maximum(square - mean**2, 0)), np.flatnonzero(is_used)


def _affordable_exam(run: Run, n_used: int, n_repeats: int, cancel: Cancel) -> Exam:
    def exam_costing(n_trees: int) -> Exam:
        most_rows = _WORK // (n_repeats * (n_used * run.model.width + _STEPS * n_trees))
        most_rows = min(max(most_rows, _LEAST_ROWS), _MOST_ROWS)
        return set_exam(run.problem, run.model, run.curves.fairest_role, most_rows, cancel)

    exam = exam_costing(len(run.model.trees))
    return exam if adds_leaves(exam) else exam_costing(len(run.model.trees) * max(n_used, 1))


def _harm(
    whole: Exam, features: Array, donors: Array, by_detours: bool, cancel: Cancel, block: Array
) -> tuple[float, Array]:
    """Weighted sums over a block of rows: of its error, and of two harms by column and repeat.

    The harms are the rise in error, and the fall in the probability of the true class.
    """
    exam, n_repeats, classify = whole.part(block), donors.shape[1], bool(whole.model.classes)
    targets, harms = exam.targets[:, None], []
    n_cells = len(block) * len(features) * n_repeats * whole.model.width
    for group in np.array_split(features, 1 + n_cells // (2 * BLOCK_CELLS)):
        swaps = whole.values[donors[block][:, None], group[:, None]]
        predictions = predict_swapped(exam, group, swaps, by_detours, cancel)
        errors = misses_of(answers_of(predictions, classify), targets, classify) ** 2
        doubts = -predictions[np.arange(len(block)), :, exam.targets.astype(np.intp)] if classify else errors
        harms.append([exam.weights @ (each[:, 1:] - each[:, :1]) for each in (errors, doubts)])
    return float(exam.weights @ errors[:, 0]), np.concatenate(harms, axis=1).reshape(2, -1, n_repeats)


def _rank(rises: Array, doubts: Array, impurity: Array) -> Array:
    """Error rates move by whole rows and often tie. Probabilities are finer; impurity settles the rest."""
    rounded = np.round(rises / (np.abs(rises).max() or 1), 10)
    return np.lexsort((-impurity, -doubts, -rounded))
