"""The best split of one column at one node."""

import math

import numpy as np

from forestviz.kernels.bin_lookup import code_of
from forestviz.kernels.cuts import best_cut, large_enough
from forestviz.kernels.histogram import end_of_code, make_entries
from forestviz.kernels.histogram_cells import cannot_reach
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import direction_of, is_restricted
from forestviz.kernels.score import score_entries, x_log_x
from forestviz.kernels.smoothing import (
    SMALL_NODE,
    estimate_smoothing,
    list_categories,
    parts_few_rows,
    smooth,
    subset_gain,
)
from forestviz.kernels.structs import (
    C45,
    CART,
    CUT,
    EACH,
    FIRST,
    ID3,
    LAST,
    NARROW,
    SPREAD,
    STOP,
    Array,
    BinnedColumns,
    GrowerParams,
    NodeHistogram,
    NodeStats,
    Scratch,
    Struct,
)
from forestviz.kernels.subsets import FEW_CATEGORIES, heavier_side, search_subsets


@inner
def search_column(
    feature: int,
    found: Struct,
    histogram: NodeHistogram,
    to_beat: float,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> bool:
    """Describe the column's best split in `found`. Returns False if the column is constant at this node.

    A split that gains less than `to_beat` cannot win, and need not be the column's best.
    """
    column = binned.columns[feature]
    direction = direction_of(column, params)
    found.feature, found.gain = feature, -np.inf
    found.penalty = found.smoothing = 0.0
    if (
        len(stats.draws) == 2
        and params.algorithm == CART
        and params.min_leaf_weight == 0
        and not column.is_category
        and not is_restricted(direction, stats)
    ):
        # A third of an unpruned regression tree's splits part two rows, and need no search.
        first = code_of(column, stats.draws[0].row, binned)
        second = code_of(column, stats.draws[1].row, binned)
        if first and second:
            found.gain, found.kind, found.n_children = stats.impurity, CUT, 2
            found.left_code, found.right_code = min(first, second), max(first, second)
            found.missing = heavier_side(stats.draws[int(second < first)].weight, stats.weight)
            return first != second
    if params.has_histograms and is_passed_over(column, histogram.bounds, to_beat, binned, stats, params):
        return True
    n_entries = make_entries(column, histogram, to_beat, binned, stats, params, scratch)
    if n_entries == 0:
        return False
    entries = part(scratch.entries, 0, n_entries)
    n_missing = end_of_code(entries, 0) if entries[0].code == 0 else 0
    if not column.is_category:
        _search_numbers(n_entries, n_missing, direction, found, stats, params, scratch)
    elif params.algorithm == CART:
        _search_categories(column, entries, found, histogram, to_beat, binned, stats, params, scratch)
    else:
        _branch_per_category(entries, n_missing, column.n_levels, found, stats, params, scratch)
    if is_restricted(direction, stats) and found.smoothing == 0 and found.gain <= stats.tolerance:
        found.gain = -np.inf  # Both sides would predict the same.
    return True


@inner
def _search_categories(
    column: Struct,
    entries: Array,
    found: Struct,
    histogram: NodeHistogram,
    to_beat: float,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> None:
    """CART's two subsets. For a column that is refused, only an audit looks for them."""
    sides, categories = tail(scratch.sides, column.offset), part(scratch.categories, 0, 0)
    searched, their_totals = entries, stats
    if params.smooths and is_smoothed(column, params):
        n_categories, most_gain = list_categories(entries, stats, scratch)
        categories = part(scratch.categories, 0, n_categories)
        if most_gain + 2 * stats.tolerance < to_beat and not _refusal_matters(binned, stats, params):
            return
        found.smoothing = estimate_smoothing(column, categories, histogram, binned, stats, params, scratch)
        if found.smoothing < np.inf:
            searched = part(scratch.entries, len(entries), len(entries) + len(categories))
            their_totals = smooth(entries, categories, found.smoothing, searched, stats, params, scratch)
        elif not params.searches_all:
            return
    search_subsets(searched, sides, found, their_totals, params, scratch)
    if not params.smooths or found.smoothing == 0 or found.gain == -np.inf:
        return
    if found.smoothing == np.inf:
        found.penalty, found.gain = found.gain, 0.0
        return
    found.gain = own_gain = subset_gain(entries, categories, sides, False, stats, params, scratch)
    if not parts_few_rows(categories, sides):
        found.gain = min(own_gain, subset_gain(entries, categories, sides, True, stats, params, scratch))
    found.penalty = own_gain - found.gain


@inner
def is_smoothed(column: Struct, params: GrowerParams) -> bool:
    return bool(params.smooths and column.is_category and column.n_levels > FEW_CATEGORIES)


@inner
def is_passed_over(
    column: Struct,
    bounds: Array,
    to_beat: float,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
) -> bool:
    """Whether a node's histogram shows that a column needs no search."""
    if not len(bounds) or column.n_levels >= NARROW:
        return False
    is_tested = is_smoothed(column, params) and _refusal_matters(binned, stats, params)
    return not is_tested and cannot_reach(bounds[column.place], to_beat, stats)


@inner
def _refusal_matters(binned: BinnedColumns, stats: NodeStats, params: GrowerParams) -> bool:
    """Even for a column that cannot win: see `choose_split`. For entropy, it is not known which cannot."""
    return params.max_features < len(binned.columns) or len(stats.draws) <= SMALL_NODE or params.entropy


@inner
def _search_numbers(
    n_entries: int,
    n_missing: int,
    direction: int,
    found: Struct,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> None:
    entries = scratch.entries
    found.kind, found.n_children = CUT, 2
    known = part(entries, n_missing, n_entries)
    baseline, known_weight, min_weight = stats.score, stats.weight, params.min_leaf_weight

    # CART tries missing values on the left, where they already are, and then copied to the right. So does
    # ID3 when "known or missing" is the only split. Otherwise only the known values are cut.
    joins_a_side = n_missing > 0 and (
        params.algorithm == CART or (params.algorithm == ID3 and known[0].code == known[-1].code)
    )
    if joins_a_side:
        for i in range(n_missing):
            entries[n_entries + i] = entries[i]
    elif n_missing and params.algorithm == ID3:
        score, weight, count = score_entries(part(entries, 0, n_missing), params, scratch)
        if not large_enough(count, weight, params.min_leaf_rows, min_weight):
            return
        baseline, known_weight = baseline - score, known_weight - weight
    elif n_missing:
        baseline, known_weight, _ = score_entries(known, params, scratch)
    min_weight = least_beside_cut(known_weight, params)

    for attempt in range(1 + joins_a_side):
        ordered = (
            part(entries, 0, n_entries)
            if attempt
            else part(entries, n_missing, n_entries + n_missing * joins_a_side)
        )
        # "Known or missing" belongs to the first attempt, where it is the highest cut and so loses ties.
        cut, score, n_cuts = best_cut(
            ordered, n_missing * attempt, min_weight, direction, stats, params, scratch
        )
        gain, left_weight = score - baseline, scratch.left_weights[cut]
        if score == -np.inf:
            continue
        if params.is_release_8:
            found.penalty = math.log2(n_cuts)
            gain -= found.penalty
        if params.algorithm == C45 or params.searches_all:
            found.split_info = _split_info(
                x_log_x(left_weight) + x_log_x(max(known_weight - left_weight, 0.0)), known_weight, stats
            )
        tied_and_lower = gain >= found.gain - stats.tolerance and ordered[cut].code < found.left_code
        if gain > found.gain + stats.tolerance or tied_and_lower:
            found.gain, found.left_code, found.right_code = gain, ordered[cut].code, ordered[cut + 1].code
            if joins_a_side:
                found.missing = FIRST if attempt else LAST
            elif params.algorithm == CART:
                found.missing = heavier_side(left_weight, stats.weight)
            else:
                found.n_children, found.missing = place_missing(2, n_missing > 0, params)


@inner
def least_beside_cut(known_weight: float, params: GrowerParams) -> float:
    """The weight that a cut must leave on each side. Release 8 raises any minimum in a large node."""
    if not params.is_release_8 or params.min_leaf_weight == 0:
        return params.min_leaf_weight
    return max(min(0.1 * known_weight / params.n_classes, 25.0), params.min_leaf_weight)


@inner
def _branch_per_category(
    entries: Array,
    n_missing: int,
    n_levels: int,
    found: Struct,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> None:
    branched = tail(entries, n_missing) if params.algorithm == C45 else entries
    scores, size_terms, n_large, n_small = 0.0, 0.0, 0, 0
    start = 0
    while start < len(branched):
        stop = end_of_code(branched, start)
        score, weight, count = score_entries(part(branched, start, stop), params, scratch)
        scores += score
        size_terms += x_log_x(weight)
        large = large_enough(count, weight, params.min_leaf_rows, params.min_leaf_weight)
        n_large, n_small = n_large + large, n_small + (not large)
        start = stop
    if n_large < 2 or (n_small and params.algorithm == ID3):
        return
    baseline, known_weight = stats.score, stats.weight
    if len(branched) < len(entries):
        baseline, known_weight, _ = score_entries(branched, params, scratch)
    found.kind, found.gain = EACH, scores - baseline
    found.split_info = _split_info(size_terms, known_weight, stats)
    found.n_children, found.missing = place_missing(n_levels, n_missing > 0, params)


@inner
def _split_info(size_terms: float, known_weight: float, stats: NodeStats) -> float:
    """Missing values count as one more branch."""
    return x_log_x(stats.weight) - size_terms - x_log_x(max(stats.weight - known_weight, 0.0))


@inner
def place_missing(n_known_branches: int, any_missing: bool, params: GrowerParams) -> tuple[int, int]:
    """For ID3 and C4.5: how many branches there are in all, and where a missing value goes."""
    own_branch = params.algorithm == ID3 and any_missing
    return n_known_branches + own_branch, SPREAD if params.algorithm == C45 else LAST if own_branch else STOP
