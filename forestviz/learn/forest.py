"""Random forests and plain bagging."""

from contextlib import closing
from numbers import Integral

import numpy as np

from forestviz.kernels.records import Array
from forestviz.learn.builder import Builder
from forestviz.learn.draws import Sample, bootstrap, key_for
from forestviz.learn.model import Growing, Model
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel, in_order


def draw_sample(settings: Settings, index: int, weights: Array, targets: Array) -> Sample:
    eligible = weights > 0
    if not settings.bootstrap:
        return Sample(eligible.astype(np.float64), weights, targets)
    size = settings.max_samples or 1.0
    n_draws = int(size) if isinstance(size, Integral) else max(1, round(size * np.count_nonzero(eligible)))
    draws = bootstrap(key_for(settings.random_state, "rows", index), eligible, n_draws)
    return Sample(draws, draws * weights, targets)


class Forest(Model):
    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel) -> Growing:
        builder, weights = Builder(training, settings, cancel), training.split_weights(settings)[0]

        def build(index: int) -> Tree:
            return builder.build(draw_sample(settings, index, weights, training.targets), index)

        model = cls(settings, training.schema, training.classes)
        with closing(in_order(build, range(settings.n_estimators), settings.n_jobs)) as trees:
            for tree in trees:
                model = model.adding(tree)
                yield model

    def sample(self, index: int, training: Training) -> Sample:
        return draw_sample(self.settings, index, training.split_weights(self.settings)[0], training.targets)

    @property
    def votes(self) -> bool:
        return bool(self.classes) and self.settings.voting == "majority"

    def predict_out_of_bag(self, training: Training) -> Array:
        """Each training row's prediction by the trees that did not draw it. NaN if all of them did."""
        totals, counts = np.zeros((len(training.targets), self.width)), np.zeros(len(training.targets))
        for index, tree in enumerate(self.trees):
            left_out = np.flatnonzero(self.sample(index, training).draws == 0)
            theirs = totals[left_out]
            tree.add_to(theirs, training.values[left_out], vote=self.votes)
            totals[left_out] = theirs
            counts[left_out] += 1
        return np.asarray(totals / np.where(counts > 0, counts, np.nan)[:, None])
