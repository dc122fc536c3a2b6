"""What one node holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.histogram import Histogram, histogram
from forestviz.kernels.structs import CUT, SUBSET, Array
from forestviz.learn.sampling import Sample
from forestviz.model.arrays import root_mean_square
from forestviz.model.conditions import node_conditions
from forestviz.model.tree import Tree
from forestviz.text.messages.branches import Condition


@dataclass(frozen=True, eq=False)
class Summary:
    """The rows that the tree learned from, at one node."""

    weight: float
    class_weights: Array  # Empty for a tree that predicts numbers.
    mean: float  # Geometric, if the tree learned the logarithm.
    deviation: float
    draws: float
    n_rows: int  # Distinct rows, whole or in part; likewise the next two.
    n_unused: int  # Training rows that this tree did not learn from.
    n_test: int
    n_missing: int  # Of `n_rows`, those without a value in the column that it splits.
    test_error: float  # The node's own error rate or RMSE. NaN without test rows, or for residuals.
    histogram: Histogram | None  # Of the column that it splits.
    conditions: tuple[Condition, ...]  # By branch.


def summarise(
    dataset: Dataset,
    tree: Tree,
    sample: Sample,
    node: int,
    all_rows: Array,
    shares: Array,
    own_mean: float,
    fits_residuals: bool,
    as_answers: Callable[[Any], Any],
) -> Summary:
    """`all_rows` reach the node, each with its share. Without any, `own_mean` is used."""
    is_test = all_rows >= dataset.n_training
    is_used = ~is_test
    is_used[is_used] = sample.weights[all_rows[is_used]] > 0
    rows, test_rows = all_rows[is_used], all_rows[is_test]
    weights, targets = sample.weights[rows] * shares[is_used], sample.targets[rows]
    weight, n_classes = float(weights.sum()), len(tree.classes)
    mean = float(as_answers((weights * targets).sum() / weight)) if weight else float(own_mean)
    targets = as_answers(targets)

    deviation = root_mean_square(targets - mean, weights) if weight else 0.0
    # Residuals sum to 0 but for rounding, which is that of float32 in XGBoost.
    mean *= abs(mean) > (1e-6 if fits_residuals else 1e-12) * deviation
    class_weights = np.bincount(targets.astype(np.intp), weights, n_classes) if n_classes else np.empty(0)

    test_error = np.nan
    if len(test_rows) and not fits_residuals:
        actual = dataset.targets[test_rows]
        test_weights = dataset.weights[test_rows] * shares[is_test]
        if n_classes:
            test_error = float(np.average(actual != tree.label(node), weights=test_weights))
        else:
            answer = as_answers(tree.value(node)) if tree.is_leaf(node) else mean  # A leaf's may be clipped.
            test_error = root_mean_square(actual - answer, test_weights)

    picture = None
    conditions = []
    n_missing = 0
    if not tree.is_leaf(node):
        feature = int(tree.feature(node))
        here = dataset.values[all_rows, feature]
        values = here[is_used]
        n_missing = int(np.isnan(values).sum())
        cut = float(tree.threshold(node)) if tree.kind(node) == CUT else None
        sides = tree.branches(node, values) if tree.kind(node) == SUBSET else None
        picture = histogram(dataset.schema[feature], values, targets, weights, n_classes, cut, sides)
        known = None if cut is None else dataset.known(feature)
        conditions = node_conditions(tree, node, known, here)
    return Summary(
        weight=weight,
        class_weights=class_weights,
        mean=mean,
        deviation=deviation,
        draws=float((sample.draws[rows] * shares[is_used]).sum()),
        n_rows=len(rows),
        n_unused=len(all_rows) - len(rows) - len(test_rows),
        n_test=len(test_rows),
        n_missing=n_missing,
        test_error=test_error,
        histogram=picture,
        conditions=tuple(conditions),
    )
