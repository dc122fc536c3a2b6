"""Random forests and plain bagging."""

import math
from contextlib import closing

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.arrays import likeliest
from forestviz.learn.bagging import Bags
from forestviz.learn.builder import Builder, count_columns_tried
from forestviz.learn.editing import build
from forestviz.learn.model import Growing, Model, Ready
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel, count_threads, in_order
from forestviz.learn.workspace import require_memory

_BATCH_ROWS = 100_000
_COUNTS, _SURE_LEAD = (0.53, 0.62, 0.75, 1), 1e-3  # When votes are counted; a lead that is not rounding.
_FEW_ROWS, _FEW_COLUMNS = 400, 500
_THREADED_WORK = 4000  # With less for each tree, threads would only take turns at the GIL.


class Forest(Model):
    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel, ready: Ready) -> Growing:
        builder, bags = Builder(training, settings, cancel), Bags(training, settings)

        def build_batch(indices: range) -> list[Tree]:
            return [ready.get(index) or build(builder, bags[index], index) for index in indices]

        # Handing a small tree from thread to thread would take as long as growing it, so they go in batches.
        indices = range(settings.n_estimators)
        work = len(training.targets) * count_columns_tried(settings.max_features, len(training.schema))
        work *= 1 if training.classes else 3  # A regression tree splits on to single rows.
        n_threads = count_threads(settings.n_jobs) if work >= _THREADED_WORK else 1
        size = max(1, min(_BATCH_ROWS // len(training.targets), len(indices) // (10 * n_threads)))
        batches = [indices[start : start + size] for start in indices[::size]]
        model = cls.empty(training, settings)
        with closing(in_order(build_batch, batches, n_threads)) as grown:
            for count, trees in enumerate(grown, 1):
                model = model.adding(*trees)
                if count.bit_count() == 1:  # The trees so far tell the size of those to come.
                    usual = np.mean([each.nodes.nbytes + each.amounts.nbytes for each in model.trees])
                    require_memory(float(usual) * (settings.n_estimators - len(model.trees)))
                yield model

    def sample(self, index: int, training: Training) -> Sample:
        return Bags(training, self.settings)[index]

    @property
    def votes(self) -> bool:
        return bool(self.classes) and self.settings.voting == "majority"

    def _classify(self, values: Array) -> Array:
        """A row goes down no more trees once those that are left could not overturn its leader."""
        if len(values) < _FEW_ROWS or values.shape[1] > _FEW_COLUMNS:  # Setting rows aside would cost more.
            return super()._classify(values)
        tally, labels, rows = self.tally(values), np.empty(len(values), np.intp), np.arange(len(values))
        n_trees = len(self.trees)
        for share in _COUNTS:
            totals = tally.catch_up(self, math.ceil(share * n_trees)).totals
            labels[rows] = leaders = likeliest(totals)
            bars = totals[np.arange(len(rows)), leaders] - (n_trees - tally.n_trees) - _SURE_LEAD
            is_open = np.count_nonzero(totals >= bars[:, None], axis=1) > 1
            rows, tally.values, tally.totals = rows[is_open], tally.values[is_open], totals[is_open]
        return labels

    def predict_out_of_bag(self, training: Training, cancel: Cancel) -> Array:
        """Each training row's prediction by the trees that did not draw it. NaN if all of them did."""
        totals, counts = np.zeros((len(training.targets), self.width)), np.zeros(len(training.targets))
        bags = Bags(training, self.settings)
        for index, tree in enumerate(self.trees):
            cancel.check()
            left_out = np.flatnonzero(bags[index].draws == 0)
            theirs = totals[left_out]
            tree.add_to(theirs, training.values[left_out], vote=self.votes)
            totals[left_out] = theirs
            counts[left_out] += 1
        return np.asarray(totals / np.where(counts > 0, counts, np.nan)[:, None])
