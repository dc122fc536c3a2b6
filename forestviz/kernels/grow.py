"""The one loop that grows every tree, depth first and without recursion."""

import numpy as np

from forestviz.kernels.choose import choose_split, load_node
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.partition import assign_branches, scatter
from forestviz.kernels.records import (
    TASKS,
    TIE,
    VISIT,
    Array,
    Growth,
    Ranks,
    Record,
    Rules,
    Scratch,
    Totals,
)
from forestviz.kernels.write import add_children, has_room, make_leaf, write_output, write_split


@kernel
def plant(key: np.uint64, weights: Array, tree: Growth) -> None:
    """Queue the root, with the rows that have weight."""
    n = 0
    for row in range(len(weights)):
        tree.draws[n].row, tree.draws[n].weight = row, weights[row]
        n += weights[row] > 0
    root = tree.tasks[0]
    root.key, root.start, root.stop, root.node, root.depth, root.n_constant = key, 0, n, 0, 0, 0
    root.step, tree.used[TASKS] = VISIT, 1


@kernel
def grow(tree: Growth, ranks: Ranks, targets: Array, rules: Rules, scratch: Scratch, stop: Array) -> bool:
    """Split nodes until none is left or `stop[0]` is set. Returns False to ask for `tree.needed` room."""
    used, n_constant = tree.used, 0
    for feature in range(len(scratch.is_constant)):
        scratch.is_constant[feature] = False
    for waiting in range(used[TASKS]):
        tree.tasks[waiting].n_constant = 0

    while used[TASKS] and not stop[0]:
        task = tree.tasks[used[TASKS] - 1]
        for i in range(task.n_constant, n_constant):  # Found in another branch.
            scratch.is_constant[scratch.constants[i]] = False
        totals = load_node(tree.draws[task.start : task.stop], targets, rules, scratch)
        winner = choose_split(task, ranks, totals, rules, scratch) if _may_split(task, totals, rules) else -1
        n_constant = task.n_constant
        found = scratch.candidates[max(winner, 0)]
        splits = winner >= 0 and found.gain + totals.tolerance >= rules.min_gain

        n_draws = assign_branches(found, totals.n_entries, ranks, scratch) if splits else 0
        n_children = found.n_children * splits
        if not has_room(tree, totals.n_slots, n_children, n_children, task.start + n_draws, found.n_present):
            return False
        node = tree.nodes[task.node]
        make_leaf(node)
        write_output(node, tree, totals, rules, scratch)
        used[TASKS] -= 1
        if splits:
            write_split(node, found, tree, ranks, rules, scratch)
            scatter(totals.n_entries, found.n_children, tree.draws[task.start :], scratch)
            add_children(node, task, task.start, tree, scratch)
    return True


@inner
def _may_split(task: Record, totals: Totals, rules: Rules) -> bool:
    return (
        totals.impurity > 0
        and task.depth < rules.max_depth
        and totals.n_entries >= max(rules.min_split_rows, 2 * rules.min_leaf_rows)
        and totals.weight >= 2 * rules.min_leaf_weight * (1 - TIE)
    )
