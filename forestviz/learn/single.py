"""One tree."""

from dataclasses import dataclass

import numpy as np

from forestviz.kernels.records import TIE
from forestviz.learn.builder import Builder
from forestviz.learn.draws import Sample
from forestviz.learn.metrics import ERROR, mean_losses
from forestviz.learn.model import Growing, Model
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.workers import Cancel
from forestviz.table.wording import number_text

COST_STEPS = 60


@dataclass(frozen=True, eq=False)
class SingleTree(Model):
    ccp_alpha: float = 0.0  # As set, or as chosen.

    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel) -> Growing:
        empty = cls(settings, training.schema, training.classes)
        tree = Builder(training, settings, cancel).build(empty.sample(0, training), 0)
        if not isinstance(settings.ccp_alpha, str):
            yield cls(settings, training.schema, training.classes, ccp_alpha=settings.ccp_alpha).adding(tree)
            return

        weights = training.split_weights(settings)[1]
        values, targets, weights = (
            each[weights > 0] for each in (training.values, training.targets, weights)
        )
        costs = collapse_costs(tree)
        steps, errors = cost_steps(tree, costs, COST_STEPS), []
        for step in steps:
            cancel.check()
            predictions = prune_by_cost(tree, step, costs).predict(values)
            errors.append(mean_losses(predictions, targets, weights, settings.classify)[ERROR])
        best = np.nan_to_num(errors) <= np.nan_to_num(errors).min() * (1 + TIE)
        alpha = float(steps[best][-1])  # The smallest of the best trees.
        note = f"The validation rows chose a cost per leaf of {number_text(alpha, 3)}."
        chosen = cls(settings, training.schema, training.classes, note=note, ccp_alpha=alpha)
        yield chosen.adding(prune_by_cost(tree, alpha, costs))

    def sample(self, index: int, training: Training) -> Sample:
        weights = training.split_weights(self.settings)[0]
        return Sample(np.sign(weights), weights, training.targets)
