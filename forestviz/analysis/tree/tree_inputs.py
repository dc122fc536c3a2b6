"""The training rows as one tree saw them: how often drawn, how heavy, or how far off."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array
from forestviz.model.arrays import likeliest


@dataclass(frozen=True, eq=False)
class TreeInputs:
    """The arrays are by training row."""

    routed: RoutedTree
    meaning: str  # Of the amounts: "draws", "weight" or "residual".
    amounts: Array  # 1 for an average row, and 0 for one that the tree did not learn from.
    is_mistake: Array | None = None  # What AdaBoost's round got wrong, or missed by more than its average.
    residuals: Array | None = None


def inputs_of(routed: RoutedTree) -> TreeInputs:
    sample, training = routed.sample, routed.dataset.training
    if routed.fits_residuals:
        sizes = np.abs(sample.targets) / (np.abs(sample.targets).mean() or 1)
        return TreeInputs(
            routed, "residual", np.maximum(sizes, 1e-9) * (sample.weights > 0), residuals=sample.targets
        )
    if not routed.reweighs_rows:
        return TreeInputs(routed, "draws", sample.draws)
    predictions = routed.whole.kept.predict(training.values)
    if training.classes:
        amounts = sample.weights / sample.weights.mean()
        return TreeInputs(routed, "weight", amounts, likeliest(predictions) != training.targets)
    misses = np.abs(predictions[:, 0] - sample.targets)
    return TreeInputs(routed, "draws", sample.draws, misses > np.average(misses, weights=sample.draws))
