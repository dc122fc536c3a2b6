"""What became of each column at a node."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from forestviz.kernels import records
from forestviz.learn.split import Split
from forestviz.learn.survey import Survey


class Verdict(StrEnum):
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


@dataclass(frozen=True)
class Candidate:
    feature: int
    split: Split | None  # None for a constant column, whose gain is NaN.
    text: str
    verdict: Verdict
    gain: float  # Per unit of the node's weight. It is net of the penalty, so C4.5's can be negative.
    gain_ratio: float  # NaN for CART.
    penalty: float  # What C4.5 took off for the cuts that it tried, or CART for a column's many values.

    def score(self, by_ratio: bool) -> float:
        return self.gain_ratio if by_ratio else self.gain


_BY_STANDING = {
    records.UNSEARCHED: Verdict.LEAF_TOO_SMALL,
    records.INVALID: Verdict.LEAF_TOO_SMALL,
    records.UNDRAWN: Verdict.NOT_DRAWN,
    records.PENALISED: Verdict.PENALISED,
    records.GAINLESS: Verdict.NO_GAIN,
    records.DISTRUSTED: Verdict.TOO_MANY_VALUES,
    records.BELOW_AVERAGE: Verdict.BELOW_AVERAGE,
    records.BY_CHANCE: Verdict.BY_CHANCE,
    records.TIED: Verdict.TIED,
}


def verdicts_of(survey: Survey, by_ratio: bool, is_obeyed: bool) -> list[Verdict]:
    """By column. `is_obeyed` says whether the node was given the winner's split."""
    words = _BY_STANDING | {
        records.BEATEN: Verdict.LOWER_RATIO if by_ratio else Verdict.LOWER_GAIN,
        records.WINNER: Verdict.CHOSEN if is_obeyed else Verdict.BEST,
    }
    verdicts = [
        words[standing] if has_split else Verdict.CONSTANT
        for standing, has_split in zip(survey.standings.tolist(), survey.has_split, strict=True)
    ]
    if survey.winner is not None:
        would_win = survey.gains + survey.penalties > survey.gains[survey.winner]
        for feature in np.flatnonzero(
            would_win & (survey.smoothings > 0) & (survey.standings == records.BEATEN)
        ):
            verdicts[feature] = Verdict.SMOOTHED
    return verdicts
