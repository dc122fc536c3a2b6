"""The one loop that grows every tree, without recursion: depth first, or else best first."""

import numpy as np

from forestviz.kernels.best_first import accept_best, defer_children
from forestviz.kernels.column_choice import choose_split
from forestviz.kernels.histogram_subtraction import hand_down_histogram, open_histogram
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.monotonic import direction_of, narrow_bounds
from forestviz.kernels.node_statistics import node_statistics
from forestviz.kernels.partition import assign_branches, scatter, split_in_two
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
    GrowerParams,
    NodeStats,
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
    root = tree.pending[0]
    root.key, root.start, root.stop, root.node, root.depth, root.n_constant = key, 0, n, 0, 0, 0
    root.low, root.high = low, high
    root.step, root.has_histogram, tree.used[PENDING] = VISIT, False, 1
    tree.used[DRAWS], tree.used[HEAPED], tree.used[LEAVES] = n, 0, 1


@kernel
def grow(
    tree: TreeBuffers,
    binned: BinnedColumns,
    targets: Array,
    params: GrowerParams,
    scratch: Scratch,
    stop: Array,
) -> bool:
    """Split nodes until none is left or `stop[0]` is set. Returns False to ask for `tree.needed` room."""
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
        draws = part(here, current.start, current.stop)
        stats = node_statistics(draws, targets, classes, current.low, current.high, params, scratch)
        n_outputs = stats.n_outputs + params.is_constrained  # Bounds can give a pure node a second class.
        place, winner = used[PENDING] - 1, -1
        if _may_split(current, stats, params) and used[LEAVES] != params.max_leaves:
            open_histogram(current, stats, targets, binned, scratch)
            histogram = scratch.histograms[place] if current.has_histogram else part(targets, 0, 0)
            winner = choose_split(current, histogram, binned, stats, params, scratch)
        n_constant, node = current.n_constant, tree.nodes[np.uint32(current.node)]
        if winner < 0 or (scratch.candidates[winner].gain + stats.tolerance) * stats.scale < params.min_gain:
            if not has_room(tree, n_outputs, 0, 0, 0, 0):
                return False
            make_leaf(node)
            write_output(node, tree, stats, params, scratch)
            for i in range(len(stats.draws) if len(tree.leaves) else 0):
                tree.leaves[stats.draws[i].row] = current.node
            used[PENDING] -= 1
            continue

        found = scratch.candidates[winner]
        is_plain = found.kind != EACH and found.n_children == 2 and found.missing >= 0
        n_dealt = 0 if params.algorithm == CART or is_plain else assign_branches(found, stats.draws, binned, scratch)
        # Out of the stack's order, the rows after a node's own may still be in use.
        base = used[DRAWS] if params.max_leaves and n_dealt > len(stats.draws) else current.start
        if not has_room(
            tree, n_outputs, found.n_children, found.n_children, base + n_dealt, found.n_present + 2
        ):
            return False
        write_output(node, tree, stats, params, scratch)
        write_split(node, found, tree, binned, params, scratch)
        if params.algorithm == CART or is_plain:
            split_in_two(found, stats.draws, tail(below, base), binned, scratch)
        else:
            scatter(stats.draws, found.n_children, tail(below, base), scratch)
        used[PENDING] -= 1
        hands_down = current.has_histogram and is_plain and current.depth + 1 < params.max_depth
        parent = current.node
        add_children(node, current, base, tree, scratch)
        direction = direction_of(binned.columns[found.feature], params)
        if params.is_constrained and direction and node.threshold < np.inf:
            narrow_bounds(tree.pending[place], tree.pending[place + 1], direction, below, targets)
        if params.max_leaves:
            used[DRAWS] = max(used[DRAWS], base + n_dealt)
            defer_children(tree, place, parent, found.gain * stats.scale)
        elif hands_down:
            hand_down_histogram(tree.pending, place, below, targets, binned, scratch)
    return True


@inner
def _may_split(current: Struct, stats: NodeStats, params: GrowerParams) -> bool:
    return (
        len(stats.draws) >= max(params.min_split_rows, 2 * params.min_leaf_rows)
        and current.depth < params.max_depth
        and (stats.n_outputs > 1 if params.n_classes else stats.impurity > 0)
        and stats.weight >= 2 * params.min_leaf_weight * (1 - TIE)
    )
