"""From settings to the learner that they name."""

from collections import deque

from forestviz.learn.adaboost import R2, Samme
from forestviz.learn.forest import Forest
from forestviz.learn.gradient import Boosted
from forestviz.learn.model import Growing, Model
from forestviz.learn.settings import Settings
from forestviz.learn.single import SingleTree
from forestviz.learn.training import Training
from forestviz.learn.workers import Cancel


def fit_in_steps(training: Training, settings: Settings, cancel: Cancel) -> Growing:
    """Yield the model so far after each tree or round. Raises Cancelled once `cancel` is set."""
    learners: dict[str, type[Model]] = {
        "tree": SingleTree,
        "bagging": Forest,
        "forest": Forest,
        "adaboost": Samme if settings.classify else R2,
        "gradient": Boosted,
    }
    return learners[settings.learner].grow(training, settings.checked(), cancel)


def fit(training: Training, settings: Settings) -> Model:
    return deque(fit_in_steps(training, settings, Cancel()), maxlen=1)[0]
