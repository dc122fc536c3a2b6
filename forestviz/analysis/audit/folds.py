"""Which of a node's rows judge a split, and which rows it is fitted on meanwhile."""

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.node_context import NodeContext
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.sampling import deal_folds, key_for
from forestviz.model.split import Split

N_FOLDS = 5


class Folds:
    """Held-out rows are the one fold that judges. Without any, the node's own rows take turns."""

    def __init__(self, context: NodeContext, everyone: NodeSamples) -> None:
        self.context, self._everyone, self._targets = context, everyone, context.all_targets[everyone.rows]
        self.is_crossed = len(everyone.rows) == len(context.samples.rows)
        if self.is_crossed:
            # The model's seed has no part in this, so that it cannot change a verdict on the same rows.
            strata = self._targets if context.score.n_classes else np.zeros(len(self._targets))
            copies = context.training.copies.among(everyone.rows)
            self.numbers = deal_folds(key_for(0, "folds"), strata, copies, N_FOLDS)
            self._others = 1 - np.eye(N_FOLDS)
        else:
            self.numbers, self._others = (
                np.logical_not(np.asarray(everyone.is_held)).astype(np.intp),
                np.array([[0.0, 1.0]]),
            )
        self.judging_weights = everyone.weights[self.numbers < len(self._others)]
        self._scale = (
            1 / self.judging_weights.sum() if len(context.samples.rows) > self.is_crossed else np.nan
        )

    def values(self, feature: int) -> Array:
        return np.asarray(self.context.training.values[:, feature][self._everyone.rows])

    def tally(self, groups: Array, n_groups: int) -> tuple[Array, Array]:
        """Tallies by judging fold and group: of the rows fitted on, and of the fold's own."""
        n_judging, n_folds = self._others.shape
        cells = self.numbers * n_groups + groups
        by_fold = self.context.score.tally(cells, n_folds * n_groups, self._targets, self._everyone.weights)
        by_fold = by_fold.reshape(n_folds, n_groups, -1)
        return np.einsum("jf,fgs->jgs", self._others, by_fold), by_fold[:n_judging]

    def gains(self, fitted: Array, held_out_sums: Array, feature: int) -> Array:
        """Each fold's part of the held-out gain, along the first axis."""
        one_row = self.context.weight / max(len(self.context.targets), 1)
        return (
            self.context.score_of(feature).drop(fitted, held_out_sums, one_row)
            * self._scale
            * self.context.gain_unit
        )

    def judge(self, split: Split) -> Array:
        # A row that takes no one branch is predicted as the node predicts, and so gains nothing.
        branches = np.maximum(split.branches(self.values(split.feature)) + 1, 0)
        fitted, held_out_sums = self.tally(branches, split.n_children + 1)
        return self.gains(fitted[:, 1:], held_out_sums[:, 1:], split.feature)
