"""The one loop that grows every tree, depth first and without recursion."""

import numpy as np

from forestviz.kernels.choose import choose_split
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.load import load_node
from forestviz.kernels.partition import assign_branches, scatter, split_in_two
from forestviz.kernels.records import (
    EACH,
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
from forestviz.kernels.sheets import hand_down_sheet, open_sheet
from forestviz.kernels.write import add_children, has_room, make_leaf, write_output, write_split


@kernel
def plant(key: np.uint64, rows: Array, weights: Array, targets: Array, n_classes: int, tree: Growth) -> None:
    """Queue the root, with those of the rows that have weight."""
    n = 0
    for i in range(len(rows)):
        draw, row = tree.draws[np.uint64(n)], np.uint64(rows[i])
        draw.row, draw.weight, draw.label = row, weights[i], int(targets[row]) if n_classes else 0
        n += weights[i] > 0
    root = tree.tasks[0]
    root.key, root.start, root.stop, root.node, root.depth, root.n_constant = key, 0, n, 0, 0, 0
    root.step, root.has_sheet, tree.used[TASKS] = VISIT, False, 1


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
        here, below = (tree.odd_draws, tree.draws) if task.depth & 1 else (tree.draws, tree.odd_draws)
        classes = (
            part(tree.slots, task.first_class, task.first_class + task.n_classes)
            if task.depth
            else scratch.all_classes
        )
        totals = load_node(part(here, task.start, task.stop), targets, classes, rules, scratch)
        place, winner = used[TASKS] - 1, -1
        if _may_split(task, totals, rules):
            open_sheet(task, totals, targets, ranks, scratch)
            sheet = scratch.sheets[place] if task.has_sheet else part(targets, 0, 0)
            winner = choose_split(task, sheet, ranks, totals, rules, scratch)
        n_constant, node = task.n_constant, tree.nodes[np.uint32(task.node)]
        if winner < 0 or (scratch.candidates[winner].gain + totals.tolerance) * totals.scale < rules.min_gain:
            if not has_room(tree, totals.n_outputs, 0, 0, 0, 0):
                return False
            make_leaf(node)
            write_output(node, tree, totals, rules, scratch)
            for i in range(len(totals.draws) if len(tree.leaves) else 0):
                tree.leaves[totals.draws[i].row] = task.node
            used[TASKS] -= 1
            continue

        found = scratch.candidates[winner]
        is_plain = found.kind != EACH and found.n_children == 2 and found.missing >= 0
        n_draws = 0 if is_plain else task.start + assign_branches(found, totals.draws, ranks, scratch)
        if not has_room(
            tree, totals.n_outputs, found.n_children, found.n_children, n_draws, found.n_present + 2
        ):
            return False
        write_output(node, tree, totals, rules, scratch)
        write_split(node, found, tree, ranks, rules, scratch)
        if is_plain:
            split_in_two(found, totals.draws, tail(below, task.start), ranks, scratch)
        else:
            scatter(totals.draws, found.n_children, tail(below, task.start), scratch)
        used[TASKS] -= 1
        hands_down = task.has_sheet and is_plain and task.depth + 1 < rules.max_depth
        add_children(node, task, task.start, tree, scratch)
        if hands_down:
            hand_down_sheet(tree.tasks, place, below, targets, ranks, scratch)
    return True


@inner
def _may_split(task: Record, totals: Totals, rules: Rules) -> bool:
    return (
        len(totals.draws) >= max(rules.min_split_rows, 2 * rules.min_leaf_rows)
        and task.depth < rules.max_depth
        and (totals.n_outputs > 1 if rules.n_classes else totals.impurity > 0)
        and totals.weight >= 2 * rules.min_leaf_weight * (1 - TIE)
    )
