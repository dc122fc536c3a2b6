"""What the estimators that learn have in common. Their parameters come from the declared settings."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets

from forestviz.errors import DataError
from forestviz.estimators.constraints import as_setting
from forestviz.estimators.inputs import as_frame, check_aligned, targets_and_weights, usable_rows
from forestviz.estimators.predicting import Classifier, Predictor
from forestviz.estimators.threshold import MEANING, decision_for
from forestviz.kernels.structs import Array
from forestviz.learn.directions import for_labels
from forestviz.learn.fit import Fitted, fit
from forestviz.learn.history import History
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.traits import Traits
from forestviz.model.decision import NO_DECISION
from forestviz.table.conventions import Conventions
from forestviz.table.form import Form
from forestviz.table.frames import to_pandas
from forestviz.table.schema import Schema, levels_of, spell
from forestviz.text.messages import estimators as messages
from forestviz.text.messages.edits import not_applied


class Estimator(Predictor):
    _defaults: ClassVar[Settings]
    _extras: ClassVar[dict[str, Any]] = {}
    history_: History
    trials_: pd.DataFrame  # Only `tune` sets it.

    def __init_subclass__(cls, learner: str = "", **options: Any) -> None:
        if learner:
            cls._defaults = Settings.defaults(learner, issubclass(cls, Classifier))
            cls._declare_parameters()
        super().__init_subclass__(**options)

    @classmethod
    def _declare_parameters(cls) -> None:
        offered = cls._defaults.offered()
        defaults = {name: getattr(cls._defaults, name) for name in (*offered, "edits")}
        defaults |= {"random_state": None} | cls._extras
        if cls._defaults.classify:
            defaults["threshold"] = None
        parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        for name in sorted(defaults, key=lambda name: name != "n_estimators"):
            kind = parameters[0].kind if name == "n_estimators" else inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=defaults[name]))
        signature = inspect.Signature(parameters)

        def __init__(self: Estimator, *arguments: Any, **keywords: Any) -> None:
            given = signature.bind(self, *arguments, **keywords).arguments
            for name, default in defaults.items():
                setattr(self, name, given.get(name, default))

        __init__.__signature__ = signature  # type: ignore[attr-defined]
        cls.__init__ = __init__  # type: ignore[assignment, method-assign]
        lines = [
            f"{name} : default={defaults[name]!r}\n    {each.english_meaning}"
            for name, each in offered.items()
        ]
        lines.append("edits : default=()\n    A list of `Edit`s, which force splits or leaves on the trees.")
        if cls._defaults.classify:
            lines.append(MEANING)
        cls.__doc__ = "\n".join([cls.__doc__ or "", "", "Parameters", "----------", *lines])

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier forestviz lacks the newer parameters, and the places of its classes."""
        super().__setstate__(type(self)().get_params() | state)
        if "classes_" in state and "_places" not in state:
            places = {spell(label): place for place, label in enumerate(self.classes_)}
            self._places = np.array([places[name] for name in self.model_.classes])

    @property
    def _traits(self) -> Traits:
        return self._defaults.traits

    def to_settings(self, columns: Sequence[str] | None = None) -> Settings:
        """The checked settings. A seed is drawn if `random_state` is None or a RandomState.

        `columns` are those that a list of constraints refers to.
        """
        given = {name: getattr(self, name) for name in (*self._defaults.offered(), "edits")}
        if isinstance(given["edits"], list | None):
            given["edits"] = tuple(given["edits"] or ())
        if isinstance(given["random_state"], np.random.RandomState | None):
            given["random_state"] = int(check_random_state(given["random_state"]).randint(2**31 - 1))
        if isinstance(given.get("class_weight"), Mapping):
            given["class_weight"] = tuple(
                (spell(label), weight) for label, weight in given["class_weight"].items()
            )
        given["monotonic_cst"] = as_setting(given["monotonic_cst"], columns)
        return replace(self._defaults, **given).checked()

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows that have a target and a weight. `n_rows_left_out_` counts the others."""
        return self.fit_by(fit, X, y, sample_weight)

    def fit_by(
        self, learn: Callable[[Training, Settings], Fitted], X: Any, y: Any, sample_weight: Any
    ) -> Self:
        """As `fit`, with another function to grow the model."""
        for stale in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, stale)
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        X = to_pandas(X)
        training, kept, labels = self._read_rows(X, y, sample_weight)
        settings = self.to_settings(training.schema.names)
        settings = replace(
            settings, monotonic_cst=for_labels(settings.monotonic_cst, training.classes, labels)
        )
        decision = NO_DECISION if labels is None else decision_for(self.threshold, labels)
        is_frame = isinstance(X, pd.DataFrame)
        form = Form.of(training.schema, training.values, Conventions.attached_to(X) if is_frame else None)
        model, history = learn(training, settings)
        fitted = Fitted(replace(model, decision=decision), history)
        if is_frame and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(X.columns, object)
        self._has_names = is_frame
        self._form = form
        self._target_form = None
        self._adopt(fitted, training, kept, labels)
        for edit, reason in self.dormant_edits_:
            warnings.warn(not_applied(repr(edit), reason), stacklevel=2)
        return self

    def _read_rows(self, X: Any, y: Any, sample_weight: Any) -> tuple[Training, Array, Array | None]:
        """The rows to learn from, a mask of which they are, and the classes in the trees' order."""
        frame = as_frame(X, self)
        y, weights = targets_and_weights(len(frame), y, sample_weight, self)
        targets, labels = _find_classes(y) if self._defaults.classify else (self._encode_targets(y), None)
        kept = usable_rows(targets, weights)
        frame = frame if kept.all() else frame[kept]
        schema = Schema.of(frame)
        classes = () if labels is None else tuple(map(spell, labels))
        training = Training(schema, partial(schema.encode, frame), targets[kept], weights[kept], classes)
        return training, kept, labels

    def _adopt(self, fitted: Fitted, training: Training, kept: Array, labels: Array | None) -> None:
        """Set the attributes of a fitted estimator."""
        self.model_, self.history_ = fitted
        if labels is not None:
            self._set_classes(labels, np.argsort(labels))
        self.n_features_in_, self.n_rows_left_out_ = len(training.schema), int((~kept).sum())
        self.dormant_edits_ = [
            (each.edit, each.explanation) for each in self.history_.dormant_edits(self.model_)
        ]
        self._describe_fit(training, kept)

    def _describe_fit(self, training: Training, kept: Array) -> None:
        """Set the attributes that only some learners have."""

    def training_rows(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        """What `fit` learned from, given the same arguments again. The model keeps only a checksum of it."""
        training = super().training_rows(X, y, sample_weight)
        if not self.history_.is_of(self.model_, training):
            raise DataError(messages.not_the_training_rows())
        return training


def _find_classes(y: pd.Series) -> tuple[Array, Array]:
    """Each row's position among the classes, and the classes in the trees' order."""
    codes, distinct = pd.factorize(y)
    labels = np.asarray(distinct.tolist() if distinct.dtype == object else distinct)
    labels = np.asarray(distinct, object) if labels.dtype.kind == "U" else labels
    if labels.dtype.kind == "f":
        check_classification_targets(check_array(labels, ensure_2d=False, input_name="y"))
    try:
        order = np.argsort(labels)
    except TypeError as error:
        raise DataError(messages.classes_not_sortable()) from error
    if isinstance(y.dtype, pd.CategoricalDtype):
        # Ties and draws depend on the order of the classes, so it must be the window's.
        places = {level: place for place, level in enumerate(levels_of(y))}
        order = np.argsort([places[spell(label)] for label in distinct.tolist()])
    return np.append(np.argsort(order), np.nan)[codes], labels[order]
