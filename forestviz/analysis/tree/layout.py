"""Where each visible node of a tree goes. A unit of x is the least gap between neighbours; y is the depth."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forestviz.analysis.tree.flow import Flow
from forestviz.kernels.layout import OUTLINE, place_nodes
from forestviz.kernels.records import Array
from forestviz.learn.edits import Path

_LIGHT = 0.02  # Of the root's weight.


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
    width: float
    depth: int
    _thinned: dict[float, Array] = field(init=False, default_factory=dict)

    def thinned(self, scale: float) -> Array:
        """The positions, less light branches that cover the last one's pixels, at so many to a unit of x."""
        if scale not in self._thinned:
            pixels, weights = (self.xs * scale).astype(np.int64), self.flow.tree.nodes["weight"]
            is_kept = weights[self.nodes] > weights[0] * _LIGHT
            for each in (pixels, pixels[self.parents], self.depths):
                is_kept[1:] |= each[1:] != each[:-1]
            self._thinned.clear()
            self._thinned[scale] = np.flatnonzero(is_kept)
        return self._thinned[scale]


def lay_out(flow: Flow, levels: int, folds: Mapping[Path, bool]) -> Layout:
    """Show `levels` levels, except where `folds` says that a node is folded (True) or unfolded (False)."""
    if flow.whole is not flow:
        return _grown_so_far(flow, lay_out(flow.whole, levels, folds))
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
    rooms = np.minimum(gaps[:-1], gaps[1:])
    return Layout(
        flow,
        levels,
        nodes,
        xs,
        depths,
        parents,
        rooms,
        is_folded,
        positions,
        float(xs.max()),
        int(depths[-1]),
    )


def _grown_so_far(flow: Flow, whole: Layout) -> Layout:
    """Each node stands where it will in the end, so nothing moves as the tree grows."""
    exists = flow.sizes[whole.nodes] > 0
    nodes, positions = whole.nodes[exists], np.full(len(whole.positions), -1)
    positions[nodes] = np.arange(len(nodes))
    return replace(
        whole,
        flow=flow,
        nodes=nodes,
        xs=whole.xs[exists],
        depths=whole.depths[exists],
        parents=positions[whole.nodes[whole.parents[exists]]],
        rooms=whole.rooms[exists],
        is_folded=whole.is_folded[exists] & (flow.sizes[nodes] > 1),
        positions=positions,
    )


def readable_levels(flow: Flow, most_across: float, most_levels: int) -> int:
    """As many top levels as fit in that many nodes side by side; at least two."""
    levels = max(2, min(most_levels, int(flow.whole.depths.max()) + 1))
    while levels > 2 and lay_out(flow, levels, {}).width + 1 > most_across:
        levels -= 1
    return levels
