"""Path-dependent SHAP values of one tree, by quadrature, for a block of rows at a time.

Take a leaf of value v. For each column, let p be the product of the shares of training weight that its
branches on the path have, and s be 1 if the row takes all those branches and 0 otherwise. Column i gets

    v (sᵢ - pᵢ) ∫₀¹ ∏ⱼ≠ᵢ fⱼ(t) dt,  where fⱼ(t) = pⱼ + t (sⱼ - pⱼ).

A stump that gives 10 to a quarter of the weight, and 0 to the rest, has the mean 2.5. A row in that quarter
gets 10 (1 - ¼) = 7.5 for the column, and any other row 10 (0 - ¼) = -2.5.

With F = ∏ fⱼ and gᵢ = (sᵢ - pᵢ) / fᵢ, the integrand is F gᵢ. So one walk is enough: F is multiplied down the
tree, v F is summed up it, and each branch credits its column with that sum times its own change in g.
Gauss-Legendre is exact with half as many points as a path has distinct columns. Every constant belongs to the
branch, so the loops over rows are vectorised.

A row that C4.5 shares among branches has s = p. That scales f as s = 0 does, and leaves g as it was.
"""

from typing import NamedTuple

import numpy as np

from forestviz.kernels.branch import branch_for, missing_branch
from forestviz.kernels.intrinsics import pick
from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.routes import Outputs, count_outputs, index_of, kind_of, n_children_of, read_output
from forestviz.kernels.structs import CUT, LEAF, SPREAD, STOP, Array, Struct

SHAP_NODE = np.dtype(
    [
        ("share", "f8"),  # Of its parent's weight.
        ("value", "f8"),  # For a row that ends here.
        ("mean", "f8"),  # Of its leaves.
        ("columns", "u8"),  # A bit for each of the first 64 columns that is split above it.
        ("n_columns", "u4"),  # At least as many as are split above it.
        ("depth", "u4"),
        ("matters", "u8"),  # Whether any value at or below it is not 0.
    ]
)
# A node on the way down, and the branch that led to it.
LEVEL = np.dtype(
    [("cover", "f8"), ("node", "i8"), ("next_branch", "i8"), ("column", "i8"), ("earlier", "i8")]
)


class ShapSpace(NamedTuple):
    """Level 0 is the root. A level's `earlier` is the last level above it with the same column, or 0."""

    levels: Array  # LEVEL; `cover` is the column's p
    latest: Array  # int64 by column: the deepest level that has it; all 0 between uses
    branches: Array  # float64 (levels, rows): the branch that each row takes at the level's node
    follows: Array  # float64 (levels, rows): s
    turns_off: Array  # float64 (levels, rows): 1 where s fell from 1 to 0 at this branch
    products: Array  # float64 (levels, points, rows): F
    sums: Array  # float64 (levels, points, rows): Σ v F over the leaves so far; all 0 between uses
    inverses: Array  # float64 (levels, points): 1 / f for s = 1


@kernel
def describe_nodes(
    routes: Array, weights: Array, outputs: Outputs, stops_rows: bool, output_index: int, nodes: Array
) -> tuple[int, int]:
    """Fill an array of SHAP_NODE that is all 0. Returns the most levels, and distinct columns, on a path."""
    n_levels, most_columns = 1, 1
    nodes[0].depth = 1  # So 0 marks the nodes that were pruned away.
    for position in range(len(routes)):
        route, node = routes[position], nodes[position]
        if node.depth == 0:
            continue
        n_levels, most_columns = max(n_levels, node.depth), max(most_columns, node.n_columns)
        if kind_of(route) == LEAF or stops_rows:
            for place in range(count_outputs(outputs.leaves[position], outputs)):
                index, value = read_output(outputs.leaves[position], outputs, place)
                node.value += pick(index == output_index, value, 0.0)
        if kind_of(route) == LEAF:
            continue
        bit = np.uint64(1) << np.uint64(index_of(route)) if index_of(route) < 64 else np.uint64(0)
        total = 0.0
        for child in range(route.first, route.first + n_children_of(route)):
            total += weights[child]
        for child in range(route.first, route.first + n_children_of(route)):
            below = nodes[child]
            below.share = weights[child] / total
            below.depth = node.depth + 1
            below.columns = node.columns | bit
            below.n_columns = node.n_columns + (node.columns & bit == 0)

    for position in range(len(routes) - 1, -1, -1):
        route, node = routes[position], nodes[position]
        node.matters = node.value != 0
        node.mean = node.value if kind_of(route) == LEAF else 0.0
        if kind_of(route) != LEAF and node.depth:
            for child in range(route.first, route.first + n_children_of(route)):
                node.mean += nodes[child].share * nodes[child].mean
                node.matters |= nodes[child].matters
    return n_levels, most_columns


