"""The areas under the ROC and precision-recall curves of each class against the rest.

Both curves rise only at the probabilities of the class's own rows, so only those need to be sorted.
"""

import numpy as np

from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import Array

_HITS, _TIED, _ABOVE = range(3)


@kernel
def measure_areas(
    probabilities: Array,
    targets: Array,
    weights: Array,
    labels: Array,
    thresholds: Array,
    starts: Array,
    counts: Array,
    areas: Array,
) -> None:
    """Set `areas[label]` to the AUC and the average precision, for each of the `labels`.

    A class's `thresholds` rise from `starts[label]` to `starts[label + 1]`, and there is at least one.
    `counts` is (thresholds, 3) and starts at 0. It takes the weight of the class's rows at each threshold,
    of the other rows at it, and of the other rows between it and the next.
    """
    total = 0.0
    for row in range(len(targets)):
        total += weights[row]
        for label in labels:
            probability = probabilities[row, label]
            at = starts[label]
            if probability >= thresholds[at]:
                if probability > thresholds[at]:  # Among many classes, most rows tie with the lowest at 0.
                    at = _last_reached(thresholds, at, starts[label + 1], probability)
                kind = _HITS if targets[row] == label else _TIED + (probability > thresholds[at])
                counts[at, kind] += weights[row]
    for label in labels:
        hits, alarms, misordered, precisions = 0.0, 0.0, 0.0, 0.0
        for at in range(starts[label + 1] - 1, starts[label] - 1, -1):
            found = counts[at, _HITS]
            hits += found
            alarms += counts[at, _ABOVE] + counts[at, _TIED]
            if found > 0:
                misordered += found * (alarms - counts[at, _TIED] / 2)
                precisions += found * hits / (hits + alarms)
        areas[label, 0] = 1 - misordered / (hits * (total - hits))
        areas[label, 1] = precisions / hits


@inner
def _last_reached(thresholds: Array, start: int, stop: int, probability: float) -> int:
    """A binary search without branches, which the processor could not predict."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += pick(thresholds[np.uint64(start + half)] <= probability, half, 0)
        size -= half
    return start
