"""C4.5's error-based pruning, with subtree raising.

Quinlan, "C4.5: Programs for Machine Learning", 1993, chapter 4. At a confidence of 25%, a leaf of 6 rows with
no miss is expected to miss 6 × (1 - 0.25^(1/6)) = 1.24 new ones. A subtree gives way to a leaf, or to its
largest branch, if that is expected to miss no more.
"""

import math
from typing import NamedTuple

from forestviz.kernels.branch import branch_for
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.node_statistics import node_statistics
from forestviz.kernels.partition import count_copies, scatter
from forestviz.kernels.routes import write_route
from forestviz.kernels.structs import (
    DECIDE,
    LEAF,
    NODES,
    PENDING,
    PREPARE,
    TIE,
    TRY_RAISED,
    VISIT,
    Array,
    GrowerParams,
    Scratch,
    Struct,
    TreeBuffers,
)
from forestviz.kernels.tree_writer import add_children, has_room, make_leaf, write_output

_SIMPLER_BONUS = 0.1 + 1e-6  # A simpler tree wins even if it is expected to miss this many more rows.
_COLLAPSE_SLACK = 1e-3


class PruningParams(NamedTuple):
    confidence: float
    z: float  # The normal deviate of that confidence.
    raising: bool
    errors: Array  # float64 by node: the misses expected of its subtree. One more at the end, for a trial.
    route: Array  # ROUTE (1,): room for the split that rows are being sent through.


@kernel
def collapse(tree: TreeBuffers, errors: Array) -> None:
    """Make a leaf of each subtree that misses as many training rows as its root would."""
    for index in range(tree.used[NODES] - 1, -1, -1):
        node, largest = tree.nodes[index], 0.0
        for value in range(node.value_start, node.value_start + node.value_count):
            largest = max(largest, tree.values[value])
        own = node.weight * (1 - largest)
        errors[index] = own if node.kind == LEAF else _sum_children(node, errors)
        if errors[index] >= own - _COLLAPSE_SLACK:
            make_leaf(node)


@kernel
def prune(
    tree: TreeBuffers,
    values: Array,
    targets: Array,
    params: GrowerParams,
    pruning: PruningParams,
    scratch: Scratch,
    stop: Array,
) -> bool:
    """Work through the pending nodes from a freshly queued root. Returns False to ask for `tree.needed` room.

    A split is VISITed, which prunes its children. PREPARE then sends all its rows down its largest branch
    (TRY_RAISED), and DECIDE keeps the best of subtree, branch and leaf. A node's rows stay on the stack
    meanwhile, with its children's above them.
    """
    used, errors = tree.used, pruning.errors
    while used[PENDING] and not stop[0]:
        current = tree.pending[used[PENDING] - 1]
        node, step = tree.nodes[current.node], current.step
        draws = tree.draws[current.start : current.stop]
        stats = node_statistics(draws, targets, scratch.all_classes, -math.inf, math.inf, params, scratch)
        largest = 0.0
        for output in range(stats.n_outputs):
            largest = max(largest, scratch.output_weights[output])
        as_leaf = _expected_misses(stats.weight, max(stats.weight - largest, 0.0), pruning)
        descends = node.kind != LEAF and (step == VISIT or step == TRY_RAISED)  # noqa: SIM109
        n_draws = 0
        if descends:
            n_draws = _follow_split(node, pruning.route[0], tree.listed, values, stats.draws, scratch)
        if not has_room(tree, stats.n_outputs, 0, node.n_children + 1, current.stop + n_draws, 0):
            return False

        if step == VISIT:
            write_output(node, tree, stats, params, scratch)
            errors[current.node] = as_leaf
        if descends:
            scatter(stats.draws, node.n_children, tree.draws[current.stop :], scratch)
            for child in range(node.first_child, node.first_child + node.n_children * (step == VISIT)):
                errors[child] = 0.0
            used[PENDING] -= step == TRY_RAISED
            add_children(node, current, current.stop, tree, scratch)
            if step == VISIT:
                current.step = PREPARE
        elif step == PREPARE:
            current.step, errors[-1] = DECIDE, 0.0 if pruning.raising else math.inf
            if pruning.raising:
                trial = tree.pending[used[PENDING]]
                trial.start, trial.stop = current.start, current.stop
                trial.node, trial.step = _largest_child(node, tree.nodes), TRY_RAISED
                used[PENDING] += 1
        elif step == DECIDE:
            as_tree, as_branch = _sum_children(node, errors), errors[-1]
            if as_leaf <= min(as_tree, as_branch) + _SIMPLER_BONUS:
                make_leaf(node)
                used[PENDING] -= 1
            elif as_branch <= as_tree + _SIMPLER_BONUS:
                tree.nodes[current.node] = tree.nodes[_largest_child(node, tree.nodes)]
                current.step = VISIT
            else:
                errors[current.node] = as_tree
                used[PENDING] -= 1
        else:
            errors[-1] += as_leaf * (step == TRY_RAISED)
            used[PENDING] -= 1
    return True


@inner
def _follow_split(
    node: Struct, route: Struct, listed: Array, values: Array, draws: Array, scratch: Scratch
) -> int:
    write_route(node, route)
    for i in range(len(draws)):
        branch = branch_for(route, listed, values[draws[i].row, node.feature])
        scratch.branches[i] = branch if branch >= 0 else node.n_children
    return count_copies(len(draws), node.n_children, scratch)


@inner
def _sum_children(node: Struct, errors: Array) -> float:
    total = 0.0
    for child in range(node.first_child, node.first_child + node.n_children):
        total += errors[child]
    return total


@inner
def _largest_child(node: Struct, nodes: Array) -> int:
    """The last of equals, as in J48."""
    best = node.first_child
    for child in range(node.first_child, node.first_child + node.n_children):
        if nodes[child].weight >= nodes[best].weight * (1 - TIE):
            best = child
    return best


@inner
def _expected_misses(weight: float, missed: float, pruning: PruningParams) -> float:
    """The upper confidence limit of a leaf's misses. Below one miss it is interpolated from the exact one."""
    z, counted = pruning.z, max(missed, 1.0)
    limit = max(weight, counted)
    if counted + 0.5 < weight:
        rate = (counted + 0.5) / weight
        spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        limit = weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)
    if missed >= 1:
        return limit
    with_none = weight * (1 - pruning.confidence ** (1 / weight))
    return with_none + missed * (limit - with_none)
