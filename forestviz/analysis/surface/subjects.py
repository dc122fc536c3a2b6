"""Other things to show on a surface than the model. Each is an ensemble too, so it needs no other code."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.model.combiners import Combiner, Mean, OneTree
from forestviz.model.ensemble import Ensemble


def one_tree(model: Ensemble, index: int) -> Ensemble:
    """A tree's own class shares or values; in an additive model, what it adds to the raw score."""
    tree = model.tree_in_units(model.trees[index])
    if model.trees_per_round > 1:
        tree = tree.with_values(tree.value())
    return Ensemble(model.schema, tree.classes, OneTree()).adding(tree)


def disagreement(model: Ensemble) -> Ensemble:
    """The share of the vote that the winning class does not get, or the trees' standard deviation."""
    if model.classes:
        return replace(model, combiner=_Dissent())
    # Squares of centred and scaled values lose no digits to a large offset, and do not overflow.
    first_values = model.as_answers(model.trees[0].value())
    centre, unit = first_values[0], float(np.ptp(first_values)) or 1.0
    centred, squared = [], []
    for tree in model.trees:
        values = (model.as_answers(tree.value()) - centre) / unit
        centred.append(tree.with_values(values))
        squared.append(tree.with_values(values**2, output_index=1))
    return Ensemble(model.schema, (), _StandardDeviation(unit), (*centred, *squared), model.tree_weights * 2)


def mean_of_trees(model: Ensemble) -> Ensemble:
    """It rises and falls with the model's prediction, and is quick to average over many rows."""
    return model if model.combiner.is_mean else replace(model, combiner=_MeanOfTotals(model.n_totals))


@dataclass(frozen=True)
class _MeanOfTotals(Mean):
    count: int

    def n_totals(self, n_classes: int) -> int:
        return self.count


@dataclass(frozen=True)
class _Dissent(Combiner):
    votes = True

    def link(self, totals: Array, total_weight: Any) -> Array:
        return np.asarray(1 - totals.max(axis=-1, keepdims=True) / total_weight)


@dataclass(frozen=True)
class _StandardDeviation(Combiner):
    unit: float

    def n_totals(self, n_classes: int) -> int:
        return 2

    def link(self, totals: Array, total_weight: Any) -> Array:
        moments = totals / (total_weight / 2)
        return np.asarray(self.unit * np.sqrt(np.maximum(moments[..., 1:] - moments[..., :1] ** 2, 0)))
