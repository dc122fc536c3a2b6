"""Write nodes into a tree under construction."""

import math

import numpy as np

from forestviz.kernels.chance import mix
from forestviz.kernels.jit import inner
from forestviz.kernels.records import (
    AMOUNTS,
    C45,
    CUT,
    DRAWS,
    LEAF,
    LISTED,
    NODES,
    SLOTS,
    SUBSET,
    TASKS,
    TIE,
    TRY_RAISED,
    Array,
    Growth,
    Ranks,
    Record,
    Rules,
    Scratch,
    Totals,
)

_POWERS_OF_TEN = 10.0 ** np.arange(23)  # The ones that a float holds exactly.


@inner
def has_room(tree: Growth, n_slots: int, n_nodes: int, n_tasks: int, n_draws: int, n_listed: int) -> bool:
    used, needed = tree.used, tree.needed
    needed[NODES], needed[TASKS], needed[DRAWS] = used[NODES] + n_nodes, used[TASKS] + n_tasks, n_draws
    needed[SLOTS] = needed[AMOUNTS] = used[SLOTS] + n_slots
    needed[LISTED] = used[LISTED] + n_listed + 1
    return (
        needed[NODES] <= len(tree.nodes)
        and needed[SLOTS] <= len(tree.slots)
        and needed[LISTED] <= len(tree.listed)
        and needed[TASKS] <= len(tree.tasks)
        and needed[DRAWS] <= len(tree.draws)
    )


@inner
def make_leaf(node: Record) -> None:
    node.kind, node.feature, node.threshold = LEAF, 0, 0.0
    node.first_child, node.n_children, node.missing = 0, 0, 0


@inner
def write_output(node: Record, tree: Growth, totals: Totals, rules: Rules, scratch: Scratch) -> None:
    start = tree.used[SLOTS]
    node.weight, node.impurity = totals.weight, totals.impurity / totals.weight
    node.value_start, node.value_count, node.label = start, totals.n_slots, 0
    tree.used[SLOTS] += totals.n_slots
    if rules.n_classes == 0:
        tree.slots[start], tree.amounts[start] = 0, totals.mean
        return
    largest = 0.0
    for slot in range(totals.n_slots):
        share = scratch.slot_weights[slot] / totals.weight
        tree.slots[start + slot], tree.amounts[start + slot] = scratch.slot_classes[slot], share
        if share > largest + TIE:
            largest, node.label = share, scratch.slot_classes[slot]


@inner
def write_split(
    node: Record, found: Record, tree: Growth, ranks: Ranks, rules: Rules, scratch: Scratch
) -> None:
    node.kind, node.feature, node.missing = found.kind, found.feature, found.missing
    node.first_child, node.n_children = tree.used[NODES], found.n_children
    tree.used[NODES] += found.n_children
    offset = ranks.columns[found.feature].offset
    if found.kind == CUT:
        node.threshold = _threshold(found, ranks.lows[offset:], ranks.highs[offset:], rules)
    elif found.kind == SUBSET:
        start, count = tree.used[LISTED], 0
        for group in range(found.n_present):
            side = scratch.sides[offset + group]
            if side & 1 != found.missing:
                count += 1
                tree.listed[start + count] = (side >> 1) - 1
        node.threshold, tree.listed[start] = start, count
        tree.used[LISTED] += count + 1


@inner
def _threshold(found: Record, lows: Array, highs: Array, rules: Rules) -> float:
    if found.right_code == 0:
        return np.inf
    low, high = highs[found.left_code], lows[found.right_code]
    middle = low / 2 + high / 2
    # Round to 15 digits, so that the midpoint of 43.0 and 43.1 is the very float that "43.05" reads as.
    decimals = 14 - math.floor(math.log10(max(abs(low), abs(high))))
    if 0 <= decimals < len(_POWERS_OF_TEN):
        middle = np.rint(middle * _POWERS_OF_TEN[decimals]) / _POWERS_OF_TEN[decimals]
    if not low <= middle < high:
        return low

    # A training value from elsewhere in the tree may lie at the midpoint. It goes left whatever the units.
    slack = (high / 2 - low / 2) * 1e-6
    below, above = found.left_code, found.right_code
    while above - below > 1:
        probe = (below + above) >> 1
        below, above = (probe, above) if highs[probe] <= middle + slack else (below, probe)
    return highs[below] if rules.algorithm == C45 else max(middle, highs[below])


@inner
def add_children(node: Record, task: Record, base: int, tree: Growth, scratch: Scratch) -> None:
    """Queue the branches whose rows `scatter` has just written from `base` on."""
    key, depth, n_constant, step = (
        task.key,
        task.depth,
        task.n_constant,
        task.step,
    )  # A child may overwrite it.
    start = base
    for branch in range(node.n_children):
        stop = base + scratch.branch_ends[branch]
        if stop > start:
            child = tree.tasks[tree.used[TASKS]]
            child.key, child.start, child.stop, child.step = mix(key, branch), start, stop, step
            child.node, child.depth, child.n_constant = node.first_child + branch, depth + 1, n_constant
            tree.used[TASKS] += 1
        elif step != TRY_RAISED:  # An empty branch predicts as its parent does.
            tree.nodes[node.first_child + branch] = node
            empty = tree.nodes[node.first_child + branch]
            make_leaf(empty)
            empty.weight, empty.impurity = 0.0, 0.0
        start = stop
