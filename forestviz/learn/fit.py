"""From settings to a fitted model, by the learner that they name."""

from collections import deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from forestviz.learn.builder import Builder
from forestviz.learn.edits import edits_of
from forestviz.learn.history import History
from forestviz.learn.learner import Learner, Observer, learner_for
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel


class Fitted(NamedTuple):
    model: Ensemble
    history: History


def fit_in_steps(
    training: Training,
    settings: Settings,
    cancel: Cancel,
    earlier: Fitted | None = None,
    observer: Observer | None = None,
) -> Generator[Fitted, None, None]:
    """Yield the model so far after each round, or few trees. Raises Cancelled once `cancel` is set.

    Trees of an `earlier` model are reused where they would grow the same again.
    """
    learner = learner_for(training, settings.checked())
    if earlier is not None:
        _reuse(learner, *earlier)
    learner.observer = observer
    with closing(learner.grow(Builder(learner.training, settings, cancel, observer is not None))) as models:
        for model in models:
            yield Fitted(model, History.of(learner))


def _reuse(learner: Learner, model: Ensemble, history: History) -> None:
    before, settings = history.settings, learner.settings
    is_alike = replace(before, edits=settings.edits, n_estimators=settings.n_estimators) == settings
    if not is_alike or not history.is_of(model, learner.given):
        return
    edited = {edit.tree for edit in (*before.edits, *settings.edits)}
    changed = {index for index in edited if edits_of(before.edits, index) != edits_of(settings.edits, index)}
    if changed and settings.is_boosted:  # Later rounds depend on earlier ones.
        model = model.first(min(changed) // model.trees_per_round + 1)
    learner.reusable = {index: tree for index, tree in enumerate(model.trees) if index not in changed}
    for index in edited & learner.reusable.keys():
        learner.refused_edits[index] = tuple(each for each in history.refused_edits if each[0].tree == index)


def fit(training: Training, settings: Settings) -> Fitted:
    return deque(fit_in_steps(training, settings, Cancel()), maxlen=1)[0]
