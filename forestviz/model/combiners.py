"""The ways in which an ensemble turns its trees' outputs into one prediction."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.arrays import logistic, softmax
from forestviz.model.logarithm import LARGEST_POWER, Logarithm

# "logistic" and "softmax" give the probabilities of classes. The others give a number.
InverseLink = Literal["identity", "exp", "sigmoid", "logistic", "softmax"]


@dataclass(frozen=True)
class Combiner:
    """Each tree adds its output, times its weight, to a row's totals. `link` makes a prediction of those."""

    votes: ClassVar[bool] = False  # Whether a tree adds one vote for a class instead of its output.
    adds_up: ClassVar[bool] = True  # Whether the prediction is a function of the totals at all.

    logarithm: Logarithm | None = field(default=None, kw_only=True)  # If the trees learned that of a number.

    @property
    def is_mean(self) -> bool:
        """Whether `link` only divides, so that rows can be averaged before it."""
        return False

    def in_units(self, learned: Any) -> Any:
        """From numbers on the scale that the trees learned to the target's own units."""
        return learned if self.logarithm is None else self.logarithm.inverse(learned)

    def n_totals(self, n_classes: int) -> int:
        return n_classes or 1

    def link(self, totals: Array, total_weight: Any) -> Array:
        """Along the last axis. `total_weight` is that of the trees which were added."""
        raise NotImplementedError


@dataclass(frozen=True)
class Mean(Combiner):
    @property
    def is_mean(self) -> bool:
        return self.logarithm is None

    def link(self, totals: Array, total_weight: Any) -> Array:
        return np.asarray(self.in_units(totals / total_weight))


@dataclass(frozen=True)
class OneTree(Mean):
    """For a model that is one tree, and not the first tree of an ensemble."""


@dataclass(frozen=True)
class Vote(Mean):
    votes = True


@dataclass(frozen=True)
class SoftmaxVote(Combiner):
    """SAMME's probabilities. Zhu, Zou, Rosset and Hastie, "Multi-class AdaBoost", 2009."""

    votes = True

    def link(self, totals: Array, total_weight: Any) -> Array:
        return softmax(totals * (self.sharpness(totals.shape[-1]) / total_weight))

    @staticmethod
    def sharpness(n_classes: int) -> float:
        """From a share of the vote to a raw score."""
        return n_classes / max(n_classes - 1, 1) ** 2


@dataclass(frozen=True)
class Sum(Combiner):
    """Each round has a tree for each raw score: one for a number or two classes, or else one per class."""

    base: tuple[float, ...]  # The raw scores before any tree.
    inverse_link: InverseLink = "identity"

    def n_totals(self, n_classes: int) -> int:
        return len(self.base)

    def link(self, totals: Array, total_weight: Any) -> Array:
        raw = totals + np.array(self.base)
        if self.inverse_link == "identity":
            return np.asarray(self.in_units(raw))
        if self.inverse_link == "exp":
            return np.asarray(np.exp(np.minimum(raw, LARGEST_POWER)))
        if self.inverse_link == "sigmoid":
            return np.asarray(1 / (1 + np.exp(np.minimum(-raw, LARGEST_POWER))))
        if self.inverse_link == "logistic":
            return logistic(raw)
        return softmax(raw)


@dataclass(frozen=True)
class WeightedMedian(Combiner):
    adds_up = False
