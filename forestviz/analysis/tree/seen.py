"""The training rows as one tree saw them: how often drawn, how heavy, or how far off."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.tree.flow import Flow
from forestviz.kernels.records import Array
from forestviz.learn.arrays import likeliest


@dataclass(frozen=True, eq=False)
class Seen:
    """The arrays are by training row."""

    flow: Flow
    meaning: str  # Of the amounts: "draws", "weight" or "residual".
    amounts: Array  # 1 for an average row, and 0 for one that the tree did not learn from.
    is_mistake: Array | None = None  # What AdaBoost's round got wrong, or missed by more than its average.
    residuals: Array | None = None


def as_seen(flow: Flow) -> Seen:
    sample, training = flow.sample, flow.problem.training
    if flow.fits_residuals:
        sizes = np.abs(sample.targets) / (np.abs(sample.targets).mean() or 1)
        return Seen(
            flow, "residual", np.maximum(sizes, 1e-9) * (sample.weights > 0), residuals=sample.targets
        )
    if flow.settings.learner != "adaboost":
        return Seen(flow, "draws", sample.draws)
    predictions = flow.whole.kept.predict(training.values)
    if training.classes:
        amounts = sample.weights / sample.weights.mean()
        return Seen(flow, "weight", amounts, likeliest(predictions) != training.targets)
    misses = np.abs(predictions[:, 0] - training.targets)
    return Seen(flow, "draws", sample.draws, misses > np.average(misses, weights=sample.draws))
