"""Other things to paint than the model itself. Each is dressed as a model, so the painter needs no cases."""

from dataclasses import dataclass, replace

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.model import Model


def one_tree(model: Model, index: int) -> Model:
    """A tree's own class shares or values; for gradient boosting, what it adds to the raw score."""
    tree = model.trees[index]
    if model.trees_per_round > 1:
        tree = replace(tree, slots=np.zeros_like(tree.slots))
    return Model(model.settings, model.schema, tree.classes, (tree,), (1.0,))


def trees_are_rivals(model: Model) -> bool:
    """Whether each tree answers the whole question, so that they can disagree."""
    return model.settings.learner not in ("tree", "gradient")


def disagreement(model: Model) -> Model:
    """The share of the vote that the winning class does not get, or the trees' standard deviation."""
    if model.classes:
        return _Dissent(model.settings, model.schema, model.classes, model.trees, model.tree_weights)
    centre = model.trees[0].output(0)[0]  # Squares of centred values lose no digits to a large offset.
    unit = float(np.ptp(model.trees[0].amounts)) or 1.0  # Nor do they overflow.
    centred = tuple(replace(tree, amounts=(tree.amounts - centre) / unit) for tree in model.trees)
    squared = tuple(replace(tree, amounts=tree.amounts**2, slots=tree.slots + 1) for tree in centred)
    return _Spread(model.settings, model.schema, (), centred + squared, model.tree_weights * 2, unit=unit)


class _Dissent(Model):
    is_mean = False

    @property
    def votes(self) -> bool:
        return True

    def link(self, totals: Array, total_weight: float) -> Array:
        return np.asarray(1 - totals.max(axis=-1, keepdims=True) / total_weight)


@dataclass(frozen=True, eq=False)
class _Spread(Model):
    unit: float = 1.0

    is_mean = False

    @property
    def width(self) -> int:
        return 2

    def link(self, totals: Array, total_weight: float) -> Array:
        moments = totals / (total_weight / 2)
        return np.asarray(self.unit * np.sqrt(np.maximum(moments[..., 1:] - moments[..., :1] ** 2, 0)))
