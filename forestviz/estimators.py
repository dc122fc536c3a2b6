"""The scikit-learn face of `learn`. Each estimator's parameters come from the declaration of the settings.

The errors that are worded here stay in English, because scikit-learn's checks look for those words.
"""

import inspect
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.fit import fit
from forestviz.learn.history import History
from forestviz.learn.out_of_bag import predict_out_of_bag
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training, check_weights
from forestviz.model.arrays import likeliest
from forestviz.model.ensemble import Ensemble
from forestviz.model.impurity_importance import impurity_importance
from forestviz.model.tree import Tree
from forestviz.table.conventions import Conventions
from forestviz.table.data_warnings import warn_of
from forestviz.table.form import Conformed, Form
from forestviz.table.frames import to_pandas
from forestviz.table.schema import Column, Kind, Schema, levels_of, spell
from forestviz.text.messages import estimators as messages
from forestviz.text.messages.edits import not_applied
from forestviz.text.messages.settings import bad_oob_score, oob_score_without_bootstrap
from forestviz.workers import Cancel


class _Estimator(BaseEstimator):
    _defaults: ClassVar[Settings]
    _extras: ClassVar[dict[str, Any]] = {}
    model_: Ensemble
    history_: History

    def __init_subclass__(cls, learner: str = "", **options: Any) -> None:
        if learner:
            cls._defaults = Settings.defaults(learner, issubclass(cls, ClassifierMixin))
            cls._declare_parameters()
        super().__init_subclass__(**options)

    @classmethod
    def _declare_parameters(cls) -> None:
        offered = cls._defaults.offered()
        defaults = {name: getattr(cls._defaults, name) for name in (*offered, "edits")}
        defaults |= {"random_state": None} | cls._extras
        parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        for name in sorted(defaults, key=lambda name: name != "n_estimators"):
            kind = parameters[0].kind if name == "n_estimators" else inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=defaults[name]))
        signature = inspect.Signature(parameters)

        def __init__(self: _Estimator, *arguments: Any, **keywords: Any) -> None:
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
        cls.__doc__ = "\n".join([cls.__doc__ or "", "", "Parameters", "----------", *lines])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def to_settings(self) -> Settings:
        """The checked settings. A seed is drawn if `random_state` is None or a RandomState."""
        given = {name: getattr(self, name) for name in (*self._defaults.offered(), "edits")}
        if isinstance(given["edits"], list | None):
            given["edits"] = tuple(given["edits"] or ())
        if isinstance(given["random_state"], np.random.RandomState | None):
            given["random_state"] = int(check_random_state(given["random_state"]).randint(2**31 - 1))
        if isinstance(given.get("class_weight"), Mapping):
            given["class_weight"] = tuple(
                (spell(label), weight) for label, weight in given["class_weight"].items()
            )
        return replace(self._defaults, **given).checked()

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the rows that have a target and a weight. `n_rows_left_out_` counts the others."""
        settings = self.to_settings()
        for stale in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, stale)
        _check_aligned(X=X, y=y, sample_weight=sample_weight)
        X = to_pandas(X)
        training, kept, labels = self._read_rows(X, y, sample_weight)
        if labels is not None:
            self.classes_, self.n_classes_ = np.sort(labels), len(labels)
        self.n_features_in_, self.n_rows_left_out_ = len(training.schema), int((~kept).sum())
        if isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns):
            self.feature_names_in_ = np.array(X.columns, object)
        self._has_names = isinstance(X, pd.DataFrame)
        conventions = Conventions.attached_to(X) if self._has_names else None
        self._form = Form.of(training.schema, training.values, conventions)
        self.model_, self.history_ = fit(training, settings)
        self._describe_fit(training, kept)
        self.dormant_edits_ = [
            (each.edit, each.explanation) for each in self.history_.dormant_edits(self.model_)
        ]
        for edit, reason in self.dormant_edits_:
            warnings.warn(not_applied(repr(edit), reason), stacklevel=2)
        return self

    def training_rows(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        """What `fit` learned from, given the same arguments again. The model keeps only a checksum of it."""
        check_is_fitted(self)
        _check_aligned(X=X, y=y, sample_weight=sample_weight)
        training = self._read_rows(to_pandas(X), y, sample_weight)[0]
        if not self.history_.is_of(self.model_, training):
            raise DataError(messages.not_the_training_rows())
        return training

    def _read_rows(self, X: Any, y: Any, sample_weight: Any) -> tuple[Training, Array, Array | None]:
        """The rows to learn from, a mask of which they are, and the classes in the trees' order."""
        frame = _as_frame(X, self)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = _as_series(y, warn=True)
        weights = np.ones(len(y)) if sample_weight is None else check_weights(sample_weight, "sample_weight")
        if not len(frame) == len(y) == len(weights):
            raise DataError(messages.lengths_differ(len(frame), len(y), len(weights)))
        if y.isna().all():
            raise DataError("Input y contains NaN in every row, so there is nothing to learn from.")
        targets, labels = self._encode_targets(y)
        kept = ~np.isnan(targets) & (weights > 0)
        if not kept.any():
            raise DataError(messages.targets_without_weight())
        if self.__sklearn_is_fitted__():
            schema, values = self.model_.schema, self._conform(X).values[slice(None) if kept.all() else kept]
        else:
            frame = frame if kept.all() else frame[kept]
            values = (schema := Schema.of(frame)).encode(frame)
        classes = () if labels is None else tuple(map(spell, labels))
        return Training(schema, values, targets[kept], weights[kept], classes), kept, labels

    def _encode_targets(self, y: pd.Series) -> tuple[Array, Array | None]:
        raise NotImplementedError

    def _describe_fit(self, training: Training, kept: Array) -> None:
        """Set the attributes that only some learners have."""

    def encode(self, X: Any) -> Array:
        """Rows as the trees read them. A DataFrame's columns are matched by name, an array's by position."""
        check_is_fitted(self)
        rows = self._conform(to_pandas(X))
        warn_of(rows.doubts)
        return rows.values

    def _conform(self, X: Any) -> Conformed:
        frame = _as_frame(X, self)
        if not (self._has_names and isinstance(X, pd.DataFrame)):
            if frame.shape[1] != self.n_features_in_:
                raise DataError(
                    f"X has {frame.shape[1]} features, but {type(self).__name__} "
                    f"is expecting {self.n_features_in_} features as input."
                )
            frame = frame.set_axis(self.model_.schema.names, axis="columns")
        return self._form.conform(frame)

    def _raw(self, X: Any) -> Array:
        values = self.encode(X)
        return self.model_.predict(values, getattr(self, "n_jobs", None))

    def _answer(self, predictions: Array) -> Array:
        return predictions[:, 0]

    def predict(self, X: Any) -> Array:
        return self._answer(self._raw(X))

    @property
    def trees_(self) -> list[Tree]:
        check_is_fitted(self)
        return list(self.model_.trees)

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self)
        return impurity_importance(self.model_, Cancel()).shares


