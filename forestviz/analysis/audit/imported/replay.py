"""What one imported tree saw, node by node."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from forestviz.analysis.audit.imported.context import LibraryContext
from forestviz.analysis.audit.replay import Replay, impurity_key, sorted_values
from forestviz.analysis.fit.curves import OUT_OF_BAG
from forestviz.importers.recovery import RecoveredHistory
from forestviz.importers.recovery.history import scored_targets
from forestviz.kernels.structs import Array
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.sampling import Sample, key_for
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.text.facts import Fact
from forestviz.text.messages.imported_audit import settings_are_absent
from forestviz.workers import Cancel


class ImportedTreeReplay(Replay):
    """By default, the digits of a cut are decided by the training rows."""

    def __init__(
        self,
        training: Training,
        model: Ensemble,
        recovered: RecoveredHistory,
        index: int,
        cancel: Cancel,
        sample: Sample | None = None,
        known: Callable[[int], Array] | None = None,
    ) -> None:
        sample = recovered.sample(model, index) if sample is None else sample
        self.recovered = recovered
        self.rules = recovered.rules.for_weight(float(sample.weights.sum()))
        self._targets = scored_targets(sample)
        if recovered.has_out_of_bag:
            self.held_role = OUT_OF_BAG
        root = NodeSamples(np.arange(len(sample.weights)), sample.weights, key_for(0, "columns", index))
        known = known or cache(partial(sorted_values, training))
        super().__init__(training, model, index, sample, root, recovered.held_weights(sample), known)
        cancel.check()

    @property
    def impurity(self) -> str:
        if self.rules.uses_hessians:
            return "newton"
        return impurity_key(len(self.tree.classes), self.rules.by_entropy)

    def context(self, node: int, samples: NodeSamples) -> LibraryContext:
        stored = None if self.tree.is_leaf(node) else self.tree.split(node)
        return LibraryContext(self.recovered, self.rules, self._targets, samples, stored)

    @property
    def notes(self) -> tuple[Fact, ...]:
        if self.rules.is_recorded or (used := self.rules.regularisation) is None:
            return ()
        return (settings_are_absent(used.l2, used.l1, self.rules.has_known_penalties),)

    def is_placed(self, node: int) -> bool:
        return self.rules.has_random_cuts

    def ancestors(self, node: int) -> list[int]:
        return self._kept.lineage(node)[:-1]
