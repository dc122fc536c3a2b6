"""What the audit finds at one node."""

from dataclasses import dataclass
from functools import cached_property

from forestviz.analysis.audit.replay import NodeRows
from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.kernels.structs import TIE
from forestviz.text.facts import Fact
from forestviz.text.spacing import run_together

USED = (Verdict.CHOSEN, Verdict.FORCED, Verdict.SAVED)
_CORRECTED = (Verdict.BY_CHANCE, Verdict.SMOOTHED)
_EXCLUDED = (
    Verdict.NOT_DRAWN,
    Verdict.LEAF_TOO_SMALL,
    Verdict.BELOW_AVERAGE,
    Verdict.HIGHER_GAIN,
    Verdict.RULED_OUT,
    Verdict.WRONG_WAY,
    Verdict.BOUNDED,
)


@dataclass(frozen=True, eq=False)
class Audit:
    rows: NodeRows
    by_ratio: bool  # Whether the gain ratio decides, as in C4.5.
    candidates: tuple[Candidate, ...]  # The best first.
    is_forced: bool
    is_raised: bool
    is_pruned: bool  # Whether pruning removed the node's split, or the node itself.
    is_outdated: bool  # Whether today's builder would treat the node otherwise than the one that grew it.
    reasons: tuple[Fact, ...] = ()  # Why the node has its split, or has none.

    @property
    def sentence(self) -> str:
        return run_together(map(str, self.reasons))

    @cached_property
    def used(self) -> Candidate | None:
        """The split that the node has, or had before pruning."""
        return next((each for each in self.candidates if each.verdict in USED), None)

    @cached_property
    def rival(self) -> Candidate | None:
        """A column that scores more than the one used, but lost to a correction or to a rule."""
        if (used := self.used) is None:
            return None
        to_beat = used.score(self.by_ratio) * (1 + 10 * TIE)
        for each in self.candidates:
            if each.verdict in _CORRECTED and each.gain + each.penalty > to_beat:
                return each
        excluded = (each for each in self.candidates if each.verdict in _EXCLUDED)
        return next((each for each in excluded if each.score(self.by_ratio) > to_beat), None)
