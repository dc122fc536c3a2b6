"""Where each visible node of a tree goes. A unit of x is the least gap between neighbours; y is the depth."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.layout import tidy_xs
from forestviz.kernels.structs import Array
from forestviz.model.nodes import Path

_LIGHT = 0.02  # Of the root's weight.
_MOST_BRANCHES = 64
_HEAVIEST_BRANCHES = 10  # Of a node that has more, these are shown.


@dataclass(frozen=True, eq=False)
class Layout:
    """The arrays are by visible node, sorted by depth and then from left to right. The root is first."""

    routed: RoutedTree
    levels: int  # The limit that was applied, before folds.
    nodes: Array
    xs: Array  # From 0 to `width`.
    depths: Array
    parents: Array  # Positions in these arrays.
    rooms: Array  # The distance to the nearest node of the same depth.
    is_collapsed: Array
    is_left_out: Array  # By node id: whether it has too many siblings to be shown.
    positions: Array  # By node id: its position in the other arrays, or -1 if it is hidden.
    width: float
    depth: int
    _thinned: dict[float, Array] = field(init=False, default_factory=dict)

    def n_left_out(self, place: int) -> int:
        """How many of an unfolded node's branches are not shown."""
        children = self.routed.tree.children(int(self.nodes[place]))
        return 0 if self.is_collapsed[place] else int(self.is_left_out[children.start : children.stop].sum())

    def thinned(self, scale: float) -> Array:
        """The positions, less light branches that cover the last one's pixels, at so many to a unit of x."""
        if scale not in self._thinned:
            pixels, weights = (self.xs * scale).astype(np.int64), self.routed.tree.weight()
            is_kept = weights[self.nodes] > weights[0] * _LIGHT
            for each in (pixels, pixels[self.parents], self.depths):
                is_kept[1:] |= each[1:] != each[:-1]
            self._thinned.clear()
            self._thinned[scale] = np.flatnonzero(is_kept)
        return self._thinned[scale]


def lay_out(
    routed: RoutedTree, levels: int, collapsed_paths: Mapping[Path, bool], wanted: Collection[int] = ()
) -> Layout:
    """Show `levels` levels, except where `collapsed_paths` collapses a node (True) or expands it (False).

    A node with very many branches shows only its heaviest, and those that are among the `wanted` nodes.
    """
    if routed.whole is not routed:
        return _grown_so_far(routed, lay_out(routed.whole, levels, collapsed_paths, wanted))
    is_open = routed.depths < levels - 1
    for path, collapsed in collapsed_paths.items():
        if routed.depths[node := routed.node_at(path)] == len(path):
            is_open[node] = not collapsed
    is_left_out = _light_branches(routed)
    is_left_out[list(wanted)] = False

    # A hidden node hides its subtree, which is one stretch of the depth-first order.
    below_root = routed.order[1:]
    hidden = below_root[is_left_out[below_root] | ~is_open[routed.parents[below_root]]]
    n_places = len(routed.order) + 1
    hidings = np.bincount(routed.places[hidden], minlength=n_places)
    hidings -= np.bincount(routed.places[hidden] + routed.sizes[hidden], minlength=n_places)
    shown = routed.order[np.cumsum(hidings)[:-1] == 0]

    nodes = shown[np.argsort(routed.depths[shown], kind="stable")]
    depths = routed.depths[nodes]
    positions = np.full(len(is_open), -1)
    positions[nodes] = np.arange(len(nodes))
    parents = positions[np.maximum(routed.parents[nodes], 0)]
    xs = tidy_xs(parents)
    gaps = np.concatenate([[np.inf], np.where(np.diff(depths) == 0, np.diff(xs), np.inf), [np.inf]])
    return Layout(
        routed=routed,
        levels=levels,
        nodes=nodes,
        xs=xs,
        depths=depths,
        parents=parents,
        rooms=np.minimum(gaps[:-1], gaps[1:]),
        is_collapsed=~is_open[nodes] & (routed.sizes[nodes] > 1),
        is_left_out=is_left_out,
        positions=positions,
        width=float(xs.max()),
        depth=int(depths[-1]),
    )


def _light_branches(routed: RoutedTree) -> Array:
    """By node: whether it is a light one among more siblings than can be drawn."""
    is_light = np.zeros(len(routed.sizes), np.bool_)
    for node in np.flatnonzero(np.bincount(routed.parents[routed.order[1:]]) > _MOST_BRANCHES):
        children = np.flatnonzero(routed.parents == node)
        by_weight = children[np.argsort(-routed.tree.weight(children), kind="stable")]
        is_light[by_weight[_HEAVIEST_BRANCHES:]] = True
    return is_light


def _grown_so_far(routed: RoutedTree, whole: Layout) -> Layout:
    """Each node stands where it will in the end, so nothing moves as the tree grows."""
    exists = routed.sizes[whole.nodes] > 0
    nodes, positions = whole.nodes[exists], np.full(len(whole.positions), -1)
    positions[nodes] = np.arange(len(nodes))
    return replace(
        whole,
        routed=routed,
        nodes=nodes,
        xs=whole.xs[exists],
        depths=whole.depths[exists],
        parents=positions[whole.nodes[whole.parents[exists]]],
        rooms=whole.rooms[exists],
        is_collapsed=whole.is_collapsed[exists] & (routed.sizes[nodes] > 1),
        positions=positions,
    )


def readable_levels(routed: RoutedTree, most_across: float, most_levels: int) -> int:
    """As many top levels as fit in that many nodes side by side; at least two."""
    levels = max(2, min(most_levels, int(routed.whole.depths.max()) + 1))
    while levels > 2 and lay_out(routed, levels, {}).width + 1 > most_across:
        levels -= 1
    return levels
