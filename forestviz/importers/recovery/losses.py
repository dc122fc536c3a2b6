"""Each library's losses: a row's residual, which is minus its gradient, and its hessian.

They keep the precision of the raw scores, so that XGBoost's round in float32 as its own do.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.parameters import number
from forestviz.kernels.structs import Array
from forestviz.learn.objectives import quantiles

# From the targets and one output's raw scores. For `softmax`, from 1 or 0 and that output's probabilities.
Loss = Callable[[Array, Array], tuple[Array, Any]]


def squared(targets: Array, raw: Array) -> tuple[Array, Any]:
    return targets - raw, 1


def _logistic(targets: Array, raw: Array, slope: float = 1.0) -> tuple[Array, Any]:
    shares = 1 / (1 + np.exp(-raw))
    return slope * (targets - shares), slope**2 * shares * (1 - shares)


def _softmax(targets: Array, shares: Array, factor: float = 1.0) -> tuple[Array, Any]:
    return targets - shares, factor * shares * (1 - shares)


def _exponential(targets: Array, raw: Array) -> tuple[Array, Any]:
    """scikit-learn's raw score is half of the log odds."""
    signs = 2 * targets - 1
    return signs * np.exp(-signs * raw / 2), 1


def _poisson(targets: Array, raw: Array, damping: float = 0.0) -> tuple[Array, Any]:
    return targets - np.exp(raw), np.exp(raw + damping)


def _tweedie(targets: Array, raw: Array, power: float) -> tuple[Array, Any]:
    """A power of 2 is the gamma loss."""
    seen, expected = targets * np.exp((1 - power) * raw), np.exp((2 - power) * raw)
    return seen - expected, (2 - power) * expected - (1 - power) * seen


def _sign(targets: Array, raw: Array) -> tuple[Array, Any]:
    return np.sign(targets - raw), 1


def _percentage(targets: Array, raw: Array) -> tuple[Array, Any]:
    return np.sign(targets - raw) / np.maximum(np.abs(targets), 1), 1


def _pinball(
    targets: Array, raw: Array, share: float, hit_is_low: bool, size: float = 1.0
) -> tuple[Array, Any]:
    is_low = targets >= raw if hit_is_low else targets > raw
    return size * np.where(is_low, share, share - 1), 1


def _huber(targets: Array, raw: Array, limit: float) -> tuple[Array, Any]:
    return np.clip(targets - raw, -limit, limit), 1


def _huber_by_quantile(targets: Array, raw: Array, share: float, weights: Array) -> tuple[Array, Any]:
    return _huber(targets, raw, quantiles(np.abs(targets - raw), weights, min(max(share, 0), 1))[0])


def _pseudo_huber(targets: Array, raw: Array, slope: float) -> tuple[Array, Any]:
    scales = np.sqrt(1 + np.square((targets - raw) / slope))
    return (targets - raw) / scales, scales**-3


def _fair(targets: Array, raw: Array, scale: float) -> tuple[Array, Any]:
    shrinks = scale / (np.abs(targets - raw) + scale)
    return (targets - raw) * shrinks, shrinks**2


def _squared_log(targets: Array, raw: Array) -> tuple[Array, Any]:
    raw = np.maximum(raw, -1 + 1e-6)
    misses = np.log1p(targets) - np.log1p(raw)
    return misses / (raw + 1), np.maximum((misses + 1) / np.square(raw + 1), 1e-6)


def objective_of(provenance: Provenance) -> str:
    return str(provenance.parameters.get("objective", provenance.parameters.get("loss")))


def loss_of(provenance: Provenance, n_outputs: int, weights: Array) -> Loss | None:
    """None for one that is not known, such as a user's own."""
    get = partial(number, provenance)
    losses: dict[str, Loss]
    if provenance.method is Method.XGBOOST:
        losses = {
            **dict.fromkeys(("reg:squarederror", "reg:linear"), squared),
            "reg:squaredlogerror": _squared_log,
            "reg:pseudohubererror": partial(_pseudo_huber, slope=get("huber_slope", 1)),
            "reg:absoluteerror": _sign,
            "reg:quantileerror": partial(_pinball, share=get("quantile_alpha", math.nan), hit_is_low=False),
            "reg:gamma": partial(_tweedie, power=2),
            "reg:tweedie": partial(_tweedie, power=get("tweedie_variance_power", 1.5)),
            "count:poisson": partial(_poisson, damping=get("max_delta_step", 0.7)),
            **dict.fromkeys(("reg:logistic", "binary:logistic", "binary:logitraw"), _logistic),
            **dict.fromkeys(("multi:softprob", "multi:softmax"), partial(_softmax, factor=2)),
        }
    elif provenance.method is Method.LIGHTGBM:
        losses = {
            "regression": squared,
            "regression_l1": _sign,
            "huber": partial(_huber, limit=get("alpha", 0.9)),
            "fair": partial(_fair, scale=get("fair_c", 1)),
            "quantile": partial(_pinball, share=get("alpha", 0.9), hit_is_low=False),
            "mape": _percentage,
            "poisson": partial(_poisson, damping=get("poisson_max_delta_step", 0.7)),
            "gamma": partial(_tweedie, power=2),
            "tweedie": partial(_tweedie, power=get("tweedie_variance_power", 1.5)),
            "binary": partial(_logistic, slope=get("sigmoid", 1)),
            "cross_entropy": _logistic,
            "multiclass": partial(_softmax, factor=n_outputs / max(n_outputs - 1, 1)),
        }
    else:
        share = get("quantile" if provenance.method is Method.HISTOGRAM_BOOSTING else "alpha", 0.9)
        losses = {
            "squared_error": squared,
            "absolute_error": partial(_pinball, share=0.5, hit_is_low=True, size=2),
            "huber": partial(_huber_by_quantile, share=share, weights=weights),
            "quantile": partial(_pinball, share=share, hit_is_low=True),
            "poisson": _poisson,
            "gamma": partial(_tweedie, power=2),
            "exponential": _exponential,
            "log_loss": _logistic if n_outputs == 1 else _softmax,
        }
    return losses.get(objective_of(provenance))
