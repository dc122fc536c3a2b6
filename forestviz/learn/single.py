"""One tree."""

import numpy as np

from forestviz.kernels.structs import TIE, Array
from forestviz.learn.builder import Builder
from forestviz.learn.editing import apply_edits
from forestviz.learn.learner import Growing, Learner
from forestviz.learn.metrics import ERROR, mean_losses
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.traits import Traits
from forestviz.model.combiners import Combiner, OneTree
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.text.language import translatable
from forestviz.text.messages.training import cost_per_leaf_chosen
from forestviz.workers import Cancel

COST_STEPS = 60


class SingleTree(Learner):
    traits = Traits("tree", translatable("Single tree"), is_single=True, estimator="DecisionTree")

    def sample(self, model: Ensemble, index: int) -> Sample:
        return Sample.each_once(self.training.split_weights(self.settings)[0], self.training.targets)

    def combiner(self) -> Combiner:
        return OneTree()

    def grow(self, builder: Builder) -> Growing:
        model = self.empty()
        sample = self.sample(model, 0)
        if not isinstance(self.settings.ccp_alpha, str):
            self.ccp_alpha = self.settings.ccp_alpha
            yield model.adding(self.build(builder, sample, 0))
            return

        # The cost is chosen before any edit, so that an edit cannot prune other branches differently.
        plan = builder.plan(sample, 0)
        tree = builder.grow(plan, plan.root)
        costs = collapse_costs(tree)
        alpha = self.ccp_alpha = _choose_cost(tree, costs, self.training, self.settings, builder.cancel)
        self.note = cost_per_leaf_chosen(alpha)
        if 0 in self.reusable:
            tree = self.reusable[0]
        else:
            tree, self.refused_edits[0] = apply_edits(plan, prune_by_cost(tree, alpha, costs), 0, alpha)
        yield model.adding(tree)


def _choose_cost(tree: Tree, costs: Array, training: Training, settings: Settings, cancel: Cancel) -> float:
    weights = training.split_weights(settings)[1]
    values, targets, weights = (each[weights > 0] for each in (training.values, training.targets, weights))
    steps = cost_steps(tree, costs, COST_STEPS)
    errors = []
    for step in steps:
        cancel.check()
        predictions = prune_by_cost(tree, step, costs).predict(values)
        errors.append(mean_losses(predictions, targets, weights, settings.classify)[ERROR])
    best = np.nan_to_num(errors) <= np.nan_to_num(errors).min() * (1 + TIE)
    return float(steps[best][-1])  # The smallest of the best trees.
