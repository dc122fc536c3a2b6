"""The one loop that grows every tree, without recursion: depth first, or else best first."""

from collections.abc import Callable
from typing import Any

import numpy as np

from forestviz.kernels.best_first import accept_best, defer_children
from forestviz.kernels.column_choice import choose_split
from forestviz.kernels.histogram_subtraction import (
    histogram_of,
    label_rows,
    list_draws,
    open_node,
    sharded_statistics,
    split_shards,
)
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner, kernel, specialised_kernel
from forestviz.kernels.monotonic import direction_of, narrow_bounds
from forestviz.kernels.node_statistics import node_statistics
from forestviz.kernels.partition import assign_branches, note_sides, scatter, split_in_two
from forestviz.kernels.structs import (
    CART,
    DRAWS,
    EACH,
    HEAPED,
    LEAVES,
    PENDING,
    TIE,
    VISIT,
    Array,
    BinnedColumns,
    BoostingParams,
    GrowerParams,
    NodeStats,
    PlainParams,
    Scratch,
    Struct,
    TreeBuffers,
)
from forestviz.kernels.tree_writer import add_children, has_room, make_leaf, write_output, write_split


@kernel
def queue_root(
    key: np.uint64,
    rows: Array,
    weights: Array,
    targets: Array,
    low: float,
    high: float,
    n_classes: int,
    tree: TreeBuffers,
) -> None:
    """Queue the root, with those of the rows that have weight."""
    n = 0
    for i in range(len(rows)):
        draw, row = tree.draws[np.uint64(n)], np.uint64(rows[i])
        draw.row, draw.weight, draw.label = row, weights[i], int(targets[row]) if n_classes else 0
        n += weights[i] > 0
    _queue(key, n, low, high, tree)


@kernel
def queue_sharded_root(
    key: np.uint64, n_rows: int, low: float, high: float, tree: TreeBuffers, shards: Array
) -> None:
    """For a root whose rows are listed in `Histograms`."""
    for index in range(len(shards)):
        shard = shards[index, 0]
        shard.start, shard.stop = n_rows * index // len(shards), n_rows * (index + 1) // len(shards)
    _queue(key, n_rows, low, high, tree)
    tree.pending[0].is_sharded = True


@inner
def _queue(key: np.uint64, n: int, low: float, high: float, tree: TreeBuffers) -> None:
    root = tree.pending[0]
    root.key, root.start, root.stop, root.node, root.depth, root.n_constant = key, 0, n, 0, 0, 0
    root.low, root.high = low, high
    root.step, root.is_sharded, tree.used[PENDING] = VISIT, False, 1
    tree.used[DRAWS], tree.used[HEAPED], tree.used[LEAVES] = n, 0, 1


