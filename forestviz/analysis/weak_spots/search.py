"""Search for one or two conditions under which the loss is higher than chance would make it."""

import math
from typing import NamedTuple

import numpy as np

from forestviz.analysis.weak_spots.conditions import Bins, Span
from forestviz.analysis.weak_spots.evidence import Evidence
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

MOST_GROUPS = 6
# About the chance that independent losses give any group. It is low, as neighbours share a model's errors.
_FALSE_FIND = 0.002
_LEAST_ROWS, _LEAST_SHARE = 25, 0.005
_LEAST_RATIO = 1.2  # Of a group's mean loss to that of all rows.
_BEAM = 10
_MOST_OVERLAP = 0.5  # Of two groups: their shared rows over all their rows.
_STANDARD_ERRORS = 3.5  # By which a group must stand out once the groups before it are allowed for.


class Group(NamedTuple):
    """`margin` is its evidence, less what the luck of being the best of so many groups could give."""

    spans: tuple[tuple[int, Span], ...]  # Each with its column's position.
    margin: float
    price: float  # The logarithm of how many groups of its form there are.


class Search:
    def __init__(self, bins: list[Bins], codes: list[Array], losses: Array, weights: Array) -> None:
        """`codes` are by column and row. `weights` are in rows."""
        self._bins = bins
        self._codes = codes
        self._losses = losses
        self._weights = weights
        self._weighted = weights * losses
        self._evidence = Evidence(losses, weights)
        self._least_weight = max(_LEAST_ROWS, _LEAST_SHARE * weights.sum())
        self._least_mean = _LEAST_RATIO * self._weighted.sum() / weights.sum()

    def groups(self, cancel: Cancel) -> list[Group]:
        """The clearest first. None merely repeats those before it."""
        everything = Group((), 0.0, 0.0)
        singles = self._extensions(everything, cancel)
        found = list(singles)
        for single in singles[:_BEAM]:
            for pair in self._extensions(single, cancel)[:2]:
                if self._needs_both(refined := self._refined(pair)):
                    found.append(refined)
        found = [each for each in found if each.margin > -math.log(_FALSE_FIND) and self._is_high(each)]
        chosen: dict[Group, Array] = {}
        strata = np.zeros(len(self._losses), np.intp)
        for group in sorted(found, key=lambda each: -each.margin):
            cancel.check()
            is_in = self.mask(group)
            is_new = all(
                (is_in & each).sum() <= _MOST_OVERLAP * (is_in | each).sum() for each in chosen.values()
            )
            if len(chosen) < MOST_GROUPS and is_new and self._stands_out(is_in, strata):
                chosen[group] = is_in
                strata = 2 * strata + is_in
        return list(chosen)

    def mask(self, group: Group) -> Array:
        is_in = np.ones(len(self._losses), np.bool_)
        for feature, span in group.spans:
            is_in &= span.holds(self._codes[feature])
        return is_in

    def _is_high(self, group: Group) -> bool:
        is_in = self.mask(group)
        return bool(self._weighted[is_in].sum() >= self._least_mean * self._weights[is_in].sum())

    def _needs_both(self, pair: Group) -> bool:
        """Whether each of its conditions adds more evidence than its share of the price."""
        masks = [span.holds(self._codes[feature]) for feature, span in pair.spans]
        alone = self._evidence.of(np.array(masks) @ self._weights, np.array(masks) @ self._weighted)
        return bool(pair.margin > alone.max() - pair.price / 2)

    def _extensions(self, group: Group, cancel: Cancel) -> list[Group]:
        """With the best further condition on each other column, the best first."""
        rows = np.flatnonzero(self.mask(group))
        extended = []
        for feature in sorted(set(range(len(self._bins))) - {each for each, _ in group.spans}):
            cancel.check()
            extended += self._best_on(feature, group, rows)
        return sorted(extended, key=lambda each: -each.margin)

    def _best_on(self, feature: int, group: Group, rows: Array) -> list[Group]:
        """For categories the best few, since one does not stand in for another as ranges do."""
        bins, codes = self._bins[feature], self._codes[feature][rows]
        starts, stops = bins.spans
        weights, sums = (
            np.cumsum(np.bincount(codes + 1, each[rows], bins.missing + 2))
            for each in (self._weights, self._weighted)
        )
        weights, sums = weights[stops] - weights[starts], sums[stops] - sums[starts]
        prices = group.price + self._prices(bins)
        margins = self._evidence.of(weights, sums) - prices
        margins[weights < self._least_weight] = -np.inf
        n_kept = MOST_GROUPS if bins.column.is_category and not group.spans else 1
        return [
            Group(
                (*group.spans, (feature, Span(bins, int(starts[at]), int(stops[at])))),
                margins[at],
                prices[at],
            )
            for at in np.argsort(-margins, kind="stable")[:n_kept]
            if margins[at] > -np.inf
        ]

    def _prices(self, bins: Bins) -> Array:
        """By condition. There are more ranges with two ends than with one, so such a range needs more."""
        starts, stops = bins.spans
        has_two_ends = (starts > 0) & (stops < bins.missing) & (not bins.column.is_category)
        counts = np.where(has_two_ends, has_two_ends.sum(), (~has_two_ends).sum())
        return np.asarray(np.log(counts * len(self._bins)))

    def _refined(self, pair: Group) -> Group:
        """The first condition was chosen alone, so it is chosen again beside the second."""
        (feature, first), second = pair.spans
        starts, stops = first.bins.spans
        first_price = self._prices(first.bins)[(starts == first.start) & (stops == first.stop)][0]
        rest = Group((second,), 0.0, pair.price - first_price)
        (better,) = self._best_on(feature, rest, np.flatnonzero(self.mask(rest)))
        return better._replace(spans=better.spans[::-1])

    def _stands_out(self, is_in: Array, strata: Array) -> bool:
        """A test within each stratum, pooled as by Mantel and Haenszel."""
        weights = np.bincount(strata, self._weights) + 1e-300
        residuals = self._losses - (np.bincount(strata, self._weighted) / weights)[strata]
        variances = np.bincount(strata, self._weights * residuals**2) / weights
        inside = np.bincount(strata, self._weights * is_in)
        variance = max(float(variances @ (inside * (1 - inside / weights))), 0.0)
        excess = float(self._weights[is_in] @ residuals[is_in])
        return variance > 1e-12 and excess > _STANDARD_ERRORS * math.sqrt(variance)
