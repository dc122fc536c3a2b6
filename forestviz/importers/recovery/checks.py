"""Compare a tree's stored covers and gains with those of the rows that it is thought to have seen."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from forestviz.importers.recovery.history import RecoveredHistory, scored_targets
from forestviz.kernels.structs import LEAF, SUBSET, Array
from forestviz.learn.newton_score import NewtonScore
from forestviz.learn.split_scores import SUMS, WEIGHT, Score, means
from forestviz.model.tree import Tree
from forestviz.workers import Cancel

N_CHECKED = 6  # Trees.
_COVER_ROUNDING = 2e-5
_GAIN_ROUNDINGS = 20  # LightGBM writes six digits, and a float32 gradient has rounded many times.
_IMPURITY_ROUNDING = 1e-9


def stored_gains(tree: Tree, splits: Array | int) -> Array:
    """As totals over each node."""
    first = tree.first_child(splits)
    node, left, right = (tree.weight(each) * tree.impurity(each) for each in (splits, first, first + 1))
    return np.asarray(node - left - right)


def covers_match(tree: Tree, nodes: Array | int, covers: Array) -> Array:
    slack = 1e-12 * tree.weight(0)  # A library gets one child's sums by subtraction.
    return np.isclose(covers, tree.weight(nodes), rtol=_COVER_ROUNDING, atol=slack)


def gain_matches(history: RecoveredHistory, tree: Tree, node: int, score: Score, branches: Array) -> bool:
    """`branches` tallies the node's children."""
    slack = _GAIN_ROUNDINGS * history.rules.rounding * score.magnitude(branches)
    slack += _IMPURITY_ROUNDING * tree.weight(node) * abs(tree.impurity(node))
    slack += 1e-13 * tree.weight(0) * abs(tree.impurity(0))
    return bool(abs(score.drop(branches) - stored_gains(tree, node)) <= slack)


class TalliedTree:
    """One tree, with its sample summed at every node."""

    def __init__(self, history: RecoveredHistory, index: int) -> None:
        self.history = history
        self.index = index
        self.tree = history.model.trees[index]
        self.sample = history.sample(history.model, index)
        self.score = history.rules.score(len(self.tree.classes), is_root=False)
        self.order, self.parents, self.depths, _ = self.tree.structure()
        is_leaf = self.tree.kind(self.order) == LEAF
        self.leaves = self.order[is_leaf]
        self.splits = self.order[~is_leaf]
        self.rows = np.flatnonzero(self.sample.weights > 0)
        self.weights = self.sample.weights[self.rows]
        self.targets = scored_targets(self.sample)[self.rows]
        self.ends = self.tree.route(history.training.values).nodes[self.rows].astype(np.intp)

    @cached_property
    def tallies(self) -> Array:
        return self.summed_upwards(self.score.tally(self.ends, self.tree.n_ids, self.targets, self.weights))

    def summed_upwards(self, by_leaf: Array) -> Array:
        sums = by_leaf.copy()
        by_depth = self.splits[np.argsort(-self.depths[self.splits], kind="stable")]
        for level in np.split(by_depth, np.flatnonzero(np.diff(self.depths[by_depth])) + 1):
            first = self.tree.first_child(level)
            sums[level] = sums[first] + sums[first + 1]
        return sums

    def branches(self, splits: Array | int) -> Array:
        return np.asarray(self.tallies[np.add.outer(self.tree.first_child(splits), [0, 1])])

    @cached_property
    def covers(self) -> Array:
        return self.history.covers(self.score, self.tallies)

    def has_stored_covers(self) -> bool:
        return bool(covers_match(self.tree, self.order, self.covers[self.order]).all())

    def score_at(self, node: int) -> Score:
        history, tree = self.history, self.tree
        of_sets = tree.kind(node) == SUBSET and not history.bins.is_one_hot(int(tree.feature(node)))
        return history.rules.score(len(tree.classes), node == 0, of_sets)

    def step(self, leaf: int) -> float:
        """From the leaf's residuals, before the learning rate and any refitting of the leaf."""
        score = self.score_at(max(int(self.parents[leaf]), 0))
        tally = self.tallies[leaf]
        return float(score.of_branches.steps(tally) if isinstance(score, NewtonScore) else means(tally)[0])

    def stored_gain(self, node: int) -> float:
        return float(stored_gains(self.tree, node))

    def gain_matches(self, node: int) -> bool:
        return gain_matches(self.history, self.tree, node, self.score_at(node), self.branches(node))

    def has_stored_outputs(self) -> bool:
        """For a tree that predicts the target. Gains alone would miss a shift, or swapped classes."""
        tree, leaves, rules = self.tree, self.leaves, self.history.rules
        if rules.other_criterion == "absolute_error":
            loss = self.weights @ np.abs(self.targets - tree.value(self.ends))
            at_root = tree.weight(0) * tree.impurity(0)
            return math.isclose(loss, tree.weight(leaves) @ tree.impurity(leaves), abs_tol=1e-9 * at_root)
        tallies = self.tallies[leaves]
        if not tree.classes:  # A constraint clips the leaves.
            return (
                self.gain_matches(0)
                if rules.unreplayed and len(self.splits)
                else _are_close(means(tallies)[:, 0], tree.value(leaves))
            )
        of_label = self.tallies[:, SUMS][leaves, tree.label(leaves)]
        has_labels = bool(rules.unreplayed) or _are_close(of_label, tallies[:, SUMS].max(axis=1))
        misses = tallies[:, WEIGHT] * (self.score.class_impurities(tallies) - tree.impurity(leaves))
        return has_labels and bool(np.abs(misses).max() <= 1e-9 * tree.weight(0))


def first_trees(history: RecoveredHistory, cancel: Cancel, most: int = N_CHECKED) -> Iterator[TalliedTree]:
    for index in range(min(most, len(history.model.trees))):
        cancel.check()
        yield TalliedTree(history, index)


def grows_same_leaves(history: RecoveredHistory, cancel: Cancel) -> bool:
    """Whether the first trees of a forest, or of AdaBoost, have the leaves that their samples give."""
    return all(
        each.has_stored_covers() and each.has_stored_outputs() for each in first_trees(history, cancel, 3)
    )


def _are_close(replayed: Array, stored: Array) -> bool:
    return bool(np.allclose(replayed, stored, rtol=1e-9, atol=1e-9 * np.ptp(stored) + 1e-300))
