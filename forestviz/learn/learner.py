"""What every learner has in common, and the one list of them."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from typing import ClassVar, TypeVar

from forestviz.kernels.structs import Array
from forestviz.learn.builder import Builder
from forestviz.learn.editing import apply_edits
from forestviz.learn.edits import RefusedEdits
from forestviz.learn.pruning import prune_by_cost
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.traits import TRAITS, Traits
from forestviz.model.combiners import Combiner, Mean
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.text.facts import Fact

Growing = Generator[Ensemble, None, None]
# Is told a tree's position, the tree, its sample, and by training row the leaf of each row that had weight.
Observer = Callable[[int, Tree, Sample, Array], None]


class Learner:
    """One way to learn, on one set of rows. A subclass needs only its `traits`, and `sample`."""

    traits: ClassVar[Traits]

    def __init__(self, training: Training, settings: Settings) -> None:
        self.given = training
        self.training = training.as_learned(settings)
        self.settings = settings
        # By position, earlier trees that would only grow the same again.
        self.reusable: Mapping[int, Tree] = {}
        # Called on the thread that grew a tree, if the builder knows its leaves.
        self.observer: Observer | None = None
        # What a fit finds out besides the trees. `History` describes each.
        self.refused_edits: dict[int, RefusedEdits] = {}
        self.note: Fact | None = None
        self.round_errors: tuple[float, ...] = ()
        self.ccp_alpha = 0.0

    def sample(self, model: Ensemble, index: int) -> Sample:
        """What the tree at that position is grown on. It is replayed, so it must never vary."""
        raise NotImplementedError

    def combiner(self) -> Combiner:
        return Mean()

    def grow(self, builder: Builder) -> Growing:
        """Fit, yielding the model so far after each round, or each few trees."""
        model = self.empty()
        for index in range(self.settings.n_estimators):
            model = model.adding(self.build(builder, self.sample(model, index), index))
            yield model

    def empty(self) -> Ensemble:
        combiner = self.combiner()
        if self.training is not self.given:
            combiner = replace(combiner, logarithm=self.given.logarithm)
        return Ensemble(self.training.schema, self.training.classes, combiner)

    def build(self, builder: Builder, sample: Sample, index: int) -> Tree:
        """The tree at that position: grown, pruned and edited according to the settings."""
        if index in self.reusable:
            return self.reusable[index]
        plan, alpha = builder.plan(sample, index), float(self.settings.ccp_alpha)
        tree = prune_by_cost(builder.grow(plan, plan.root), alpha)
        tree, self.refused_edits[index] = apply_edits(plan, tree, index, alpha)
        if self.observer is not None and builder.knows_leaves(tree):
            self.observer(index, tree, sample, builder.last_leaves())
        return tree


LEARNERS: dict[str, type[Learner]] = {}
SomeLearner = TypeVar("SomeLearner", bound=type[Learner])


def register(learner: SomeLearner) -> SomeLearner:
    """Offer a learner in the window, in projects and in scripts."""
    LEARNERS[learner.traits.name] = learner
    TRAITS[learner.traits.name] = learner.traits
    return learner


def learner_for(training: Training, settings: Settings) -> Learner:
    return LEARNERS[settings.learner](training, settings)
