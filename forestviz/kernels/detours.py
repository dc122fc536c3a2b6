"""Follow a row again with one value swapped, from the node where that first sends it another way."""

import numpy as np

from forestviz.kernels.branch import branch_for
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import LEAF, Array, Outputs, Record
from forestviz.kernels.traverse import output_range

DETOUR = np.dtype([("value", "f8"), ("feature", "i4"), ("node", "u4")])


@kernel
def add_detours(
    nodes: Array,
    listed: Array,
    only_cuts: bool,
    outputs: Outputs,
    say: float,
    values: Array,
    rows: Array,
    places: Array,
    swaps: Array,
    detours: Array,
    queues: Array,
    totals: Array,
) -> None:
    """Add to `totals[row, case]` how the tree's output changes in each case. No row may be spread.

    A case is a value in `swaps`, of shape (rows, places, swaps), counted along its last two axes. `places` is
    by column, and -1 for one that is left alone. `detours` is by case; its features are -1 between rows.
    `queues` has two rows with room for every case and one more.
    """
    n_swaps, taken, moving = swaps.shape[2], queues[0], queues[1]
    for row in rows:
        n_taken, end, branch = 0, np.uint32(0), 0
        while branch >= 0 and nodes[end].kind != LEAF:
            node = nodes[end]
            branch = branch_for(node, listed, values[row, np.uint32(node.feature)], only_cuts)
            place = places[np.uint32(node.feature)]
            for swap in range(n_swaps * (place >= 0)):
                case, value = np.uint32(place * n_swaps + swap), swaps[row, np.uint32(place), np.uint32(swap)]
                detour, other = detours[case], branch_for(node, listed, value, only_cuts)
                # Whether a case turns off here cannot be predicted, so this is arithmetic, not a condition.
                turns = (other != branch) & (detour.feature < 0)
                detour.value = value
                detour.feature += turns * (node.feature + 1)
                detour.node += turns * ((node.first_child + other if other >= 0 else end) - detour.node)
                taken[np.uint32(n_taken)] = moving[np.uint32(n_taken)] = case
                n_taken += turns
            end = np.uint32(node.first_child + branch) if branch >= 0 else end

        n_moving = n_taken
        while n_moving:  # All of them a level at a time, so that their cache misses overlap.
            n_before, n_moving = n_moving, 0
            for position in range(n_before):
                case = moving[np.uint32(n_moving)] = moving[position]
                detour = detours[case]
                n_moving += (nodes[detour.node].kind != LEAF) & (detour.feature >= 0)
            for position in range(n_moving):
                detour = detours[moving[position]]
                node = nodes[detour.node]
                own, swapped = values[row, np.uint32(node.feature)], detour.value
                branch = branch_for(
                    node, listed, swapped if node.feature == detour.feature else own, only_cuts
                )
                if branch >= 0:
                    detour.node = node.first_child + branch
                else:
                    detour.feature = -1

        for case in taken[:n_taken]:
            _add(nodes[end], outputs, -say, totals[row, case])
            _add(nodes[detours[case].node], outputs, say, totals[row, case])
            detours[case].feature = -1


@inner
def _add(node: Record, outputs: Outputs, say: float, totals: Array) -> None:
    start, stop = output_range(node, outputs)
    for value in range(start, stop):
        totals[outputs.slots[np.uint64(value)]] += say * outputs.amounts[np.uint64(value)]
