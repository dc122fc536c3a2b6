"""The raw scores that boosting starts from, as a library works them out from the training rows."""

import numpy as np

from forestviz.importers.provenance import Provenance
from forestviz.importers.recovery.losses import objective_of
from forestviz.importers.recovery.parameters import number
from forestviz.kernels.structs import Array

_LEAST_SHARE = 1e-15


def lightgbm_start(provenance: Provenance, targets: Array, weights: Array, n_outputs: int) -> Array:
    """LightGBM adds this to its first trees, and keeps no other record of it."""
    objective = objective_of(provenance)
    if not number(provenance, "boost_from_average", 1):
        return np.zeros(n_outputs)
    if objective == "multiclass":
        shares = np.bincount(targets.astype(np.intp), weights, n_outputs) / weights.sum()
        return np.asarray(np.log(np.maximum(shares, _LEAST_SHARE)))
    start = np.average(targets, weights=weights)
    if objective in ("binary", "cross_entropy"):
        share = np.clip(start, _LEAST_SHARE, 1 - _LEAST_SHARE)
        start = np.log(share / (1 - share))
    elif objective in ("poisson", "gamma", "tweedie"):
        start = np.log(start)
    elif objective == "mape":
        start = _weighted_percentile(
            targets, (weights / np.maximum(np.abs(targets), 1)).astype(np.float32), 0.5
        )
    elif objective in ("regression_l1", "quantile"):
        share = min(max(number(provenance, "alpha", 0.9), 0), 1) if objective == "quantile" else 0.5
        share = float(np.float32(share))
        is_weighted = (weights != 1).any()
        start = _weighted_percentile(targets, weights, share) if is_weighted else np.quantile(targets, share)
        start = np.float32(start)
    return np.array([start], np.float64)


def _weighted_percentile(targets: Array, weights: Array, share: float) -> np.float32:
    """It interpolates only across a row that weighs 1 or more."""
    order = np.argsort(targets, kind="stable")
    reached = np.cumsum(weights[order], dtype=np.float64)
    goal = share * reached[-1]
    place = min(int(np.searchsorted(reached, goal, "right")), len(order) - 1)
    if place in (0, len(order) - 1):
        return np.float32(targets[order[place]])
    span = slice(place - 1, place + 1)
    is_wide = reached[place] - reached[place - 1] >= 1
    return np.float32(
        np.interp(goal, reached[span], targets[order[span]]) if is_wide else targets[order[place - 1]]
    )
