"""Sum up a node's rows, draw its columns and choose among their splits."""

import numpy as np

from forestviz.kernels.chance import below
from forestviz.kernels.jit import inner
from forestviz.kernels.records import C45, TIE, Array, Ranks, Record, Rules, Scratch, Totals
from forestviz.kernels.runs import bit_length
from forestviz.kernels.score import finish, term
from forestviz.kernels.search import search_column

_ROUNDING = 1e-14  # Of the node's weight: smaller differences in a class score are noise.
_AVERAGE_SLACK = 1e-3  # Bits by which C4.5 lets a gain fall short of the average.


@inner
def load_node(draws: Array, targets: Array, rules: Rules, scratch: Scratch) -> Totals:
    """Copy the node's rows to `scratch.entries`, with their slots and amounts."""
    entries, n = scratch.entries, len(draws)
    weight = 0.0
    if rules.n_classes == 0:
        origin, shift = (
            targets[draws[0].row],
            0.0,
        )  # From one of the values, so that equal ones cancel exactly.
        for i in range(n):
            entry = entries[i]
            entry.row, entry.weight, entry.slot = draws[i].row, draws[i].weight, 0
            entry.amount = targets[entry.row] - origin
            shift += entry.weight * entry.amount
            weight += entry.weight
        shift /= weight
        squares = 0.0
        for i in range(n):
            deviation = entries[i].amount - shift
            entries[i].amount = entries[i].weight * deviation
            squares += entries[i].amount * deviation
        return Totals(n, 1, 0, weight, 0.0, squares, TIE * squares, origin + shift)

    weights = scratch.slot_weights
    for label in range(rules.n_classes):
        weights[label] = 0.0
    for i in range(n):
        entry = entries[i]
        entry.row, entry.weight, entry.amount = draws[i].row, draws[i].weight, draws[i].weight
        entry.slot = np.uint32(targets[entry.row])
        weights[entry.slot] += entry.weight
    n_slots = 0
    for label in range(rules.n_classes):
        scratch.class_slots[label], scratch.slot_classes[n_slots] = n_slots, label
        weights[n_slots] = weights[label]
        n_slots += weights[n_slots] > 0
    if 1 < n_slots < rules.n_classes:
        for i in range(n):
            entries[i].slot = scratch.class_slots[entries[i].slot]
    terms = 0.0
    for slot in range(n_slots):
        terms += term(weights[slot], rules.entropy)
        weight += weights[slot]
    score = finish(terms, weight, rules.entropy)
    impurity = max(-score if rules.entropy else weight - score, _ROUNDING * weight) if n_slots > 1 else 0.0
    tolerance = max(TIE * impurity, _ROUNDING * weight)
    return Totals(n, n_slots, bit_length(n_slots - 1), weight, score, impurity, tolerance, 0.0)


@inner
def choose_split(task: Record, ranks: Ranks, totals: Totals, rules: Rules, scratch: Scratch) -> int:
    """The position of the winner in `scratch.candidates`, or -1.

    The draw is a shuffle keyed by the node's path. Constant columns are passed over, and noted in the task
    so that its descendants need not look again.
    """
    deck, candidates = scratch.deck, scratch.candidates
    shuffled = rules.max_features < len(deck)
    n_dealt, n_tried, winner = 0, 0, -1
    while n_dealt < len(deck) and (winner < 0 or n_tried < rules.max_features):
        if shuffled:
            _swap_in(deck, n_dealt, task.key)
        feature = deck[n_dealt]
        n_dealt += 1
        if scratch.is_constant[feature]:
            continue
        if not search_column(feature, candidates[n_tried], ranks, totals, rules, scratch):
            scratch.is_constant[feature] = True
            scratch.constants[task.n_constant] = feature
            task.n_constant += 1
            continue
        n_tried += 1
        if n_tried == rules.max_features or (
            n_tried > rules.max_features and candidates[n_tried - 1].gain > -np.inf
        ):
            winner = _winner(candidates[:n_tried], ranks, totals, rules)
    if n_tried < rules.max_features:
        winner = _winner(candidates[:n_tried], ranks, totals, rules)
    if shuffled:
        for dealt in range(n_dealt - 1, -1, -1):
            _swap_in(deck, dealt, task.key)
    return winner


@inner
def _swap_in(deck: Array, place: int, key: np.uint64) -> None:
    other = place + below(~key, place, len(deck) - place)  # The key itself makes the children's keys.
    deck[place], deck[other] = deck[other], deck[place]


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
