"""Error as a model grows: tree by tree for an ensemble, and against size for a single tree."""

from dataclasses import dataclass, field

import numpy as np

from forestviz.analysis.fit.count import Count
from forestviz.analysis.fit.problem import Problem
from forestviz.kernels.records import Array
from forestviz.learn import metrics
from forestviz.learn.forest import Forest
from forestviz.learn.metrics import loss_sums, per_weight
from forestviz.learn.model import Model
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.settings import Settings
from forestviz.learn.single import COST_STEPS
from forestviz.learn.workers import Cancel, in_order

ROLES = TRAINING, OUT_OF_BAG, VALIDATION, TEST = ("training", "out of bag", "validation", "test")


@dataclass(frozen=True, eq=False)
class Curves:
    """Each value is an array by role whose last axis is (error, log loss). Roles without rows are absent."""

    steps: Array  # Trees or rounds so far; for a single tree, its leaves as pruning is undone.
    whole: dict[str, Array]  # The model at each step.
    score: dict[str, Array]  # The model as it stands.
    own: dict[str, Array] = field(default_factory=dict)  # Each tree alone, where a tree is a predictor.

    def first(self, n_rounds: int) -> "Curves":
        whole, own = (
            {role: each[:n_rounds] for role, each in kind.items()} for kind in (self.whole, self.own)
        )
        return Curves(self.steps[:n_rounds], whole, _last(whole), own)

    @property
    def roles(self) -> tuple[str, ...]:
        """Those that have rows, fairest first. A forest's first trees may have left none out of bag."""
        return tuple(
            role for role in reversed(ROLES) if role in self.score and not np.isnan(self.score[role][0])
        )

    @property
    def fairest_role(self) -> str:
        """The rows that the model knows least: test rows if there are any."""
        return self.roles[0]


def _by_role(sums: list[Array]) -> dict[str, Array]:
    stacked = per_weight(np.array(sums).reshape(-1, len(ROLES), 3))
    return {
        role: stacked[:, place] for place, role in enumerate(ROLES) if not np.isnan(stacked[:, place]).all()
    }


def _last(by_role: dict[str, Array]) -> dict[str, Array]:
    return {role: losses[-1] for role, losses in by_role.items()}


class Scorer:
    """Follows one fit, scoring each new tree once."""

    def __init__(self, problem: Problem, settings: Settings, cancel: Cancel) -> None:
        self._problem, self._settings, self._cancel = problem, settings, cancel
        self._groups = np.full(len(problem.targets), metrics.TEST, np.uint8)
        self._groups[: problem.n_training] = problem.training.validation_mask(settings) * metrics.VALIDATION
        self._whole: list[Array] = []
        self._own: list[Array] = []

    def follow(self, model: Model) -> None:
        """Take in the model's latest trees or round."""
        if len(model.trees) == len(self._whole) * model.trees_per_round or self._settings.learner == "tree":
            return
        if isinstance(model, Forest):
            self._follow_forest(model)
            return
        if not self._whole:
            self._tally = model.tally(self._problem.values)
        self._whole.append(self._losses(self._tally.catch_up(model).prediction()))
        if self._settings.learner == "adaboost":
            self._own.append(self._losses(model.trees[-1].predict(self._problem.values)))

    def curves(self, model: Model) -> Curves:
        if self._settings.learner == "tree":
            return self._by_size(model)
        whole = _by_role(self._whole)
        return Curves(np.arange(1, len(self._whole) + 1), whole, _last(whole), _by_role(self._own))

    def predictions(self, model: Model) -> Array:
        """For each row of the problem. An ensemble's have been added up along the way."""
        if isinstance(model, Forest):
            return model.link(self._count.totals(), len(model.trees))
        return model.predict(self._problem.values) if not self._whole else self._tally.prediction()

    def baseline(self) -> tuple[Array, dict[str, Array]]:
        """The training rows' class shares or mean, and the score of always predicting that."""
        problem, training = self._problem, self._problem.training
        if problem.classes:
            guess = np.bincount(training.targets.astype(np.intp), training.weights, len(problem.classes))
        else:
            guess = np.array([training.targets @ training.weights])
        guess = guess / training.weights.sum()
        score = self._losses(np.tile(guess, (len(problem.targets), 1)))
        score[metrics.OUT_OF_BAG] = score[metrics.TRAINING]
        return guess, _last(_by_role([score]))

    def _losses(self, predictions: Array) -> Array:
        problem = self._problem
        return loss_sums(predictions, problem.targets, problem.weights, bool(problem.classes), self._groups)

    def _follow_forest(self, model: Forest) -> None:
        if not self._whole:
            self._count = Count(self._problem, model)
        for index in range(len(self._whole), len(model.trees)):
            self._cancel.check()
            own, whole = self._count.take_in(model, index)
            self._own.append(own)
            self._whole.append(whole)

    def _by_size(self, model: Model) -> Curves:
        grown = model.trees[0].grown or model.trees[0]
        costs = collapse_costs(grown)

        def measure(step: float) -> tuple[int, Array]:
            self._cancel.check()
            pruned = prune_by_cost(grown, step, costs)
            return pruned.n_leaves, self._losses(pruned.predict(self._problem.values))

        leaves, losses = zip(
            *in_order(measure, cost_steps(grown, costs, COST_STEPS)[::-1].tolist()), strict=True
        )
        return Curves(np.array(leaves), _by_role(list(losses)), self.score(model))

    def score(self, model: Model) -> dict[str, Array]:
        """Of a model that has no out-of-bag rows."""
        return _last(_by_role([self._losses(model.predict(self._problem.values))]))
