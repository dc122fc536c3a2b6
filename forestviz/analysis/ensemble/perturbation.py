"""What a model would predict for some rows if one of their values were another."""

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import EvaluationSet
from forestviz.kernels.perturbed_prediction import PERTURBATION, add_perturbations
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

BLOCK_CELLS = 1 << 21  # The most numbers to ask for at a time.


def adds_leaves(evaluation_set: EvaluationSet) -> bool:
    """Whether each prediction comes from a sum of one node per tree. C4.5 blends leaves at a blank."""
    model = evaluation_set.model
    return model.combiner.adds_up and not (
        model.shares_rows and model.schema.unknowns(evaluation_set.values).any()
    )


def predict_perturbed(
    evaluation_set: EvaluationSet, features: Array, swaps: Array, by_perturbations: bool, cancel: Cancel
) -> Array:
    """From `swaps` (rows, features, swaps) to predictions (rows, 1 + features × swaps, outputs).

    A row's first prediction is with its own values. `by_perturbations` is far quicker, but needs
    `adds_leaves` to hold for the rows and for those that the swaps come from.
    """
    if by_perturbations:
        changes = _changes(evaluation_set, features, np.ascontiguousarray(swaps), cancel)
        own, total_weights = (each[:, None] for each in evaluation_set.totals(cancel))
        return evaluation_set.model.combiner.link(np.concatenate([own, own + changes], axis=1), total_weights)
    n_rows, _, n_swaps = swaps.shape
    copies = evaluation_set.part(np.repeat(np.arange(n_rows), n_swaps))
    predictions = [evaluation_set.predict(cancel)[:, None]]
    for place, feature in enumerate(features):
        copies.values[:, feature] = swaps[:, place].ravel()
        predictions.append(copies.predict(cancel).reshape(n_rows, n_swaps, predictions[0].shape[-1]))
        copies.values[:, feature] = np.repeat(evaluation_set.values[:, feature], n_swaps)
    return np.concatenate(predictions, axis=1)


def _changes(evaluation_set: EvaluationSet, features: Array, swaps: Array, cancel: Cancel) -> Array:
    model, n_cases = evaluation_set.model, swaps[0].size
    places = np.full(len(model.schema), -1, np.int32)
    places[features] = np.arange(len(features))
    room = np.full(n_cases, -1).astype(PERTURBATION), np.empty((2, n_cases + 1), np.uint32)
    changes = np.zeros((len(evaluation_set.rows), n_cases, model.n_totals))
    for tree, tree_weight, counted in zip(
        model.trees, model.tree_weights, evaluation_set.counted, strict=True
    ):
        cancel.check()
        outputs, rows = tree.outputs(model.combiner.votes), np.flatnonzero(counted).astype(np.uint32)
        splits = *tree.routing, model.schema.is_ordered
        add_perturbations(
            *splits, outputs, tree_weight, evaluation_set.values, rows, places, swaps, *room, changes
        )
    return changes
