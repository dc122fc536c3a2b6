"""One node's rows under the score, the search and the limits of the library that grew it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from forestviz.analysis.audit.imported.column_search import (
    Best,
    ColumnSearch,
    fills_a_leaf,
    with_estimated_counts,
)
from forestviz.analysis.audit.imported.levels import Levels
from forestviz.importers.recovery import RecoveredHistory
from forestviz.importers.recovery.rules import SplitRules
from forestviz.kernels.structs import BEATEN, INVALID, TIE, TIED, WINNER, Array
from forestviz.learn.node_context import NodeContext
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.split_scores import COUNT, Score
from forestviz.model.split import Split
from forestviz.workers import Cancel


class LibraryContext(NodeContext):
    def __init__(
        self,
        history: RecoveredHistory,
        rules: SplitRules,
        all_targets: Array,
        samples: NodeSamples,
        stored: Split | None,
    ) -> None:
        super().__init__(history.training, all_targets, samples)
        self.history = history
        self.rules = rules
        self.stored = stored  # The split that the node has.
        if rules.uses_hessians:
            self.gain_unit = self.weight
        self._levels: dict[int, Levels] = {}
        self._bests: dict[int, Best | None] = {}

    @cached_property
    def score(self) -> Score:
        n_classes = len(self.history.model.trees[0].classes)
        origin = 0.0 if n_classes or self.rules.uses_hessians else self.origin
        return self.rules.score(n_classes, self.samples.depth == 0, origin=origin)

    def score_of(self, feature: int) -> Score:
        if self.training.schema[feature].is_category and not self.history.bins.is_one_hot(feature):
            return self.rules.score(0, self.samples.depth == 0, of_sets=True)
        return self.score

    @cached_property
    def total(self) -> Array:
        return np.asarray(self.tally(np.zeros(len(self.targets), np.intp), 1)[0])

    @cached_property
    def is_pure(self) -> bool:
        return bool((self.targets == self.targets[:1]).all())

    def codes(self, feature: int) -> Array:
        return self._levels_of(feature).codes

    def cut_between(self, feature: int, left_code: int, right_code: int) -> float:
        return self._levels_of(feature).cut_between(left_code, right_code)

    def is_large(self, tallies: Array) -> Array:
        if self.rules.counts_by_hessian:
            tallies = with_estimated_counts(self.score, tallies, self.total)
        return fills_a_leaf(self.rules, self.score, tallies)

    def allows_split(self, split: Split, tallies: Array) -> bool:
        best = self.best(split.feature)
        if best is not None and split == best.split:
            return best.is_allowed
        return split == self.stored or super().allows_split(split, tallies)

    def tolerance(self, best: Best) -> float:
        """Gains that are this close to that one are equal, as far as the library can tell."""
        return self.rules.rounding * self.score.magnitude(best.branches) + TIE * self.weight * self.impurity

    @cached_property
    def as_stored(self) -> Best | None:
        if (split := self.stored) is None:
            return None
        branches = self.tally(split.branches(self.values(split.feature)), 2)
        return Best(split, float(self.score_of(split.feature).drop(branches)), True, branches)

    def best(self, feature: int) -> Best | None:
        """The node's own split stands for any that is no better."""
        if feature not in self._bests:
            best, stored = self._column(feature).best(), self.as_stored
            if stored is not None and stored.split.feature == feature:
                is_beaten = best and best.is_allowed and best.gain > stored.gain + self.tolerance(stored)
                best = best if is_beaten else stored
            self._bests[feature] = best
        return self._bests[feature]

    def sure_best(self, feature: int) -> Best | None:
        """Among the splits that the library is known to have been able to make."""
        return self._column(feature).best(only_sure=True)

    def search(
        self, cancel: Cancel, features: Array | None = None, counts: Array | None = None
    ) -> "LibrarySplits":
        drawn = None if counts is None else self._drawn(counts)
        bests = {}
        for feature in range(len(self.training.schema)) if features is None else features.tolist():
            cancel.check()
            bests[feature] = self.best(feature) if drawn is None else self._column(feature, drawn).best()
        return LibrarySplits(self, bests)

    def candidates_of(self, feature: int) -> "LibrarySplits":
        return LibrarySplits(self, {feature: self.best(feature)})

    def contenders(self, feature: int, cancel: Cancel) -> Array:
        """A column that would have won cannot have been in the running."""
        whole, best = self.search(cancel), self.best(feature)
        assert best is not None
        return np.flatnonzero(
            ~whole.is_allowed | (whole.gains * self.weight <= best.gain + self.tolerance(best))
        )

    def _known_splits(self, feature: int) -> list[Split | None]:
        is_own = self.stored is not None and self.stored.feature == feature
        return [*super()._known_splits(feature), self.stored if is_own else None]

    def _levels_of(self, feature: int) -> Levels:
        if feature not in self._levels:
            column, values = self.training.schema[feature], self.values(feature)
            self._levels[feature] = (
                Levels.of_categories(values, len(column.categories))
                if column.is_category
                else Levels.of_numbers(values, self.history.bins, feature)
            )
        return self._levels[feature]

    def _drawn(self, counts: Array) -> tuple[Array, Array, Array]:
        """The places of the rows that count, their targets, and weights that sum to the node's."""
        places = np.flatnonzero(counts)
        weights = self.samples.weights[places] * counts[places]
        return places, self.targets[places], weights * (self.weight / (weights.sum() or 1))

    def _column(self, feature: int, drawn: tuple[Array, Array, Array] | None = None) -> ColumnSearch:
        levels = self._levels_of(feature)
        places, targets, weights = drawn or (slice(None), self.targets, self.samples.weights)
        tallies = self.score.tally(levels.codes[places].astype(np.intp), levels.n_codes, targets, weights)
        tallies[:, COUNT] *= len(self.targets) / max(len(targets), 1)
        return ColumnSearch(self.history, self.rules, self.score_of(feature), feature, levels, tallies)


class LibrarySplits:
    """As `BestSplits` describes."""

    def __init__(self, context: LibraryContext, bests: Mapping[int, Best | None]) -> None:
        n_columns = len(context.training.schema)
        self._bests = {feature: best for feature, best in bests.items() if best is not None}
        self.gains = np.full(n_columns, np.nan)
        self.is_allowed = np.zeros(n_columns, np.bool_)
        self.penalties = np.zeros(n_columns)
        for feature, best in self._bests.items():
            self.gains[feature] = best.gain / context.weight
            self.is_allowed[feature] = best.is_allowed
        self.standings = np.where(self.is_allowed, BEATEN, INVALID)
        self.winner: int | None = None
        if self.is_allowed.any() and not context.is_pure:
            top = self._bests[int(np.where(self.is_allowed, self.gains, -np.inf).argmax())]
            is_best = self.is_allowed & (self.gains * context.weight >= top.gain - context.tolerance(top))
            if top.gain > 0 or not context.score.can_lose:
                self.winner = top.split.feature
                self.standings[is_best] = TIED
                self.standings[self.winner] = WINNER

    def split(self, feature: int) -> Split | None:
        return self._bests[feature].split if feature in self._bests else None

    def cut(self, feature: int) -> float | None:
        return self._bests[feature].split.cut if feature in self._bests else None
