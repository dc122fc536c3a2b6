"""Make boosted trees ready for `kernels.quantized`, where that is quicker than following each row."""

from collections.abc import Sequence

import numpy as np

from forestviz.kernels.matrix import matrix_of
from forestviz.kernels.quantized import (
    CATEGORIES_PER_PLANE,
    CUTS_PER_PLANE,
    LANES,
    MOST_SLOTS,
    PLANE,
    STEP,
    Block,
    QuantizedTrees,
    add_quantized,
    list_steps,
)
from forestviz.kernels.routes import flag_of, index_of, kind_of, missing_of
from forestviz.kernels.structs import CUT, EACH, LEAF, SUBSET, Array
from forestviz.model.totals import join_trees, starts_of
from forestviz.model.tree import Tree
from forestviz.table.schema import UNSEEN, Schema

# In the time that one row takes for one level of a tree, when it is followed.
_STEP_COST, _PLANE_COST = 0.01, 0.7


def quantize(trees: Sequence[Tree], tree_weights: Sequence[float]) -> QuantizedTrees | None:
    """Each leaf must give one number. None if the trees are too large, or not all their splits are in two."""
    parts = [tree.arrays for tree in trees]
    starts = starts_of(parts)
    sizes = np.diff(starts[:, 0])
    if sizes.max() >= 2 * MOST_SLOTS:
        return None
    routes, listed, outputs = join_trees(parts, False)
    kinds = kind_of(routes)
    if ((kinds != LEAF) & ((kinds == EACH) | (flag_of(routes) == 1) | (missing_of(routes) < 0))).any():
        return None

    is_cut, is_subset, node_planes = kinds == CUT, kinds == SUBSET, np.empty((len(routes), 2), np.int64)
    cut_planes, levels, node_planes[is_cut] = _number_planes(routes[is_cut])
    subset_planes, ranges = _category_planes(routes[is_subset], trees[0].schema)
    node_planes[is_subset] = len(cut_planes) + ranges
    planes = np.concatenate([cut_planes, subset_planes])
    n_steps = np.count_nonzero(is_cut) + int(np.diff(ranges).sum())
    if _STEP_COST * n_steps + _PLANE_COST * len(planes) > np.log2(sizes + 1).sum():
        return None

    quantized = QuantizedTrees(
        planes=planes,
        levels=levels,
        steps=np.empty(n_steps, STEP),
        slot_values=np.empty(len(routes)),
        starts=np.zeros((len(trees) + 1, 2), np.int64),
        outputs=np.empty(len(trees), np.int64),
    )
    weights, slots = np.array(tree_weights, np.float64), np.empty(len(routes), np.int64)
    list_steps(routes, listed, outputs.leaves, starts, weights, node_planes, slots, quantized)
    return quantized


def _number_planes(cuts: Array) -> tuple[Array, Array, Array]:
    """The planes, their levels, and each cut's plane and rank."""
    # Complex numbers sort by their real part and then by the other, far quicker than records do.
    pairs = np.empty(len(cuts), np.complex128)
    pairs.real, pairs.imag = index_of(cuts), cuts["number"]
    distinct, places = np.unique(pairs, return_inverse=True)
    features, thresholds, order = distinct.real, distinct.imag, np.arange(len(distinct))
    ranks = (order - np.searchsorted(features, features)) % CUTS_PER_PLANE
    own_planes, firsts = np.cumsum(ranks == 0) - 1, np.flatnonzero(ranks == 0)

    # Before a plane's cuts come a level for missing values, and one for those below every cut.
    levels = np.full(len(distinct) + 2 * len(firsts), -np.inf)
    least_above = np.where(thresholds < np.inf, np.nextafter(thresholds, np.inf), np.nan)
    levels[order + 2 * own_planes + 2] = least_above
    planes = np.zeros(len(firsts), PLANE)
    planes["feature"], planes["start"] = features[firsts], firsts + 2 * np.arange(len(firsts))
    planes["stop"] = np.append(planes["start"], len(levels))[1:]
    return planes, levels, np.column_stack([own_planes, ranks])[places]


def _category_planes(subsets: Array, schema: Schema) -> tuple[Array, Array]:
    """The planes, and the range of them that each subset reads."""
    features, places = np.unique(index_of(subsets), return_inverse=True)
    n_values = np.array([len(schema[feature].categories) - UNSEEN for feature in features.tolist()], np.int64)
    counts = -(-n_values // CATEGORIES_PER_PLANE)
    stops = np.cumsum(counts)
    planes = np.zeros(counts.sum(), PLANE)
    planes["feature"] = np.repeat(features, counts)
    within = np.arange(len(planes)) - np.repeat(stops - counts, counts)
    planes["first_category"] = UNSEEN + CATEGORIES_PER_PLANE * within
    return planes, np.column_stack([stops - counts, stops])[places]


def add_up_quantized(trees: QuantizedTrees, values: Array, totals: Array) -> None:
    block = Block(
        column=np.empty(LANES),
        codes=np.empty(LANES, np.uint32),
        planes=np.zeros((len(trees.planes), LANES), np.uint8),
        slots=np.empty(LANES, np.uint8),
        totals=np.empty((totals.shape[1], LANES)),
    )
    add_quantized(trees, matrix_of(values), block, totals)
