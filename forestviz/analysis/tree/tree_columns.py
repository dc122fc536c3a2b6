"""What one tree adds to the table: how it saw each training row, and what it made of it."""

import numpy as np

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array

_BEFORE_REWEIGHTING = ("weighted_error", "tree_weight")


def tree_columns(routed: RoutedTree, formula: str | None = None) -> dict[str, Array]:
    """By meaning, in the order in which they are read. The arrays are by training row.

    A column is left out while the `formula` is one that comes before it.
    """
    sample, columns = routed.sample, {}
    if routed.draws_rows or not sample.weights.all():
        columns["draws"] = sample.draws
    if routed.fits_residuals:
        columns |= {"so_far": _prediction_so_far(routed), "residual": sample.targets}
    elif routed.reweighs_rows and routed.tree.classes:
        columns["weight"] = sample.weights / sample.weights.sum()
        if routed.whole is routed:  # Otherwise they would tell of splits that have yet to be made.
            columns |= _outcome_of_round(routed)
    if formula in _BEFORE_REWEIGHTING:
        columns.pop("next_weight", None)
    return columns


def _prediction_so_far(routed: RoutedTree) -> Array:
    """Of the rounds before this tree's: a number, or the probability of the tree's class."""
    model, training = routed.model, routed.dataset.training
    earlier = model.first(routed.index // model.trees_per_round)
    label = model.class_of(routed.index) if model.classes else 0
    if earlier.trees or routed.history is not None:
        return np.asarray(earlier.predict(training.values)[:, label])
    # An imported model may have folded its first guess into its first tree.
    actual = training.targets == label if model.classes else training.targets
    return np.asarray(actual - routed.sample.targets)


def _outcome_of_round(routed: RoutedTree) -> dict[str, Array]:
    training = routed.dataset.training
    after = routed.sample_of(routed.index + 1).weights
    return {
        "wrong": routed.kept.answers(training.values) != training.targets,
        "next_weight": after / after.sum(),
    }