def _keep_kinds(values: Any) -> Any:
    """In a list that holds some text, numpy would turn numbers and NaN into text too."""
    return np.array(values, object) if isinstance(values, list | tuple) else values


def _as_series(y: Any, warn: bool = False) -> pd.Series:
    y = to_pandas(y)
    return y if isinstance(y, pd.Series) else pd.Series(column_or_1d(_keep_kinds(y), warn=warn), copy=False)


def _check_aligned(**arguments: Any) -> None:
    """Rows are matched by position, so the same index in another order is almost surely a mistake."""
    indexes = [
        (name, each.index) for name, each in arguments.items() if isinstance(each, pd.Series | pd.DataFrame)
    ]
    for (first, one), (second, other) in combinations(indexes, 2):
        if len(one) != len(other) or one.nlevels != other.nlevels or one.equals(other):
            continue
        if one.isin(other).all() and other.isin(one).all():
            raise DataError(messages.indexes_in_other_order(first, second))


def _as_frame(X: Any, estimator: BaseEstimator) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        array = check_array(_keep_kinds(X), dtype=None, ensure_all_finite=False, estimator=estimator)
        return pd.DataFrame(array, columns=[f"x{position}" for position in range(array.shape[1])], copy=False)
    if X.empty:
        raise DataError(messages.empty_table(*X.shape))
    return X


class _Classifier(ClassifierMixin, _Estimator):
    def _encode_targets(self, y: pd.Series) -> tuple[Array, Array | None]:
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

    def _answer(self, predictions: Array) -> Array:
        return np.asarray(self.classes_[self._class_places()[likeliest(predictions)]])

    def _class_places(self) -> Array:
        """Where in `classes_` each of the trees' classes is."""
        places = {spell(label): place for place, label in enumerate(self.classes_)}
        return np.array([places[name] for name in self.model_.classes])

    def by_class(self, probabilities: Array) -> Array:
        """From the trees' order of classes, along the last axis, to that of `classes_`."""
        places = self._class_places()
        is_sorted = (places == np.arange(len(places))).all()
        return probabilities if is_sorted else probabilities.take(np.argsort(places), axis=-1)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. The classes in `y` may be spelled in another way than in training."""
        _check_aligned(X=X, y=y, sample_weight=sample_weight)
        answers = self._labels(X)
        classes = Schema((Column("y", Kind.CATEGORY, self.model_.classes),))
        form = Form.of(classes, np.arange(float(self.n_classes_))[:, None], None)
        truth = form.conform(_as_series(y).to_frame("y")).values[:, 0]
        if np.isnan(truth).any():
            raise DataError(f"Input y contains NaN in row {np.isnan(truth).argmax() + 1:,}.")
        return float(accuracy_score(truth, answers, sample_weight=sample_weight))

    def _labels(self, X: Any) -> Array:
        values = self.encode(X)
        return self.model_.classify(values, getattr(self, "n_jobs", None))

    def predict(self, X: Any) -> Array:
        labels = self._labels(X)
        return np.asarray(self.classes_[self._class_places()[labels]])

    def predict_proba(self, X: Any) -> Array:
        return self.by_class(self._raw(X))


class _Regressor(RegressorMixin, _Estimator):
    def _encode_targets(self, y: pd.Series) -> tuple[Array, Array | None]:
        if y.dtype.kind in "Mmc":  # These would convert, but to ticks or to real parts.
            raise DataError(messages.target_of_wrong_type(str(y.dtype)))
        try:
            targets = y.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise DataError(messages.target_not_numbers(str(error))) from error
        if np.isinf(targets).any():
            raise DataError(f"Input y contains infinity in row {np.isinf(targets).argmax() + 1:,}.")
        return targets, None

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²."""
        _check_aligned(X=X, y=y, sample_weight=sample_weight)
        return float(super().score(X, y, sample_weight))


