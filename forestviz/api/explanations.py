"""Explanations for scripts: `explain`, `interactions`, `predict_interval` and `rules`."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.explain.contributions import has_raw_scores, nearest_sum_note, scaled_shap
from forestviz.analysis.explain.interactions import pairs_of
from forestviz.analysis.explain.intervals import USUAL_COVERAGE, calibrate, check_coverage
from forestviz.analysis.explain.rules import MOST_RULES, Answered, Rules, fit_rules
from forestviz.api.loading import load_model
from forestviz.errors import DataError, SettingError
from forestviz.estimators import ImportedModel
from forestviz.estimators.from_rules import estimator_of_rules
from forestviz.kernels.structs import Array
from forestviz.learn.fit import Fitted
from forestviz.table.schema import Schema
from forestviz.text.messages.estimators import imported_model_has_no_ranges
from forestviz.text.messages.rules import bad_max_rules, rule_text
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class Explanation:
    """Shaped as the `Explanation` of the shap package. An axis of classes follows `classes_`."""

    values: Array  # (rows, columns), or (rows, columns, classes)
    base_values: Array  # (rows,), or (rows, classes)
    feature_names: list[str]
    note: str | None  # What is explained in the prediction's place, if the model is no sum of its trees.
    data: Array  # (rows, columns), as the trees read them: a category is its position in `schema`.
    output_names: list[str] | None  # The classes, or None for a number.
    on_raw_scores: bool  # Whether a link turns the sum into the prediction.
    schema: Schema = field(repr=False)


def explain(model: Any, X: Any) -> Explanation:
    """Exact path-dependent SHAP values of a fitted model, for each row of `X`.

    With `base_values` they sum to the prediction: the number, the probabilities of a tree or a forest, or the
    raw scores of boosting. Boosting on two classes has one score, the log odds of `classes_[1]`.
    """
    model = load_model(model)
    encoded, ensemble = model.encode(X), model.model_
    values, base = scaled_shap(ensemble, encoded, Cancel(), getattr(model, "n_jobs", None))
    base = np.tile(base, (len(values), 1))
    if ensemble.classes and values.shape[2] == len(ensemble.classes):
        values, base = model.by_class(values), model.by_class(base)
    else:
        is_reversed = bool(ensemble.classes) and model.by_class(np.arange(2))[0] == 1
        values, base = (each[..., 0] * (-1 if is_reversed else 1) for each in (values, base))
    note = nearest_sum_note(ensemble, encoded)
    return Explanation(
        values=values,
        base_values=base,
        feature_names=list(ensemble.schema.names),
        note=None if note is None else str(note),
        data=encoded,
        output_names=model.by_class(np.array(ensemble.classes, object)).tolist()
        if ensemble.classes
        else None,
        on_raw_scores=has_raw_scores(ensemble),
        schema=ensemble.schema,
    )


def interactions(model: Any, X: Any) -> pd.DataFrame:
    """Pairs of columns that act together in a fitted model, the strongest first.

    `strength` is the mean size of a pair's SHAP interaction, in the units of `explain`, on a sample of `X`.
    """
    model = load_model(model)
    encoded, names = model.encode(X), np.array(model.model_.schema.names, object)
    *_, pairs = pairs_of(model.model_, encoded, None, Cancel(), getattr(model, "n_jobs", None))
    frame = pd.DataFrame(
        {"first": names[pairs.firsts], "second": names[pairs.seconds], "strength": pairs.strengths}
    )
    frame.attrs = {"rows": pairs.n_rows}
    return frame


def predict_interval(
    model: Any, X: Any, y: Any, new: Any, coverage: float = USUAL_COVERAGE, sample_weight: Any = None
) -> Array:
    """A range for each row of `new`, of shape (rows, 2), which holds the true number that often.

    `X`, `y` and `sample_weight` are those that the model was fitted on. The ranges come from its errors on
    them, out of bag or by cross-validation, so each call may fit copies of the model up to 10 times.
    """
    check_coverage(coverage)
    model = load_model(model)
    if isinstance(model, ImportedModel):
        raise DataError(imported_model_has_no_ranges())
    training, encoded = model.training_rows(X, y, sample_weight), model.encode(new)
    calibration = calibrate(Fitted(model.model_, model.history_), training, None, Cancel())
    return calibration.at(coverage).around(encoded)


def rules(model: Any, X: Any, y: Any, max_rules: int = 8, sample_weight: Any = None) -> pd.DataFrame:
    """A few rules that imitate a fitted model, each with its `share` of the rows and its `prediction`.

    `X`, `y` and `sample_weight` are those that it was fitted on. A quarter of the rows are kept aside to give
    `attrs["fidelity"]`: the share on which the rules give the model's class, or R² against its numbers.
    """
    model = load_model(model)
    found = _fit_rules(model, X, y, max_rules, sample_weight)
    answers = [rule.answer for rule in found.rules]
    if found.model.classes:
        answers = list(model.labels_of(np.array(answers, np.intp)))
    frame = pd.DataFrame(
        {
            "rule": [rule_text(rule.terms) for rule in found.rules],
            "share": [rule.share for rule in found.rules],
            "prediction": answers,
        }
    )
    frame.attrs = {"fidelity": found.fidelity, "rows": found.n_judged}
    return frame


def rules_model(model: Any, X: Any, y: Any, max_rules: int = 8, sample_weight: Any = None) -> Any:
    """The rules that `rules` lists, as a fitted model that can predict and be exported."""
    model = load_model(model)
    return estimator_of_rules(_fit_rules(model, X, y, max_rules, sample_weight).model, model)


def _fit_rules(model: Any, X: Any, y: Any, max_rules: int, sample_weight: Any) -> Rules:
    if not isinstance(max_rules, Integral) or not 1 <= max_rules <= MOST_RULES:
        raise SettingError(bad_max_rules(MOST_RULES, repr(max_rules)))
    training = model.training_rows(X, y, sample_weight)
    predictions = model.model_.predict(training.values, getattr(model, "n_jobs", None))
    answered = Answered(training.values, model.model_.answers_of(predictions), training.weights)
    return fit_rules(training, answered, int(max_rules), Cancel())
