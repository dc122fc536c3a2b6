"""The samples of scikit-learn's single trees and forests."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from forestviz.importers.provenance import Provenance
from forestviz.importers.recovery.checks import grows_same_leaves
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.importers.recovery.parameters import balancing_factors, class_factors, is_set, number
from forestviz.importers.recovery.rules import rules_of
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

_MOST_DRAWS = 1000  # For each row. A parameter from a file must not ask for all the memory.


@dataclass(frozen=True, eq=False)
class ForestHistory(RecoveredHistory):
    weights: Array = field(kw_only=True)  # With the class weights.
    draws_by_weight: bool = (
        False  # Newer versions draw by the weights. Older ones multiply the draws by them.
    )

    @property
    def draws_rows(self) -> bool:
        return is_set(self.provenance, "bootstrap")

    @property
    def has_out_of_bag(self) -> bool:
        return self.draws_rows

    @property
    def n_draws(self) -> int:
        return int(number(self.provenance, "n_samples_bootstrap", len(self.weights)))

    def sample(self, model: Ensemble, index: int) -> Sample:
        targets, n_rows = self.training.targets, len(self.weights)
        if not self.draws_rows:
            return Sample.each_once(self.weights, targets)
        rng = np.random.RandomState(self.provenance.tree_seeds[index] % 2**32)
        if self.draws_by_weight:
            drawn = rng.choice(n_rows, self.n_draws, p=self.weights / self.weights.sum())
        else:
            drawn = rng.randint(0, n_rows, self.n_draws)
        draws = np.bincount(drawn, minlength=n_rows).astype(np.float64)
        weights = draws if self.draws_by_weight else draws * self.weights
        return Sample(draws, weights * self._balancing(draws), targets)

    def held_weights(self, sample: Sample) -> Array:
        if self.draws_by_weight and np.ptp(self.weights) > 0:
            # Heavy rows are hardly ever out of bag, so those that are would judge unfairly.
            return super().held_weights(sample)
        weights = 1.0 if self.draws_by_weight else self.weights
        return np.asarray((sample.draws == 0) * weights * self._balancing(sample.draws))

    def _balancing(self, draws: Array) -> Array | float:
        return balancing_factors(self.training, draws) if _balances_each_bag(self.provenance) else 1.0


def _balances_each_bag(provenance: Provenance) -> bool:
    is_asked_for = provenance.parameters.get("class_weight") == "balanced_subsample"
    return is_asked_for and is_set(provenance, "bootstrap")


def recover_forest(
    model: Ensemble, provenance: Provenance, training: Training, cancel: Cancel
) -> Iterator[RecoveredHistory]:
    """Versions differ in how weights enter, so each way is tried."""
    rules = rules_of(model, provenance, len(training.targets))
    draws_rows = is_set(provenance, "bootstrap")
    if draws_rows and len(provenance.tree_seeds) < len(model.trees):
        return
    for balanced in (None, training.weights):
        factors = 1.0 if _balances_each_bag(provenance) else class_factors(provenance, training, balanced)
        weights = training.weights * factors
        for draws_by_weight in (False, True)[: 1 + draws_rows]:
            history = ForestHistory(
                model, provenance, training, rules, weights=weights, draws_by_weight=draws_by_weight
            )
            is_possible = weights.any() and 0 < history.n_draws <= _MOST_DRAWS * len(weights)
            if is_possible and grows_same_leaves(history, cancel):
                yield history
