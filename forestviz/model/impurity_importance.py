"""How much each column matters, by the impurity that its splits remove."""

from typing import NamedTuple

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel


class ImpurityImportance(NamedTuple):
    """The arrays are by column."""

    shares: Array  # They add up to 1, unless no tree has a split.
    spread: Array  # The standard deviation of a column's share over the trees.
    is_used: Array


def impurity_importance(model: Ensemble, cancel: Cancel, levels: int | None = None) -> ImpurityImportance:
    """From the splits in the top `levels`, if given. An additive model's trees count by their gain."""
    n_columns = len(model.schema)
    total_weight, sums, squares = 0.0, np.zeros(n_columns), np.zeros(n_columns)
    is_used = np.zeros(n_columns, np.bool_)
    for tree, tree_weight in zip(model.trees, model.tree_weights, strict=True):
        cancel.check()
        structure = tree.structure()
        splits = np.flatnonzero((structure.sizes > 1) & (levels is None or structure.depths < levels))
        features = tree.feature(splits)
        is_used[features] = True
        gains = np.bincount(features, tree.gains(structure)[splits], n_columns)
        if total := gains.sum():
            weight = tree_weight * total if model.is_additive else tree_weight
            total_weight += weight
            sums += weight * (gains / total)
            squares += weight * (gains / total) ** 2
    shares, mean_squares = sums / (total_weight or 1), squares / (total_weight or 1)
    return ImpurityImportance(shares, np.sqrt(np.maximum(mean_squares - shares**2, 0)), is_used)