@kernel
def add_shap(
    routes: Array,
    listed: Array,
    nodes: Array,
    points: Array,
    point_weights: Array,
    unknown: int,
    blocks: Array,
    space: ShapSpace,
    shap: Array,
) -> None:
    """Add to `shap`. It and `blocks`, the rows' values, have the shape (blocks, columns, rows).

    The column `unknown`, unless it is -1, is averaged over and gets nothing.
    """
    if kind_of(routes[0]) == LEAF:
        return
    levels, n_rows = space.levels, blocks.shape[2]
    for row in range(n_rows):
        space.follows[0, row] = 1.0
    for point in range(len(points)):
        space.inverses[0, point] = 1.0
        for row in range(n_rows):
            space.products[0, point, row] = 1.0
    levels[0].cover = 1.0

    for block in range(len(blocks)):
        depth = 0
        levels[0].node, levels[0].next_branch = 0, 0
        while depth >= 0:
            level = levels[depth]
            route, branch = routes[level.node], level.next_branch
            column, n_children = np.int64(index_of(route)), n_children_of(route)
            if branch == 0:
                _choose_branches(
                    route, listed, blocks[block, column], column == unknown, space.branches[depth]
                )
            level.next_branch += 1
            if branch > n_children:
                if depth:
                    _sum_up(depth, points, point_weights, space, shap[block, level.column])
                    space.latest[level.column] = level.earlier
                depth -= 1
                continue

            # After the children comes the node itself, as a leaf of no weight for the rows that stop at it.
            stops = branch == n_children
            child = level.node if stops else route.first + branch
            if nodes[child].value == 0 if stops else not nodes[child].matters:
                continue
            share = 0.0 if stops else nodes[child].share
            _take_branch(depth + 1, column, STOP if stops else branch, share, points, space)
            if stops or kind_of(routes[child]) == LEAF:
                _add_leaf(
                    depth + 1, nodes[child].value, share, points, point_weights, space, shap[block, column]
                )
            else:
                depth += 1
                levels[depth].node, levels[depth].next_branch = child, 0
                space.latest[column] = depth
                _multiply_down(depth, share, points, space)
        for point in range(len(points)):
            for row in range(n_rows):
                space.sums[0, point, row] = 0.0


@inner
def _choose_branches(route: Struct, listed: Array, values: Array, is_unknown: bool, branches: Array) -> None:
    if is_unknown:
        for row in range(len(values)):
            branches[row] = SPREAD
    elif kind_of(route) == CUT:  # The usual case, apart so that it is vectorised.
        threshold, if_missing = route.number, np.float64(missing_branch(route))
        for row in range(len(values)):
            branches[row] = pick(
                values[row] != values[row], if_missing, pick(values[row] > threshold, 1.0, 0.0)
            )
    else:
        for row in range(len(values)):
            branches[row] = branch_for(route, listed, values[row])


@inner
def _take_branch(
    depth: int, column: np.int64, branch: int, share: float, points: Array, space: ShapSpace
) -> None:
    level, earlier = space.levels[depth], space.latest[column]
    level.column, level.earlier = column, earlier
    level.cover = cover = space.levels[earlier].cover * share
    for point in range(len(points)):
        space.inverses[depth, point] = 1 / (cover + points[point] * (1 - cover))
    taken, followed = space.branches[depth - 1], space.follows[earlier]
    follows, turns_off, wanted = space.follows[depth], space.turns_off[depth], np.float64(branch)
    for row in range(len(taken)):
        goes_on = pick(taken[row] == wanted, followed[row], 0.0)
        follows[row] = goes_on
        turns_off[row] = pick(taken[row] == SPREAD, 0.0, followed[row]) - goes_on


@inner
def _ratios(depth: int, t: float, point: int, space: ShapSpace) -> tuple[float, float]:
    """What the branch multiplies f by: for a row that follows it, and for one that turns off here."""
    level = space.levels[depth]
    before = space.inverses[level.earlier, point]
    return (level.cover + t * (1 - level.cover)) * before, level.cover * (1 - t) * before


@inner
def _credits(depth: int, t: float, point: int, space: ShapSpace) -> tuple[float, float]:
    """What the branch adds to g, likewise."""
    level = space.levels[depth]
    before = (1 - space.levels[level.earlier].cover) * space.inverses[level.earlier, point]
    return (1 - level.cover) * space.inverses[depth, point] - before, -1 / (1 - t) - before


@inner
def _multiply_down(depth: int, share: float, points: Array, space: ShapSpace) -> None:
    follows, turns_off = space.follows[depth], space.turns_off[depth]
    for point in range(len(points)):
        on, off = _ratios(depth, points[point], point, space)
        on, off = on - share, off - share
        above, products = space.products[depth - 1, point], space.products[depth, point]
        for row in range(len(follows)):
            products[row] = above[row] * (share + follows[row] * on + turns_off[row] * off)


@inner
def _sum_up(depth: int, points: Array, point_weights: Array, space: ShapSpace, shap: Array) -> None:
    follows, turns_off = space.follows[depth], space.turns_off[depth]
    for point in range(len(points)):
        on, off = _credits(depth, points[point], point, space)
        on, off = on * point_weights[point], off * point_weights[point]
        above, sums = space.sums[depth - 1, point], space.sums[depth, point]
        for row in range(len(follows)):
            total = sums[row]
            shap[row] += total * (follows[row] * on + turns_off[row] * off)
            above[row] += total
            sums[row] = 0.0


@inner
def _add_leaf(
    depth: int, value: float, share: float, points: Array, point_weights: Array, space: ShapSpace, shap: Array
) -> None:
    """`_multiply_down` and `_sum_up` in one pass."""
    follows, turns_off = space.follows[depth], space.turns_off[depth]
    for point in range(len(points)):
        on, off = _ratios(depth, points[point], point, space)
        credit_on, credit_off = _credits(depth, points[point], point, space)
        scale = value * point_weights[point]
        credit_on, credit_off = credit_on * on * scale, credit_off * off * scale
        otherwise, on, off = value * share, value * (on - share), value * (off - share)
        products, sums = space.products[depth - 1, point], space.sums[depth - 1, point]
        for row in range(len(follows)):
            product, is_on, is_off = products[row], follows[row], turns_off[row]
            shap[row] += product * (is_on * credit_on + is_off * credit_off)
            sums[row] += product * (otherwise + is_on * on + is_off * off)
