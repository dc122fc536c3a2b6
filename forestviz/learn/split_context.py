"""One node's rows under the builder's settings, and the splits that a user may ask of them."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from forestviz.kernels.cuts import large_enough
from forestviz.kernels.search import least_beside_cut, place_missing
from forestviz.kernels.smoothing import FEW_ROWS, reliability
from forestviz.kernels.structs import C45, CART, CUT, FIRST, LAST, NARROW, SUBSET, TIE, Array
from forestviz.kernels.subsets import heavier_side
from forestviz.learn.builder import Plan
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.learn.edits import BEYOND_ALL
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.split_scores import COUNT, SUMS, WEIGHT, Score, means, ratio
from forestviz.model.fact_error import FactError
from forestviz.model.split import Split
from forestviz.text.messages.edits import split_unlike_column
from forestviz.workers import Cancel


def join_missing(tallies: Array, sides: Array | int) -> Array:
    """From tallies of left, right and missing to two branches, with the missing rows on the given side."""
    return np.asarray(tallies[..., :2, :] + np.eye(2)[sides][..., None] * tallies[..., 2:, :])


def _as_set(names: Collection[str] | None) -> set[str] | None:
    return None if names is None else set(names)


class SplitContext:
    """Weights and targets are in the plan's units."""

    def __init__(self, plan: Plan, samples: NodeSamples) -> None:
        self.plan, self.samples, self.training = plan, samples, plan.builder.training
        self.targets, self.weight = plan.targets[samples.rows], float(samples.weights.sum())
        self._candidates_by_column: dict[int, CandidateSplits] = {}

    @cached_property
    def score(self) -> Score:
        params, origin = self.plan.params, 0.0
        if self.weight and not params.n_classes:
            origin = self.targets[0] + np.average(
                self.targets - self.targets[0], weights=self.samples.weights
            )
        return Score(params.n_classes, params.entropy, float(origin))

    def values(self, feature: int) -> Array:
        return np.asarray(self.training.values[:, feature][self.samples.rows])

    def codes(self, feature: int) -> Array:
        """Quicker to gather than values. Code 0 is a missing value."""
        binned = self.plan.builder.binned
        place, n_levels = binned.columns[feature][["place", "n_levels"]].item()
        return np.asarray((binned.narrow if n_levels < NARROW else binned.wide)[place][self.samples.rows])

    def tally(self, groups: Array, n_groups: int) -> Array:
        return self.score.tally(groups, n_groups, self.targets, self.samples.weights)

    def candidates_of(self, feature: int) -> CandidateSplits:
        if feature not in self._candidates_by_column:
            self._candidates_by_column[feature] = CandidateSplits(
                self.plan, self.samples, Cancel(), np.array([feature])
            )
        return self._candidates_by_column[feature]

    def split(
        self, feature: int, cut: float | None = None, categories: Collection[str] | None = None
    ) -> Split | None:
        """The split asked for, with missing values placed as the algorithm does; or the column's best."""
        column = self.training.schema[feature]
        if (cut if column.is_category else categories) is not None:
            raise FactError(split_unlike_column(column.name, column.kind.value))
        cut = None if cut is None else math.inf if cut >= BEYOND_ALL else float(cut)
        named = _as_set(categories)
        best = self.candidates_of(feature).split(feature)
        # Missing values may do equally well on either side. Asking for the best split must not move them.
        if (cut, named) == (None, None) or (best and (cut, named) == (best.cut, _as_set(best.categories))):
            return best
        if named is None:
            return self._with_missing_placed(Split(feature, column, CUT, LAST, 3, cut))
        goes_left = np.array([name in named for name in column.categories], np.bool_)
        left, right = (tuple(np.flatnonzero(each).tolist()) for each in (goes_left, ~goes_left))
        split = self._with_missing_placed(Split(feature, column, SUBSET, LAST, 3, listed=left))
        return split if split.missing & 1 else replace(split, listed=right)

    def _with_missing_placed(self, split: Split) -> Split:
        """`split` comes with a third branch for missing values."""
        params, tallies = self.plan.params, self.tally(split.branches(self.values(split.feature)), 3)
        if params.algorithm == CART:
            return replace(split, n_children=2, missing=int(self.missing_sides(tallies)))
        n_children, missing = place_missing(2, bool(tallies[2, COUNT]), params)
        return replace(split, n_children=2 if split.cut == math.inf else n_children, missing=missing)

    def missing_sides(self, tallies: Array) -> Array:
        """Where CART sends missing values, for tallies of left, right and missing rows.

        To the side of more gain, among those that leave no branch empty, or too small if that can be helped.
        """
        if not tallies[..., 2, COUNT].any():
            return np.asarray(heavier_side(tallies[..., 0, WEIGHT], self.weight))
        options = np.array([join_missing(tallies, side) for side in (FIRST, LAST)])
        is_large = self._is_large(options, self.plan.params.min_leaf_weight)
        left_fit, right_fit = np.sum([options[..., COUNT].all(axis=-1), is_large.all(axis=-1)], axis=0)
        left_gain, right_gain = self.score.drop(options)
        gains_more = left_gain > right_gain + TIE * self.weight * self.impurity
        return np.where(np.where(left_fit == right_fit, gains_more, left_fit > right_fit), FIRST, LAST)

    def smoothed_drop(self, feature: int, branches: Array) -> float:
        """As `Score.drop` for two subsets of a column with many values, after `kernels.smoothing`."""
        smoothing, weights = self.candidates_of(feature).smoothings[feature], self.samples.weights
        if smoothing == math.inf:
            return 0.0
        multiples = self.plan.builder.binned.multiples
        multiples = multiples[self.samples.rows] if len(multiples) else np.ones(len(weights))
        if np.bincount(branches, 1 / multiples, 2).min() < FEW_ROWS:
            return float(self.score.drop(self.tally(branches, 2)))
        codes = self.codes(feature)
        by_row = weights, multiples * weights**2, 1 / multiples
        totals, squares, n_distinct = (np.bincount(codes, each)[codes] for each in by_row)
        kept_weights = weights * reliability(totals, squares, n_distinct, smoothing, self.plan.params)
        kept = self.score.tally(branches, 2, self.targets, kept_weights)
        pooled = self.score.tally(branches, 2, self.targets, weights - kept_weights)
        pooled[:, SUMS] = pooled[:, WEIGHT, None] * means(pooled.sum(axis=0))
        return float(self.score.drop(kept + pooled))

    def allows(self, tallies: Array, is_cut: bool) -> Array:
        """Whether the leaf minimum lets the builder make splits that have those branches."""
        params = self.plan.params
        known_weight = float(tallies[..., WEIGHT].sum(axis=-1).max())
        least = least_beside_cut(known_weight, params) if is_cut else params.min_leaf_weight
        is_large = self._is_large(tallies, least)
        has_small = (~is_large & (tallies[..., COUNT] > 0)).any(axis=-1) & (params.algorithm != C45)
        return np.asarray((is_large.sum(axis=-1) >= 2) & ~has_small)

    def _is_large(self, tallies: Array, least_weight: float) -> Array:
        counts, weights, least_rows = (
            tallies[..., COUNT],
            tallies[..., WEIGHT],
            self.plan.params.min_leaf_rows,
        )
        return np.asarray(large_enough(counts, weights, least_rows, least_weight))

    def impurities(self, groups: Array, n_groups: int) -> Array:
        return self.score.impurities(groups, n_groups, self.targets, self.samples.weights)

    @cached_property
    def impurity(self) -> float:
        return float(self.impurities(np.zeros(len(self.targets), np.intp), 1)[0])

    def resampled(self, counts: Array) -> tuple[Plan, NodeSamples]:
        """Each row that many times, scaled so that the limits on leaves mean what they did for the whole."""
        samples = self.samples._replace(weights=self.samples.weights * counts).only(counts > 0)
        samples = samples._replace(
            weights=samples.weights * ratio(np.array(self.weight), samples.weights.sum())
        )
        least_rows = math.ceil(self.plan.params.min_leaf_rows * len(samples.rows) / len(counts))
        return self.plan._replace(params=self.plan.params._replace(min_leaf_rows=least_rows)), samples
