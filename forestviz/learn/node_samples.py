"""The rows that reach a node, dealt down from the root as the builder deals them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from forestviz.kernels.branch import shared_weight
from forestviz.kernels.rng import mix
from forestviz.kernels.structs import SPREAD, Array
from forestviz.learn.monotonic import UNBOUNDED, Constraints, Interval
from forestviz.model.split import Split
from forestviz.model.tree import Tree


class NodeSamples(NamedTuple):
    rows: Array  # intp
    weights: Array  # Less than the row's own weight where C4.5 has spread it.
    key: np.uint64  # What the node's column draw is a hash of.
    depth: int = 0
    is_held: Array | None = None  # Rows that only come along, and do not affect how others are spread.
    constraints: Constraints | None = None

    @property
    def bounds(self) -> Interval:
        return UNBOUNDED if self.constraints is None else self.constraints.bounds

    def only(self, kept: Array) -> "NodeSamples":
        """`kept` is a mask, or positions, which are much quicker."""
        is_held = None if self.is_held is None else self.is_held[kept]
        return self._replace(rows=self.rows[kept], weights=self.weights[kept], is_held=is_held)

    def deal(self, split: Split, values: Array, wanted: Iterable[int]) -> Iterator["NodeSamples"]:
        """What reaches each of the wanted branches. `values` is the whole encoded table."""
        branches = split.branches(values[self.rows, split.feature])
        is_spread = branches == SPREAD
        counted = (branches >= 0) if self.is_held is None else (branches >= 0) & ~self.is_held
        sizes = np.bincount(branches[counted], self.weights[counted], split.n_children)
        below = self.constraints and self.constraints.below(
            split, self.rows[counted], self.weights[counted], branches[counted]
        )
        for branch in wanted:
            kept = np.flatnonzero((branches == branch) | (is_spread & (sizes[branch] > 0)))
            child = self.only(kept)
            if (shared := is_spread[kept]).any():
                child.weights[shared] = shared_weight(child.weights[shared], sizes[branch], sizes.sum())
            with np.errstate(over="ignore"):  # A hash wraps round.
                key = mix(self.key, branch)
            yield child._replace(key=key, depth=self.depth + 1, constraints=below[branch] if below else None)

    def follow(self, tree: Tree, lineage: list[int], values: Array) -> "NodeSamples":
        """From what reaches the first of a line of nodes to what reaches the last."""
        samples = self
        for parent, branch in zip(lineage, tree.path_along(lineage), strict=False):
            (samples,) = samples.deal(tree.split(parent), values, [branch])
        return samples
