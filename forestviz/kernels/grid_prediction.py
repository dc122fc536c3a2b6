"""Paint a tree's output on a grid by pushing rectangles down it."""

import numpy as np

from forestviz.kernels.branch import branch_for
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.structs import CUT, LEAF, SPREAD, STOP, Array, Outputs, Struct
from forestviz.kernels.traverse import output_range

PATCH = np.dtype(
    [("share", "f8"), ("node", "i4"), ("x0", "i4"), ("x1", "i4"), ("y0", "i4"), ("y1", "i4")], align=True
)


@kernel
def add_to_grid(
    nodes: Array,
    listed: Array,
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
    """
    for row in range(len(background)):
        top = _push(stack, 0, 0, tree_weight, 0, len(xs), 0, len(ys))
        while top:
            top -= 1
            patch = stack[top]
            share, x0, x1, y0, y1 = patch.share, patch.x0, patch.x1, patch.y0, patch.y1
            node = nodes[patch.node]
            branch = STOP
            while node.kind != LEAF and node.feature != x_feature and node.feature != y_feature:
                branch = branch_for(node, listed, background[row, node.feature])
                if branch < 0:
                    break
                node, branch = nodes[node.first_child + branch], STOP

            on_x = node.kind != LEAF and node.feature == x_feature
            on_y = node.kind != LEAF and node.feature == y_feature
            cells, start, stop = (ys, y0, y1) if on_y else (xs, x0, x1)
            while start < stop:
                end = stop
                if on_x or on_y:
                    branch = branch_for(node, listed, cells[start])
                    end = _end_of_branch(node, listed, branch, cells, start, stop)
                x0, x1, y0, y1 = (x0, x1, start, end) if on_y else (start, end, y0, y1)
                start = end
                if top + node.n_children > len(stack):
                    return False
                if branch >= 0:
                    top = _push(stack, top, node.first_child + branch, share, x0, x1, y0, y1)
                elif branch == SPREAD:
                    for child in range(node.first_child, node.first_child + node.n_children):
                        if nodes[child].weight > 0:
                            part = share * nodes[child].weight / node.weight
                            top = _push(stack, top, child, part, x0, x1, y0, y1)
                else:
                    first, last = output_range(node, outputs)
                    for value in range(first, last):
                        slot, amount = outputs.slots[value], share * outputs.amounts[value]
                        corners[y0, x0, slot] += amount
                        corners[y0, x1, slot] -= amount
                        corners[y1, x0, slot] -= amount
                        corners[y1, x1, slot] += amount
    return True


@inner
def _push(stack: Array, top: int, node: int, share: float, x0: int, x1: int, y0: int, y1: int) -> int:
    patch = stack[top]
    patch.node, patch.share, patch.x0, patch.x1, patch.y0, patch.y1 = node, share, x0, x1, y0, y1
    return top + 1


@inner
def _end_of_branch(node: Struct, listed: Array, branch: int, cells: Array, start: int, stop: int) -> int:
    """The first cell after `start` that takes another branch."""
    if node.kind == CUT:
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
def shade_leads(chances: Array, table: Array, pixels: Array) -> None:
    """Colour each cell by its likeliest class, deeper as that leads. `table` is (classes, depths)."""
    widest = 1e-9
    for colouring in range(2):  # The first pass only finds the widest lead.
        scale = (table.shape[1] - 1) / widest
        for cell in range(len(chances)):
            winner, best, second = 0, chances[cell, 0], 0.0
            for label in range(1, chances.shape[1]):
                chance = chances[cell, label]
                winner = label if chance > best + 1e-9 else winner
                second, best = max(second, min(best, chance)), max(best, chance)
            if colouring:
                pixels[cell] = table[np.uint32(winner), np.uint32(max(best - second, 0.0) * scale + 0.5)]
            else:
                widest = max(widest, best - second)
