"""Predict with many small trees, taking the rows as the lanes of a vector.

A block of rows is encoded as planes, which hold one byte for each row. Then each split moves all the rows of
the block with one comparison and one selection, whether they are at that split or not. For a tree of 64
leaves this is ten times the work of following each row, but the processor does 32 or 64 rows at a time.

A row's place in a tree is a slot, and the root has slot 0. At a split, one child keeps its parent's slot, and
the other gets a new one. So a tree has as many slots as leaves.

| A plane of | holds | A step moves the rows |
|---|---|---|
| A number column | 0 if missing, or else 1 plus how many of its cuts are below the value | above one cut |
| A category column | One bit for each of eight categories | of some of those categories |
"""

from typing import NamedTuple

import numpy as np

from forestviz.kernels.binning import search_levels
from forestviz.kernels.branch import branch_for
from forestviz.kernels.intrinsics import part, tail
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.matrix import Matrix
from forestviz.kernels.routes import index_of, kind_of
from forestviz.kernels.structs import CUT, LEAF, Array, Struct

LANES = 512
MOST_SLOTS = 256
CUTS_PER_PLANE, CATEGORIES_PER_PLANE = 254, 8
# A number plane has this range of `levels`. A category plane has none, and begins with that category.
PLANE = np.dtype([("feature", "i8"), ("start", "i8"), ("stop", "i8"), ("first_category", "i8")])
# Rows in `slot` go to `new_slot` if (byte & mask) - shift, wrapping round below 0, is above `limit`.
STEP = np.dtype(
    [("plane", "u4"), ("mask", "u1"), ("shift", "u1"), ("limit", "u1"), ("slot", "u1"), ("new_slot", "u1")],
    align=True,
)
_UNREACHED = -1


class QuantizedTrees(NamedTuple):
    planes: Array  # PLANE
    levels: Array  # float64, for `search_levels`
    steps: Array  # STEP, tree after tree, and each parent's before its children's
    slot_values: Array  # float64: what a row that ends in a slot adds to its total
    starts: Array  # int64 (trees + 1, 2): where a tree's steps and its slots begin
    outputs: Array  # int64, by tree: which total it adds to


@kernel
def list_steps(
    routes: Array,
    listed: Array,
    leaves: Array,
    starts: Array,
    tree_weights: Array,
    node_planes: Array,
    slots: Array,
    trees: QuantizedTrees,
) -> None:
    """Fill all of `trees` but its planes and levels, from trees that are joined as for `add_trees`.

    `node_planes` has, for a cut, its plane and its rank there, and for a subset the range of its planes.
    """
    n_steps, first_slot = 0, 0
    for tree in range(len(tree_weights)):
        root, own_listed, n_slots = starts[tree, 0], tail(listed, starts[tree, 1]), 1
        for node in range(root, starts[tree + 1, 0]):
            slots[node] = _UNREACHED if node > root else 0
        for node in range(root, starts[tree + 1, 0]):
            route, slot = routes[node], slots[node]
            if slot == _UNREACHED:
                continue
            if kind_of(route) == LEAF:
                trees.slot_values[first_slot + slot] = tree_weights[tree] * leaves[node].number
                trees.outputs[tree] = index_of(leaves[node])
                continue
            if_missing, steps = branch_for(route, own_listed, np.nan), tail(trees.steps, n_steps)
            if kind_of(route) == CUT:
                moving, n_new = 1, 1
                step = steps[0]
                step.plane, step.mask, step.shift = node_planes[node, 0], 255, if_missing
                step.limit = node_planes[node, 1] + 1 - if_missing
            else:
                moving = 1 - if_missing
                n_new = _list_subset(route, own_listed, moving, node_planes[node], trees.planes, steps)
            for i in range(n_new):
                steps[i].slot, steps[i].new_slot = slot, n_slots
            slots[root + route.first + moving], slots[root + route.first + 1 - moving] = n_slots, slot
            n_steps, n_slots = n_steps + n_new, n_slots + 1
        first_slot += n_slots
        trees.starts[tree + 1, 0], trees.starts[tree + 1, 1] = n_steps, first_slot


@inner
def _list_subset(route: Struct, listed: Array, moving: int, own: Array, planes: Array, steps: Array) -> int:
    """A step for each plane with a category that takes the `moving` branch. Returns how many there are."""
    n_steps = 0
    for plane in range(own[0], own[1]):
        mask = 0
        for bit in range(CATEGORIES_PER_PLANE):
            category = float(planes[plane].first_category + bit)
            mask |= int(branch_for(route, listed, category) == moving) << bit
        step = steps[n_steps]
        step.plane, step.mask, step.shift, step.limit = plane, mask, 0, 0
        n_steps += mask != 0
    return n_steps


class Block(NamedTuple):
    """One thread's working memory."""

    column: Array  # float64 (LANES,)
    codes: Array  # uint32 (LANES,)
    planes: Array  # uint8 (planes, LANES)
    slots: Array  # uint8 (LANES,)
    totals: Array  # float64 (outputs, LANES)


@kernel
def add_quantized(trees: QuantizedTrees, values: Matrix, block: Block, totals: Array) -> None:
    """Add every tree's output to each row's totals, in the trees' order."""
    for start in range(0, values.n_rows, LANES):
        n_rows = min(LANES, values.n_rows - start)
        _encode(trees, values, start, n_rows, block)
        for output in range(totals.shape[1]):
            for i in range(n_rows):
                block.totals[output, i] = totals[np.uint64(start + i), output]
        for tree in range(len(trees.outputs)):
            _take_steps(part(trees.steps, trees.starts[tree, 0], trees.starts[tree + 1, 0]), block)
            slot_values, sums = (
                tail(trees.slot_values, trees.starts[tree, 1]),
                block.totals[trees.outputs[tree]],
            )
            for i in range(n_rows):
                sums[i] += slot_values[block.slots[i]]
        for output in range(totals.shape[1]):
            for i in range(n_rows):
                totals[np.uint64(start + i), output] = block.totals[output, i]


@inner
def _encode(trees: QuantizedTrees, values: Matrix, start: int, n_rows: int, block: Block) -> None:
    column, codes = part(block.column, 0, n_rows), part(block.codes, 0, n_rows)
    for index in range(len(trees.planes)):
        plane, bytes_ = trees.planes[index], block.planes[index]
        if index == 0 or plane.feature != trees.planes[index - 1].feature:
            cells = tail(values.cells, start * values.row_step + plane.feature * values.column_step)
            for i in range(n_rows):
                column[i] = cells[np.uint64(i * values.row_step)]
        if plane.start == plane.stop:
            first = float(plane.first_category)
            for i in range(n_rows):
                bit = column[i] - first
                bytes_[i] = 1 << np.int32(bit if 0 <= bit < CATEGORIES_PER_PLANE else CATEGORIES_PER_PLANE)
            continue
        for i in range(n_rows):
            codes[i] = 0
        search_levels(column, part(trees.levels, plane.start, plane.stop), codes)
        for i in range(n_rows):
            bytes_[i] = codes[i]


@inner
def _take_steps(steps: Array, block: Block) -> None:
    slots = block.slots
    for i in range(LANES):
        slots[i] = 0
    for index in range(len(steps)):
        step = steps[index]
        bytes_, mask, shift, limit = block.planes[step.plane], step.mask, step.shift, step.limit
        slot, new_slot = step.slot, step.new_slot
        for i in range(LANES):
            moves = (slots[i] == slot) & (np.uint8((bytes_[i] & mask) - shift) > limit)
            slots[i] = new_slot if moves else slots[i]
