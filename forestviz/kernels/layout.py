"""Place a tree's nodes side by side: Reingold and Tilford's tidy layout, for any number of children."""

import numpy as np

from forestviz.kernels.jit import kernel
from forestviz.kernels.records import Array

# The next node down each outline of a subtree (-1 at its end), and how far to the right that node is.
OUTLINE = np.dtype([("left", "i4"), ("right", "i4"), ("left_step", "f8"), ("right_step", "f8")])


@kernel
def place_nodes(nodes: Array, order: Array, is_open: Array, outlines: Array, xs: Array) -> None:
    """Fill `xs` for the nodes in `order`, which lists parents first. Neighbours end up at least 1 apart."""
    for place in range(len(order) - 1, -1, -1):
        index = order[place]
        outline = outlines[index]
        outline.left = outline.right = -1
        if not is_open[index]:
            continue
        first = nodes[index].first_child
        last = first + nodes[index].n_children - 1
        xs[first] = 0.0
        for child in range(first + 1, last + 1):
            # Walk down four outlines: both sides of the earlier siblings (a, b) and of this child (c, d).
            a, b, c, d = outlines[first], outlines[child - 1], outlines[child], outlines[child]
            ax, bx, cx, dx = 0.0, xs[child - 1], 0.0, 0.0
            shift = bx + 1
            while b.right >= 0 and c.left >= 0:
                ax, bx, cx, dx = ax + a.left_step, bx + b.right_step, cx + c.left_step, dx + d.right_step
                a, b, c, d = outlines[a.left], outlines[b.right], outlines[c.left], outlines[d.right]
                shift = max(shift, bx + 1 - cx)
            xs[child] = shift
            if c.left >= 0:  # The shallower side's outline carries on along the deeper side.
                a.left, a.left_step = c.left, shift + cx + c.left_step - ax
            elif b.right >= 0:
                d.right, d.right_step = b.right, bx + b.right_step - shift - dx
        middle = xs[last] / 2
        for child in range(first, last + 1):
            xs[child] -= middle
        outline.left, outline.left_step, outline.right, outline.right_step = first, xs[first], last, xs[last]

    xs[0] = 0.0
    for index in order:
        if is_open[index]:
            for child in range(nodes[index].first_child, nodes[index].first_child + nodes[index].n_children):
                xs[child] += xs[index]
