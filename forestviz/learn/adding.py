"""Add up what many trees say, in few calls: threads would otherwise take turns at the GIL between trees."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from forestviz.kernels.structs import NODE, Array, Outputs
from forestviz.kernels.traverse import BLOCK, WALKER, add_trees
from forestviz.learn.tree import Tree, gates_for

_JOINED_NODES, _STRETCH_CELLS = 20_000, 40_000  # Few enough to stay in the processor's cache.
_ROWS_PER_NODE = 8  # Enough to pay for reading a tree again.


def add_up(
    trees: Sequence[Tree], tree_weights: Sequence[float], vote: bool, values: Array, totals: Array
) -> None:
    """Like `add_to` for each tree in turn. None of them may spread a row."""
    sizes = np.array([(len(tree.nodes), len(tree.listed), 0 if vote else len(tree.slots)) for tree in trees])
    starts, most_nodes = np.cumsum(np.pad(sizes, ((1, 0), (0, 0))), axis=0), int(sizes[:, 0].max())
    step = max(BLOCK, _STRETCH_CELLS // (values.shape[1] + totals.shape[1]), _ROWS_PER_NODE * most_nodes)
    at, only_cuts = np.empty(min(step, len(values)), np.uint32), trees[0].schema.is_ordered
    space = at, gates_for(most_nodes, len(at)), np.empty(BLOCK, WALKER)
    stops = np.flatnonzero(np.diff(starts[1:, 0] // _JOINED_NODES, append=-1)) + 1
    for start, stop in pairwise([0, *stops.tolist()]):
        joined = *_join(trees[start:stop], vote), starts[start : stop + 1] - starts[start]
        their_weights = np.array(tree_weights[start:stop], np.float64)
        for row in range(0, len(values), step):
            add_trees(
                *joined, their_weights, only_cuts, values[row : row + step], *space, totals[row : row + step]
            )


def _join(trees: Sequence[Tree], vote: bool) -> tuple[Array, Array, Outputs]:
    nodes = _joined([tree.nodes.view(np.uint8) for tree in trees])  # numpy is slow to join records.
    outputs = trees[0].outputs(vote)
    if not vote:
        outputs = Outputs(
            _joined([tree.slots for tree in trees]), _joined([tree.amounts for tree in trees]), False
        )
    return nodes.view(NODE), _joined([tree.listed for tree in trees]), outputs


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
