"""The score that is shown for each single tree."""

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import ERROR_RATE, Score
from forestviz.gui.store.state import WEIGHTED, State
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.metrics import role_score
from forestviz.text.language import tr


def tree_scores(state: State, run: Run) -> tuple[Array, Score, str]:
    """A value for each tree, the score to print it as, and what it is."""
    score, measure = state.score_for(run), state.shown_measure
    if measure == WEIGHTED:
        meaning = (
            tr("weighted error on training rows")
            if run.dataset.classes
            else tr("weighted loss on training rows")
        )
        return np.array(run.round_errors), ERROR_RATE, meaning
    if measure:
        return score.of(run.curves.own[measure]), score, role_score(measure, score)
    role = run.curves.fairest_role
    if run.model.is_single_tree:
        return score.of(run.curves.score[role][None]), score, role_score(role, score)
    values = np.repeat(score.of(run.curves.whole[role]), run.model.trees_per_round)
    return values, score, tr("{score} of the model after this round", score=role_score(role, score))