def _grow(
    tree: TreeBuffers,
    binned: BinnedColumns,
    targets: Array,
    params: GrowerParams,
    scratch: Scratch,
    histograms: Any,
    stop: Array,
) -> bool:
    """Split nodes until none is left or `stop[0]` is set. Returns False to ask for `tree.needed` room.

    `histograms` is None unless the class of `params` has `Histograms`.
    """
    used, n_constant = tree.used, 0
    for feature in range(len(scratch.is_constant)):
        scratch.is_constant[feature] = False
    for waiting in range(used[PENDING]):
        tree.pending[waiting].n_constant = 0

    while used[PENDING] and not stop[0]:
        if params.max_leaves and used[PENDING] == used[HEAPED]:
            accept_best(tree, params.max_leaves)
            continue
        current = tree.pending[used[PENDING] - 1]
        for i in range(current.n_constant, n_constant):  # Found in another branch.
            scratch.is_constant[scratch.constants[i]] = False
        here, below = (tree.odd_draws, tree.draws) if current.depth & 1 else (tree.draws, tree.odd_draws)
        classes = (
            part(tree.output_indices, current.first_class, current.first_class + current.n_classes)
            if current.depth
            else scratch.all_classes
        )
        draws, place, winner = part(here, current.start, current.stop), used[PENDING] - 1, -1
        if params.has_histograms and current.is_sharded:
            open_node(current, place, draws, histograms, binned, params)
        # A wide column is searched on draws.
        needs_draws = len(binned.wide) > 0 and current.depth < params.max_depth
        if params.has_histograms and current.is_sharded and not needs_draws:
            stats = sharded_statistics(current, place, draws, histograms)
        else:
            stats = node_statistics(draws, targets, classes, current.low, current.high, params, scratch)
        n_outputs = stats.n_outputs + params.is_constrained  # Bounds can give a pure node a second class.
        if _may_split(current, stats, params) and used[LEAVES] != params.max_leaves:
            histogram: Any = (
                histogram_of(current, place, histograms, binned, stats, params)
                if params.has_histograms
                else None
            )
            winner = choose_split(current, histogram, binned, stats, params, scratch)
        n_constant, node = current.n_constant, tree.nodes[np.uint32(current.node)]
        if winner < 0 or (scratch.candidates[winner].gain + stats.tolerance) * stats.scale < params.min_gain:
            if not has_room(tree, n_outputs, 0, 0, 0, 0):
                return False
            make_leaf(node)
            write_output(node, tree, stats, params, scratch)
            if params.has_histograms and current.is_sharded:
                label_rows(current, place, histograms, binned)
            else:
                for i in range(len(draws) if len(tree.leaves) else 0):
                    tree.leaves[draws[i].row] = current.node
            used[PENDING] -= 1
            continue

        found = scratch.candidates[winner]
        is_plain = found.kind != EACH and found.n_children == 2 and found.missing >= 0
        n_dealt = (
            0
            if params.algorithm == CART or is_plain
            else assign_branches(found, stats.draws, binned, scratch)
        )
        # Out of the stack's order, the rows after a node's own may still be in use.
        base = used[DRAWS] if params.max_leaves and n_dealt > len(stats.draws) else current.start
        if not has_room(
            tree, n_outputs, found.n_children, found.n_children, base + n_dealt, found.n_present + 2
        ):
            return False
        write_output(node, tree, stats, params, scratch)
        write_split(node, found, tree, binned, params, scratch)
        if params.algorithm == CART or is_plain:
            note_sides(found, binned, scratch)
            if params.has_histograms and current.is_sharded:
                n_left = split_shards(current, place, found, histograms, binned, params)
            else:
                n_left = split_in_two(found, draws, tail(below, base), binned, scratch.branch_by_code)
            scratch.branch_ends[0], scratch.branch_ends[1] = n_left, len(draws)
        else:
            scatter(stats.draws, found.n_children, tail(below, base), scratch)
        used[PENDING] -= 1
        parent = current.node
        add_children(node, current, base, tree, scratch)
        direction = direction_of(binned.columns[found.feature], params)
        if params.is_constrained and direction and node.threshold < np.inf:
            if params.has_histograms and current.is_sharded:
                for at in range(place, place + 2):
                    child = tree.pending[at]
                    list_draws(child, at, part(below, child.start, child.stop), histograms)
            narrow_bounds(tree.pending[place], tree.pending[place + 1], direction, below, targets)
        if params.max_leaves:
            used[DRAWS] = max(used[DRAWS], base + n_dealt)
            defer_children(tree, place, parent, found.gain * stats.scale)
    return True


# By the class of its `params`.
GROW: dict[type, Callable[..., bool]] = {
    kind: specialised_kernel(_grow, kind) for kind in (PlainParams, GrowerParams, BoostingParams)
}


@inner
def _may_split(current: Struct, stats: NodeStats, params: GrowerParams) -> bool:
    return (
        len(stats.draws) >= max(params.min_split_rows, 2 * params.min_leaf_rows)
        and current.depth < params.max_depth
        and (stats.n_outputs > 1 if params.n_classes else stats.impurity > 0)
        and stats.weight >= 2 * params.min_leaf_weight * (1 - TIE)
    )
