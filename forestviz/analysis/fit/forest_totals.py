"""The running totals of a plain mean or vote of trees, on the training, out-of-bag and test rows."""

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.row_ends import RowEnds
from forestviz.kernels.structs import Array
from forestviz.kernels.votes import VoteTotals, count_tree
from forestviz.learn.metrics import OUT_OF_BAG, TEST, TRAINING, loss_sums
from forestviz.learn.out_of_bag import Sampler
from forestviz.model.combiners import Mean
from forestviz.model.ensemble import Ensemble

_NONE = np.empty(0, np.bool_)


class ForestTotals:
    def __init__(self, dataset: Dataset, model: Ensemble, bags: Sampler | None) -> None:
        self._dataset, self._combiner = dataset, model.combiner
        self._rows = {TRAINING: slice(dataset.n_training), TEST: slice(dataset.n_training, None)}
        self._bags = bags
        if bags is not None:
            self._rows[OUT_OF_BAG] = self._rows[TRAINING]
        self._votes = {}
        for role, rows in self._rows.items():
            n = len(dataset.targets[rows])
            running = np.zeros((n, model.n_totals)), np.zeros(n), np.zeros(n, np.uint32)
            self._votes[role] = VoteTotals(dataset.targets[rows], dataset.weights[rows], *running)

    @staticmethod
    def suit(model: Ensemble) -> bool:
        return isinstance(model.combiner, Mean) and set(model.tree_weights) == {1}

    def take_in(self, model: Ensemble, index: int, ends: RowEnds) -> Array:
        """The `loss_sums` of that tree alone, and those of the forest up to it."""
        losses = np.zeros((TEST + 1, 2, model.n_totals, 3))
        is_drawn = _NONE if self._bags is None else ends.is_drawn(model, index, self._bags)
        outputs, at = ends.take(model, index)
        for role, rows in self._rows.items():
            if not len(self._votes[role].targets):
                continue
            skipped = is_drawn if role == OUT_OF_BAG else _NONE
            count_tree(outputs, at[rows], skipped, bool(model.classes), self._votes[role], losses[role])
            if self._combiner.logarithm is not None:
                losses[role] = self._losses_in_units(role, outputs.leaves["number"].take(at[rows]), skipped)
        return losses.swapaxes(0, 1)

    def _losses_in_units(self, role: int, answers: Array, skipped: Array) -> list[Array]:
        """In place of the kernel's, which takes the mean of the trees for the prediction."""
        votes = self._votes[role]
        groups = np.zeros(len(answers), np.uint8)
        alone = self._combiner.in_units(answers[:, None]), votes.weights * (~skipped if len(skipped) else 1)
        together = np.nan_to_num(self._linked(role)), votes.weights * (votes.counts > 0)
        return [
            loss_sums(predictions, votes.targets, weights, False, groups)[0]
            for predictions, weights in (alone, together)
        ]

    def predictions(self) -> Array:
        """For each row of the dataset."""
        return np.concatenate([self._linked(TRAINING), self._linked(TEST)])

    def out_of_bag(self) -> Array:
        return self._linked(OUT_OF_BAG)

    def _linked(self, role: int) -> Array:
        votes = self._votes[role]
        return self._combiner.link(votes.totals, np.where(votes.counts > 0, votes.counts, np.nan)[:, None])
