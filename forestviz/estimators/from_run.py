"""The model in a window or a project, as a fitted estimator."""

from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.labels import labels_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.standalone import StandaloneModel
from forestviz.estimators.imported import ImportedModel
from forestviz.estimators.learners import estimator_class
from forestviz.estimators.predicting import Predictor
from forestviz.estimators.threshold import decision_for
from forestviz.importers.imported import Imported
from forestviz.kernels.structs import Array
from forestviz.learn.directions import for_labels
from forestviz.learn.fit import Fitted
from forestviz.learn.settings import Settings
from forestviz.model.decision import NO_DECISION, Decision


def estimator_of(run: Run) -> Predictor:
    """It reads the columns as the table had them, and makes the window's changes to them itself."""
    dataset, recipe, standalone = run.dataset, run.as_made, StandaloneModel.of(run)
    if run.history is None or recipe is None or run.is_partly_split:
        return standalone_estimator(standalone)
    labels = labels_of(dataset) if dataset.classes else None
    estimator = _unfitted(recipe.settings, dataset.classes, labels)
    if labels is not None and (thresholds := run.decision.by_name(dataset.classes)):
        own = dict(zip(dataset.classes, labels.tolist(), strict=True))
        estimator.set_params(threshold={own[name]: each for name, each in thresholds.items()})
    fitted = Fitted(run.model, replace(run.history, settings=recipe.settings))
    estimator._adopt(fitted, dataset.training, np.ones(dataset.n_training, np.bool_), labels)
    return _with_forms(estimator, standalone)


def standalone_estimator(standalone: StandaloneModel) -> Predictor:
    imported = Imported(standalone.model, standalone.provenance, labels=standalone.labels or None)
    return _with_forms(ImportedModel.of(imported), standalone)


def _with_forms(estimator: Predictor, standalone: StandaloneModel) -> Predictor:
    estimator.feature_names_in_ = np.array(standalone.model.schema.names, object)
    estimator._has_names = True
    estimator._form, estimator._target_form = standalone.form, standalone.target_form
    return estimator


def decision_of(threshold: Any, dataset: Dataset) -> Decision:
    """What an unfitted classifier's parameter comes to on the window's table."""
    return decision_for(threshold, labels_of(dataset)) if dataset.classes else NO_DECISION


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
