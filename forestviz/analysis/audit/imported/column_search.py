"""One column's best split of a node's rows, as a library would find it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from forestviz.analysis.audit.imported.category_scans import Scan, category_scans, every_prefix
from forestviz.analysis.audit.imported.levels import Levels
from forestviz.importers.recovery import RecoveredHistory
from forestviz.importers.recovery.rules import SplitRules
from forestviz.kernels.structs import CUT, FIRST, LAST, SUBSET, Array
from forestviz.kernels.subsets import heavier_side
from forestviz.learn.split_scores import COUNT, WEIGHT, Score, ratio
from forestviz.model.split import Split

_SLACK = 1 - 1e-9  # A sum that is exactly at a limit may have been rounded below it.


class Best(NamedTuple):
    split: Split
    gain: float  # As a total over the node.
    is_allowed: bool  # By the leaf minimum.
    branches: Array  # Their tallies, in either order.


class _Options(NamedTuple):
    tallies: Array  # By option, of one of its two sides.
    split: Callable[[int], Split]


def fills_a_leaf(rules: SplitRules, score: Score, tallies: Array) -> Array:
    counts = tallies[..., WEIGHT if rules.counts_draws else COUNT]
    has_weight = score.curvatures(tallies) >= rules.min_leaf_weight * _SLACK
    return np.asarray((counts >= rules.min_leaf_rows * _SLACK) & has_weight)


def with_estimated_counts(score: Score, tallies: Array, total: Array, rounds: bool = True) -> Array:
    """LightGBM counts no rows while it searches. It takes their share of the hessians for theirs."""
    estimated = tallies.copy()
    counts = score.curvatures(tallies) * ratio(total[COUNT], score.curvatures(total))
    estimated[..., COUNT] = np.floor(counts + 0.5) if rounds else counts
    return estimated


@dataclass(frozen=True, eq=False)
class ColumnSearch:
    history: RecoveredHistory
    rules: SplitRules
    score: Score
    feature: int
    levels: Levels
    tallies: Array  # By code.

    def best(self, only_sure: bool = False) -> Best | None:
        """If the leaf minimum bars every split, the best without it. None if the column is constant.

        `only_sure` keeps to the cuts and the sizes of leaves that the model shows to have been possible.
        """
        total = self.tallies.sum(axis=0)
        is_category = self.history.training.schema[self.feature].is_category
        options = list(self._sets(total) if is_category else self._cuts(total, only_sure))
        allowed = self._best_of(options, total, partial(self._allows, only_sure=only_sure))
        if allowed is not None or only_sure:
            return allowed
        return self._best_of(list(self._sets(total, is_free=True)) if is_category else options, total, None)

    def _best_of(
        self, options: list[_Options], total: Array, allows: Callable[[Array], Array] | None
    ) -> Best | None:
        best = None
        for each in options:
            branches = np.stack([each.tallies, total - each.tallies], axis=1)
            places = np.flatnonzero(allows(branches) if allows else self._divides(branches))
            if len(places):
                gains = self.score.drop(branches[places])
                place, gain = int(places[gains.argmax()]), float(gains.max())
                if best is None or gain > best.gain:
                    best = Best(each.split(place), gain, allows is not None, branches[place].copy())
        return best

    def _divides(self, branches: Array) -> Array:
        """By weight, since LightGBM's counts are estimates. Subtraction may leave a trace of it."""
        weights = branches[..., WEIGHT]
        if self.rules.counts_by_hessian:
            return np.asarray(weights.min(axis=1) > 1e-12 * weights.sum(axis=1))
        return np.asarray(branches[..., COUNT].min(axis=1) > 0.5)

    def _allows(self, branches: Array, only_sure: bool) -> Array:
        is_large = fills_a_leaf(self.rules, self.score, branches)
        if only_sure and not self.rules.is_recorded:
            is_large &= self.history.covers(self.score, branches) >= self.history.least_cover
        return np.asarray(is_large[:, 0] & is_large[:, 1] & self._divides(branches))

    def _counted(self, tallies: Array, total: Array, are_bins: bool) -> Array:
        return (
            with_estimated_counts(self.score, tallies, total, are_bins)
            if self.rules.counts_by_hessian
            else tallies
        )

    def _cuts(self, total: Array, only_sure: bool) -> Iterator[_Options]:
        """A scan from the left leaves the missing values on the right, and the other way round."""
        edges, sure_edges = self.history.bins.cuts(self.feature)
        codes = np.flatnonzero(self.tallies[1:, COUNT]) + 1
        if not len(codes):
            return
        known = self._counted(self.tallies[codes], total, edges is not None)
        gaps = np.arange(len(codes) - 1)
        if only_sure and sure_edges is not None:
            gaps = gaps[self.levels.holds_an_edge(codes, sure_edges)]
        has_missing = bool(self.tallies[0, COUNT])

        def split(gaps: Array, missing: int, option: int) -> Split:
            gap = int(gaps[option])
            cut = self.levels.cut_between(*codes[gap : gap + 2]) if gap + 1 < len(codes) else math.inf
            if not has_missing:
                missing = int(heavier_side(known[: gap + 1, WEIGHT].sum(), total[WEIGHT]))
            return Split(self.feature, self.history.training.schema[self.feature], CUT, missing, 2, cut)

        # LightGBM's estimates differ by direction, and it scans from the left only in a column with blanks.
        if not self.rules.counts_by_hessian or self.history.bins.has_missing[self.feature]:
            ends = np.append(gaps, len(codes) - 1) if has_missing else gaps
            yield _Options(np.cumsum(known, axis=0)[ends], partial(split, ends, LAST))
        if self.rules.counts_by_hessian or has_missing:
            yield _Options(np.cumsum(known[::-1], axis=0)[::-1][gaps + 1], partial(split, gaps, FIRST))

    def _sets(self, total: Array, is_free: bool = False) -> Iterator[_Options]:
        categories = self.history.bins.categories(self.feature)
        known = self.tallies[categories + 1]
        rest = np.delete(self.tallies, categories + 1, axis=0).sum(axis=0)
        tallies = self._counted(np.vstack([known, rest]), total, True)

        def split(scan: Scan, option: int) -> Split:
            is_picked = np.isin(np.arange(len(tallies)), scan.groups(option))
            is_listed = (is_picked[:-1] != is_picked[-1]) & (known[:, COUNT] > 0)
            listed = tuple(sorted(categories[is_listed].tolist()))
            return Split(
                self.feature, self.history.training.schema[self.feature], SUBSET, LAST, 2, listed=listed
            )

        is_large = partial(fills_a_leaf, self.rules, self.score)
        scans = (
            [every_prefix(tallies)]
            if is_free
            else category_scans(self.history, self.feature, tallies, total, is_large)
        )
        for scan in scans:
            yield _Options(scan.tallies, partial(split, scan))
