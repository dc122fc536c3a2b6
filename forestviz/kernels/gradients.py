"""The passes over the rows between one boosted tree and the next."""

import numpy as np

from forestviz.kernels.intrinsics import add_pair
from forestviz.kernels.jit import kernel
from forestviz.kernels.structs import Array

LANES = 4  # Of the sums by leaf, so that an addition need not wait for the last.


@kernel
def class_residuals(
    powers: Array, sums: Array, targets: Array, label: float, probabilities: Array, residuals: Array
) -> None:
    """`powers` are the exponentials of one class's raw scores, and `sums` those of all classes together."""
    for row in range(len(targets)):
        probability = probabilities[row] = powers[row] / sums[row]
        residuals[row] = (1.0 if targets[row] == label else 0.0) - probability


@kernel
def sum_gradients(leaves: Array, weights: Array, residuals: Array, probabilities: Array, sums: Array) -> None:
    """Sum gradients and hessians by leaf: of the log loss or, without `probabilities`, of squares.

    `sums` is (nodes, 2 × LANES) and zero. The totals are left in its first two columns.
    """
    cells = sums[0]
    for row in range(len(leaves)):
        hessian = probabilities[row] * (1 - probabilities[row]) if len(probabilities) else 1.0
        place = 2 * (LANES * np.int64(leaves[row]) + (row & LANES - 1))
        add_pair(cells, place, weights[row] * residuals[row], weights[row] * hessian)
    for node in range(len(sums)):
        for lane in range(1, LANES):
            add_pair(sums[node], 0, sums[node, 2 * lane], sums[node, 2 * lane + 1])


@kernel
def take_steps(leaves: Array, steps: Array, base: float, totals: Array, raw: Array) -> None:
    """Add to each row's total the step of its leaf. Its raw score is that total and the base."""
    for row in range(len(leaves)):
        total = totals[row] = totals[row] + steps[leaves[row]]
        raw[row] = total + base
