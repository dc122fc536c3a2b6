"""All trees merged by their first splits: the root's column, and the next column on each of its sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import CUT, EACH, LEAF, Array
from forestviz.model.tree import Tree
from forestviz.workers import Cancel

NO_SPLIT, OTHER = -1, -2  # In place of a column.
EACH_VALUE = -1  # In place of a subset.
_MOST_CATEGORIES = 24
_SPLIT = np.dtype([("feature", "i4"), ("cut", "f8"), ("subset", "i4")])


class Side(IntEnum):
    """Left is below the cut, or with the commonest category, so that it means the same in every tree."""

    LEFT = 0
    ROOT = 1
    RIGHT = 2


class Branch(NamedTuple):
    """The trees that split one column at one place."""

    side: Side
    feature: int  # Or NO_SPLIT, or OTHER.
    trees: Array  # In order.
    start: float  # The share of the map's trees that are listed before these.
    share: float
    root: int  # The column of their first split.


@dataclass(frozen=True, eq=False)
class SplitMap:
    run: Run
    splits: Array  # (trees, sides). A cut is NaN for categories. A subset has a bit for each that goes left.
    categories: dict[int, Array]  # By column: the codes that those bits stand for, commonest first.
    progress: float

    def trees_for(self, label: int) -> Array:
        """Those that add to the class's score, or all of them if the classes share their trees."""
        step = self.run.model.trees_per_round
        return np.arange(label if step > 1 else 0, len(self.splits), step)

    def branches(self, trees: Array, least_share: float) -> list[Branch]:
        """Each first split, commonest first, and then its sides. Columns below that share are pooled."""

        def divided(side: Side, among: Array, start: float, root: int | None) -> Iterator[Branch]:
            for feature, theirs in _grouped(self.splits["feature"][among, side], least_share * len(trees)):
                share = len(theirs) / len(trees)
                yield Branch(side, feature, among[theirs], start, share, feature if root is None else root)
                start += share

        branches = []
        for first in divided(Side.ROOT, trees, 0.0, None):
            branches.append(first)
            if first.feature >= 0:  # The sides of different columns have nothing in common.
                branches += divided(Side.LEFT, first.trees, first.start, first.feature)
                branches += divided(Side.RIGHT, first.trees, first.start, first.feature)
        return branches

    def columns_in(self, branch: Branch) -> list[tuple[int, int]]:
        """Each column with its number of trees, commonest first."""
        features = self.splits["feature"][branch.trees, branch.side]
        return [(feature, len(theirs)) for feature, theirs in _grouped(features, 0)]

    def cuts_in(self, branch: Branch) -> Array:
        """Sorted. A split of known from missing values is infinite."""
        cuts = self.splits["cut"][branch.trees, branch.side]
        return np.sort(cuts[~np.isnan(cuts)])

    def splits_categories(self, branch: Branch) -> bool:
        """Whether most of its trees do. The others may split known from missing values."""
        return 2 * len(self.cuts_in(branch)) < len(branch.trees)

    def usual_subset(self, branch: Branch) -> tuple[Array | None, int]:
        """The common categories that most often go left together, and in how many trees they do.

        None stands for a branch per value.
        """
        splits = self.splits[branch.trees, branch.side]
        subsets, counts = np.unique(splits["subset"][np.isnan(splits["cut"])], return_counts=True)
        subset, codes = int(subsets[counts.argmax()]), self.categories[branch.feature]
        going_left = None if subset == EACH_VALUE else codes[subset >> np.arange(len(codes)) & 1 > 0]
        return going_left, int(counts.max())


def _grouped(features: Array, least: float) -> list[tuple[int, Array]]:
    """Each column with its positions, commonest first. A single rare column is not pooled."""
    distinct, counts = np.unique(features, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    n_named = int((counts >= least).sum())
    named = distinct[order if len(distinct) - n_named < 2 else order[:n_named]]
    groups = [(int(feature), np.flatnonzero(features == feature)) for feature in named]
    rest = np.flatnonzero(~np.isin(features, named))
    return [*groups, (OTHER, rest)] if len(rest) else groups


def split_map_of(run: Run, cancel: Cancel) -> Iterator[SplitMap]:
    """Each result has more of the trees. Only three nodes of each are read."""
    trees = run.model.trees
    splits = np.full((len(trees), len(Side)), np.array((NO_SPLIT, np.nan, 0), _SPLIT))
    result = SplitMap(run, splits, {}, 1.0)
    throttle = Throttle()
    for index, tree in enumerate(trees):
        cancel.check()
        splits[index, Side.ROOT], sides = _read(tree, 0, result)
        for side, node in zip((Side.LEFT, Side.RIGHT), sides, strict=False):
            splits[index, side] = _read(tree, node, result)[0]
        if throttle.is_due():
            yield replace(result, splits=splits[: index + 1], progress=index / len(trees))
    yield result


def _read(tree: Tree, node: int, into: SplitMap) -> tuple[tuple[int, float, int], tuple[int, ...]]:
    """The node's split, and its left and right child. Of many branches, the right is the heaviest other."""
    kind = tree.kind(node)
    if kind == LEAF:
        return (NO_SPLIT, np.nan, 0), ()
    feature, first = int(tree.feature(node)), int(tree.first_child(node))
    if kind == CUT:
        return (feature, tree.threshold(node), 0), (first, first + 1)
    if feature not in into.categories:
        into.categories[feature] = _common_categories(into.run.dataset, feature)
    branches = np.maximum(tree.branches(node, into.categories[feature]), 0)
    left = int(branches[0])
    if kind == EACH:
        weights = np.array(tree.weight(slice(first, first + int(tree.n_children(node)))))
        weights[left] = -1
        return (feature, np.nan, EACH_VALUE), (first + left, first + int(weights.argmax()))
    subset = int((branches == left) @ (1 << np.arange(len(branches))))
    return (feature, np.nan, subset), (first + left, first + int(left == 0))


def _common_categories(dataset: Dataset, feature: int) -> Array:
    values = dataset.training.values[:, feature]
    counts = np.bincount(values[values >= 0].astype(np.intp), minlength=1)
    return np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
