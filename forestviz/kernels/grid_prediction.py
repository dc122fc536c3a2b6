"""Add a tree's output to a grid by sending rectangles of cells down it.

A leaf adds its value at two opposite corners of its rectangle, and takes it away at the other two. Running
sums along both axes then fill every rectangle at once: in one dimension, [0, 5, 0, -5] becomes [0, 5, 5, 0].
"""

import numpy as np

from forestviz.kernels.branch import branch_for, shared_weight
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.routes import (
    Outputs,
    add_output,
    index_of,
    kind_of,
    n_children_of,
)
from forestviz.kernels.structs import CUT, LEAF, SPREAD, STOP, Array, Struct

PATCH = np.dtype(
    [("share", "f8"), ("node", "i4"), ("x0", "i4"), ("x1", "i4"), ("y0", "i4"), ("y1", "i4")], align=True
)


@kernel
def add_to_grid(
    routes: Array,
    listed: Array,
    weights: Array,
    outputs: Outputs,
    tree_weight: float,
    background: Array,
    x_feature: int,
    xs: Array,
    y_feature: int,
    ys: Array,
    stack: Array,
    corners: Array,
) -> bool:
    """Add the tree's output for each background row to `corners`, of shape (ys + 1, xs + 1, outputs).

    Summing `corners` along both axes gives the picture. Returns False if `stack` overflowed.
    `weights` is by node, and is read only where a row is shared among branches.
    """
    for row in range(len(background)):
        top = _push(stack, 0, 0, tree_weight, 0, len(xs), 0, len(ys))
        while top:
            top -= 1
            patch = stack[top]
            share, x0, x1, y0, y1 = patch.share, patch.x0, patch.x1, patch.y0, patch.y1
            at, branch = np.int64(patch.node), STOP
            node = routes[at]
            while kind_of(node) != LEAF and index_of(node) != x_feature and index_of(node) != y_feature:
                branch = branch_for(node, listed, background[row, index_of(node)])
                if branch < 0:
                    break
                at, branch = node.first + branch, STOP
                node = routes[at]

            is_split = kind_of(node) != LEAF
            on_x = is_split and index_of(node) == x_feature
            on_y = is_split and index_of(node) == y_feature
            cells, start, stop = (ys, y0, y1) if on_y else (xs, x0, x1)
            while start < stop:
                end = stop
                if on_x or on_y:
                    branch = branch_for(node, listed, cells[start])
                    end = _end_of_branch(node, listed, branch, cells, start, stop)
                x0, x1, y0, y1 = (x0, x1, start, end) if on_y else (start, end, y0, y1)
                start = end
                if is_split and top + n_children_of(node) > len(stack):
                    return False
                if branch >= 0:
                    top = _push(stack, top, node.first + branch, share, x0, x1, y0, y1)
                elif branch == SPREAD:
                    for child in range(node.first, node.first + n_children_of(node)):
                        part = shared_weight(share, weights[child], weights[at])
                        if part > 0:
                            top = _push(stack, top, child, part, x0, x1, y0, y1)
                else:
                    leaf = outputs.leaves[at]
                    add_output(leaf, outputs, share, corners[y0, x0])
                    add_output(leaf, outputs, -share, corners[y0, x1])
                    add_output(leaf, outputs, -share, corners[y1, x0])
                    add_output(leaf, outputs, share, corners[y1, x1])
    return True


@inner
def _push(stack: Array, top: int, node: int, share: float, x0: int, x1: int, y0: int, y1: int) -> int:
    patch = stack[top]
    patch.node, patch.share, patch.x0, patch.x1, patch.y0, patch.y1 = node, share, x0, x1, y0, y1
    return top + 1


@inner
def _end_of_branch(node: Struct, listed: Array, branch: int, cells: Array, start: int, stop: int) -> int:
    """The first cell after `start` that takes another branch."""
    if kind_of(node) == CUT:
        while stop - start > 1:
            probe = (start + stop) >> 1
            start, stop = (
                (probe, stop) if branch_for(node, listed, cells[probe]) == branch else (start, probe)
            )
        return stop
    while start < stop and branch_for(node, listed, cells[start]) == branch:
        start += 1
    return start


@kernel
def sum_corners(corners: Array) -> None:
    """Turn what `add_to_grid` added into the picture, in place. Its last row and column are left over."""
    n_ys, n_xs, n_outputs = corners.shape
    for y in range(n_ys):
        for slot in range(n_outputs):
            along = 0.0
            for x in range(n_xs):
                along += corners[y, x, slot]
                corners[y, x, slot] = along + corners[y - 1, x, slot] if y else along


@kernel
def shade_leads(probabilities: Array, table: Array, pixels: Array) -> None:
    """Colour each cell by its likeliest class, deeper as that leads. `table` is (classes, depths)."""
    widest = 1e-9
    for colouring in range(2):  # The first pass only finds the widest lead.
        scale = (table.shape[1] - 1) / widest
        for cell in range(len(probabilities)):
            winner, best, second = 0, probabilities[cell, 0], 0.0
            for label in range(1, probabilities.shape[1]):
                probability = probabilities[cell, label]
                winner = label if probability > best + 1e-9 else winner
                second, best = max(second, min(best, probability)), max(best, probability)
            if colouring:
                pixels[cell] = table[np.uint32(winner), np.uint32(max(best - second, 0.0) * scale + 0.5)]
            else:
                widest = max(widest, best - second)
