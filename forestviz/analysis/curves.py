"""Error as a model grows: tree by tree for an ensemble, and against size for a single tree."""

from dataclasses import dataclass, field

import numpy as np

from forestviz.analysis.problem import Problem
from forestviz.kernels.records import Array
from forestviz.learn.forest import Bags, Forest
from forestviz.learn.metrics import loss_sums, means
from forestviz.learn.model import Model
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.settings import Settings
from forestviz.learn.single import COST_STEPS
from forestviz.learn.workers import Cancel

ROLES = TRAINING, OUT_OF_BAG, VALIDATION, TEST = ("training", "out of bag", "validation", "test")
_TRAINING, _OUT_OF_BAG, _VALIDATION, _TEST = range(4)


@dataclass(frozen=True, eq=False)
class Curves:
    """Each value is an array by role whose last axis is (error, log loss). Roles without rows are absent."""

    steps: Array  # Trees or rounds so far; for a single tree, its leaves as pruning is undone.
    whole: dict[str, Array]  # The model at each step.
    score: dict[str, Array]  # The model as it stands.
    own: dict[str, Array] = field(default_factory=dict)  # Each tree alone, where a tree is a predictor.


def _by_role(losses: list[Array]) -> dict[str, Array]:
    stacked = np.array(losses).reshape(-1, len(ROLES), 2)
    return {
        role: stacked[:, place] for place, role in enumerate(ROLES) if not np.isnan(stacked[:, place]).all()
    }


def _last(by_role: dict[str, Array]) -> dict[str, Array]:
    return {role: losses[-1] for role, losses in by_role.items()}


class Scorer:
    """Follows one fit, scoring each new tree once."""

    def __init__(self, problem: Problem, settings: Settings, cancel: Cancel) -> None:
        self._problem, self._settings, self._cancel = problem, settings, cancel
        self._groups = np.full(len(problem.targets), _TEST, np.uint8)
        self._groups[: problem.n_training] = problem.training.validation_mask(settings) * _VALIDATION
        self._whole: list[Array] = []
        self._own: list[Array] = []

    def follow(self, model: Model) -> None:
        """Take in the model's latest tree or round."""
        if len(model.trees) == len(self._whole) * model.trees_per_round or self._settings.learner == "tree":
            return
        if isinstance(model, Forest):
            self._follow_forest(model)
            return
        if not self._whole:
            self._tally = model.tally(self._problem.values)
        self._whole.append(means(self._sums(self._tally.catch_up(model).prediction())))
        if self._settings.learner == "adaboost":
            self._own.append(means(self._sums(model.trees[-1].predict(self._problem.values))))

    def curves(self, model: Model) -> Curves:
        if self._settings.learner == "tree":
            return self._by_size(model)
        whole = _by_role(self._whole)
        return Curves(np.arange(1, len(self._whole) + 1), whole, _last(whole), _by_role(self._own))

    def baseline(self) -> tuple[Array, dict[str, Array]]:
        """The training rows' class shares or mean, and the score of always predicting that."""
        problem, training = self._problem, self._problem.training
        if problem.classes:
            guess = np.bincount(training.targets.astype(np.intp), training.weights, len(problem.classes))
        else:
            guess = np.array([training.targets @ training.weights])
        guess = guess / training.weights.sum()
        score = means(self._sums(np.tile(guess, (len(problem.targets), 1))))
        score[_OUT_OF_BAG] = score[_TRAINING]
        return guess, _last(_by_role([score]))

    def _sums(self, predictions: Array, groups: Array | None = None, weights: Array | None = None) -> Array:
        problem = self._problem
        groups, weights = (
            self._groups if groups is None else groups,
            problem.weights if weights is None else weights,
        )
        return loss_sums(
            predictions, problem.targets[: len(predictions)], weights, bool(problem.classes), groups
        )

    def _follow_forest(self, model: Forest) -> None:
        problem, n = self._problem, self._problem.n_training
        if not self._whole:
            self._totals, self._out_totals = (
                np.zeros((len(problem.targets), model.width)),
                np.zeros((n, model.width)),
            )
            self._out_counts, self._bags = np.zeros(n), Bags(problem.training, self._settings)
        index = len(self._whole)
        own = np.zeros_like(self._totals)
        model.trees[index].add_to(own, problem.values, vote=model.votes)
        left_out = self._bags[index].draws == 0
        groups = self._groups.copy()
        groups[:n] = left_out
        sums = self._sums(own, groups)
        sums[_TRAINING] += sums[_OUT_OF_BAG]
        self._own.append(means(sums))

        self._totals += own
        self._out_totals += own[:n] * left_out[:, None]
        self._out_counts += left_out
        sums = self._sums(self._totals / (index + 1))
        voted = problem.training.weights * (self._out_counts > 0)
        sums[_OUT_OF_BAG] = self._sums(
            self._out_totals / np.maximum(self._out_counts, 1)[:, None], weights=voted
        )[0]
        self._whole.append(means(sums))

    def _by_size(self, model: Model) -> Curves:
        grown = model.trees[0].grown or model.trees[0]
        costs = collapse_costs(grown)
        leaves, losses = [], []
        for step in cost_steps(grown, costs, COST_STEPS)[::-1]:
            self._cancel.check()
            pruned = prune_by_cost(grown, step, costs)
            leaves.append(pruned.n_leaves)
            losses.append(means(self._sums(pruned.predict(self._problem.values))))
        score = means(self._sums(model.predict(self._problem.values)))
        return Curves(np.array(leaves), _by_role(losses), _last(_by_role([score])))
