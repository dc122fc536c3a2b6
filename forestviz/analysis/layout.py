"""Where each visible node of a tree goes. A unit of x is the least gap between neighbours; y is the depth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.flow import Flow
from forestviz.kernels.layout import OUTLINE, place_nodes
from forestviz.kernels.records import Array
from forestviz.learn.edits import Path


@dataclass(frozen=True, eq=False)
class Layout:
    """The arrays are by visible node, sorted by depth and then from left to right. The root is first."""

    flow: Flow
    levels: int  # The limit that was applied, before folds.
    nodes: Array
    xs: Array  # From 0 to `width`.
    depths: Array
    parents: Array  # Positions in these arrays.
    rooms: Array  # The distance to the nearest node of the same depth.
    is_folded: Array
    positions: Array  # By node id: its position in the other arrays, or -1 if it is hidden.

    @property
    def width(self) -> float:
        return float(self.xs.max())

    @property
    def depth(self) -> int:
        return int(self.depths[-1])


def lay_out(flow: Flow, levels: int, folds: Mapping[Path, bool]) -> Layout:
    """Show `levels` levels, except where `folds` says that a node is folded (True) or unfolded (False)."""
    is_open = flow.depths < levels - 1
    for path, folded in folds.items():
        if flow.depths[node := flow.node_at(path)] == len(path):
            is_open[node] = not folded
    is_open &= flow.sizes > 1
    closed = np.flatnonzero(~is_open & (flow.sizes > 1))
    n_places = len(flow.order) + 1
    hidings = np.bincount(flow.places[closed] + 1, minlength=n_places)
    hidings -= np.bincount(flow.places[closed] + flow.sizes[closed], minlength=n_places)
    shown = flow.order[np.cumsum(hidings)[:-1] == 0]

    all_xs = np.empty(len(is_open))
    place_nodes(flow.tree.nodes, shown, is_open, np.empty(len(is_open), OUTLINE), all_xs)
    nodes = shown[np.argsort(flow.depths[shown], kind="stable")]
    xs, depths = all_xs[nodes] - all_xs[nodes].min(), flow.depths[nodes]
    gaps = np.concatenate([[np.inf], np.where(np.diff(depths) == 0, np.diff(xs), np.inf), [np.inf]])
    positions = np.full(len(is_open), -1)
    positions[nodes] = np.arange(len(nodes))
    parents = positions[np.maximum(flow.parents[nodes], 0)]
    is_folded = ~is_open[nodes] & (flow.sizes[nodes] > 1)
    return Layout(
        flow, levels, nodes, xs, depths, parents, np.minimum(gaps[:-1], gaps[1:]), is_folded, positions
    )


def readable_levels(flow: Flow, most_across: float, most_levels: int) -> int:
    """As many top levels as fit in that many nodes side by side; at least two."""
    levels = max(2, min(most_levels, int(flow.depths.max()) + 1))
    while levels > 2 and lay_out(flow, levels, {}).width + 1 > most_across:
        levels -= 1
    return levels
