"""Random forests and plain bagging."""

from contextlib import closing
from functools import cached_property

from forestviz.learn.bagging import AllRows, Bags
from forestviz.learn.builder import Builder, count_columns_tried
from forestviz.learn.learner import Growing, Learner
from forestviz.learn.sampling import Sample
from forestviz.learn.traits import Traits
from forestviz.learn.workspace import require_memory
from forestviz.model.combiners import Combiner, Mean, Vote
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.text.language import translatable
from forestviz.workers import count_threads, in_order

_BATCH_ROWS = 100_000
_THREADED_WORK = 4000  # With less for each tree, threads would only take turns at the GIL.


class RandomForest(Learner):
    """Breiman, "Random Forests", 2001."""

    traits = Traits(
        "forest",
        translatable("Random forest"),
        is_bagged=True,
        defaults=lambda classify: {"max_features": "sqrt" if classify else 1 / 3},
        basic=frozenset({"max_features"}),
        estimator="RandomForest",
    )

    @cached_property
    def _bags(self) -> Bags | AllRows:
        kind = Bags if self.settings.bootstrap else AllRows
        return kind(self.training, self.settings)

    def sample(self, model: Ensemble, index: int) -> Sample:
        return self._bags[index]

    def combiner(self) -> Combiner:
        return Vote() if self.training.classes and self.settings.voting == "majority" else Mean()

    def grow(self, builder: Builder) -> Growing:
        training, settings, bags = self.training, self.settings, self._bags
        for rows in (self.given, training):
            rows.release_values()

        def build_batch(indices: range) -> list[Tree]:
            return [self.reusable.get(index) or self.build(builder, bags[index], index) for index in indices]

        # Handing a small tree from thread to thread would take as long as growing it, so they go in batches.
        indices = range(settings.n_estimators)
        work = len(training.targets) * count_columns_tried(settings.max_features, len(training.schema))
        work *= 1 if training.classes else 3  # A regression tree splits on to single rows.
        n_threads = count_threads(settings.n_jobs) if work >= _THREADED_WORK else 1
        size = max(1, min(_BATCH_ROWS // len(training.targets), len(indices) // (10 * n_threads)))
        batches = [indices[start : start + size] for start in indices[::size]]
        model = self.empty()
        with closing(in_order(build_batch, batches, n_threads)) as grown:
            for count, trees in enumerate(grown, 1):
                model = model.adding(*trees)
                if count.bit_count() == 1:  # The trees so far tell the size of those to come.
                    require_memory(model.n_bytes * (settings.n_estimators / len(model.trees) - 1))
                yield model


class Bagging(RandomForest):
    traits = Traits(
        "bagging",
        translatable("Bagging"),
        is_bagged=True,
        without=frozenset({"max_features"}),
        special_case_of="forest",
    )
