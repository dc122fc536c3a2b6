"""One node's rows with a score and a search: our builder's, or those of another library."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from forestviz.kernels.structs import CART, CUT, FIRST, LAST, SUBSET, TIE, Array
from forestviz.kernels.subsets import heavier_side
from forestviz.learn.edits import BEYOND_ALL
from forestviz.learn.monotonic import direction_of
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.split_scores import COUNT, WEIGHT, Score, means
from forestviz.learn.training import Training
from forestviz.model.fact_error import FactError
from forestviz.model.split import Split
from forestviz.text.messages.edits import split_unlike_column
from forestviz.workers import Cancel


class BestSplits(Protocol):
    """Each column's best split of some rows. Arrays are by column, and gains are per unit of weight."""

    standings: Array
    is_allowed: Array
    gains: Array
    penalties: Array

    @property
    def winner(self) -> int | None: ...

    def cut(self, feature: int) -> float | None: ...

    def split(self, feature: int) -> Split | None: ...


def join_missing(tallies: Array, sides: Array | int) -> Array:
    """From tallies of left, right and missing to two branches, with the missing rows on the given side."""
    return np.asarray(tallies[..., :2, :] + np.eye(2)[sides][..., None] * tallies[..., 2:, :])


def _as_set(names: Collection[str] | None) -> set[str] | None:
    return None if names is None else set(names)


class NodeContext:
    algorithm = CART  # Whose rule places missing values.
    # What turns a weight, a target and a gain per unit of weight into the figure that is shown.
    weight_unit = target_unit = gain_unit = 1.0

    def __init__(self, training: Training, all_targets: Array, samples: NodeSamples) -> None:
        self.training, self.all_targets, self.samples = training, all_targets, samples
        self.targets, self.weight = all_targets[samples.rows], float(samples.weights.sum())

    # What a subclass supplies

    @cached_property
    def score(self) -> Score:
        raise NotImplementedError

    def codes(self, feature: int) -> Array:
        """By row, from 1 up in the order of the values or the categories. Code 0 is a missing value."""
        raise NotImplementedError

    def cut_between(self, feature: int, left_code: int, right_code: int) -> float:
        raise NotImplementedError

    def search(
        self, cancel: Cancel, features: Array | None = None, counts: Array | None = None
    ) -> BestSplits:
        """Given `counts`, each row counts that often, and the limits on leaves are scaled to match."""
        raise NotImplementedError

    def candidates_of(self, feature: int) -> BestSplits:
        """The search of one column, which is kept."""
        raise NotImplementedError

    def is_large(self, tallies: Array) -> Array:
        """Whether each has enough rows and weight for a leaf."""
        raise NotImplementedError

    # What a subclass may refine

    def score_of(self, feature: int) -> Score:
        return self.score

    def allows(self, tallies: Array, is_cut: bool) -> Array:
        """Whether the leaf minimum permits splits that have those branches."""
        return np.asarray(self.is_large(tallies).all(axis=-1))

    def allows_split(self, split: Split, tallies: Array) -> bool:
        return bool(self.allows(tallies, split.cut is not None))

    def contenders(self, feature: int, cancel: Cancel) -> Array | None:
        """The columns that this one is known or likely to have beaten. None if the search draws them."""
        return None

    def _known_splits(self, feature: int) -> list[Split | None]:
        """The column's best, and then any other whose missing values have been placed already."""
        return [self.candidates_of(feature).split(feature)]

    def _with_missing_placed(self, split: Split) -> Split:
        """`split` comes with a third branch for missing values."""
        tallies = self.tally(split.branches(self.values(split.feature)), 3)
        return replace(split, n_children=2, missing=int(self.missing_sides(tallies, split.feature)))

    # The same for all

    @property
    def origin(self) -> float:
        """A number inside the node, for a `Score` of numbers."""
        if not self.weight:
            return 0.0
        return float(
            self.targets[0] + np.average(self.targets - self.targets[0], weights=self.samples.weights)
        )

    def values(self, feature: int) -> Array:
        return np.asarray(self.training.values[:, feature][self.samples.rows])

    def tally(self, groups: Array, n_groups: int) -> Array:
        return self.score.tally(groups, n_groups, self.targets, self.samples.weights)

    def impurities(self, groups: Array, n_groups: int) -> Array:
        return self.score.impurities(groups, n_groups, self.targets, self.samples.weights)

    @cached_property
    def impurity(self) -> float:
        return float(self.impurities(np.zeros(len(self.targets), np.intp), 1)[0])

    def goes_wrong_way(self, tallies: Array, feature: int) -> Array:
        """Whether the column's constraint bars cuts that have those two branches."""
        constraints = self.samples.constraints
        if constraints is None or not constraints.directions[feature]:
            return np.zeros(tallies.shape[:-2], np.bool_)
        rise = np.diff(means(tallies)[..., -1])[..., 0] * constraints.directions[feature]
        return np.asarray((rise < -TIE * math.sqrt(self.impurity)) & tallies[..., COUNT].all(axis=-1))

    def breaks_constraint(self, split: Split) -> bool:
        constraints = self.samples.constraints
        if constraints is None or not direction_of(constraints.directions, split):
            return False
        tallies = self.tally(split.branches(self.values(split.feature)), 2)
        return bool(self.goes_wrong_way(tallies, split.feature))

    def split(
        self, feature: int, cut: float | None = None, categories: Collection[str] | None = None
    ) -> Split | None:
        """The split asked for, with missing values placed as the algorithm does; or the column's best."""
        column = self.training.schema[feature]
        if (cut if column.is_category else categories) is not None:
            raise FactError(split_unlike_column(column.name, column.kind.value))
        cut = None if cut is None else math.inf if cut >= BEYOND_ALL else float(cut)
        named = _as_set(categories)
        # Missing values may do equally well on either side. Asking for the best split must not move them.
        for known in self._known_splits(feature):
            if (cut, named) == (None, None) or (
                known and (cut, named) == (known.cut, _as_set(known.categories))
            ):
                return known
        if named is None:
            return self._with_missing_placed(Split(feature, column, CUT, LAST, 3, cut))
        goes_left = np.array([name in named for name in column.categories], np.bool_)
        left, right = (tuple(np.flatnonzero(each).tolist()) for each in (goes_left, ~goes_left))
        split = self._with_missing_placed(Split(feature, column, SUBSET, LAST, 3, listed=left))
        return split if split.missing & 1 else replace(split, listed=right)

    def missing_sides(self, tallies: Array, feature: int) -> Array:
        """Where CART sends missing values, for tallies of left, right and missing rows.

        To the side of more gain, among those that leave no branch empty, or too small if that can be helped.
        A constraint counts as much as the size.
        """
        if not tallies[..., 2, COUNT].any():
            return np.asarray(heavier_side(tallies[..., 0, WEIGHT], self.weight))
        options = np.array([join_missing(tallies, side) for side in (FIRST, LAST)])
        is_filled, is_large = options[..., COUNT].all(axis=-1), self.is_large(options).all(axis=-1)
        fits = [2 * is_filled, is_large, ~self.goes_wrong_way(options, feature)]
        left_fit, right_fit = np.sum(fits, axis=0)
        left_gain, right_gain = self.score_of(feature).drop(options)
        gains_more = left_gain > right_gain + TIE * self.weight * self.impurity
        return np.where(np.where(left_fit == right_fit, gains_more, left_fit > right_fit), FIRST, LAST)
