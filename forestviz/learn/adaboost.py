"""AdaBoost: SAMME for classes, and Drucker's AdaBoost.R2 for numbers."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from forestviz.kernels.median import insert_predictions, pick_medians
from forestviz.kernels.structs import TIE, Array
from forestviz.learn.arrays import softmax
from forestviz.learn.builder import Builder
from forestviz.learn.editing import build
from forestviz.learn.model import Growing, Model, Ready, RunningPrediction
from forestviz.learn.sampling import Sample, key_for, weighted_bootstrap
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel

_LEAST_WEIGHT = 2.0**-52  # Of a row's first weight, so that no row is ever forgotten.


@dataclass(frozen=True, eq=False)
class AdaBoost(Model):
    errors: tuple[float, ...] = ()  # Each round's weighted error.

    is_mean = False

    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel, ready: Ready) -> Growing:
        builder = Builder(training, settings, cancel)
        model = cls.empty(training, settings)
        weights = first = training.split_weights(settings)[0]
        rivals = max(len(training.classes) - 1, 1)
        for index in range(settings.n_estimators):
            tree = ready.get(index) or build(builder, model._draw(index, weights, training), index)
            losses = model._losses(tree, weights, training)
            error = float((losses * weights).sum() / weights.sum())
            useless = error >= rivals / (rivals + 1) - TIE
            if useless and model.trees:
                reason = (
                    "was no better than chance"
                    if settings.classify
                    else "had an average loss of a half or more"
                )
                yield replace(model, note=f"Stopped after round {index}: the next tree {reason}.")
                return
            model = replace(model, errors=(*model.errors, error))
            if useless or error == 0:
                reason = "is too weak to boost" if useless else "makes no mistakes"
                yield replace(model.adding(tree), note=f"Stopped after round {index + 1}: its tree {reason}.")
                return
            tree_weight = settings.learning_rate * math.log((1 - error) / error * rivals)
            model = model.adding(tree, tree_weight=tree_weight)
            yield model
            weights = _reweigh(weights, first, losses, tree_weight)

    def first(self, n_rounds: int) -> Self:
        return replace(super().first(n_rounds), errors=self.errors[:n_rounds])

    def sample(self, index: int, training: Training) -> Sample:
        weights = first = training.split_weights(self.settings)[0]
        for tree, tree_weight in zip(self.trees[:index], self.tree_weights, strict=False):
            weights = _reweigh(weights, first, self._losses(tree, weights, training), tree_weight)
        return self._draw(index, weights, training)

    def _draw(self, index: int, weights: Array, training: Training) -> Sample:
        raise NotImplementedError

    def _losses(self, tree: Tree, weights: Array, training: Training) -> Array:
        """Each training row's loss, from 0 to 1."""
        raise NotImplementedError


def _reweigh(weights: Array, first: Array, losses: Array, tree_weight: float) -> Array:
    """Shrink the rows that went well. The total stays as it was, because C4.5's minimum counts weight."""
    weights = weights * np.exp(tree_weight * (losses - losses.max()))
    return np.asarray(np.maximum(weights * (first.sum() / weights.sum()), first * _LEAST_WEIGHT))


class Samme(AdaBoost):
    @property
    def votes(self) -> bool:
        return True

    def link(self, totals: Array, total_weight: float) -> Array:
        n_classes = len(self.classes)
        return softmax(totals * (n_classes / max(n_classes - 1, 1) ** 2 / total_weight))

    def _draw(self, index: int, weights: Array, training: Training) -> Sample:
        return Sample.each_once(weights, training.targets)

    def _losses(self, tree: Tree, weights: Array, training: Training) -> Array:
        return np.asarray(tree.answers(training.values) != training.targets, np.float64)


class R2(AdaBoost):
    adds_up = False

    def tally(self, values: Array) -> RunningPrediction:
        return _MedianTally(self, values)

    def _draw(self, index: int, weights: Array, training: Training) -> Sample:
        key = key_for(self.settings.random_state, "rows", index)
        draws = weighted_bootstrap(key, weights, int(np.count_nonzero(weights)))
        return Sample(draws, draws, training.targets)

    def _losses(self, tree: Tree, weights: Array, training: Training) -> Array:
        misses = np.abs(tree.answers(training.values) - training.targets)
        shares = misses / (misses.max() or 1.0)
        loss = self.settings.loss
        return np.asarray(
            shares**2 if loss == "square" else -np.expm1(-shares) if loss == "exponential" else shares
        )


class _MedianTally(RunningPrediction):
    """The weighted median of the trees, which needs each row's predictions in order."""

    def __init__(self, model: Model, values: Array) -> None:
        super().__init__(model, values)
        self._ordered = np.empty((len(values), len(model.trees)))
        self._owners = np.empty(self._ordered.shape, np.uint16)

    def _add(self, start: int, stop: int) -> None:
        if stop > (room := self._ordered.shape[1]):
            more = ((0, 0), (0, min(2 * stop, self.model.settings.n_estimators) - room))
            self._ordered, self._owners = np.pad(self._ordered, more), np.pad(self._owners, more)
        for index in range(start, stop):
            predictions = self.model.trees[index].predict(self.values).ravel()
            insert_predictions(predictions, index, self._ordered, self._owners)

    def prediction(self) -> Array:
        medians = np.empty(len(self.values))
        pick_medians(self._ordered, self._owners, np.array(self.model.tree_weights[: self.n_trees]), medians)
        return medians.reshape(-1, 1)
