"""One tree."""

from dataclasses import dataclass, replace

import numpy as np

from forestviz.kernels.structs import TIE, Array
from forestviz.learn.builder import Builder
from forestviz.learn.editing import apply_edits, build
from forestviz.learn.metrics import ERROR, mean_losses
from forestviz.learn.model import Growing, Model, Ready
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel
from forestviz.text.figures import number_text

COST_STEPS = 60


@dataclass(frozen=True, eq=False)
class SingleTree(Model):
    ccp_alpha: float = 0.0  # As set, or as chosen.

    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel, ready: Ready) -> Growing:
        model = cls.empty(training, settings)
        builder, sample = Builder(training, settings, cancel), model.sample(0, training)
        if not isinstance(settings.ccp_alpha, str):
            yield replace(model, ccp_alpha=settings.ccp_alpha).adding(
                ready.get(0) or build(builder, sample, 0)
            )
            return

        # The cost is chosen before any edit, so that an edit cannot prune other branches differently.
        plan = builder.plan(sample, 0)
        tree = builder.grow(plan, plan.root)
        costs = collapse_costs(tree)
        alpha = _choose_cost(tree, costs, training, settings, cancel)
        note = f"The validation rows chose a cost per leaf of {number_text(alpha, 3)}."
        tree = ready.get(0) or apply_edits(plan, prune_by_cost(tree, alpha, costs), 0, alpha)
        yield replace(model, note=note, ccp_alpha=alpha).adding(tree)

    def sample(self, index: int, training: Training) -> Sample:
        weights = training.split_weights(self.settings)[0]
        return Sample.each_once(weights, training.targets)


def _choose_cost(tree: Tree, costs: Array, training: Training, settings: Settings, cancel: Cancel) -> float:
    weights = training.split_weights(settings)[1]
    values, targets, weights = (each[weights > 0] for each in (training.values, training.targets, weights))
    steps, errors = cost_steps(tree, costs, COST_STEPS), []
    for step in steps:
        cancel.check()
        predictions = prune_by_cost(tree, step, costs).predict(values)
        errors.append(mean_losses(predictions, targets, weights, settings.classify)[ERROR])
    best = np.nan_to_num(errors) <= np.nan_to_num(errors).min() * (1 + TIE)
    return float(steps[best][-1])  # The smallest of the best trees.
