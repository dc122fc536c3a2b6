"""The weights of scikit-learn's AdaBoost, and the draws of its regressor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forestviz.importers.provenance import Provenance
from forestviz.importers.recovery.checks import N_CHECKED, grows_same_leaves
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.importers.recovery.parameters import class_factors, number, seed
from forestviz.importers.recovery.rounds import Rounds
from forestviz.importers.recovery.rules import rules_of
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

_PREFIX = "estimator__"
_LEAST_WEIGHT = np.finfo(np.float64).eps


@dataclass(frozen=True, eq=False)
class AdaBoostHistory(RecoveredHistory):
    @property
    def draws_rows(self) -> bool:
        return not self.model.classes and self.knows_samples

    def sample(self, model: Ensemble, index: int) -> Sample:
        training, shares = self.training, self._shares.before(index)
        if self.model.classes:
            return Sample.each_once(
                shares * class_factors(_of_trees(self.provenance), training), training.targets
            )
        if not self.knows_samples:  # Each row as often as it could expect to be drawn.
            return Sample.each_once(shares * len(shares), training.targets)
        rng = np.random.RandomState(seed(self.provenance, "random_state"))
        for _ in range(index):
            rng.randint(2**31 - 1)
            rng.random_sample(len(shares))
        rng.randint(2**31 - 1)  # The tree's own seed.
        draws = np.bincount(rng.choice(len(shares), len(shares), p=shares), minlength=len(shares))
        return Sample(draws.astype(np.float64), draws.astype(np.float64), training.targets)

    def has_stored_tree_weight(self, index: int) -> bool:
        """A regressor's tree gets its weight from its error on every row, whichever of them it drew."""
        error = float(self._shares.before(index) @ self._losses(index))
        if not 0 < error < 0.5:
            return False
        expected = number(self.provenance, "learning_rate", 1) * math.log((1 - error) / error)
        return math.isclose(expected, self.model.tree_weights[index], rel_tol=1e-9)

    @cached_property
    def _shares(self) -> Rounds:
        weights = self.training.weights
        return Rounds(np.maximum(weights / weights.sum(), _LEAST_WEIGHT), self._reweighed)

    def _reweighed(self, shares: Array, index: int) -> Array:
        shares = shares * np.exp(self.model.tree_weights[index] * (self._losses(index) - 1))
        return np.asarray(np.maximum(shares / (shares.sum() or 1), _LEAST_WEIGHT))

    def _losses(self, index: int) -> Array:
        """By row, from 0 to 1."""
        answers, targets = self.model.trees[index].answers(self.training.values), self.training.targets
        if self.model.classes:
            return np.asarray(answers != targets, np.float64)
        misses = np.abs(answers - targets)
        misses /= misses.max() or 1
        loss = self.provenance.parameters.get("loss")
        return np.asarray(
            misses**2 if loss == "square" else -np.expm1(-misses) if loss == "exponential" else misses
        )


def _of_trees(provenance: Provenance) -> Provenance:
    """With the parameters of the boosted estimator in place of AdaBoost's own."""
    named = provenance.parameters.items()
    parameters = {name.removeprefix(_PREFIX): value for name, value in named if name.startswith(_PREFIX)}
    return replace(provenance, parameters=parameters)


def recover_adaboost(
    model: Ensemble, provenance: Provenance, training: Training, cancel: Cancel
) -> Iterator[RecoveredHistory]:
    rules = rules_of(model, _of_trees(provenance), len(training.targets))
    history = AdaBoostHistory(model, provenance, training, replace(rules, counts_draws=not model.classes))
    can_replay = bool(model.classes) or seed(provenance, "random_state") is not None
    if can_replay and grows_same_leaves(history, cancel):
        yield history
    elif not model.classes and all(map(history.has_stored_tree_weight, range(len(model.trees))[:N_CHECKED])):
        yield replace(history, knows_samples=False)
