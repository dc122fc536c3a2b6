"""`forestviz.tune`."""

import math
import time
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import pandas as pd
from sklearn.base import is_classifier

from forestviz.analysis.compile_helpers import is_warm, warm_up
from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.labels import labels_of
from forestviz.analysis.scoring.choice import ranking_score
from forestviz.analysis.scoring.scores import scores_for
from forestviz.analysis.tuning.budget import SECONDS, fit_until
from forestviz.analysis.tuning.proposals import KEPT
from forestviz.analysis.tuning.search import Search, search
from forestviz.errors import DataError, SettingError
from forestviz.estimators import estimator_class
from forestviz.estimators.fitting import Estimator
from forestviz.estimators.inputs import as_frame, as_series, check_aligned, targets_and_weights
from forestviz.learn.directions import for_labels
from forestviz.learn.settings import Settings
from forestviz.table.frames import text_labels, to_pandas
from forestviz.table.roles import Task, Trait
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.messages import tuning as messages
from forestviz.workers import Cancel

_LATEST_END = 1.1  # Of the budget, for a final fit that is slower than its trial foretold.


def tune(
    X: Any,
    y: Any,
    seconds: float = SECONDS,
    classify: bool | None = None,
    random_state: Any = 0,
    *,
    model: Any = None,
    score: str | None = None,
    sample_weight: Any = None,
    held_by: Any = None,
) -> Estimator:
    """Search learners and settings for about that many seconds, and return the best, fitted on all the rows.

    `model` is one of forestviz's estimators, and is the one to beat. Its weights and constraints are kept.
    `score` is a key such as "auc" or "mae". `held_by` is a column's name, or a value for each row: the folds
    keep its groups together, or follow its dates. The result's `trials_` lists what was tried.
    The trials run on threads, or on the backend of `joblib.parallel_config`.
    """
    if not isinstance(seconds, Real) or not 0 < float(seconds) < math.inf:
        raise SettingError(messages.bad_seconds(seconds))
    classify = _task_of(model, classify)
    if not is_warm():  # Nothing can be fitted before this, so it is outside the budget.
        warm_up(Cancel())
    clock = time.perf_counter
    started = clock()
    dataset = _dataset_of(X, y, classify, sample_weight, held_by)
    classify = dataset.task.classify
    keys = [each.key for each in scores_for(classify)]
    if score is not None and score not in keys:
        raise SettingError(messages.bad_score(score, keys))
    model = estimator_class("forest", classify)() if model is None else model
    given = model.get_params()
    current = type(model)(**given | {"random_state": random_state}).to_settings(dataset.schema.names)
    if classify:
        constraints = for_labels(current.monotonic_cst, dataset.classes, labels_of(dataset))
        current = replace(current, monotonic_cst=constraints)

    # The final fit has to read the table too, which takes under half as long as preparing it did.
    left = max(seconds - 1.5 * (clock() - started), seconds / 10)
    cancel = Cancel()
    try:
        *_, found = search(dataset, current, ranking_score(dataset, score or ""), left, cancel, False, clock)
    finally:
        cancel.set()  # After Ctrl+C, the threads must stop too.

    best = _unfitted(found.best.settings, given)
    best.fit_by(partial(fit_until, started + seconds * _LATEST_END, clock), X, y, sample_weight)
    if "n_estimators" in best.get_params():
        best.set_params(n_estimators=best.history_.settings.n_estimators)
    best.trials_ = _trials_table(found)
    return best


def _task_of(model: Any, classify: bool | None) -> bool | None:
    if model is None:
        return classify
    if not isinstance(model, Estimator):
        raise SettingError(messages.not_our_estimator(type(model).__name__))
    if classify is not None and classify != is_classifier(model):
        raise SettingError(messages.model_of_other_task(type(model).__name__))
    return bool(is_classifier(model))


def _dataset_of(X: Any, y: Any, classify: bool | None, sample_weight: Any, held_by: Any) -> Dataset:
    """As for an estimator, every column of X is a feature. No row is held out."""
    check_aligned(X=X, y=y, sample_weight=sample_weight, held_by=held_by)
    reader = estimator_class("forest", True)()
    frame = as_frame(to_pandas(X), reader)
    targets, weights = targets_and_weights(len(frame), y, sample_weight, reader)
    frame = frame.set_axis(text_labels(frame), axis="columns").reset_index(drop=True)

    def add(name: str, values: pd.Series) -> str:
        while name in frame:
            name += "_"
        frame[name] = values.reset_index(drop=True)
        return name

    target = add("y", targets)
    weight = None if sample_weight is None else add("sample_weight", pd.Series(weights))
    ignored = set()
    if not isinstance(held_by, str | None):
        groups = as_series(held_by)
        if len(groups) != len(frame):
            raise DataError(messages.held_by_count_differs(len(groups), len(frame)))
        held_by = add("held_by", groups)
        ignored.add(held_by)
    source = Source.of("X", frame)
    classify = _classifies(source.traits[target], classify)
    return prepare(source, Task(target, classify, frozenset(ignored), 0.0, weight, held_by, test_rows=()))


def _classifies(target: Trait, asked: bool | None) -> bool:
    """As in the window, except that scikit-learn's classifiers take no fractions for classes."""
    has_fractions = target.kind is Kind.NUMBER and not target.is_whole
    if asked and has_fractions:
        raise DataError(messages.fractions_as_classes())
    return target.is_classes and not has_fractions if asked is None else bool(asked)


def _unfitted(settings: Settings, given: dict[str, Any]) -> Estimator:
    """What is kept of the user's parameters stays in the form in which it was given."""
    estimator = estimator_class(settings.learner, settings.classify)()
    kept = {name: given[name] for name in (*KEPT, "threshold") if name in given}
    parameters = {name: getattr(settings, name) for name in settings.offered()} | kept
    estimator.set_params(
        **{name: each for name, each in parameters.items() if name in estimator.get_params()}
    )
    return estimator


def _trials_table(found: Search) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "model": settings_text(trial.settings),
            found.score.key: trial.value,
            "leaves": round(trial.n_leaves),
            "seconds": trial.seconds,
            "chosen": trial is found.best,
        }
        for trial in found.trials
    )
