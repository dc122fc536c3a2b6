"""Place a tree's nodes side by side: Reingold and Tilford's tidy layout, for any number of children.

Reingold and Tilford, "Tidier Drawings of Trees", IEEE Transactions on Software Engineering, 1981.
"""

import numpy as np

from forestviz.kernels.jit import kernel
from forestviz.kernels.structs import Array

# The next node down each contour of a subtree (-1 at its end), and how far to the right that node is.
CONTOUR = np.dtype([("left", "i4"), ("right", "i4"), ("left_step", "f8"), ("right_step", "f8")])


def tidy_xs(parents: Array) -> Array:
    """Each node's x, from 0 on. Neighbours are at least 1 apart.

    The nodes are listed by depth and then from left to right, and `parents` are positions in that list.
    """
    starts = 1 + np.searchsorted(parents[1:], np.arange(len(parents) + 1))
    xs = np.empty(len(parents))
    place_nodes(starts, np.empty(len(parents), CONTOUR), xs)
    return np.asarray(xs - xs.min())


@kernel
def place_nodes(starts: Array, contours: Array, xs: Array) -> None:
    """The children of node i are those from `starts[i]` up to `starts[i + 1]`."""
    for node in range(len(xs) - 1, -1, -1):
        contour = contours[node]
        contour.left = contour.right = -1
        first = starts[node]
        last = starts[node + 1] - 1
        if last < first:
            continue
        xs[first] = 0.0
        for child in range(first + 1, last + 1):
            # Walk down four contours: both sides of the earlier siblings (a, b) and of this child (c, d).
            a, b, c, d = contours[first], contours[child - 1], contours[child], contours[child]
            ax, bx, cx, dx = 0.0, xs[child - 1], 0.0, 0.0
            shift = bx + 1
            while b.right >= 0 and c.left >= 0:
                ax, bx, cx, dx = ax + a.left_step, bx + b.right_step, cx + c.left_step, dx + d.right_step
                a, b, c, d = contours[a.left], contours[b.right], contours[c.left], contours[d.right]
                shift = max(shift, bx + 1 - cx)
            xs[child] = shift
            if c.left >= 0:  # The shallower side's contour carries on along the deeper side.
                a.left, a.left_step = c.left, shift + cx + c.left_step - ax
            elif b.right >= 0:
                d.right, d.right_step = b.right, bx + b.right_step - shift - dx
        middle = xs[last] / 2
        for child in range(first, last + 1):
            xs[child] -= middle
        contour.left, contour.left_step = first, xs[first]
        contour.right, contour.right_step = last, xs[last]

    xs[0] = 0.0
    for node in range(len(xs)):
        for child in range(starts[node], starts[node + 1]):
            xs[child] += xs[node]
