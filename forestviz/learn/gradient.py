"""Gradient boosting: each round fits a regression tree per output to the residuals, then sets its leaves."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from forestviz.errors import SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.builder import Builder
from forestviz.learn.editing import build
from forestviz.learn.model import Growing, Model, Ready
from forestviz.learn.objectives import OBJECTIVES, Gradients, Objective
from forestviz.learn.sampling import Sample, key_for, subsample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel, in_order
from forestviz.text.phrases import plural

_LEAST_PROGRESS = 1e-4  # Of the best validation loss so far.
_THREADED_ROWS = 2000
_RUNAWAY = 1e12  # Times the largest target.


@dataclass(frozen=True, eq=False)
class Boosted(Model):
    start: Array = field(default_factory=lambda: np.zeros(1))  # The raw score before any tree.

    is_mean = False

    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel, ready: Ready) -> Growing:
        builder = Builder(training, settings, cancel)
        weights, validation = training.split_weights(settings)
        held = np.flatnonzero(validation)
        model = cls.empty(training, settings)
        objective, targets = model.objective, training.targets
        model = replace(model, start=objective.start(targets, weights))
        totals = np.zeros((model.width, len(targets)))
        n_jobs = settings.n_jobs if len(targets) >= _THREADED_ROWS else 1
        best_loss, best_round = math.inf, 0
        for round_ in range(settings.n_estimators):
            drawn = model._draw(round_, weights)
            slopes = objective.slopes(targets, totals + model.start[:, None], drawn)
            fit = partial(_fit_tree, builder, ready, round_, drawn, slopes, totals)
            model = model.adding(*in_order(fit, range(model.width), n_jobs))
            if not settings.classify and np.abs(totals).max() > _RUNAWAY * np.abs(targets).max():
                raise SettingError(
                    f"At a learning rate of {settings.learning_rate:g} the predictions run away. Lower it."
                )
            if settings.n_iter_no_change is not None and len(held):
                loss = objective.loss(targets[held], totals.T[held] + model.start, validation[held])
                if loss < best_loss * (1 - _LEAST_PROGRESS):
                    best_loss, best_round = loss, round_
                elif round_ - best_round >= settings.n_iter_no_change:
                    idle = plural(settings.n_iter_no_change, "round")
                    yield replace(
                        model,
                        note=f"Stopped after round {round_ + 1}: {idle} brought no gain on validation rows.",
                    )
                    return
            yield model

    def sample(self, index: int, training: Training) -> Sample:
        round_, slot = divmod(index, self.width)
        drawn = self._draw(round_, training.split_weights(self.settings)[0])
        raw = self.tally(training.values).catch_up(self, round_ * self.width).totals + self.start
        slope = self.objective.slopes(training.targets, raw.T.copy(), drawn)(slot)
        return Sample(np.sign(drawn), drawn, slope.residuals, slope.noise, slope.steps)

    def _draw(self, round_: int, weights: Array) -> Array:
        if self.settings.subsample == 1:
            return weights
        key = key_for(self.settings.random_state, "rows", round_)
        return np.asarray(weights * subsample(key, weights > 0, self.settings.subsample))

    @property
    def objective(self) -> Objective:
        return OBJECTIVES[self.settings.loss](self.settings, len(self.classes))

    @property
    def width(self) -> int:
        return self.objective.width

    @property
    def trees_per_round(self) -> int:
        return self.width

    def class_of(self, index: int) -> int:
        """The class whose score a tree adds to."""
        return len(self.classes) - self.width + index % self.width

    def link(self, totals: Array, total_weight: float) -> Array:
        return self.objective.predict(totals + self.start)


def _fit_tree(
    builder: Builder, ready: Ready, round_: int, weights: Array, slopes: Gradients, totals: Array, slot: int
) -> Tree:
    """Grow the round's tree for one output, and add it to that row of `totals`."""
    index, settings, values = round_ * len(totals) + slot, builder.settings, builder.training.values
    if index in ready:
        totals[slot] += ready[index].predict(values)[:, 0]
        return ready[index]
    residuals, steps, noise = slopes(slot)
    tree = build(builder, Sample(weights, weights, residuals, noise), index)
    is_as_grown = not settings.ccp_alpha and not settings.edits and weights.min() > 0
    tree, additions = with_steps(
        tree, steps, builder.last_leaves() if is_as_grown else tree.route(values).nodes
    )
    totals[slot] += additions
    return replace(tree, slots=np.full_like(tree.slots, slot), grown=None)


def with_steps(tree: Tree, steps: Callable[[Array, int], Array], leaves: Array) -> tuple[Tree, Array]:
    """The tree with each leaf set to its step, and what that adds to the training rows in those `leaves`."""
    leaves = leaves.astype(np.intp, copy=False)
    by_node, amounts = steps(leaves, len(tree.nodes)), np.zeros_like(tree.amounts)
    amounts[tree.nodes["value_start"]] = by_node
    return replace(tree, amounts=amounts), by_node.take(leaves)
