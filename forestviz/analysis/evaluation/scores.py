"""Every score, each with a 95% interval for the chance in which rows were judged."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.analysis.evaluation.standard_errors import jackknife, standard_error
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import class_weights, shown_class
from forestviz.analysis.scoring.scores import (
    AUC,
    AVERAGE_PRECISION,
    BALANCED_ERROR,
    BRIER,
    COST,
    ERROR_RATE,
    LOG_LOSS,
    MAE,
    MSE,
    R2,
    RMSE,
    Score,
)
from forestviz.kernels.losses import LEAST_PROBABILITY
from forestviz.kernels.structs import Array
from forestviz.model.arrays import root_mean_square

_Z = 1.959963984540054
_JACKKNIFE_CELLS = 1_000_000


class Estimate(NamedTuple):
    value: float
    low: float = math.nan  # NaN where the rows cannot give an interval.
    high: float = math.nan

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


_UNKNOWN = Estimate(math.nan)


@dataclass(frozen=True, eq=False)
class Scores:
    evaluated: EvaluatedRows
    estimates: dict[Score, Estimate]
    label: int = 0  # The class that the next two are of.
    recall: Estimate = _UNKNOWN
    precision: Estimate = _UNKNOWN
    n_sure_misses: int = 0  # Rows whose true class got a probability of 0.
    constant: int = 0  # With costs: the cheapest class to give every row, by the training rows.
    constant_cost: Estimate = _UNKNOWN


def scores_of(evaluated: EvaluatedRows, class_name: str | None = None) -> Scores:
    """Recall and precision are of the class with that name, or else of the rarest."""
    shares = evaluated.weights / evaluated.weights.sum()
    if not evaluated.classes:
        return _number_scores(evaluated, shares)
    scores = _class_scores(evaluated, shares, shown_class(evaluated.dataset, class_name))
    return _with_costs(scores, shares) if evaluated.decision.costs else scores


def _with_costs(scores: Scores, shares: Array) -> Scores:
    evaluated, decision = scores.evaluated, scores.evaluated.decision
    constant = decision.for_guess.classes_of(class_weights(evaluated.dataset))
    own, guessed = (
        _mean_loss(float(shares @ costs), costs, shares)
        for costs in (evaluated.costs, decision.costs_of(constant, evaluated.targets))
    )
    return replace(
        scores, estimates=scores.estimates | {COST: own}, constant=int(constant), constant_cost=guessed
    )


def _class_scores(evaluated: EvaluatedRows, shares: Array, label: int) -> Scores:
    scored, errors = evaluated.scored, _error_rates(evaluated, evaluated.targets)
    log_losses = np.abs(np.log(np.clip(scored.true_probabilities, LEAST_PROBABILITY, 1)))
    error = _wilson(ERROR_RATE.measure(scored), 1 / float(shares @ shares))
    estimates = {
        ERROR_RATE: error,
        BALANCED_ERROR: _mean_of_rates(BALANCED_ERROR.measure(scored), list(errors.values())),
        **_on_logit_scale(scored, [AUC, AVERAGE_PRECISION]),
        BRIER: _mean_loss(BRIER.measure(scored), scored.brier_losses, shares),
        LOG_LOSS: _mean_loss(LOG_LOSS.measure(scored), log_losses, shares),
    }
    recall = errors.get(label, _UNKNOWN).complement()
    precision = _error_rates(evaluated, evaluated.answers).get(label, _UNKNOWN).complement()
    n_sure_misses = int(np.count_nonzero(scored.true_probabilities == 0))
    return Scores(evaluated, estimates, label, recall, precision, n_sure_misses)


def _number_scores(evaluated: EvaluatedRows, shares: Array) -> Scores:
    scored = evaluated.scored
    rmse = RMSE.measure(scored)
    squares = np.square(evaluated.misses / (rmse or 1))  # Over their mean.
    mse = _on_log_scale(MSE.measure(scored), squares, shares)
    r2 = Estimate(R2.measure(scored))
    if not math.isnan(r2.value):
        deviations = evaluated.targets - shares @ evaluated.targets
        influences = squares - np.square(deviations / root_mean_square(deviations, shares))
        r2 = _on_log_scale(1 - r2.value, influences, shares).complement()
    mae = _mean_loss(MAE.measure(scored), np.abs(evaluated.misses), shares)
    return Scores(evaluated, {RMSE: _on_log_scale(rmse, squares / 2, shares), MAE: mae, R2: r2, MSE: mse})


def _error_rates(evaluated: EvaluatedRows, labels: Array) -> dict[int, Estimate]:
    """Among the rows that have each of those labels, which are the true ones or the given ones."""
    weights = evaluated.weights / evaluated.weights.max()  # Their squares must not overflow.
    totals, missed, squares = (np.bincount(labels, weights * each) for each in (1, evaluated.misses, weights))
    return {
        label: _wilson(missed[label] / totals[label], totals[label] ** 2 / squares[label])
        for label in np.flatnonzero(squares).tolist()
    }


def _wilson(share: float, n_rows: float) -> Estimate:
    pull = _Z**2 / n_rows
    centre, reach = share + pull / 2, math.sqrt(pull * share * max(1 - share, 0) + pull**2 / 4)
    return Estimate(share, max(0.0, (centre - reach) / (1 + pull)), min(1.0, (centre + reach) / (1 + pull)))


def _mean_of_rates(mean: float, rates: list[Estimate]) -> Estimate:
    """The rates are independent, so their distances to each end add as squares."""
    below = math.hypot(*(rate.value - rate.low for rate in rates))
    above = math.hypot(*(rate.high - rate.value for rate in rates))
    return Estimate(mean, max(0.0, mean - below / len(rates)), min(1.0, mean + above / len(rates)))


def _mean_loss(mean: float, losses: Array, shares: Array) -> Estimate:
    return _on_log_scale(mean, losses / (mean or 1), shares)


def _on_log_scale(value: float, influences: Array, shares: Array) -> Estimate:
    """The delta method, given each row's influence on log(value), which is less skewed than the value."""
    freedom = max(1 / float(shares @ shares) - 1, 1)
    factor = math.exp(_students_t(freedom) * standard_error(influences, shares))
    return Estimate(value, value / factor, value * factor)


def _on_logit_scale(scored: Predictions, scores: list[Score]) -> dict[Score, Estimate]:
    """For scores from 0 to 1 that are not a mean over rows."""
    from scipy.special import expit, logit  # Slow to load, so not on the window's thread.

    # More groups give a steadier interval, and each costs a pass over the rows.
    n_groups = min(int(np.clip(_JACKKNIFE_CELLS // scored.outputs.size, 10, 50)), len(scored.targets))
    estimates = {}
    for score, spread in zip(scores, jackknife(scored, scores, n_groups), strict=True):
        value = score.measure(scored)
        estimates[score] = Estimate(value)
        if 0 < value < 1 and spread > 0:
            reach = _students_t(n_groups - 1) * spread / (value * (1 - value))
            estimates[score] = Estimate(value, *expit(logit(value) + np.array([-reach, reach])).tolist())
    return estimates


def _students_t(freedom: float) -> float:
    from scipy.special import stdtrit  # Slow to load, so not on the window's thread.

    return float(stdtrit(freedom, 0.975))
