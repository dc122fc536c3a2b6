"""Draw a node's columns and choose among their splits."""

import numpy as np

from forestviz.kernels.bin_lookup import CACHED_CODES, fetch_ahead
from forestviz.kernels.intrinsics import part
from forestviz.kernels.jit import inner
from forestviz.kernels.rng import below
from forestviz.kernels.search import search_column
from forestviz.kernels.smoothing import SMALL_NODE, chance_gain
from forestviz.kernels.structs import (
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
    BinnedColumns,
    GrowerParams,
    NodeHistogram,
    NodeStats,
    Scratch,
    Struct,
)

_AVERAGE_SLACK = 1e-3  # Bits by which C4.5 lets a gain fall short of the average.


@inner
def choose_split(
    current: Struct,
    histogram: NodeHistogram,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> int:
    """The position of the winner in `scratch.candidates`, or -1.

    The draw is a shuffle keyed by the node's path. Constant columns are passed over, and noted in the pending
    node so that its descendants need not look again. A column with many values that gains only by chance is
    passed over too. A small node then stays a leaf unless another column beats chance: values that cannot be
    told apart are best predicted together, and further splits would part them.
    """
    column_order, candidates = scratch.column_order, scratch.candidates
    shuffled = params.max_features < len(column_order)
    n_visited, n_tried, n_drawn, winner, to_beat = 0, 0, 0, -1, 0.0
    n_counted = 0  # Towards `max_features`.
    if params.has_histograms:
        to_beat = histogram.reached
    while n_visited < len(column_order) and (winner < 0 or params.searches_all):
        if shuffled:
            scratch.swaps[n_visited] = _next_column(current, n_visited, len(column_order))
            _swap(column_order, n_visited, scratch.swaps[n_visited])
        feature, found = column_order[n_visited], candidates[n_tried]
        n_visited += 1
        if scratch.is_constant[feature]:
            continue
        if binned.wide.size > CACHED_CODES and n_visited < len(column_order):
            upcoming = column_order[
                _next_column(current, n_visited, len(column_order)) if shuffled else n_visited
            ]
            fetch_ahead(binned.columns[upcoming], stats.draws, binned)
        if not search_column(feature, found, histogram, to_beat, binned, stats, params, scratch):
            scratch.is_constant[feature] = True
            scratch.constants[current.n_constant] = feature
            current.n_constant += 1
            continue
        n_tried += 1
        found.merit = found.gain
        is_by_chance = params.smooths and found.smoothing > 0 and _is_chance(found, stats)
        if is_by_chance or (params.algorithm == C45 and found.kind == CUT and found.gain <= stats.tolerance):
            found.gain = -np.inf
        to_beat = 0.0 if params.searches_all else max(to_beat, found.gain)
        if winner >= 0:
            continue
        n_drawn = n_tried
        if is_by_chance:
            continue
        n_counted += 1
        is_unbeatable = params.algorithm != C45 and found.gain >= stats.impurity - stats.tolerance / 2
        if (
            (is_unbeatable and not params.searches_all)
            or n_counted == params.max_features
            or (n_counted > params.max_features and found.gain > -np.inf)
        ):
            winner = _winner(part(candidates, 0, n_tried), binned, stats, params)
    if winner < 0:
        winner = _winner(part(candidates, 0, n_tried), binned, stats, params)
    if params.searches_all:
        _note_standings(part(candidates, 0, n_tried), n_drawn, winner, binned, stats, params)
    must_beat_chance = n_counted < n_drawn and len(stats.draws) <= SMALL_NODE
    if params.smooths and must_beat_chance and winner >= 0 and _is_chance(candidates[winner], stats):
        candidates[winner].standing, winner = BY_CHANCE, -1
    if shuffled:
        for dealt in range(n_visited - 1, -1, -1):
            _swap(column_order, dealt, scratch.swaps[dealt])
    return winner


@inner
def _is_chance(found: Struct, stats: NodeStats) -> bool:
    return bool(found.gain < chance_gain(stats) - stats.tolerance)


@inner
def _next_column(current: Struct, n_visited: int, n_cards: int) -> int:
    return int(n_visited + below(~current.key, n_visited, n_cards - n_visited))


@inner
def _swap(column_order: Array, one: int, other: int) -> None:
    column_order[one], column_order[other] = column_order[other], column_order[one]


@inner
def _winner(candidates: Array, binned: BinnedColumns, stats: NodeStats, params: GrowerParams) -> int:
    if params.algorithm == C45:
        return _best_ratio(candidates, binned, stats)
    best = -np.inf
    for i in range(len(candidates)):
        best = max(best, candidates[i].gain)
    for i in range(len(candidates)):
        if best > -np.inf and candidates[i].gain >= best - stats.tolerance:
            return i
    return -1


@inner
def _least_gain(candidates: Array, binned: BinnedColumns, stats: NodeStats) -> float:
    """What C4.5 asks of a column before it compares ratios. Infinite if no column counts for the average."""
    gain_sum, n_counted = 0.0, 0
    for i in range(len(candidates)):
        if candidates[i].gain > -np.inf and not binned.columns[candidates[i].feature].many_valued:
            gain_sum, n_counted = gain_sum + candidates[i].gain, n_counted + 1
    if n_counted == 0:
        return np.inf
    return max(gain_sum / n_counted - _AVERAGE_SLACK * stats.weight, stats.tolerance)


@inner
def _best_ratio(candidates: Array, binned: BinnedColumns, stats: NodeStats) -> int:
    floor, winner, best = _least_gain(candidates, binned, stats), -1, 0.0
    for i in range(len(candidates)):
        found = candidates[i]
        if found.gain >= floor and found.gain > best * found.split_info + stats.tolerance / 2:
            winner, best = i, found.gain / found.split_info
    return winner


@inner
def _note_standings(
    candidates: Array,
    n_drawn: int,
    winner: int,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
) -> None:
    by_ratio = params.algorithm == C45
    floor = _least_gain(part(candidates, 0, n_drawn), binned, stats) if by_ratio else -np.inf
    for i in range(len(candidates)):
        found = candidates[i]
        if i >= n_drawn:
            found.standing = UNDRAWN
        elif found.gain == -np.inf:
            found.standing = INVALID if found.merit == -np.inf else PENALISED if by_ratio else BY_CHANCE
        elif by_ratio and found.gain <= stats.tolerance:
            found.standing = GAINLESS
        elif found.gain < floor:
            found.standing = DISTRUSTED if floor == np.inf else BELOW_AVERAGE
        else:
            best = candidates[max(winner, 0)]
            to_match = best.gain * found.split_info / best.split_info if by_ratio else best.gain
            is_tied = found.gain >= to_match - stats.tolerance
            found.standing = WINNER if i == winner else TIED if is_tied else BEATEN
        if abs(found.merit + found.penalty) <= stats.tolerance:  # Only rounding.
            found.merit = 0.0 - found.penalty
        found.merit *= stats.scale / stats.weight
        found.penalty *= stats.scale
