"""The scale on which trees learn a skewed target, and the way back to its own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forestviz.kernels.structs import Array

LARGEST_POWER = 300  # Its exponential can still be squared.
_SMALL_SHARE = 0.05


@dataclass(frozen=True)
class Logarithm:
    """log(y), or log(1 + y / shift) for a target that has zeros."""

    shift: float = 0.0

    @classmethod
    def suiting(cls, targets: Array) -> "Logarithm":
        """The shift is one of the target's own small values, so that its unit changes no tree."""
        positive = targets[targets > 0]
        if len(positive) == len(targets):
            return cls()
        return cls(float(np.quantile(positive, _SMALL_SHARE, method="lower")) if len(positive) else 1.0)

    def of(self, targets: Array) -> Array:
        return np.asarray(np.log1p(targets / self.shift) if self.shift else np.log(targets))

    def inverse(self, logarithms: Any) -> Array:
        """Never negative, though a sum of trees can overshoot the zeros."""
        if self.shift:
            return np.asarray(self.shift * np.expm1(np.clip(logarithms, 0, LARGEST_POWER)))
        return np.asarray(np.exp(np.minimum(logarithms, LARGEST_POWER)))
