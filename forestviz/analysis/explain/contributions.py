"""How far each column moved a prediction from the model's average: SHAP values, in units that people read."""

from dataclasses import dataclass

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.arrays import softmax
from forestviz.model.combiners import SoftmaxVote, Sum
from forestviz.model.ensemble import Ensemble
from forestviz.model.shap import Shap, gauss_legendre, shap_of
from forestviz.text.facts import Fact
from forestviz.text.messages import explanations as messages
from forestviz.workers import Cancel

_PATH_POINTS = 48  # Along the line from the average score to a row's.
_LEAST_MOVE = 1e-7  # Of a raw score, for a slope to be more than rounding.


@dataclass(frozen=True, eq=False)
class Contributions:
    """In the target's units, or in the probability of one class."""

    values: Array  # (rows, columns)
    average: float  # With a row's values it sums to the prediction, unless `is_nearest_sum`.
    label: int | None
    is_nearest_sum: bool
    notes: tuple[Fact, ...]


def contributions_of(
    model: Ensemble, values: Array, label: int | None, cancel: Cancel, n_jobs: int | None = None
) -> Contributions:
    """For encoded rows. `label` is a class, or None if the model predicts a number."""
    nearest = nearest_sum_note(model, values)
    notes = () if nearest is None else (nearest,)
    if label is not None and has_raw_scores(model):
        by_row, average = _as_probability(scaled_shap(model, values, cancel, n_jobs), label)
        return Contributions(
            by_row, average, label, bool(notes), (*notes, messages.shared_out_as_probability())
        )
    shap = _scaled(model, shap_of(model, values, cancel, [label or 0], n_jobs))
    if has_raw_scores(model):
        by_row, average = _in_target_units(model, shap)
        return Contributions(by_row, average, label, bool(notes), (*notes, messages.shared_out_in_units()))
    return Contributions(shap.values[..., 0], float(shap.base[0]), label, bool(notes), notes)


def has_raw_scores(model: Ensemble) -> bool:
    """Whether the trees add up to scores, which a link then turns into probabilities or into a number."""
    if model.combiner.logarithm is not None:
        return True
    if isinstance(model.combiner, Sum):
        return model.combiner.inverse_link != "identity"
    return isinstance(model.combiner, SoftmaxVote)


def scaled_shap(model: Ensemble, values: Array, cancel: Cancel, n_jobs: int | None = None) -> Shap:
    """Of the prediction, or of the raw scores. Two classes have one score: the log odds of the second."""
    shap = _scaled(model, shap_of(model, values, cancel, n_jobs=n_jobs))
    if has_raw_scores(model) and len(shap.base) == 2:
        return Shap(np.diff(shap.values), np.diff(shap.base))
    return shap


def scale_of_totals(model: Ensemble) -> float:
    """What a total is multiplied by on its way to the prediction, or to the raw score."""
    if isinstance(model.combiner, Sum):
        return 1.0
    sharpness = model.combiner.sharpness(len(model.classes)) if isinstance(model.combiner, SoftmaxVote) else 1
    return sharpness / sum(model.tree_weights)


def nearest_sum_note(model: Ensemble, values: Array) -> Fact | None:
    """Why the values of those rows do not sum to their predictions, if they do not."""
    if not model.combiner.adds_up:
        return messages.explains_mean_of_trees()
    if model.combiner.votes and model.shares_rows and model.schema.unknowns(values).any():
        return messages.explains_blended_votes()
    return None


def _scaled(model: Ensemble, shap: Shap) -> Shap:
    scale = scale_of_totals(model)
    offset = np.array(model.combiner.base) if isinstance(model.combiner, Sum) else 0
    return Shap(shap.values * scale, shap.base * scale + offset)


def _in_target_units(model: Ensemble, shap: Shap) -> tuple[Array, float]:
    """A row's values count by the mean slope of the link, from the average score to the row's."""
    inverse_link = model.combiner.inverse_link if isinstance(model.combiner, Sum) else "identity"
    values, link = shap.values[..., 0], Sum((0.0,), inverse_link, logarithm=model.combiner.logarithm).link
    moves = values.sum(axis=1, keepdims=True)
    moves[np.abs(moves) < _LEAST_MOVE] = _LEAST_MOVE
    average = link(shap.base, 1)
    return values * (link(shap.base + moves, 1) - average) / moves, float(average[0])


def _as_probability(shap: Shap, label: int) -> tuple[Array, float]:
    """Each score's values count by the mean slope of the probability, from the average scores to the row's.

    So they sum to the change in probability. With two classes, all of a row's are scaled by one factor.
    """
    values, base = shap
    if len(base) == 1:
        values, base = np.pad(values, ((0, 0), (0, 0), (1, 0))), np.pad(base, (1, 0))
    moves, slopes = values.sum(axis=1), np.zeros((len(values), len(base)))
    for point, weight in zip(*gauss_legendre(_PATH_POINTS), strict=True):
        probabilities = softmax(base + point * moves)
        slopes += weight * probabilities[:, [label]] * ((np.arange(len(base)) == label) - probabilities)
    return np.einsum("rco,ro->rc", values, slopes), float(softmax(base)[label])
