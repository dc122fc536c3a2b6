"""The bootstrap sample of each tree of a forest."""

from numbers import Integral

import numpy as np

from forestviz.learn.sampling import Sample, bootstrap, key_for, weighted_bootstrap
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training

# How much more or less often than an average row any row is drawn. The draws' weights make up the rest.
# Without the upper limit, the rows of a class with much weight would never be out of bag.
_LEAST_RATE, _MOST_RATE = 0.05, 2.0


class Bags:
    """What is drawn is a set of copies, so that a row is never out of bag while a copy of it is in."""

    def __init__(self, training: Training, settings: Settings) -> None:
        self._settings, self._targets = settings, training.targets
        self._weights = training.split_weights(settings)[0]
        if not settings.bootstrap:
            return
        self._copies = copies = training.copies_for(settings)
        set_weights = np.bincount(copies.sets, self._weights) / np.bincount(copies.sets)
        self._eligible = set_weights > 0
        eligible_weights = set_weights[self._eligible]
        size = settings.max_samples or 1.0
        share = size / np.count_nonzero(self._weights) if isinstance(size, Integral) else size
        n_draws = share * len(eligible_weights)

        self._rates = None
        if settings.draw_by_weight and np.ptp(eligible_weights) > 0:
            rates = np.clip(set_weights / eligible_weights.mean(), _LEAST_RATE, _MOST_RATE)
            self._weights = self._weights / copies.for_rows(rates)
            self._rates = rates * self._eligible
            n_draws = share * self._rates.sum()
        self._n_draws = max(1, round(n_draws))
        self._is_weighted = bool((self._weights != 1).any())

    def __getitem__(self, index: int) -> Sample:
        if not self._settings.bootstrap:
            return Sample.each_once(self._weights, self._targets)
        key = key_for(self._settings.random_state, "rows", index)
        if self._rates is None:
            by_set = bootstrap(key, self._eligible, self._n_draws)
        else:
            by_set = weighted_bootstrap(key, self._rates, self._n_draws)
        draws = self._copies.for_rows(by_set)
        return Sample(draws, draws * self._weights if self._is_weighted else draws, self._targets)
