"""The thresholds at which a model's mistakes cost least.

On a small table the lowest point of the cost curve is mostly chance. So every threshold gets a weight, which
falls by a factor of e for each dearest mistake by which it costs more than the best, and the weighted median
is taken. Before any row is seen, the weights are centred on the threshold that the costs imply.
"""

from dataclasses import replace
from statistics import mode

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.kernels.structs import Array
from forestviz.model.decision import Decision
from forestviz.workers import Cancel

_CONSTANT_ANSWER = 0.05  # The weight that giving all rows one class starts with, beside 1 for all the rest.
_DIGITS = 3
_LEAST_ODDS = 1e-9


def implied(decision: Decision) -> Decision:
    """With the thresholds that are cheapest if the probabilities are calibrated."""
    return _with_thresholds(decision, 1 / np.array(decision.costs))


def cheapest(evaluated: EvaluatedRows, decision: Decision, cancel: Cancel) -> Decision:
    """Among many classes, those that have the commonest cost keep one threshold, and the others are moved."""
    costs = np.array(decision.costs)
    thresholds = 1 / costs
    decision = replace(decision, basis=evaluated.role)
    if (positive := decision.positive) is not None:
        share = _cheapest_share(evaluated, decision, thresholds, positive, _CONSTANT_ANSWER)
        if not 0 < share < 1:
            return decision.from_threshold(positive if share <= 0 else 1 - positive, 0)
        thresholds[positive] *= share / (1 - share)
        return _with_thresholds(decision, thresholds)
    moved = np.flatnonzero(costs != mode(sorted(decision.costs))).tolist()
    for label in moved * min(len(moved), 2):  # The second time, each sees where the others went.
        cancel.check()
        thresholds[label] = 1 / costs[label]
        share = _cheapest_share(evaluated, decision, thresholds, label, 0)
        thresholds[label] *= max(share, _LEAST_ODDS) / max(1 - share, _LEAST_ODDS)
    return _with_thresholds(decision, thresholds)


def _cheapest_share(
    evaluated: EvaluatedRows, decision: Decision, thresholds: Array, label: int, beyond: float
) -> float:
    """From what share of its contest with the best other class a row should get that class.

    At 0.5 its threshold would stay as it is. The answer may lie up to `beyond` outside of 0 to 1.
    """
    ratios = evaluated.predictions / thresholds
    own = ratios[:, label].copy()
    ratios[:, label] = -1
    shares, levels = np.unique(own / (own + ratios.max(axis=1)), return_inverse=True)
    otherwise = decision.costs_of(ratios.argmax(axis=1), evaluated.targets)
    if_given = decision.costs_of(np.array(label), evaluated.targets)
    rises = (otherwise - if_given) / max(decision.costs) * (evaluated.weights / evaluated.weights.mean())
    # The cost is level between one row's share and the next.
    edges = np.concatenate([[-beyond], shares, [1 + beyond]])
    widths = np.diff(edges)
    totals = np.where(widths > 0, np.append(0, np.bincount(levels, rises).cumsum()), np.inf)
    reached = np.append(0, (widths * np.exp(totals.min() - totals)).cumsum())
    return float(np.interp(reached[-1] / 2, reached, edges))


def _with_thresholds(decision: Decision, thresholds: Array) -> Decision:
    """In those proportions, and with few digits, so that what is shown is what is used."""
    shares = [float(f"{share:.{_DIGITS}g}") for share in thresholds / thresholds.sum()]
    if (positive := decision.positive) is None:
        return replace(decision, thresholds=tuple(shares))
    is_smaller = shares[positive] <= 0.5
    threshold = shares[positive] if is_smaller else round(1 - shares[1 - positive], 15)
    return decision.from_threshold(positive, threshold)
