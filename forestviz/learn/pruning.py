"""Pruning by cost-complexity, and by class weights. A pruned tree keeps the node ids of the tree as grown."""

import heapq

import numpy as np

from forestviz.kernels.structs import LEAF, TIE, Array
from forestviz.model.arrays import ranges
from forestviz.model.tree import Tree

_ROUNDING = 1e-6


def collapse_costs(tree: Tree) -> Array:
    """By node: the least cost per leaf at which its split is pruned away. -1 where there is no split.

    Splits merge into blocks that fall together. The block that gains most per leaf either joins its parent's
    block, which it props up, or, if that one is settled already, falls at its own rate.
    """
    structure = tree.structure()
    splits = structure.order[structure.sizes[structure.order] > 1].tolist()
    gains, leaves = tree.gains(structure).tolist(), (tree.n_children() - 1).tolist()
    parents, block = structure.parents.tolist(), list(range(len(gains)))
    costs = np.full(len(gains), -1.0)
    waiting = [(-gains[node] / leaves[node], node, leaves[node]) for node in splits]
    heapq.heapify(waiting)
    while waiting:
        rate, node, size = heapq.heappop(waiting)
        if size != leaves[node]:  # The block has grown since it was queued.
            continue
        above = parents[node]
        while above >= 0 and block[above] != above:
            block[above] = block[block[above]]
            above = block[above]
        if above < 0 or costs[above] >= 0:
            costs[node] = -rate
        else:
            block[node] = above
            gains[above] += gains[node]
            leaves[above] += leaves[node]
            heapq.heappush(waiting, (-gains[above] / leaves[above], above, leaves[above]))
    for node in splits:
        costs[node] = costs[block[node]]
    return costs


def prune_by_cost(tree: Tree, alpha: float, costs: Array | None = None) -> Tree:
    if alpha == 0:
        return tree
    costs = collapse_costs(tree) if costs is None else costs
    return tree.pruned(costs <= alpha * (1 + TIE))


def pruning_path(tree: Tree) -> tuple[Array, Array]:
    """The rising costs per leaf at which a branch is pruned, from 0, and the leaves' impurity after each."""
    structure, costs = tree.structure(), collapse_costs(tree)
    tops = np.arange(tree.n_ids)  # By split: the highest of the splits that fall together with it.
    splits = structure.order[structure.sizes[structure.order] > 1]
    for node, parent in zip(splits[1:].tolist(), structure.parents[splits[1:]].tolist(), strict=True):
        if costs[node] >= costs[parent] * (1 - TIE):
            tops[node] = tops[parent]
    steps = splits[tops[splits] == splits]
    steps = steps[np.argsort(costs[steps], kind="stable")]
    losses = np.bincount(tops, tree.gains(structure))[steps]
    leaves = structure.sizes == 1
    impurity = (tree.weight(leaves) / tree.weight(0) * tree.impurity(leaves)).sum()
    return np.append(0.0, costs[steps]), np.cumsum(np.append(impurity, losses))


def prune_by_class_weight(tree: Tree, row_weights: Array) -> Tree:
    """Make a leaf of each node whose wrong rows together weigh less than one row of its own class.

    `row_weights` is by class. A tree that is grown until it is pure would otherwise ignore them.
    """
    nodes, _, values, _ = tree.table(with_inner=True)
    counts = nodes["value_count"].astype(np.intp)
    shares = values[ranges(nodes["value_start"].astype(np.intp), counts)]
    wrong = nodes["weight"] * (1 - np.maximum.reduceat(shares, np.cumsum(counts) - counts))
    own = row_weights[nodes["label"]]
    is_favoured = own > row_weights[row_weights > 0].min()
    is_outweighed = is_favoured & (wrong < own * (1 - _ROUNDING)) & (nodes["kind"] != LEAF)
    return tree.pruned(is_outweighed) if is_outweighed.any() else tree


def cost_steps(tree: Tree, costs: Array, most: int) -> Array:
    """Rising costs, from 0, that each give a smaller tree. Past `most`, they are even in log size."""
    noise = TIE * 1e-3 * tree.impurity(0)
    # The cost at index k leaves at most k splits.
    falling = np.sort(np.maximum(costs[costs >= 0], noise))[::-1]
    firsts = np.flatnonzero(np.diff(falling, prepend=np.inf) < -falling * TIE)
    if len(firsts) > most:
        wanted = np.geomspace(1, firsts[-1] + 1, most) - 1
        firsts = firsts[np.unique(np.searchsorted(firsts, wanted + 1e-6) - 1)]
    return np.concatenate([[0.0], falling[firsts][::-1]])
