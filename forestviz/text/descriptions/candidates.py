"""The candidate splits at a node, and their verdicts."""

from itertools import combinations

from forestviz.analysis.audit import Audit, Candidate, Verdict
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.language import tr, translatable
from forestviz.text.messages.branches import split_text

_MOST_EXTRA_DIGITS = 9
_LABELS = {
    Verdict.CHOSEN: translatable("Chosen"),
    Verdict.FORCED: translatable("Forced"),
    Verdict.SAVED: translatable("As saved"),
    Verdict.BEST: translatable("Best, not used"),
    Verdict.TIED: translatable("Tied"),
    Verdict.LOWER_GAIN: translatable("Lower gain"),
    Verdict.NOT_DRAWN: translatable("Not sampled"),
    Verdict.LEAF_TOO_SMALL: translatable("Leaf too small"),
    Verdict.CONSTANT: translatable("Constant"),
    Verdict.NO_GAIN: translatable("No gain"),
    Verdict.LOWER_RATIO: translatable("Lower ratio"),
    Verdict.BELOW_AVERAGE: translatable("Below average gain"),
    Verdict.PENALISED: translatable("No gain after penalty"),
    Verdict.TOO_MANY_VALUES: translatable("Too many values"),
    Verdict.BY_CHANCE: translatable("Gain by chance"),
    Verdict.SMOOTHED: translatable("Lower if smoothed"),
    Verdict.WRONG_WAY: translatable("Breaks constraint"),
    Verdict.BOUNDED: translatable("Limited"),
    Verdict.HIGHER_GAIN: translatable("Higher gain"),
    Verdict.RULED_OUT: translatable("Dropped earlier"),
    Verdict.UNKNOWN: translatable("Unknown"),
}
_MEANINGS = {
    Verdict.TIED: translatable("It is as good as the chosen column, which came first"),
    Verdict.NOT_DRAWN: translatable("It was not among the columns that were sampled at random for this node"),
    Verdict.LEAF_TOO_SMALL: translatable(
        "Every split on it would leave fewer rows than the minimum per leaf"
    ),
    Verdict.CONSTANT: translatable("It cannot divide these rows"),
    Verdict.BEST: translatable("It is the best split, but a stopping rule or an edit prevented it"),
    Verdict.BELOW_AVERAGE: translatable(
        "C4.5 compares gain ratios only among the columns whose gain is at least the average"
    ),
    Verdict.PENALISED: translatable(
        "C4.5 subtracts a penalty for the number of cuts that it tried, and no gain is left"
    ),
    Verdict.BY_CHANCE: translatable(
        "Its gain is no larger than chance would give. A column with many values can have a large gain by "
        "chance"
    ),
    Verdict.SMOOTHED: translatable(
        "It would have won without smoothing, which moves values that have few rows towards the mean"
    ),
    Verdict.WRONG_WAY: translatable("This cut would move the prediction against the column's constraint"),
    Verdict.BOUNDED: translatable(
        "A constraint on a split above limits the predictions, so it gains less than this"
    ),
    Verdict.HIGHER_GAIN: translatable("It gains more, and the model does not record why it lost"),
    Verdict.RULED_OUT: translatable("LightGBM stops trying a column below a node where it had no valid gain"),
    Verdict.UNKNOWN: translatable("The model does not record enough to tell how well this column did"),
    Verdict.SAVED: translatable(
        "This is the split in the saved tree. This version of forestviz would not choose it"
    ),
    Verdict.TOO_MANY_VALUES: translatable("C4.5 avoids a column that has nearly as many categories as rows"),
}


def verdict_label(verdict: Verdict) -> str:
    return tr(_LABELS[verdict])


def verdict_meaning(verdict: Verdict) -> str:
    return tr(_MEANINGS.get(verdict, _LABELS[verdict]))


def candidate_text(candidate: Candidate, brief: bool = False) -> str:
    """In brief, a cut does not say where missing values go."""
    split, condition = candidate.split, candidate.condition
    if split is None:
        return candidate.column
    if brief and condition is not None and split.cut is not None:
        condition = condition.without_missing()
    return split_text(candidate.column, condition)


def extra_score_digits(audit: Audit) -> int:
    """How many more digits it takes to tell the score of the split used from its rival's."""
    used, rival = audit.used, audit.rival
    if used is None or rival is None:
        return 0
    scores = {used.score(audit.by_ratio), rival.score(audit.by_ratio)}
    pairs = list(combinations(scores, 2))
    if rival.penalty and not audit.by_ratio:
        pairs.append((used.gain, rival.gain + rival.penalty))
    for extra in range(_MOST_EXTRA_DIGITS + 1):
        if all(gain_text(one, extra) != gain_text(other, extra) for one, other in pairs):
            return extra
    return 0
