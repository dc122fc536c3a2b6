"""Which trial to keep: the simplest of those that the evidence cannot tell from the best."""

from collections.abc import Sequence

from forestviz.analysis.evaluation.standard_errors import jackknife_error
from forestviz.analysis.tuning.trial import Trial


def difference_error(one: Trial, other: Trial) -> float:
    """The standard error of the difference in score. It is paired, since both predict the same rows."""
    return float(jackknife_error(one.left_out_losses - other.left_out_losses))


def equals_of_best(trials: Sequence[Trial]) -> list[Trial]:
    """The first trial is of the current model, and none that scores below it counts."""
    best = min(trials, key=lambda trial: trial.loss)
    return [
        trial
        for trial in trials
        if trial is best or trial.loss <= min(trials[0].loss, best.loss + _margin(trial, best))
    ]


def _margin(trial: Trial, best: Trial) -> float:
    error = difference_error(trial, best)
    return error if error > 0 else 0.0  # It is NaN where some rows cannot give the score.


def simplest_of_best(trials: Sequence[Trial]) -> Trial:
    return min(equals_of_best(trials), key=lambda trial: (trial.n_leaves, trial.loss))
