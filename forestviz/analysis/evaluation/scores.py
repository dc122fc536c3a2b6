"""Headline scores, each with a 95% interval for the chance in which rows were judged."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.judged import Judged
from forestviz.kernels.losses import LEAST_PROBABILITY
from forestviz.kernels.records import Array
from forestviz.table.wording import plural

_Z = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float  # NaN where the rows cannot give an interval.
    high: float


@dataclass(frozen=True, eq=False)
class Scores:
    role: str
    n_rows: int
    estimates: dict[str, Estimate]  # Accuracy and log loss; or MSE, RMSE, MAE and R².
    note: str


def scores_of(judged: Judged) -> Scores:
    shares = judged.weights / judged.weights.sum()
    estimates = _class_scores(judged, shares) if judged.classes else _number_scores(judged, shares)
    return Scores(judged.role, len(shares), estimates, f"{judged.note} {_sure_misses(judged)}".strip())


def _true_chances(judged: Judged) -> Array:
    return np.asarray(judged.predictions[np.arange(len(judged.rows)), judged.targets])


def _sure_misses(judged: Judged) -> str:
    if not judged.classes:
        return ""
    count = np.count_nonzero(_true_chances(judged) == 0)
    rows = plural(count, "row")
    return f"The true class got no chance at all on {rows}, which inflates log loss." if count else ""


def standard_error(values: Array, shares: Array) -> float:
    """Of the mean of the values, given weights that add up to 1."""
    if len(values) < 2:
        return math.nan
    return math.sqrt(np.square(shares * (values - shares @ values)).sum() * len(values) / (len(values) - 1))


def _class_scores(judged: Judged, shares: Array) -> dict[str, Estimate]:
    chances = _true_chances(judged)
    return {
        "Accuracy": _wilson(max(0.0, 1 - float(shares @ judged.misses)), 1 / float(shares @ shares)),
        "Log loss": _mean_loss(np.abs(np.log(np.clip(chances, LEAST_PROBABILITY, 1))), shares),
    }


def _number_scores(judged: Judged, shares: Array) -> dict[str, Estimate]:
    squares, deviations = judged.misses**2, (judged.targets - shares @ judged.targets) ** 2
    mse, variance = _mean_loss(squares, shares), float(shares @ deviations)
    r2 = Estimate(math.nan, math.nan, math.nan)
    if np.ptp(judged.targets) > 0 and variance > 0:
        influences = squares / (mse.value or 1) - deviations / variance
        unexplained = _on_log_scale(mse.value / variance, influences, shares)
        r2 = Estimate(1 - unexplained.value, 1 - unexplained.high, 1 - unexplained.low)
    mae = _mean_loss(np.abs(judged.misses), shares)
    return {"MSE": mse, "RMSE": Estimate(*map(math.sqrt, mse)), "MAE": mae, "R²": r2}


def _wilson(share: float, n_rows: float) -> Estimate:
    pull = _Z**2 / n_rows
    centre, reach = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return Estimate(share, max(0.0, (centre - reach) / (1 + pull)), min(1.0, (centre + reach) / (1 + pull)))


def _mean_loss(losses: Array, shares: Array) -> Estimate:
    mean = float(shares @ losses)
    return _on_log_scale(mean, losses / (mean or 1), shares)


def _on_log_scale(value: float, influences: Array, shares: Array) -> Estimate:
    """The delta method, given each row's influence on log(value), which is less skewed than the value."""
    from scipy.special import stdtrit  # Slow to load, so not on the window's thread.

    freedom = max(1 / float(shares @ shares) - 1, 1)
    factor = math.exp(stdtrit(freedom, 0.975) * standard_error(influences, shares))
    return Estimate(value, value / factor, value * factor)
