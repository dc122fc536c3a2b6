"""How a model's probabilities become a class, and what a wrong class costs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.arrays import likeliest

# Where the thresholds come from, if they were not chosen on the rows of some role.
GIVEN = "given"  # By the user.
IMPLIED = "implied"  # By the costs alone, since there are no rows to choose them on.
PENDING = "pending"  # Likewise, until they have been chosen.

LEAD = 1e-7  # More than rounding, so that a probability which equals the threshold reaches it.
LEAST_THRESHOLD = 1e-15


@dataclass(frozen=True)
class Decision:
    """A row gets the class whose probability, over its threshold, is largest. The tuples are by class.

    Two thresholds add up to 1, so a row gets the `positive` class from that class's threshold upwards.
    """

    thresholds: tuple[float, ...] = ()  # Without any, a row gets its likeliest class.
    positive: int | None = None  # Only for two classes. Among more, a tie goes to the first.
    costs: tuple[float, ...] = ()  # Of giving a row of each class another class.
    basis: str = GIVEN

    @classmethod
    def named(cls, classes: tuple[str, ...], thresholds: Mapping[str, float]) -> Self | None:
        """From the threshold of one class of two, or of every class. None for any other names."""
        if len(classes) == 2 and len(thresholds) == 1 and thresholds.keys() <= set(classes):
            ((name, threshold),) = thresholds.items()
            return cls().from_threshold(classes.index(name), threshold)
        if len(classes) > 2 and thresholds.keys() == set(classes):
            return cls(tuple(float(thresholds[name]) for name in classes))
        return None

    def by_name(self, classes: tuple[str, ...]) -> dict[str, float]:
        """The reverse of `named`."""
        if self.positive is not None:
            return {classes[self.positive]: self.thresholds[self.positive]}
        return dict(zip(classes, self.thresholds, strict=False))

    def from_threshold(self, positive: int, threshold: float) -> Self:
        pair = (1 - float(threshold), float(threshold))
        return replace(self, thresholds=pair if positive else pair[::-1], positive=positive)

    def threshold_of(self, label: int) -> float:
        """Of one class of two."""
        return self.thresholds[label] if self.thresholds else 0.5

    def adjusted(self, probabilities: Array) -> Array:
        """Shares along the last axis, of which the class that is given has the largest."""
        if not self.thresholds:
            return probabilities
        leads = LEAD * (np.arange(len(self.thresholds)) == self.positive)
        ratios = (probabilities + leads) / np.maximum(self.thresholds, LEAST_THRESHOLD)
        return np.asarray(ratios / (ratios @ np.ones((len(leads), 1))))

    def classes_of(self, probabilities: Array) -> Array:
        """The class that is given for each set of probabilities along the last axis."""
        rows = np.ascontiguousarray(self.adjusted(probabilities)).reshape(-1, probabilities.shape[-1])
        return likeliest(rows).reshape(probabilities.shape[:-1])

    def costs_of(self, answers: Array, targets: Array) -> Array:
        """By row. Without costs, every wrong class costs 1."""
        is_wrong = np.asarray(answers != targets, np.float64)
        return is_wrong * np.take(self.costs, targets.astype(np.intp)) if self.costs else is_wrong

    @property
    def without_thresholds(self) -> "Decision":
        """The likeliest class, judged by the same costs. That is how one tree of an ensemble is scored."""
        return Decision(costs=self.costs)

    @property
    def for_guess(self) -> "Decision":
        """What turns the shares of the classes into the best constant answer."""
        return Decision(tuple(1 / cost for cost in self.costs), costs=self.costs)


NO_DECISION = Decision()
