"""The model in a window or a project, as a fitted estimator."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.estimators.imported import ImportedModel
from forestviz.estimators.learners import estimator_class
from forestviz.estimators.predicting import Predictor
from forestviz.estimators.threshold import decision_for
from forestviz.importers.imported import Imported
from forestviz.importers.provenance import Method, Provenance
from forestviz.kernels.structs import Array
from forestviz.learn.directions import for_labels
from forestviz.learn.fit import Fitted
from forestviz.learn.settings import Settings
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.table.schema import Kind, is_plain_number

_TRUTHS = {"False": False, "True": True}


def estimator_of(run: Run) -> Predictor:
    """It reads the columns as the table had them, and makes the window's changes to them itself."""
    dataset, recipe = run.dataset, run.as_made
    labels = labels_of(dataset) if dataset.classes else None
    estimator: Predictor
    if run.history is None or recipe is None or run.is_partly_split:
        estimator = _imported(run, labels)
    else:
        estimator = _unfitted(recipe.settings, dataset.classes, labels)
        if labels is not None and (thresholds := run.decision.by_name(dataset.classes)):
            own = dict(zip(dataset.classes, labels.tolist(), strict=True))
            estimator.set_params(threshold={own[name]: each for name, each in thresholds.items()})
        fitted = Fitted(run.model, replace(run.history, settings=recipe.settings))
        estimator._adopt(fitted, dataset.training, np.ones(dataset.n_training, np.bool_), labels)
    source = dataset.source
    estimator.feature_names_in_ = np.array(dataset.schema.names, object)
    estimator._has_names = True
    estimator._form = source.form(dataset.schema, dataset.training.values)
    estimator._target_form = source.form_of(dataset.task.target)
    return estimator


def decision_of(threshold: Any, dataset: Dataset) -> Decision:
    """What an unfitted classifier's parameter comes to on the window's table."""
    return decision_for(threshold, labels_of(dataset)) if dataset.classes else NO_DECISION


def _imported(run: Run, labels: Array | None) -> Predictor:
    provenance = run.provenance or Provenance(Method.FORESTVIZ, run.dataset.source.name)
    return ImportedModel.of(
        Imported(run.model, provenance, labels=None if labels is None else tuple(labels.tolist()))
    )


def _unfitted(settings: Settings, classes: tuple[str, ...], labels: Array | None) -> Predictor:
    estimator = estimator_class(settings.traits.special_case_of or settings.learner, settings.classify)()
    parameters = {name: getattr(settings, name) for name in estimator.get_params() if hasattr(settings, name)}
    if labels is not None and isinstance(settings.class_weight, tuple):
        by_name = dict(zip(classes, labels.tolist(), strict=True))
        parameters["class_weight"] = {by_name.get(name, name): each for name, each in settings.class_weight}
    if constraints := for_labels(settings.monotonic_cst, classes, labels):
        parameters["monotonic_cst"] = dict(constraints)
    estimator.set_params(**parameters)
    return estimator


def labels_of(dataset: Dataset) -> Array:
    """The classes as the table had them, in the trees' order. The window knows them only as text."""
    source, target, classes = dataset.source, dataset.task.target, dataset.classes
    if Kind.NUMBER in (source.kind_as_read(target), source.traits[target].kind):
        numbers = pd.to_numeric(pd.Series(classes), errors="coerce")
        if numbers.notna().all():
            dtype = source.as_read.get(target, source.frame[target]).dtype
            return np.asarray(numbers.astype(dtype) if is_plain_number(dtype) else numbers)
    # A file's True is text to `read_table`. A DataFrame's was almost surely a boolean.
    if source.origin is None and set(classes) <= _TRUTHS.keys():
        return np.array([_TRUTHS[name] for name in classes])
    return np.array(classes, object)
