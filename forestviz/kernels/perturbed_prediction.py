"""Follow a row again with one value swapped, from the node where that first sends it another way.

If a row's path splits on age, sex and fare, another fare can only matter from the third node on, and another
value of any other column changes nothing. So one walk serves every column.
"""

import numpy as np

from forestviz.kernels.branch import branch_for
from forestviz.kernels.jit import kernel
from forestviz.kernels.routes import (
    Outputs,
    add_output,
    index_of,
    kind_of,
)
from forestviz.kernels.structs import LEAF, Array

PERTURBATION = np.dtype([("value", "f8"), ("feature", "i4"), ("node", "u4")])


@kernel
def add_perturbations(
    routes: Array,
    listed: Array,
    only_cuts: bool,
    outputs: Outputs,
    tree_weight: float,
    values: Array,
    rows: Array,
    places: Array,
    swaps: Array,
    perturbations: Array,
    queues: Array,
    totals: Array,
) -> None:
    """Add to `totals[row, case]` how the tree's output changes in each case. No row may be spread.

    A case is a value in `swaps`, of shape (rows, places, swaps), counted along its last two axes. `places` is
    by column, and -1 for one that is left alone. `perturbations` is by case; between rows, its
    features are -1.
    `queues` has two rows with room for every case and one more.
    """
    n_swaps, taken, moving = swaps.shape[2], queues[0], queues[1]
    for row in rows:
        n_taken, end, branch = 0, np.uint32(0), 0
        while branch >= 0 and kind_of(routes[end]) != LEAF:
            node = routes[end]
            branch = branch_for(node, listed, values[row, index_of(node)], only_cuts)
            place = places[index_of(node)]
            for swap in range(n_swaps * (place >= 0)):
                case, value = np.uint32(place * n_swaps + swap), swaps[row, np.uint32(place), np.uint32(swap)]
                perturbation, other = perturbations[case], branch_for(node, listed, value, only_cuts)
                # Whether a case turns off here cannot be predicted, so this is arithmetic, not a condition.
                turns = (other != branch) & (perturbation.feature < 0)
                perturbation.value = value
                perturbation.feature += turns * (index_of(node) + 1)
                perturbation.node += turns * ((node.first + other if other >= 0 else end) - perturbation.node)
                taken[np.uint32(n_taken)] = moving[np.uint32(n_taken)] = case
                n_taken += turns
            end = np.uint32(node.first + branch) if branch >= 0 else end

        n_moving = n_taken
        while n_moving:  # All of them a level at a time, so that their cache misses overlap.
            n_before, n_moving = n_moving, 0
            for position in range(n_before):
                case = moving[np.uint32(n_moving)] = moving[position]
                perturbation = perturbations[case]
                n_moving += (kind_of(routes[perturbation.node]) != LEAF) & (perturbation.feature >= 0)
            for position in range(n_moving):
                perturbation = perturbations[moving[position]]
                node = routes[perturbation.node]
                own, swapped = values[row, index_of(node)], perturbation.value
                branch = branch_for(
                    node, listed, swapped if index_of(node) == perturbation.feature else own, only_cuts
                )
                if branch >= 0:
                    perturbation.node = node.first + branch
                else:
                    perturbation.feature = -1

        for case in taken[:n_taken]:
            add_output(outputs.leaves[end], outputs, -tree_weight, totals[row, case])
            add_output(outputs.leaves[perturbations[case].node], outputs, tree_weight, totals[row, case])
            perturbations[case].feature = -1
