"""What became of each column at a node."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from forestviz.kernels import structs
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.model.split import Split
from forestviz.text.messages.branches import Condition


class Verdict(StrEnum):
    """The values are keys, which `forestviz.audit` returns. The window has labels of its own."""

    CHOSEN = "chosen"
    FORCED = "forced"
    SAVED = "as saved"  # By an earlier builder. Today's would not make this split.
    BEST = "best, not used"  # A stopping rule or an edit came first.
    TIED = "tied"
    LOWER_GAIN = "lower gain"
    NOT_DRAWN = "not drawn"
    LEAF_TOO_SMALL = "leaf too small"
    CONSTANT = "constant"
    NO_GAIN = "no gain"
    LOWER_RATIO = "lower ratio"
    BELOW_AVERAGE = "below average gain"
    PENALISED = "no gain after penalty"
    TOO_MANY_VALUES = "too many values"
    BY_CHANCE = "only chance"
    SMOOTHED = "lower if smoothed"
    WRONG_WAY = "wrong way"  # Its best cut goes against the column's constraint.
    BOUNDED = "limited by a constraint"  # A constraint on a split above clips away its gain.
    # These are only for imported models.
    HIGHER_GAIN = "higher gain"  # It lost all the same, and the reason is not known.
    RULED_OUT = "ruled out above"
    UNKNOWN = "unknown"


class Reality(StrEnum):
    """Whether a node's own split holds up on other rows. The values are keys, as a verdict's are."""

    REAL = "likely real"
    WEAK = "weak"
    NOISE = "likely noise"
    UNCLEAR = "cannot tell"
    TOO_FEW_ROWS = "too few rows"


@dataclass(frozen=True)
class Candidate:
    feature: int
    column: str
    split: Split | None  # None for a constant column, whose gain is NaN.
    condition: Condition | None  # Of the first branch. None without a split, or with a branch per value.
    verdict: Verdict
    gain: float  # Per unit of the node's weight, or as its library gives it. It is net of the penalty.
    gain_ratio: float  # NaN for CART.
    penalty: float  # What C4.5 took off for the cuts that it tried, or CART for a column's many values.

    def score(self, by_ratio: bool) -> float:
        return self.gain_ratio if by_ratio else self.gain


_BY_STANDING = {
    structs.UNSEARCHED: Verdict.LEAF_TOO_SMALL,
    structs.INVALID: Verdict.LEAF_TOO_SMALL,
    structs.UNDRAWN: Verdict.NOT_DRAWN,
    structs.PENALISED: Verdict.PENALISED,
    structs.GAINLESS: Verdict.NO_GAIN,
    structs.DISTRUSTED: Verdict.TOO_MANY_VALUES,
    structs.BELOW_AVERAGE: Verdict.BELOW_AVERAGE,
    structs.BY_CHANCE: Verdict.BY_CHANCE,
    structs.TIED: Verdict.TIED,
}


def verdicts_of(candidate_splits: CandidateSplits, by_ratio: bool, is_obeyed: bool) -> list[Verdict]:
    """By column. `is_obeyed` says whether the node was given the winner's split."""
    by_standing = _BY_STANDING | {
        structs.BEATEN: Verdict.LOWER_RATIO if by_ratio else Verdict.LOWER_GAIN,
        structs.WINNER: Verdict.CHOSEN if is_obeyed else Verdict.BEST,
    }
    verdicts = [
        by_standing[standing] if has_split else Verdict.CONSTANT
        for standing, has_split in zip(
            candidate_splits.standings.tolist(), candidate_splits.has_split, strict=True
        )
    ]
    if candidate_splits.winner is not None:
        would_win = (
            candidate_splits.gains + candidate_splits.penalties
            > candidate_splits.gains[candidate_splits.winner]
        )
        for feature in np.flatnonzero(
            would_win & (candidate_splits.smoothings > 0) & (candidate_splits.standings == structs.BEATEN)
        ):
            verdicts[feature] = Verdict.SMOOTHED
    return verdicts
