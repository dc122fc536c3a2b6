"""Monotonic constraints outside the kernels. `kernels.monotonic` describes the method."""

import math
from typing import NamedTuple

import numpy as np

from forestviz.kernels.monotonic import clip
from forestviz.kernels.structs import Array
from forestviz.model.split import Split
from forestviz.model.tree import Tree

Interval = tuple[float, float]
UNBOUNDED = -math.inf, math.inf


def direction_of(directions: Array, split: Split) -> int:
    """0 unless it is a cut on a constrained column. "Known or missing" goes neither way."""
    return 0 if split.cut in (None, math.inf) else int(directions[split.feature])


def _narrowed(bounds: Interval, direction: int, left: float, right: float) -> tuple[Interval, Interval]:
    """The bounds of two children, from their parent's and their own values."""
    if not direction:
        return bounds, bounds
    middle = clip(left, *bounds) / 2 + clip(right, *bounds) / 2
    lower, upper = (bounds[0], middle), (middle, bounds[1])
    return (lower, upper) if direction > 0 else (upper, lower)


class Constraints(NamedTuple):
    """Those at one node."""

    directions: Array  # By column.
    targets: Array  # By training row.
    bounds: Interval = UNBOUNDED

    def below(self, split: Split, rows: Array, weights: Array, branches: Array) -> list["Constraints"]:
        """Of each child, from the rows that the node learned from."""
        direction, sizes = direction_of(self.directions, split), np.bincount(branches, weights, 2)
        if not direction or not sizes.all():
            return [self, self]
        origin = self.targets[rows[0]]
        left, right = origin + np.bincount(branches, weights * (self.targets[rows] - origin)) / sizes
        return [self._replace(bounds=each) for each in _narrowed(self.bounds, direction, left, right)]


def clip_steps(tree: Tree, steps: Array, directions: Array | None) -> Array:
    """A boosted tree's steps by node, with the leaves' within bounds.

    A Newton step or a median need not lie within the bounds that the search put on a leaf's mean residual. So
    they are passed down again, with the weighted mean of the steps below it as each split's value.
    """
    if directions is None:
        return steps
    order, _, _, sizes = tree.structure()
    splits, firsts = order[sizes[order] > 1].tolist(), tree.first_child().tolist()
    values, weights = steps.tolist(), tree.weight().tolist()
    for node in reversed(splits):
        left, right = firsts[node], firsts[node] + 1
        values[node] = values[left] + (values[right] - values[left]) * (weights[right] / weights[node])
    by_node = (directions[tree.feature()] * np.isfinite(tree.threshold())).tolist()
    bounds = [UNBOUNDED] * tree.n_ids
    for node in splits:
        left, right = firsts[node], firsts[node] + 1
        bounds[left], bounds[right] = _narrowed(bounds[node], by_node[node], values[left], values[right])
    return np.where(sizes == 1, np.clip(steps, *np.transpose(bounds)), steps)
