"""From settings to the learner that they name."""

from collections import deque
from dataclasses import replace

from forestviz.learn.adaboost import R2, Samme
from forestviz.learn.edits import edits_of
from forestviz.learn.forest import Forest
from forestviz.learn.gradient import Boosted
from forestviz.learn.model import Growing, Model, Ready
from forestviz.learn.settings import Settings
from forestviz.learn.single import SingleTree
from forestviz.learn.training import Training
from forestviz.learn.workers import Cancel


def model_class(settings: Settings) -> type[Model]:
    learners: dict[str, type[Model]] = {
        "tree": SingleTree,
        "bagging": Forest,
        "forest": Forest,
        "adaboost": Samme if settings.classify else R2,
        "gradient": Boosted,
    }
    return learners[settings.learner]


def fit_in_steps(
    training: Training, settings: Settings, cancel: Cancel, earlier: Model | None = None
) -> Growing:
    """Yield the model so far after each round, or few trees. Raises Cancelled once `cancel` is set.

    Trees of an `earlier` model are reused where they would grow the same again.
    """
    ready = _reusable_trees(earlier, training, settings.checked())
    return model_class(settings).grow(training, settings, cancel, ready)


def _reusable_trees(earlier: Model | None, training: Training, settings: Settings) -> Ready:
    if earlier is None or not earlier.is_fitted_on(training):
        return {}
    before = earlier.settings
    if replace(before, edits=settings.edits, n_estimators=settings.n_estimators) != settings:
        return {}
    edited = {edit.tree for edit in (*before.edits, *settings.edits)}
    changed = {index for index in edited if edits_of(before.edits, index) != edits_of(settings.edits, index)}
    trees = earlier.trees
    if changed and settings.is_boosted:  # Later rounds depend on earlier ones.
        trees = trees[: (min(changed) // earlier.trees_per_round + 1) * earlier.trees_per_round]
    return {index: tree for index, tree in enumerate(trees) if index not in changed}


def fit(training: Training, settings: Settings) -> Model:
    return deque(fit_in_steps(training, settings, Cancel()), maxlen=1)[0]
