"""Every tree's size, scores and distance from the ensemble, to sort them by."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import fairest_evaluation_set, misses_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import N_COLUMNS
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.model.arrays import root_mean_square
from forestviz.text.facts import Fact
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class Gallery:
    """The arrays are by tree. Until a tree is reached, its size is 0 and its disagreement is NaN."""

    n_nodes: Array
    scores: Array  # A score table. NaN for gradient boosting, whose trees predict no target.
    disagreements: Array  # The share of votes that differ from the ensemble's, or the RMS difference.
    typical: int | None  # The tree that disagrees least; the smallest of equals.
    role: str
    notes: tuple[Fact, ...]
    progress: float


def gallery_of(run: Run, cancel: Cancel) -> Iterator[Gallery]:
    model = run.model
    evaluation_set = fairest_evaluation_set(run, cancel)
    throttle = Throttle()
    n_trees = len(model.trees)
    classify = bool(model.classes)
    predicts = not model.is_additive
    sizes = np.zeros(n_trees, np.int64)
    gaps = np.full(n_trees, np.nan)
    scores = np.full((n_trees, N_COLUMNS), np.nan)
    if predicts:
        # Not a copy, so that it gains the scores that are filled in later.
        scores = np.atleast_2d((run.curves.own or run.curves.score)[evaluation_set.role])
        agreed = model.answers_of(evaluation_set.predict(cancel))
    for index, tree in enumerate(model.trees):
        cancel.check()
        sizes[index] = tree.n_nodes
        if predicts and evaluation_set.counted[index].any():
            misses = misses_of(model.as_answers(tree.answers(evaluation_set.values)), agreed, classify)
            weights = evaluation_set.weights * evaluation_set.counted[index]
            gaps[index] = (
                np.average(misses, weights=weights) if classify else root_mean_square(misses, weights)
            )
        if index + 1 == n_trees or throttle.is_due():
            typical = None if np.isnan(gaps).all() else int(np.lexsort((sizes, gaps))[0])
            notes = evaluation_set.notes if predicts else ()
            progress = (index + 1) / n_trees
            yield Gallery(sizes.copy(), scores, gaps.copy(), typical, evaluation_set.role, notes, progress)
