"""CART's correction for a category column with many values, whose best two subsets gain much even on noise.

1. Estimate the true variance between the values, as a one-way random-effects model does. Unless it is clearly
   above zero, rows that share a value are no more alike than chance makes them, and the column is refused.
2. Smooth each value's mean with some rows of the overall mean: (variance within) / (variance between) of
   them, which is the empirical Bayes estimate. A value of 2 rows, smoothed with 6, keeps a quarter of its
   distance from the overall mean.
3. Search and score the subsets on those smoothed means. With several classes, the values are ordered along
   the first principal component of their class shares. A split that parts only `FEW_ROWS` from the rest
   keeps its own gain: smoothing underrates a few values that stand far out, and few new rows go that way.

A mean is a vector with one entry for each output. `Scratch.categories` has a CATEGORY for each value present.
"""

import math
from typing import Any

import numpy as np

from forestviz.kernels.intrinsics import add_four, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import clipped_gain, is_restricted
from forestviz.kernels.rng import mix
from forestviz.kernels.score import finish, squared, term
from forestviz.kernels.structs import (
    NARROW,
    Array,
    BinnedColumns,
    GrowerParams,
    NodeHistogram,
    NodeStats,
    Scratch,
    Struct,
)

_STANDARD_ERRORS = 2.0  # By which the variance between values must exceed 0.
_LEAST_ERROR = 1 / 3  # Of the standard error that rows of equal variance would give.
_LEAST_WITHIN = 0.02  # Of the node's variance, since the estimate between values can exceed the whole.
_POWER_STEPS = 4  # So few that near-equal components stay mixed, which makes the two subsets more even.
SMALL_NODE = 100  # Rows: see `column_choice.choose_split`.
# A row with copies counts as a fraction, so sums of rows are not exact.
_ONE_ROW = 1.5
FEW_ROWS = 20.25


@inner
def chance_gain(stats: NodeStats) -> float:
    """Twice what a random split gains on average. By Mallows's Cp, a lower gain does harm on new rows."""
    return 2 * stats.impurity / max(len(stats.draws) - 1, 2)  # A perfect split always passes.


@inner
def list_categories(entries: Array, stats: NodeStats, scratch: Scratch) -> tuple[int, float]:
    """Sum up each value's entries. Returns how many values there are, and the gain of a branch for each.

    That gain is in squares, even for entropy. `output_means` gets the node's mean.
    """
    means, sums = scratch.output_means, scratch.terms
    mean_square = 0.0
    for output in range(stats.n_sums):
        means[output] = (
            stats.target_sum if stats.n_sums == 1 else scratch.output_weights[output]
        ) / stats.weight
        mean_square += squared(means[output])
        sums[output] = 0.0
    n_categories, stop, gain = 0, 0, 0.0
    while stop < len(entries):
        start, weight, count = stop, 0.0, 0
        while stop < len(entries) and entries[stop].code == entries[start].code:
            sums[entries[stop].output] += entries[stop].target_sum
            weight += entries[stop].weight
            count += entries[stop].count
            stop += 1
        square = weight * weight * mean_square
        for i in range(start, stop):
            output = entries[i].output
            square += sums[output] * (sums[output] - 2 * weight * means[output])
            sums[output] = 0.0
        category = scratch.categories[n_categories]
        category.start, category.stop, category.code = start, stop, entries[start].code
        category.weight, category.count, category.square_of_sum = weight, count, square
        gain += square / weight
        n_categories += 1
    return n_categories, gain


