"""Gradient boosting: each round fits a regression tree per output to the residuals, then sets its leaves."""

import math
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from forestviz.errors import SettingError
from forestviz.kernels.gradients import take_steps
from forestviz.kernels.structs import Array
from forestviz.learn.builder import Builder
from forestviz.learn.directions import directions_of
from forestviz.learn.domains import Words
from forestviz.learn.learner import Growing, Learner
from forestviz.learn.monotonic import clip_steps
from forestviz.learn.objectives import OBJECTIVES, Gradients, Objective
from forestviz.learn.sampling import Sample, key_for, subsample
from forestviz.learn.traits import Traits
from forestviz.model.combiners import Sum
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.text.language import translatable
from forestviz.text.messages.training import predictions_run_away, stopped_after_idle_rounds
from forestviz.workers import ThreadPool, count_threads

_LEAST_PROGRESS = 1e-4  # Of the best validation loss so far.
_THREADED_ROWS = 2000
_RUNAWAY = 1e12  # Times the largest target.


def _defaults(classify: bool) -> dict[str, Any]:
    return {"max_depth": 3, "validation_fraction": 0.1, "loss": "log_loss" if classify else "squared_error"}


def _losses(classify: bool) -> Words:
    if classify:
        return {"log_loss": translatable("Log loss")}
    return {
        "squared_error": translatable("Squared"),
        "absolute_error": translatable("Absolute"),
        "huber": translatable("Huber"),
    }


class GradientBoosting(Learner):
    """Friedman, "Greedy Function Approximation: A Gradient Boosting Machine", 2001."""

    traits = Traits(
        "gradient",
        translatable("Gradient boosting"),
        is_boosted=True,
        fits_residuals=True,
        defaults=_defaults,
        losses=_losses,
        estimator="GradientBoosting",
    )

    @cached_property
    def _objective(self) -> Objective:
        return OBJECTIVES[self.settings.loss](self.settings, len(self.training.classes))

    def combiner(self) -> Sum:
        weights = self.training.split_weights(self.settings)[0]
        return self._objective.combiner(self._objective.start(self.training.targets, weights))

    def grow(self, builder: Builder) -> Growing:
        settings, objective, targets = self.settings, self._objective, self.training.targets
        weights, validation = self.training.split_weights(settings)
        held = np.flatnonzero(validation)
        model = self.empty()
        scores = _RawScores(_base_of(model), len(targets))
        n_threads = count_threads(settings.n_jobs) if len(targets) >= _THREADED_ROWS else 1
        # One pool serves all rounds, so that each thread keeps its workspace.
        map_outputs: Any = ThreadPool(n_threads).map if min(n_threads, model.n_totals) > 1 else map
        has_every_row = settings.subsample == 1 and weights.min() > 0
        best_loss, best_round = math.inf, 0
        for round_ in range(settings.n_estimators):
            drawn = self._draw(round_, weights)
            gradients = objective.gradients(targets, scores.raw, drawn)
            fit = partial(self._fit_tree, builder, round_, drawn, gradients, scores, has_every_row)
            model = model.adding(*map_outputs(fit, range(model.n_totals)))
            if settings.n_iter_no_change is not None and len(held):
                loss = objective.loss(targets[held], scores.raw.T[held], validation[held])
                if loss < best_loss * (1 - _LEAST_PROGRESS):
                    best_loss, best_round = loss, round_
                elif round_ - best_round >= settings.n_iter_no_change:
                    self.note = stopped_after_idle_rounds(round_ + 1, int(settings.n_iter_no_change))
                    yield model
                    return
            yield model

    def sample(self, model: Ensemble, index: int) -> Sample:
        training = self.training
        round_, output_index = divmod(index, model.n_totals)
        drawn = self._draw(round_, training.split_weights(self.settings)[0])
        raw = model.running(training.values).catch_up(model, round_ * model.n_totals).totals + _base_of(model)
        gradient = self._objective.gradients(training.targets, raw.T.copy(), drawn)(output_index)
        residuals, steps, noise = gradient
        directions = directions_of(training, self.settings)
        return Sample(np.sign(drawn), drawn, residuals, noise, steps, directions=directions)

    def _draw(self, round_: int, weights: Array) -> Array:
        if self.settings.subsample == 1:
            return weights
        key = key_for(self.settings.random_state, "rows", round_)
        return np.asarray(weights * subsample(key, weights > 0, self.settings.subsample))

    def _fit_tree(
        self,
        builder: Builder,
        round_: int,
        weights: Array,
        gradients: Gradients,
        scores: "_RawScores",
        has_every_row: bool,
        output_index: int,
    ) -> Tree:
        """Grow the round's tree for one output, and add it to the scores."""
        index, values = round_ * len(scores.raw) + output_index, self.training.values
        if (tree := self.reusable.get(index)) is not None:
            scores.add(output_index, tree.route(values).nodes, tree.value().copy())
            return tree
        residuals, steps, noise = gradients(output_index)
        tree = self.build(builder, Sample(weights, weights, residuals, noise), index)
        is_known = has_every_row and builder.knows_leaves(tree)
        leaves = builder.last_leaves() if is_known else tree.route(values).nodes
        by_node = clip_steps(tree, steps(leaves, tree.n_ids), builder.directions)
        if not self.settings.classify and np.abs(by_node).max() > _RUNAWAY * self._largest_target:
            raise SettingError(predictions_run_away(self.settings.learning_rate))
        scores.add(output_index, leaves, by_node)
        tree = tree.with_values(by_node, output_index)
        return tree if tree.grown is None else replace(tree, grown=None)

    @cached_property
    def _largest_target(self) -> float:
        return float(np.abs(self.training.targets).max())


class _RawScores:
    """Of the training rows, as (outputs, rows). The base is added last, as it is in a prediction."""

    def __init__(self, base: Array, n_rows: int) -> None:
        self._base = base.tolist()
        self._totals = np.zeros((len(base), n_rows))
        self.raw = self._totals + base[:, None]

    def add(self, output_index: int, leaves: Array, steps: Array) -> None:
        take_steps(
            leaves, steps, self._base[output_index], self._totals[output_index], self.raw[output_index]
        )


def _base_of(model: Ensemble) -> Array:
    assert isinstance(model.combiner, Sum)
    return np.array(model.combiner.base)
