"""The bootstrap sample of each tree of a forest."""

from collections.abc import Callable
from numbers import Integral

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample, bootstrap, key_for, weighted_bootstrap
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training

# How much more or less often than an average row any row is drawn. The draws' weights make up the rest.
# Without the upper limit, the rows of a class with much weight would never be out of bag.
_LEAST_RATE, _MOST_RATE = 0.05, 2.0


class AllRows:
    """Without the bootstrap, every tree has every row once."""

    def __init__(self, training: Training, settings: Settings) -> None:
        self._targets = training.targets
        self._weights = training.split_weights(settings)[0]

    def __getitem__(self, index: int) -> Sample:
        return Sample.each_once(self._weights, self._targets)


class Bags:
    """What is drawn is a set of copies, so that a row is never out of bag while a copy of it is in."""

    def __init__(self, training: Training, settings: Settings) -> None:
        weights = training.split_weights(settings)[0]
        copies = training.copies_for(settings)
        set_weights = np.bincount(copies.sets, weights) / np.bincount(copies.sets)
        eligible = set_weights > 0
        size = settings.max_samples or 1.0
        share = size / np.count_nonzero(weights) if isinstance(size, Integral) else size

        draw: Callable[[np.uint64, Array, int], Array]
        if settings.draw_by_weight and np.ptp(set_weights[eligible]) > 0:
            rates = np.clip(set_weights / set_weights[eligible].mean(), _LEAST_RATE, _MOST_RATE)
            weights = weights / copies.for_rows(rates)
            draw, chances = weighted_bootstrap, rates * eligible
        else:
            draw, chances = bootstrap, eligible

        self._seed = settings.random_state
        self._targets = training.targets
        self._copies = copies
        self._weights = weights
        self._is_weighted = bool((weights != 1).any())
        self._draw = draw
        self._chances = chances
        self._n_draws = max(1, round(share * float(chances.sum())))

    def __getitem__(self, index: int) -> Sample:
        by_set = self._draw(key_for(self._seed, "rows", index), self._chances, self._n_draws)
        draws = self._copies.for_rows(by_set)
        return Sample(draws, draws * self._weights if self._is_weighted else draws, self._targets)
