"""What could be worked out about how an imported model was trained."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.bins import Bins
from forestviz.importers.recovery.rules import SplitRules
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.learn.split_scores import COUNT, WEIGHT, Score
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble


@dataclass(frozen=True, eq=False)
class RecoveredHistory:
    """Any number of threads may share one."""

    model: Ensemble
    provenance: Provenance
    training: Training
    rules: SplitRules
    knows_samples: bool = True  # Otherwise each tree saw an unknown subsample, and `sample` has every row.

    def sample(self, model: Ensemble, index: int) -> Sample:
        """What the tree at that position was grown on. `model` is the whole model or its first rounds."""
        raise NotImplementedError

    def held_weights(self, sample: Sample) -> Array:
        """By row, its weight if it had no part in that tree or an earlier one, and otherwise 0."""
        return np.zeros(len(sample.weights))

    @property
    def draws_rows(self) -> bool:
        """Whether the trees saw draws with replacement."""
        return False

    @property
    def has_out_of_bag(self) -> bool:
        return False

    @property
    def reweighs_rows(self) -> bool:
        return self.provenance.method is Method.ADABOOST

    @property
    def drops_trees(self) -> bool:
        """Whether each round was fitted without some of the earlier trees, as in DART."""
        return "dart" in (self.provenance.parameters.get(name) for name in ("booster", "boosting"))

    @property
    def is_validation(self) -> Array:
        """A mask of the rows that early stopping set aside, as far as that is known."""
        return np.zeros(len(self.training.targets), np.bool_)

    @cached_property
    def bins(self) -> Bins:
        return Bins(self.model, self.provenance, self.training)

    @cached_property
    def least_cover(self) -> float:
        """Of any leaf in the model. The leaf minimum was no more than this."""
        return min(float(tree.weight().min()) for tree in self.model.trees)

    @cached_property
    def greatest_depth(self) -> int:
        return max(tree.depth for tree in self.model.trees)

    def covers(self, score: Score, tallies: Array) -> Array:
        """What the library stores as the weight of a node that has those rows."""
        if not self.rules.uses_hessians:
            return tallies[..., WEIGHT]
        return score.curvatures(tallies) if self.provenance.method is Method.XGBOOST else tallies[..., COUNT]


def scored_targets(sample: Sample) -> Array:
    """By row, what a `Score` tallies."""
    return sample.targets if sample.hessians is None else np.column_stack([sample.targets, sample.hessians])
