"""The thresholds at which a model's mistakes cost least.

On a small table the lowest point of the cost curve is mostly chance. So every threshold gets a weight, which
falls by a factor of e for each dearest mistake by which it costs more than the best, and the weighted median
is taken. The threshold that the costs imply stays, unless that median beats it by a standard error.
"""

from dataclasses import replace

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.analysis.evaluation.standard_errors import standard_error
from forestviz.kernels.structs import Array
from forestviz.model.decision import Decision
from forestviz.workers import Cancel

_CONSTANT_ANSWER = 0.05  # The weight that giving all rows one class starts with, beside 1 for all the rest.
_DIGITS = 3
_DIGITS_OF_MANY = 7  # Among many classes, AdaBoost's probabilities differ only in the fourth.
_LEAST_SHARE = 1e-9
_MOST_PASSES = 3


def implied(decision: Decision) -> Decision:
    """With the thresholds that are cheapest if the probabilities are calibrated."""
    return _with_thresholds(decision, 1 / np.array(decision.costs))


def cheapest(evaluated: EvaluatedRows, decision: Decision, cancel: Cancel) -> Decision:
    """With thresholds that are chosen on those rows, for the decision's costs."""
    usual = implied(replace(decision, basis=evaluated.role))
    fitted = _fitted(evaluated, usual, cancel)
    if 0 in fitted.thresholds:  # A constant answer is the simpler of the two, so it needs no margin.
        return fitted
    savings = evaluated.deciding(usual).costs - evaluated.deciding(fitted).costs
    shares = evaluated.weights / evaluated.weights.sum()
    return fitted if shares @ savings > standard_error(savings, shares) else usual


def _fitted(evaluated: EvaluatedRows, decision: Decision, cancel: Cancel) -> Decision:
    """Among many classes, those of one cost keep one threshold, and each such group is moved in turn."""
    costs = np.array(decision.costs)
    thresholds = 1 / costs
    if (positive := decision.positive) is not None:
        share = _cheapest_share(evaluated, decision, thresholds, np.arange(2) == positive, _CONSTANT_ANSWER)
        if not 0 < share < 1:
            return decision.from_threshold(positive if share <= 0 else 1 - positive, 0)
        thresholds[positive] *= share / (1 - share)
        return _with_thresholds(decision, thresholds)
    # A model that is never sure would give every row the dearest class, and no one move could mend that.
    extra = evaluated.deciding(decision).costs - evaluated.deciding(decision.without_thresholds).costs
    if evaluated.weights @ extra > 0:
        thresholds = np.ones(len(costs))
    groups = [costs == cost for cost in np.unique(costs)]
    for group in groups * min(len(groups) - 1, _MOST_PASSES):
        cancel.check()
        share = _cheapest_share(evaluated, decision, thresholds, group, 0)
        thresholds[group] *= max(share, _LEAST_SHARE) / max(1 - share, _LEAST_SHARE)
    return _with_thresholds(decision, thresholds)


def _cheapest_share(
    evaluated: EvaluatedRows, decision: Decision, thresholds: Array, group: Array, beyond: float
) -> float:
    """The share of its contest with the best other class from which the group's best class should win.

    At 0.5 the thresholds would stay as they are. The answer may lie up to `beyond` outside of 0 to 1.
    """
    ratios = evaluated.predictions / thresholds
    inside, outside = np.where(group, ratios, -1), np.where(group, -1, ratios)
    own, rival = inside.max(axis=1), outside.max(axis=1)
    shares, levels = np.unique(own / (own + rival), return_inverse=True)
    if_won, if_lost = (
        decision.costs_of(each.argmax(axis=1), evaluated.targets) for each in (inside, outside)
    )
    rises = (if_lost - if_won) / max(decision.costs) * (evaluated.weights / evaluated.weights.mean())
    # The cost is level between one row's share and the next.
    edges = np.concatenate([[-beyond], shares, [1 + beyond]])
    widths = np.diff(edges)
    totals = np.where(widths > 0, np.append(0, np.bincount(levels, rises).cumsum()), np.inf)
    reached = np.append(0, (widths * np.exp(totals.min() - totals)).cumsum())
    return float(np.interp(reached[-1] / 2, reached, edges))


def _with_thresholds(decision: Decision, thresholds: Array) -> Decision:
    """In those proportions. One of two is rounded as it is shown."""
    shares = thresholds / thresholds.sum()
    if (positive := decision.positive) is None:
        return replace(decision, thresholds=tuple(float(f"{share:.{_DIGITS_OF_MANY}g}") for share in shares))
    smaller = float(f"{shares.min():.{_DIGITS}g}")
    return decision.from_threshold(positive, smaller if shares[positive] <= 0.5 else round(1 - smaller, 15))
