"""How far a node's replay can be trusted, and what it shows about each column."""

import math
from functools import cached_property

from forestviz.analysis.audit.imported.column_search import Best
from forestviz.analysis.audit.imported.context import LibraryContext
from forestviz.analysis.audit.imported.replay import ImportedTreeReplay
from forestviz.analysis.audit.verdicts import Verdict
from forestviz.importers.provenance import Method
from forestviz.importers.recovery.checks import covers_match, gain_matches


class Comparison:
    def __init__(self, replay: ImportedTreeReplay, node: int) -> None:
        self.replay = replay
        self.node = node
        self.rows = replay.rows(node)
        assert isinstance(self.rows.context, LibraryContext)
        self.context = self.rows.context
        self.history = replay.recovered
        self.rules = replay.rules
        self.stored = self.context.as_stored

    @cached_property
    def has_stored_cover(self) -> bool:
        cover = self.history.covers(self.context.score, self.context.total)
        return bool(covers_match(self.replay.tree, self.node, cover))

    @property
    def has_its_rows(self) -> bool:
        return self.history.knows_samples and self.has_stored_cover

    @property
    def lacks_dropped_trees(self) -> bool:
        return self.history.drops_trees and self.replay.index >= self.history.model.n_totals

    @cached_property
    def is_exact(self) -> bool:
        """Whether the gains are those that the library compared. A leaf stores no gain to check that by."""
        if not self.has_stored_cover or self.rules.other_criterion is not None:
            return False
        if self.stored is None:
            return self.has_its_rows and not self.lacks_dropped_trees
        score = self.context.score_of(self.stored.split.feature)
        return gain_matches(self.history, self.replay.tree, self.node, score, self.stored.branches)

    @property
    def tried_every_split(self) -> bool:
        """As far as the settings go. Bins may still have hidden some cuts."""
        rules = self.rules
        return rules.is_recorded and not (rules.draws_columns or rules.has_random_cuts or rules.unreplayed)

    @cached_property
    def leader(self) -> Best | None:
        """The node's split, or else the best that the library may have been left with."""
        if self.stored is not None:
            return self.stored
        bests = map(self.context.best, range(len(self.replay.training.schema)))
        allowed = sorted((each for each in bests if each and each.is_allowed), key=lambda each: -each.gain)
        return next((each for each in allowed if not self._was_ruled_out(each.split.feature)), None)

    def verdict(self, feature: int) -> Verdict:
        best, leader = self.context.best(feature), self.leader
        if self.stored is not None and self.stored.split.feature == feature:
            return Verdict.CHOSEN
        if best is None:
            return Verdict.CONSTANT
        if not self.is_exact:
            return Verdict.UNKNOWN
        if self.context.is_pure:
            return Verdict.NO_GAIN
        if not best.is_allowed and self.rules.is_recorded:
            return Verdict.LEAF_TOO_SMALL
        lead = math.inf if leader is None else best.gain - leader.gain
        tolerance = 0.0 if leader is None else self.context.tolerance(leader)
        if lead < -tolerance:
            return Verdict.LOWER_GAIN
        if lead > tolerance and self._was_ruled_out(feature):
            return Verdict.RULED_OUT
        if self.stored is None:
            return self._verdict_at_leaf(best)
        if lead <= tolerance:
            return Verdict.TIED
        return Verdict.NOT_DRAWN if self.doubts(best) == ["draw"] else Verdict.HIGHER_GAIN

    def _verdict_at_leaf(self, best: Best) -> Verdict:
        if best.is_allowed and self.context.score.can_lose and best.gain <= 0:
            return Verdict.NO_GAIN
        if not self.tried_every_split or not self._surely_gains(
            best, best.gain - self.context.tolerance(best)
        ):
            return Verdict.UNKNOWN
        return Verdict.BEST if best is self.leader else Verdict.TIED

    def doubts(self, rival: Best) -> list[str]:
        """Everything that is known to be able to make a better split lose."""
        assert self.stored is not None
        doubts = {
            "random cut": self.rules.has_random_cuts,
            "constraint": bool(self.rules.unreplayed),
            "draw": self.rules.draws_columns,
        }
        if not self._surely_gains(rival, self.stored.gain + self.context.tolerance(self.stored)):
            covers = self.history.covers(self.context.score, rival.branches)
            is_small = covers.min() < self.history.least_cover
            doubts["small leaf" if is_small and not self.rules.is_recorded else "bins"] = True
        doubts["unrecorded"] = not self.rules.is_recorded
        return [doubt for doubt, holds in doubts.items() if holds]

    def _surely_gains(self, rival: Best, gain: float) -> bool:
        """Whether its column gains that much with a split that no unknown limit can have barred."""
        sure = self.context.sure_best(rival.split.feature)
        return sure is not None and sure.gain >= gain

    def _was_ruled_out(self, feature: int) -> bool:
        """LightGBM gives up on a column below a node where none of its splits gained enough."""
        is_lightgbm = self.history.provenance.method is Method.LIGHTGBM
        if not (is_lightgbm and self.is_exact and self.rules.is_recorded):
            return False
        bests = (context.best(feature) for context in self._contexts_above)
        return any(best is None or not best.is_allowed or best.gain <= self.rules.min_gain for best in bests)

    @cached_property
    def _contexts_above(self) -> list[LibraryContext]:
        return [Comparison(self.replay, each).context for each in self.replay.ancestors(self.node)]