@inner
def estimate_smoothing(
    column: Struct,
    categories: Array,
    histogram: NodeHistogram,
    binned: BinnedColumns,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> float:
    """How many rows of the overall mean to add to each value. Infinite if the values differ only by chance.

    The square of a value's summed residuals, less their own squares, leaves the products of its pairs of
    rows. Each product has the variance between values as its expectation. A value of one row has no pairs.
    """
    if len(categories) == len(stats.draws):
        return np.inf
    if params.has_histograms and len(histogram.cells) and column.n_levels < NARROW:
        _gather_moments(histogram.moments, binned.histogram_starts[column.place], categories, scratch)
    elif column.n_levels < NARROW:
        _sum_moments(binned.narrow[column.place], binned.multiples, stats, params, scratch)
    else:
        _sum_moments(binned.wide[column.place], binned.multiples, stats, params, scratch)
    products, pairs, squared_weights = 0.0, 0.0, 0.0
    spread, usual_spread = 0.0, 0.0  # The variance of `products`: as observed, and for rows of variance 1.
    for i in range(len(categories)):
        each, moments = categories[i], scratch.moments[categories[i].code]
        each.n_distinct, each.squared_weights, squares, fourths = (
            moments[0],
            moments[1],
            moments[2],
            moments[3],
        )
        moments[0] = moments[1] = moments[2] = moments[3] = 0.0
        squared_weights += each.squared_weights
        if each.n_distinct > _ONE_ROW:
            inverse = 1 / each.weight
            products += (each.square_of_sum - squares) * inverse
            pairs += each.weight - each.squared_weights * inverse
            spread += 2 * (squares * squares - fourths) * inverse * inverse
            usual_spread += 2 * squared(each.squared_weights * inverse) * (1 - 1 / each.n_distinct)
    impurity, concentration = _variance_and_concentration(stats, scratch)
    one_row = squared_weights / squared(stats.weight)
    variance = impurity / (1 - one_row)
    # Residuals sum to zero, which makes every product a little negative.
    between = products / pairs + variance * one_row
    # With a rare class, the pairs may all miss it, and their products then seem both positive and steady.
    spread = max(spread, usual_spread * squared(_LEAST_ERROR * variance))
    standard_error = math.sqrt(spread * concentration) / pairs
    if not (pairs > 0 and between > _STANDARD_ERRORS * standard_error):
        return np.inf
    return max(variance - between, _LEAST_WITHIN * variance) / between


@inner
def _sum_moments(
    codes: Array, multiples: Array, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    """Fill `scratch.moments`. Copies are alike whatever their value, so together they count as one row."""
    draws, means, moments = stats.draws, scratch.output_means, scratch.moments
    outputs, target_sums, class_squares = scratch.outputs, scratch.target_sums, scratch.sums
    is_number, mean, mean_square = params.n_classes == 0, means[0], 0.0
    for output in range(stats.n_sums):
        mean_square += squared(means[output])
    for output in range(stats.n_outputs):
        class_squares[output] = (
            squared(output - mean) if stats.n_sums == 1 else 1 - 2 * means[output] + mean_square
        )
    for i in range(len(draws)):
        row, weight = draws[i].row, draws[i].weight
        square = (
            squared(target_sums[i] - weight * mean)
            if is_number
            else weight * weight * class_squares[outputs[i]]
        )
        ones, weights, squares, fourths = row_moments(
            weight, square, multiples[row] if len(multiples) else 1.0
        )
        add_four(moments[codes[row]], 0, ones, weights, squares, fourths)


@inner
def _gather_moments(halves: Array, start: int, categories: Array, scratch: Scratch) -> None:
    """At a node with a histogram, they have been summed for all such columns at once."""
    for half in range(len(halves)):
        for i in range(len(categories)):
            summed = tail(halves[half], 4 * np.int64(start + categories[i].code))
            add_four(scratch.moments[categories[i].code], 0, summed[0], summed[1], summed[2], summed[3])


@inner
def row_moments(weight: float, square: float, multiple: float) -> tuple[float, float, float, float]:
    """What a row adds to its value's moments. `square` is that of its weighted residual."""
    square *= multiple
    return 1 / multiple, multiple * weight * weight, square, multiple * square * square


@inner
def _variance_and_concentration(stats: NodeStats, scratch: Scratch) -> tuple[float, float]:
    """The trace of the rows' covariance S, and trace(S²) / trace(S)².

    The second is 1 for numbers and two classes. Among more classes, most pairs of residuals are nearly
    orthogonal, so their products vary that much less.
    """
    if stats.n_sums == 1:
        return stats.impurity / stats.weight, 1.0
    squares, cubes = 0.0, 0.0
    for output in range(stats.n_sums):
        squares += squared(scratch.output_means[output])
        cubes += squared(scratch.output_means[output]) * scratch.output_means[output]
    return 1 - squares, (squares - 2 * cubes + squares * squares) / squared(1 - squares)


@inner
def reliability(
    weight: Any, squared_weights: Any, n_distinct: Any, smoothing: float, params: GrowerParams
) -> Any:
    """How much of its distance from the overall mean a value keeps. Uneven weights count as fewer rows."""
    has_own_mean = (n_distinct > _ONE_ROW) | (not params.pools_lone_values)
    return has_own_mean * weight * weight / (weight * weight + smoothing * squared_weights)


@inner
def smooth(
    entries: Array,
    categories: Array,
    smoothing: float,
    smoothed: Array,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> NodeStats:
    """Fill `smoothed` with an entry for each value, whose mean is now one number. Returns their sums."""
    for i in range(len(categories)):
        each = categories[i]
        each.reliability = reliability(each.weight, each.squared_weights, each.n_distinct, smoothing, params)
    _find_overall_mean(entries, categories, stats, scratch)
    direction = scratch.sums
    for output in range(stats.n_sums):
        direction[output] = 1.0 if stats.n_sums == 1 else (mix(0, output) >> np.uint64(11)) / 2.0**52 - 1
    for step in range(1 + _POWER_STEPS * (stats.n_sums > 1)):
        if step:
            _power_step(entries, categories, smoothed, direction, stats, scratch)
        _project(entries, categories, direction, stats, scratch, smoothed)
    target_sum = 0.0
    for i in range(len(smoothed)):
        target_sum += smoothed[i].target_sum
    weight, impurity, tolerance = stats.weight, stats.impurity, stats.tolerance
    return NodeStats(
        stats.draws, 1, 1, 1.0, 0, weight, target_sum, 0.0, impurity, tolerance, 0.0, 0.0, -np.inf, np.inf
    )


@inner
def _find_overall_mean(entries: Array, categories: Array, stats: NodeStats, scratch: Scratch) -> None:
    """In `output_means`: the one mean that the values can be smoothed towards without changing their sum."""
    means, total = scratch.output_means, 0.0
    for output in range(stats.n_sums):
        means[output] = 0.0
    for i in range(len(categories)):
        each = categories[i]
        total += (1 - each.reliability) * each.weight
        for entry in range(each.start, each.stop):
            means[entries[entry].output] += (1 - each.reliability) * entries[entry].target_sum
    for output in range(stats.n_sums):
        means[output] /= total


@inner
def _project(
    entries: Array, categories: Array, direction: Array, stats: NodeStats, scratch: Scratch, smoothed: Array
) -> None:
    centre = 0.0
    for output in range(stats.n_sums):
        centre += direction[output] * scratch.output_means[output]
    for i in range(len(categories)):
        each, target_sum = categories[i], 0.0
        for entry in range(each.start, each.stop):
            target_sum += direction[entries[entry].output] * entries[entry].target_sum
        smoothed[i].target_sum = each.reliability * (target_sum - each.weight * centre)
        smoothed[i].weight, smoothed[i].count = each.weight, each.count
        smoothed[i].code, smoothed[i].output = each.code, 0


@inner
def _power_step(
    entries: Array, categories: Array, smoothed: Array, direction: Array, stats: NodeStats, scratch: Scratch
) -> None:
    """Multiply the direction by the covariance of the smoothed class shares, and scale it to length 1."""
    for output in range(stats.n_sums):
        direction[output] = 0.0
    total = 0.0
    for i in range(len(categories)):
        each = categories[i]
        target_sum = smoothed[i].target_sum * each.reliability
        total += target_sum
        for entry in range(each.start, each.stop):
            direction[entries[entry].output] += target_sum * entries[entry].target_sum / each.weight
    square = 0.0
    for output in range(stats.n_sums):
        direction[output] -= total * scratch.output_means[output]
        square += squared(direction[output])
    for output in range(stats.n_sums):
        direction[output] /= math.sqrt(square) if square > 0 else 1.0


@inner
def parts_few_rows(categories: Array, sides: Array) -> bool:
    n_rows, on_one_side = 0.0, 0.0
    for i in range(len(categories)):
        n_rows += categories[i].n_distinct
        on_one_side += categories[i].n_distinct * (sides[i] & 1)
    return min(on_one_side, n_rows - on_one_side) < FEW_ROWS


@inner
def subset_gain(
    entries: Array,
    categories: Array,
    sides: Array,
    is_smoothed: bool,
    stats: NodeStats,
    params: GrowerParams,
    scratch: Scratch,
) -> float:
    """The gain of the two subsets in `sides`, on the smoothed means or on the values' own."""
    sums, score = scratch.terms, 0.0
    for side in range(2):
        for output in range(stats.n_sums):
            sums[output] = 0.0
        weight, borrowed = 0.0, 0.0
        for i in range(len(categories)):
            each = categories[i]
            if sides[i] & 1 == side:
                kept = each.reliability if is_smoothed else 1.0
                weight += each.weight
                borrowed += (1 - kept) * each.weight
                for entry in range(each.start, each.stop):
                    sums[entries[entry].output] += kept * entries[entry].target_sum
        terms = 0.0
        for output in range(stats.n_sums):
            sums[output] += borrowed * scratch.output_means[output]
            terms += term(sums[output], params.entropy)
        if params.is_constrained and is_restricted(0, stats):
            score += clipped_gain(sums[stats.n_sums - 1], weight, stats)
        else:
            score += finish(terms, weight, params.entropy)
    return score if params.is_constrained and is_restricted(0, stats) else score - stats.score