class _Single(_Estimator):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        self.ccp_alpha_ = self.history_.ccp_alpha

    def get_depth(self) -> int:
        return self.trees_[0].depth

    def get_n_leaves(self) -> int:
        return self.trees_[0].n_leaves


class _Ensemble(_Estimator):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        self.n_estimators_ = self.model_.n_rounds
        self.stop_reason_ = None if self.history_.note is None else str(self.history_.note)

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The prediction after each tree or round."""
        values = self.encode(X)
        return map(self._answer, self.model_.staged(values))


class _EnsembleClassifier(_Ensemble, _Classifier):
    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        values = self.encode(X)
        return map(self.by_class, self.model_.staged(values))


class _Forest(_Ensemble):
    _extras: ClassVar[dict[str, Any]] = {"oob_score": False}

    def to_settings(self) -> Settings:
        if self.oob_score not in (True, False):
            raise SettingError(bad_oob_score(self.oob_score))
        if self.oob_score and not self.bootstrap:
            raise SettingError(oob_score_without_bootstrap())
        return super().to_settings()

    def _describe_fit(self, training: Training, kept: Array) -> None:
        super()._describe_fit(training, kept)
        if not self.oob_score:
            return
        predictions = predict_out_of_bag(self.model_, self.history_, training, Cancel())
        by_row = np.full((len(kept), predictions.shape[1]), np.nan)
        by_row[kept] = predictions
        if training.classes:
            self.oob_decision_function_ = self.by_class(by_row)
            score, answers = accuracy_score, likeliest(predictions)
        else:
            self.oob_prediction_, score, answers = by_row[:, 0], r2_score, predictions[:, 0]
        voted = ~np.isnan(predictions[:, 0])
        scored = (training.targets[voted], answers[voted])
        self.oob_score_ = score(*scored, sample_weight=training.weights[voted]) if voted.any() else np.nan


class _AdaBoost(_Ensemble):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        super()._describe_fit(training, kept)
        self.estimator_weights_ = np.array(self.model_.tree_weights)
        self.estimator_errors_ = np.array(self.history_.round_errors)


class DecisionTreeClassifier(_Single, _Classifier, learner="tree"):
    """One ID3, C4.5 or CART tree."""


class DecisionTreeRegressor(_Single, _Regressor, learner="tree"):
    """One CART tree on squared error."""


class RandomForestClassifier(_Forest, _EnsembleClassifier, learner="forest"):
    """A vote of unpruned trees, each on a bootstrap sample, with columns drawn at every node."""


class RandomForestRegressor(_Forest, _Regressor, learner="forest"):
    """The mean of unpruned trees, each on a bootstrap sample, with columns drawn at every node."""


class AdaBoostClassifier(_AdaBoost, _EnsembleClassifier, learner="adaboost"):
    """SAMME: a weighted vote of small trees, each stressing the last one's mistakes."""


class AdaBoostRegressor(_AdaBoost, _Regressor, learner="adaboost"):
    """AdaBoost.R2: a weighted median of small trees."""


class GradientBoostingClassifier(_EnsembleClassifier, learner="gradient"):
    """A sum of small trees that descends the log loss."""


class GradientBoostingRegressor(_Ensemble, _Regressor, learner="gradient"):
    """A sum of small trees that descends the squared, absolute or Huber loss."""


@cache
def estimator_class(learner: str, classify: bool) -> type[BaseEstimator]:
    """For a learner that a program has registered, and that has no class of its own."""
    bases = (_EnsembleClassifier,) if classify else (_Ensemble, _Regressor)
    return type(learner.title() + ("Classifier" if classify else "Regressor"), bases, {}, learner=learner)
