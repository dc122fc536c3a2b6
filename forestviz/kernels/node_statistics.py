"""Sum up a node's rows, and give each its output or target sum."""

import numpy as np

from forestviz.kernels.jit import inner
from forestviz.kernels.score import finish, term
from forestviz.kernels.sort import bit_length
from forestviz.kernels.structs import LANE, TIE, Array, GrowerParams, NodeStats, Scratch

_ROUNDING = 1e-14  # Of the node's weight: smaller differences in a class score are noise.
_MOSTLY_OFFSET = 0.98


@inner
def node_statistics(
    draws: Array,
    targets: Array,
    classes: Array,
    low: float,
    high: float,
    params: GrowerParams,
    scratch: Scratch,
) -> NodeStats:
    """`classes` lists in order the classes that may occur, such as those of the node's parent."""
    if params.n_classes == 0:
        return _sum_numbers(draws, targets, low, high, scratch.target_sums)
    n = (
        _sum_two_classes(draws, classes, scratch)
        if len(classes) == 2
        else _sum_classes(draws, classes, scratch)
    )
    weights = scratch.output_weights
    if n == 2 and not params.entropy:
        weight = weights[0] + weights[1]
        score, impurity = weights[1] * weights[1] / weight, weights[0] * weights[1] / weight
        tolerance = max(TIE * impurity, _ROUNDING * weight)
        return NodeStats(
            draws, 2, 1, 2.0, 1, weight, weights[1], score, impurity, tolerance, 0.0, 0.0, low, high
        )
    terms, weight = 0.0, 0.0
    for output in range(n):
        terms += term(weights[output], params.entropy)
        weight += weights[output]
    score = finish(terms, weight, params.entropy)
    impurity = max(-score if params.entropy else weight - score, 0.0) * (n > 1)
    tolerance = max(TIE * impurity, _ROUNDING * weight)
    bits, last = bit_length(n - 1), weights[n - 1]
    return NodeStats(draws, n, n, 1.0, bits, weight, last, score, impurity, tolerance, 0.0, 0.0, low, high)


@inner
def _sum_numbers(draws: Array, targets: Array, low: float, high: float, target_sums: Array) -> NodeStats:
    """Values are measured from the first, so that equal ones cancel exactly, or else from their mean."""
    mean = targets[draws[0].row]
    for _ in range(2):
        weight, total, squares, origin = 0.0, 0.0, 0.0, mean
        for i in range(len(draws)):
            deviation = targets[draws[i].row] - origin
            target_sum = target_sums[i] = draws[i].weight * deviation
            weight, total, squares = (
                weight + draws[i].weight,
                total + target_sum,
                squares + target_sum * deviation,
            )
        shift = total / weight
        score, mean = total * shift, origin + shift
        if not is_mostly_offset(total, squares, weight):
            break
    impurity = max(squares - score, 0.0)
    return NodeStats(
        draws, 1, 1, 1.0, 0, weight, total, score, impurity, TIE * impurity, mean, origin, low, high
    )


@inner
def is_mostly_offset(total: float, squares: float, weight: float) -> bool:
    """Whether the impurity would lose digits, so that the values must be measured again from their mean."""
    return total * total > squares * weight * _MOSTLY_OFFSET


@inner
def _sum_two_classes(draws: Array, classes: Array, scratch: Scratch) -> int:
    first, second, n_seconds = 0.0, 0.0, 0
    for i in range(len(draws)):
        output = int(draws[i].label == classes[1])
        part = draws[i].weight * output
        first, second, n_seconds = first + (draws[i].weight - part), second + part, n_seconds + output
        scratch.outputs[i], scratch.lane_outputs[i] = output, output + (i & 3) * LANE
    lacks_first = n_seconds == len(draws)
    scratch.output_weights[0], scratch.output_weights[1] = first + second * lacks_first, second
    scratch.output_classes[0], scratch.output_classes[1] = classes[int(lacks_first)], classes[1]
    return 2 - lacks_first - (n_seconds == 0)


@inner
def _sum_classes(draws: Array, classes: Array, scratch: Scratch) -> int:
    # Four lanes per class, so that each addition need not wait for the last.
    lanes, n_sums = scratch.class_lanes, 0
    for i in range(len(draws)):
        lanes[np.uint64(4 * draws[i].label + (i & 3))] += draws[i].weight
    for i in range(len(classes)):
        output, weight = np.uint64(n_sums), 0.0
        for lane in range(4):
            weight += lanes[np.uint64(4 * classes[i] + lane)]
            lanes[np.uint64(4 * classes[i] + lane)] = 0.0
        scratch.class_outputs[classes[i]], scratch.output_classes[output] = output, classes[i]
        scratch.output_weights[output] = weight
        n_sums += weight > 0
    for i in range(len(draws) * (n_sums > 1)):
        output = scratch.class_outputs[draws[i].label]
        scratch.outputs[i], scratch.lane_outputs[i] = output, output + np.uint32((i & 3) * LANE)
    return n_sums
