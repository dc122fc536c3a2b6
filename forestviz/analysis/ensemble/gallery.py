"""Every tree's size, scores and distance from the ensemble, to sort them by."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.evaluation.exam import answers_of, fairest_exam, misses_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.pace import Pace
from forestviz.analysis.scoring.scores import N_COLUMNS
from forestviz.kernels.records import Array
from forestviz.learn.arrays import root_mean_square
from forestviz.learn.workers import Cancel


@dataclass(frozen=True, eq=False)
class Gallery:
    """The arrays are by tree. Until a tree is reached, its size is 0 and its disagreement is NaN."""

    n_nodes: Array
    scores: Array  # A score table. NaN for gradient boosting, whose trees predict no target.
    disagreements: Array  # The share of votes that differ from the ensemble's, or the RMS difference.
    typical: int | None  # The tree that disagrees least; the smallest of equals.
    role: str
    note: str
    progress: float


def gallery_of(run: Run, cancel: Cancel) -> Iterator[Gallery]:
    model, exam, pace = run.model, fairest_exam(run, cancel), Pace()
    n_trees, classify, predicts = len(model.trees), bool(model.classes), model.settings.learner != "gradient"
    sizes, gaps = np.zeros(n_trees, np.int64), np.full(n_trees, np.nan)
    scores = np.full((n_trees, N_COLUMNS), np.nan)
    if predicts:
        # Not a copy, so that it gains the scores that are filled in later.
        scores = np.atleast_2d((run.curves.own or run.curves.score)[exam.role])
        agreed = answers_of(exam.predict(cancel), classify)
    for index, tree in enumerate(model.trees):
        cancel.check()
        sizes[index] = tree.n_nodes
        if predicts and exam.counted[index].any():
            misses = misses_of(tree.answers(exam.values), agreed, classify)
            weights = exam.weights * exam.counted[index]
            gaps[index] = (
                np.average(misses, weights=weights) if classify else root_mean_square(misses, weights)
            )
        if index + 1 == n_trees or pace.is_due():
            typical = None if np.isnan(gaps).all() else int(np.lexsort((sizes, gaps))[0])
            shown, note = gaps.copy(), exam.note if predicts else ""
            progress = (index + 1) / n_trees
            yield Gallery(sizes.copy(), scores, shown, typical, exam.role, note, progress)
