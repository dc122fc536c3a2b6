"""Write nodes into a tree under construction."""

import numpy as np

from forestviz.kernels.intrinsics import pick, tail
from forestviz.kernels.jit import inner
from forestviz.kernels.monotonic import clip
from forestviz.kernels.rng import mix
from forestviz.kernels.structs import (
    CUT,
    DRAWS,
    EXACT_TENS,
    LEAF,
    LISTED,
    MASK_BITS,
    NODES,
    ODD_DRAWS,
    OUTPUT_INDICES,
    PENDING,
    SUBSET,
    TIE,
    TRY_RAISED,
    VALUES,
    Array,
    BinnedColumns,
    GrowerParams,
    NodeStats,
    Scratch,
    Struct,
    TreeBuffers,
)


@inner
def has_room(
    tree: TreeBuffers, n_sums: int, n_nodes: int, n_pending: int, n_draws: int, n_listed: int
) -> bool:
    """Whether that much more will fit. `n_draws` is the whole height of the stack."""
    used, needed = tree.used, tree.needed
    if (
        used[OUTPUT_INDICES] + n_sums <= len(tree.output_indices)
        and (n_nodes == 0 or used[NODES] + n_nodes <= len(tree.nodes))
        and (n_pending == 0 or used[PENDING] + n_pending <= len(tree.pending))
        and (n_listed == 0 or used[LISTED] + n_listed <= len(tree.listed))
        and n_draws <= len(tree.draws)
    ):
        return True
    needed[NODES] = used[NODES] + n_nodes
    needed[PENDING] = used[PENDING] + n_pending
    needed[LISTED] = used[LISTED] + n_listed
    needed[OUTPUT_INDICES] = needed[VALUES] = used[OUTPUT_INDICES] + n_sums
    needed[DRAWS] = needed[ODD_DRAWS] = n_draws
    return False


@inner
def make_leaf(node: Struct) -> None:
    node.kind, node.feature, node.threshold = LEAF, 0, 0.0
    node.first_child, node.n_children, node.missing = 0, 0, 0


@inner
def write_output(
    node: Struct, tree: TreeBuffers, stats: NodeStats, params: GrowerParams, scratch: Scratch
) -> None:
    start = tree.used[OUTPUT_INDICES]
    node.weight, node.impurity = stats.weight, stats.scale * stats.impurity / stats.weight
    node.value_start, node.value_count, node.label = start, stats.n_outputs, 0
    tree.used[OUTPUT_INDICES] = tree.used[VALUES] = start + stats.n_outputs
    if params.n_classes == 0:
        tree.output_indices[start], tree.values[start] = 0, clip(stats.mean, stats.low, stats.high)
        return
    if params.is_constrained:
        share = scratch.output_classes[0] if stats.n_outputs == 1 else stats.target_sum / stats.weight
        if not stats.low <= share <= stats.high:
            _write_two_classes(node, tree, clip(share, stats.low, stats.high))
            return
    largest = 0.0
    for output in range(stats.n_outputs):
        share = scratch.output_weights[output] / stats.weight
        tree.output_indices[start + output], tree.values[start + output] = (
            scratch.output_classes[output],
            share,
        )
        if share > largest + TIE:
            largest, node.label = share, scratch.output_classes[output]


@inner
def _write_two_classes(node: Struct, tree: TreeBuffers, share: float) -> None:
    """`share` is the second's."""
    start = np.int64(node.value_start)
    node.value_count, node.label = 2, share > 1 - share + TIE
    tree.output_indices[start], tree.values[start] = 0, 1 - share
    tree.output_indices[start + 1], tree.values[start + 1] = 1, share
    tree.used[OUTPUT_INDICES] = tree.used[VALUES] = start + 2


@inner
def write_split(
    node: Struct,
    found: Struct,
    tree: TreeBuffers,
    binned: BinnedColumns,
    params: GrowerParams,
    scratch: Scratch,
) -> None:
    node.kind, node.feature, node.missing = found.kind, found.feature, found.missing
    node.first_child, node.n_children = tree.used[NODES], found.n_children
    tree.used[NODES] += found.n_children
    offset = binned.columns[found.feature].offset
    node.threshold = 0.0
    if found.kind == CUT:
        lows, highs = tail(binned.lows, offset), tail(binned.highs, offset)
        node.threshold = cut_between(found.left_code, found.right_code, lows, highs, params)
    elif found.kind == SUBSET:
        start, count, mask = tree.used[LISTED], 0, 0
        for group in range(found.n_present):
            side = scratch.sides[offset + group]
            category, is_listed = (side >> 1) - 1, (side & 1) ^ found.flip != found.missing
            tree.listed[start + count + 1] = category
            count += is_listed
            mask |= is_listed << min(category & 0x7FFFFFFF, MASK_BITS)
        node.threshold = mask
        if mask >> MASK_BITS:
            node.threshold, tree.listed[start] = -1 - start, count
            tree.used[LISTED] += count + 1


@inner
def cut_between(left_code: int, right_code: int, lows: Array, highs: Array, params: GrowerParams) -> float:
    if right_code == 0:
        return np.inf
    low, high = highs[left_code], lows[right_code]
    middle = low / 2 + high / 2
    # Round to 14 or 15 digits, so that the midpoint of 43.0 and 43.1 is the very float that "43.05" reads as.
    exponent = (np.float64(max(abs(low), abs(high))).view(np.int64) >> 52) - 1022
    decimals = 14 - (exponent * 1233 >> 12)  # 1233 / 4096 is log10(2).
    if 0 <= decimals < len(EXACT_TENS):
        middle = np.rint(middle * EXACT_TENS[decimals]) / EXACT_TENS[decimals]
    if not low <= middle < high:
        return low

    # A training value from elsewhere in the tree may lie at the midpoint. It goes left whatever the units.
    slack = (high / 2 - low / 2) * 1e-6
    below, count = left_code, right_code - left_code
    while count > 1:  # By quarters, since three waits for memory at once take no longer than one.
        count = (count + 3) >> 2
        one, two, three = below + count, below + 2 * count, below + 3 * count
        for probe in (min(one, right_code - 1), min(two, right_code - 1), min(three, right_code - 1)):
            below = pick(highs[np.uint64(probe)] <= middle + slack, probe, below)
    return highs[below] if params.is_release_8 else max(middle, highs[below])


@inner
def add_children(node: Struct, current: Struct, base: int, tree: TreeBuffers, scratch: Scratch) -> None:
    """Queue the branches whose rows have just been dealt out from `base` on."""
    # The first child may overwrite the pending node.
    key, depth, n_constant, step = current.key, current.depth, current.n_constant, current.step
    low, high, is_sharded = current.low, current.high, current.is_sharded
    start = base
    for branch in range(node.n_children):
        stop = base + scratch.branch_ends[branch]
        if stop > start:
            child = tree.pending[tree.used[PENDING]]
            child.key, child.start, child.stop, child.step = mix(key, branch), start, stop, step
            child.node, child.depth, child.n_constant = node.first_child + branch, depth + 1, n_constant
            child.first_class, child.n_classes = node.value_start, node.value_count
            child.low, child.high, child.is_sharded = low, high, is_sharded
            tree.used[PENDING] += 1
        elif step != TRY_RAISED:  # An empty branch predicts as its parent does.
            tree.nodes[node.first_child + branch] = node
            empty = tree.nodes[node.first_child + branch]
            make_leaf(empty)
            empty.weight, empty.impurity = 0.0, 0.0
        start = stop
