"""Draw a node's columns and choose among their splits."""

import numpy as np

from forestviz.kernels.chance import below
from forestviz.kernels.codes import CACHED_CODES, fetch_ahead
from forestviz.kernels.intrinsics import part
from forestviz.kernels.jit import inner
from forestviz.kernels.records import (
    BEATEN,
    BELOW_AVERAGE,
    BY_CHANCE,
    C45,
    CUT,
    DISTRUSTED,
    GAINLESS,
    INVALID,
    PENALISED,
    TIED,
    UNDRAWN,
    WINNER,
    Array,
    Ranks,
    Record,
    Rules,
    Scratch,
    Totals,
)
from forestviz.kernels.search import search_column
from forestviz.kernels.smoothing import SMALL_NODE, chance_gain

_AVERAGE_SLACK = 1e-3  # Bits by which C4.5 lets a gain fall short of the average.


@inner
def choose_split(
    task: Record, sheet: Array, ranks: Ranks, totals: Totals, rules: Rules, scratch: Scratch
) -> int:
    """The position of the winner in `scratch.candidates`, or -1.

    The draw is a shuffle keyed by the node's path. Constant columns are passed over, and noted in the task
    so that its descendants need not look again. A column with many values that gains only by chance is passed
    over too. A small node then stays a leaf unless another column beats chance: values that cannot be told
    apart are best predicted together, and further splits would part them.
    """
    deck, candidates = scratch.deck, scratch.candidates
    shuffled = rules.max_features < len(deck)
    n_dealt, n_tried, n_drawn, winner, to_beat = 0, 0, 0, -1, 0.0
    n_counted = 0  # Towards `max_features`.
    while n_dealt < len(deck) and (winner < 0 or rules.survey):
        if shuffled:
            scratch.swaps[n_dealt] = _next_card(task, n_dealt, len(deck))
            _swap(deck, n_dealt, scratch.swaps[n_dealt])
        feature, found = deck[n_dealt], candidates[n_tried]
        n_dealt += 1
        if scratch.is_constant[feature]:
            continue
        if ranks.wide.size > CACHED_CODES and n_dealt < len(deck):
            upcoming = deck[_next_card(task, n_dealt, len(deck)) if shuffled else n_dealt]
            fetch_ahead(ranks.columns[upcoming], totals.draws, ranks)
        if not search_column(feature, found, sheet, to_beat, ranks, totals, rules, scratch):
            scratch.is_constant[feature] = True
            scratch.constants[task.n_constant] = feature
            task.n_constant += 1
            continue
        n_tried += 1
        found.merit = found.gain
        is_by_chance = found.smoothing > 0 and _is_chance(found, totals)
        if is_by_chance or (rules.algorithm == C45 and found.kind == CUT and found.gain <= totals.tolerance):
            found.gain = -np.inf
        to_beat = 0.0 if rules.survey else max(to_beat, found.gain)
        if winner >= 0:
            continue
        n_drawn = n_tried
        if is_by_chance:
            continue
        n_counted += 1
        is_unbeatable = rules.algorithm != C45 and found.gain >= totals.impurity - totals.tolerance / 2
        if (
            (is_unbeatable and not rules.survey)
            or n_counted == rules.max_features
            or (n_counted > rules.max_features and found.gain > -np.inf)
        ):
            winner = _winner(part(candidates, 0, n_tried), ranks, totals, rules)
    if winner < 0:
        winner = _winner(part(candidates, 0, n_tried), ranks, totals, rules)
    if rules.survey:
        _note_standings(part(candidates, 0, n_tried), n_drawn, winner, ranks, totals, rules)
    must_beat_chance = n_counted < n_drawn and len(totals.draws) <= SMALL_NODE
    if must_beat_chance and winner >= 0 and _is_chance(candidates[winner], totals):
        candidates[winner].standing, winner = BY_CHANCE, -1
    if shuffled:
        for dealt in range(n_dealt - 1, -1, -1):
            _swap(deck, dealt, scratch.swaps[dealt])
    return winner


@inner
def _is_chance(found: Record, totals: Totals) -> bool:
    return bool(found.gain < chance_gain(totals) - totals.tolerance)


@inner
def _next_card(task: Record, n_dealt: int, n_cards: int) -> int:
    return int(n_dealt + below(~task.key, n_dealt, n_cards - n_dealt))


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
def _least_gain(candidates: Array, ranks: Ranks, totals: Totals) -> float:
    """What C4.5 asks of a column before it compares ratios. Infinite if no column counts for the average."""
    gain_sum, n_counted = 0.0, 0
    for i in range(len(candidates)):
        if candidates[i].gain > -np.inf and not ranks.columns[candidates[i].feature].many_valued:
            gain_sum, n_counted = gain_sum + candidates[i].gain, n_counted + 1
    if n_counted == 0:
        return np.inf
    return max(gain_sum / n_counted - _AVERAGE_SLACK * totals.weight, totals.tolerance)


@inner
def _best_ratio(candidates: Array, ranks: Ranks, totals: Totals) -> int:
    floor, winner, best = _least_gain(candidates, ranks, totals), -1, 0.0
    for i in range(len(candidates)):
        found = candidates[i]
        if found.gain >= floor and found.gain > best * found.split_info + totals.tolerance / 2:
            winner, best = i, found.gain / found.split_info
    return winner


@inner
def _note_standings(
    candidates: Array, n_drawn: int, winner: int, ranks: Ranks, totals: Totals, rules: Rules
) -> None:
    by_ratio = rules.algorithm == C45
    floor = _least_gain(part(candidates, 0, n_drawn), ranks, totals) if by_ratio else -np.inf
    for i in range(len(candidates)):
        found = candidates[i]
        if i >= n_drawn:
            found.standing = UNDRAWN
        elif found.gain == -np.inf:
            found.standing = INVALID if found.merit == -np.inf else PENALISED if by_ratio else BY_CHANCE
        elif by_ratio and found.gain <= totals.tolerance:
            found.standing = GAINLESS
        elif found.gain < floor:
            found.standing = DISTRUSTED if floor == np.inf else BELOW_AVERAGE
        else:
            best = candidates[max(winner, 0)]
            to_match = best.gain * found.split_info / best.split_info if by_ratio else best.gain
            is_tied = found.gain >= to_match - totals.tolerance
            found.standing = WINNER if i == winner else TIED if is_tied else BEATEN
        if abs(found.merit + found.penalty) <= totals.tolerance:  # Only rounding.
            found.merit = 0.0 - found.penalty
        found.merit *= totals.scale / totals.weight
        found.penalty *= totals.scale
