"""Draw a node's columns and choose among their splits."""

import numpy as np

from forestviz.kernels.chance import below
from forestviz.kernels.jit import inner
from forestviz.kernels.records import C45, Array, Ranks, Record, Rules, Scratch, Totals
from forestviz.kernels.search import search_column
from forestviz.kernels.views import part

_AVERAGE_SLACK = 1e-3  # Bits by which C4.5 lets a gain fall short of the average.


@inner
def choose_split(task: Record, ranks: Ranks, totals: Totals, rules: Rules, scratch: Scratch) -> int:
    """The position of the winner in `scratch.candidates`, or -1.

    The draw is a shuffle keyed by the node's path. Constant columns are passed over, and noted in the task
    so that its descendants need not look again.
    """
    deck, candidates = scratch.deck, scratch.candidates
    shuffled = rules.max_features < len(deck)
    n_dealt, n_tried, winner = 0, 0, -1
    while n_dealt < len(deck) and winner < 0:
        if shuffled:
            scratch.swaps[n_dealt] = n_dealt + below(~task.key, n_dealt, len(deck) - n_dealt)
            _swap(deck, n_dealt, scratch.swaps[n_dealt])
        feature, found = deck[n_dealt], candidates[n_tried]
        n_dealt += 1
        if scratch.is_constant[feature]:
            continue
        if not search_column(feature, found, ranks, totals, rules, scratch):
            scratch.is_constant[feature] = True
            scratch.constants[task.n_constant] = feature
            task.n_constant += 1
            continue
        n_tried += 1
        is_unbeatable = rules.algorithm != C45 and found.gain >= totals.impurity - totals.tolerance / 2
        if (
            is_unbeatable
            or n_tried == rules.max_features
            or (n_tried > rules.max_features and found.gain > -np.inf)
        ):
            winner = _winner(part(candidates, 0, n_tried), ranks, totals, rules)
    if winner < 0:
        winner = _winner(part(candidates, 0, n_tried), ranks, totals, rules)
    if shuffled:
        for dealt in range(n_dealt - 1, -1, -1):
            _swap(deck, dealt, scratch.swaps[dealt])
    return winner


@inner
def _swap(deck: Array, one: int, other: int) -> None:
    deck[one], deck[other] = deck[other], deck[one]


@inner
def _winner(candidates: Array, ranks: Ranks, totals: Totals, rules: Rules) -> int:
    if rules.algorithm == C45:
        return _best_ratio(candidates, ranks, totals)
    best = -np.inf
    for i in range(len(candidates)):
        best = max(best, candidates[i].gain)
    for i in range(len(candidates)):
        if best > -np.inf and candidates[i].gain >= best - totals.tolerance:
            return i
    return -1


@inner
def _best_ratio(candidates: Array, ranks: Ranks, totals: Totals) -> int:
    gain_sum, n_counted = 0.0, 0
    for i in range(len(candidates)):
        if candidates[i].gain > -np.inf and not ranks.columns[candidates[i].feature].many_valued:
            gain_sum, n_counted = gain_sum + candidates[i].gain, n_counted + 1
    if n_counted == 0:
        return -1
    floor = max(gain_sum / n_counted - _AVERAGE_SLACK * totals.weight, totals.tolerance)
    winner, best = -1, 0.0
    for i in range(len(candidates)):
        found = candidates[i]
        if found.gain >= floor and found.gain > best * found.split_info + totals.tolerance / 2:
            winner, best = i, found.gain / found.split_info
    return winner
