"""Read a provenance's parameters. Any of them may be absent, and one from a file may be of any type."""

import math

import numpy as np

from forestviz.importers.provenance import Provenance
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training

_UNSET = (None, False, 0, "", "()", "[]", ())


def number(provenance: Provenance, name: str, default: float) -> float:
    value = provenance.parameters.get(name)
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else default


def seed(provenance: Provenance, name: str) -> int | None:
    value = provenance.parameters.get(name)
    return value if isinstance(value, int) and 0 <= value < 2**32 else None


def is_set(provenance: Provenance, name: str) -> bool:
    value = provenance.parameters.get(name)
    return any(value) if isinstance(value, tuple) else value not in _UNSET


def balancing_factors(training: Training, weights: Array | None = None) -> Array:
    """By row, what gives every class that occurs the same total."""
    classes = training.targets.astype(np.intp)
    totals = np.bincount(classes, weights)
    factors = totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
    return np.asarray(factors[classes])


def class_factors(provenance: Provenance, training: Training, weights: Array | None = None) -> Array:
    """By row, its `class_weight`. "balanced" evens out the given weights, or else the counts of rows."""
    given = provenance.parameters.get("class_weight")
    if training.classes and isinstance(given, str) and given.startswith("balanced"):
        return balancing_factors(training, weights)
    if isinstance(given, tuple) and given and len(given) == len(training.classes):
        return np.asarray(np.array(given)[training.targets.astype(np.intp)])
    return np.ones(len(training.targets))
