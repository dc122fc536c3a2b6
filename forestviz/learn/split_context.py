"""One node's rows under the builder's settings, and the splits that a user may ask of them."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from forestviz.kernels.cuts import large_enough
from forestviz.kernels.search import least_beside_cut, place_missing
from forestviz.kernels.smoothing import FEW_ROWS, reliability
from forestviz.kernels.structs import C45, CART, NARROW, Array
from forestviz.learn.builder import Plan
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.learn.node_context import NodeContext
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.split_scores import COUNT, SUMS, WEIGHT, Score, means, ratio
from forestviz.model.split import Split
from forestviz.workers import Cancel


class SplitContext(NodeContext):
    """Weights and targets are in the plan's units."""

    def __init__(self, plan: Plan, samples: NodeSamples) -> None:
        super().__init__(plan.builder.training, plan.targets, samples)
        self.plan = plan
        self.algorithm = plan.params.algorithm
        self.weight_unit, self.target_unit, self.gain_unit = (
            plan.weight_unit,
            plan.target_unit,
            plan.impurity_unit,
        )
        self._candidates_by_column: dict[int, CandidateSplits] = {}

    @cached_property
    def score(self) -> Score:
        params = self.plan.params
        return Score(
            params.n_classes,
            params.entropy,
            0.0 if params.n_classes else self.origin,
            bounds=self.samples.bounds,
        )

    def codes(self, feature: int) -> Array:
        """Quicker to gather than values."""
        binned = self.plan.builder.binned
        place, n_levels = binned.columns[feature][["place", "n_levels"]].item()
        return np.asarray((binned.narrow if n_levels < NARROW else binned.wide)[place][self.samples.rows])

    def cut_between(self, feature: int, left_code: int, right_code: int) -> float:
        return self.plan.cut_between(feature, left_code, right_code)

    def search(
        self, cancel: Cancel, features: Array | None = None, counts: Array | None = None
    ) -> CandidateSplits:
        plan, samples = (self.plan, self.samples) if counts is None else self._resampled(counts)
        return CandidateSplits(plan, samples, cancel, features)

    def candidates_of(self, feature: int) -> CandidateSplits:
        if feature not in self._candidates_by_column:
            self._candidates_by_column[feature] = self.search(Cancel(), np.array([feature]))
        return self._candidates_by_column[feature]

    def _with_missing_placed(self, split: Split) -> Split:
        if self.algorithm == CART:
            return super()._with_missing_placed(split)
        n_children, missing = place_missing(2, not self.codes(split.feature).all(), self.plan.params)
        return replace(split, n_children=2 if split.cut == math.inf else n_children, missing=missing)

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
        params = self.plan.params
        known_weight = float(tallies[..., WEIGHT].sum(axis=-1).max())
        least = least_beside_cut(known_weight, params) if is_cut else params.min_leaf_weight
        is_large = self._is_large(tallies, least)
        has_small = (~is_large & (tallies[..., COUNT] > 0)).any(axis=-1) & (params.algorithm != C45)
        return np.asarray((is_large.sum(axis=-1) >= 2) & ~has_small)

    def is_large(self, tallies: Array) -> Array:
        return self._is_large(tallies, self.plan.params.min_leaf_weight)

    def _is_large(self, tallies: Array, least_weight: float) -> Array:
        counts, weights, least_rows = (
            tallies[..., COUNT],
            tallies[..., WEIGHT],
            self.plan.params.min_leaf_rows,
        )
        return np.asarray(large_enough(counts, weights, least_rows, least_weight))

    def _resampled(self, counts: Array) -> tuple[Plan, NodeSamples]:
        """Each row that many times, scaled so that the limits on leaves mean what they did for the whole."""
        samples = self.samples._replace(weights=self.samples.weights * counts).only(
            np.flatnonzero(counts > 0)
        )
        samples = samples._replace(
            weights=samples.weights * ratio(np.array(self.weight), samples.weights.sum())
        )
        least_rows = math.ceil(self.plan.params.min_leaf_rows * len(samples.rows) / len(counts))
        return self.plan._replace(params=self.plan.params._replace(min_leaf_rows=least_rows)), samples
