"""AdaBoost: SAMME for classes, and Drucker's AdaBoost.R2 for numbers."""

import math
from typing import Any

import numpy as np

from forestviz.kernels.structs import TIE, Array
from forestviz.learn.builder import Builder
from forestviz.learn.domains import Words
from forestviz.learn.learner import Growing, Learner
from forestviz.learn.sampling import Sample, key_for, weighted_bootstrap
from forestviz.learn.traits import Traits
from forestviz.model.combiners import Combiner, SoftmaxVote, WeightedMedian
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.text.language import translatable
from forestviz.text.messages import training as messages

_LEAST_WEIGHT = 2.0**-52  # Of a row's first weight, so that no row is ever forgotten.


def _defaults(classify: bool) -> dict[str, Any]:
    return {"n_estimators": 50, "learning_rate": 1.0, "max_depth": 1 if classify else 3, "loss": "linear"}


def _losses(classify: bool) -> Words:
    if classify:
        return {}
    return {
        "linear": translatable("Linear"),
        "square": translatable("Square"),
        "exponential": translatable("Exponential"),
    }


class AdaBoost(Learner):
    traits = Traits(
        "adaboost",
        translatable("AdaBoost"),
        is_boosted=True,
        defaults=_defaults,
        losses=_losses,
        estimator="AdaBoost",
    )

    def combiner(self) -> Combiner:
        return SoftmaxVote() if self.settings.classify else WeightedMedian()

    def grow(self, builder: Builder) -> Growing:
        settings, model = self.settings, self.empty()
        weights = first = self.training.split_weights(settings)[0]
        rivals = max(len(self.training.classes) - 1, 1)
        for index in range(settings.n_estimators):
            tree = self.build(builder, self._draw(index, weights), index)
            losses = self.row_losses(tree)
            error = float((losses * weights).sum() / weights.sum())
            useless = error >= rivals / (rivals + 1) - TIE
            if useless and model.trees:
                if settings.classify:
                    self.note = messages.stopped_before_chance_tree(index)
                else:
                    self.note = messages.stopped_before_high_loss(index)
                yield model
                return
            self.round_errors += (error,)
            if useless or error == 0:
                stopped = messages.stopped_at_weak_tree if useless else messages.stopped_at_perfect_tree
                self.note = stopped(index + 1)
                yield model.adding(tree)
                return
            tree_weight = settings.learning_rate * math.log((1 - error) / error * rivals)
            model = model.adding(tree, tree_weight=tree_weight)
            yield model
            weights = _reweigh(weights, first, losses, tree_weight)

    def sample(self, model: Ensemble, index: int) -> Sample:
        return self._draw(index, self.row_weights(model, index))

    def row_weights(self, model: Ensemble, index: int) -> Array:
        """As they were before that round."""
        weights = first = self.training.split_weights(self.settings)[0]
        for tree, tree_weight in zip(model.trees[:index], model.tree_weights, strict=False):
            weights = _reweigh(weights, first, self.row_losses(tree), tree_weight)
        return weights

    def _draw(self, index: int, weights: Array) -> Sample:
        """SAMME passes the weights on, and R2 draws rows by them."""
        if self.settings.classify:
            return Sample.each_once(weights, self.training.targets)
        key = key_for(self.settings.random_state, "rows", index)
        draws = weighted_bootstrap(key, weights, int(np.count_nonzero(weights)))
        return Sample(draws, draws, self.training.targets)

    def row_losses(self, tree: Tree) -> Array:
        """Each training row's loss, from 0 to 1."""
        answers, targets = tree.answers(self.training.values), self.training.targets
        if self.settings.classify:
            return np.asarray(answers != targets, np.float64)
        misses = np.abs(answers - targets)
        shares = misses / (misses.max() or 1.0)
        if self.settings.loss == "exponential":
            return np.asarray(-np.expm1(-shares))
        return np.asarray(shares**2 if self.settings.loss == "square" else shares)


def _reweigh(weights: Array, first: Array, losses: Array, tree_weight: float) -> Array:
    """Shrink the rows that went well. The total stays as it was, because C4.5's minimum counts weight."""
    weights = weights * np.exp(tree_weight * (losses - losses.max()))
    return np.asarray(np.maximum(weights * (first.sum() / weights.sum()), first * _LEAST_WEIGHT))
