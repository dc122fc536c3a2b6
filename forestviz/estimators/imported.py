"""A model of another library as a fitted estimator. It predicts as that library does, and cannot learn."""

from collections.abc import Sequence
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from forestviz.errors import DataError
from forestviz.estimators.imported_columns import encode_columns
from forestviz.estimators.predicting import Classifier, Predictor, Regressor
from forestviz.importers.imported import Imported
from forestviz.importers.provenance import Method
from forestviz.importers.reading import read_model
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training
from forestviz.learn.traits import Traits
from forestviz.model.combiners import SoftmaxVote, WeightedMedian
from forestviz.table.form import Form
from forestviz.table.schema import UNSEEN, Order
from forestviz.text.facts import Fact
from forestviz.text.messages import estimators as messages


def load_model(source: Any) -> Predictor:
    """An estimator of our own as it is. Any other fitted model, or the path of its file, is imported."""
    if not isinstance(source, Predictor):
        return ImportedModel.of(read_model(source))
    check_is_fitted(source)
    return source


class ImportedModel(Predictor):
    imported_: Imported

    @staticmethod
    def of(imported: Imported) -> "ImportedModel":
        model = imported.model
        estimator = ImportedClassifier() if model.classes else ImportedRegressor()
        estimator.imported_, estimator.model_ = imported, model
        estimator._has_names = imported.has_names
        estimator.n_features_in_ = len(model.schema)
        if imported.has_names:
            estimator.feature_names_in_ = np.array(model.schema.names, object)
        if not model.is_single_tree:
            estimator.n_estimators_ = model.n_rounds
        if model.classes:
            labels = np.arange(len(model.classes)) if imported.labels is None else _as_array(imported.labels)
            estimator._set_classes(labels, np.argsort(labels))
        return estimator

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        name, model = self.imported_.provenance.name, self.model_
        return f"{type(self).__name__}({name!r}, n_trees={len(model.trees)}, n_columns={len(model.schema)})"

    def __sklearn_clone__(self) -> Self:
        """There are no parameters from which to make an unfitted copy."""
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> NoReturn:
        """scikit-learn's tools take nothing for an estimator unless it has this method."""
        raise DataError(messages.imported_model_cannot_fit())

    @property
    def _traits(self) -> Traits:
        model = self.model_
        is_boosted = model.is_additive or isinstance(model.combiner, SoftmaxVote | WeightedMedian)
        return Traits(
            "", "", is_single=model.is_single_tree, is_boosted=is_boosted, fits_residuals=model.is_additive
        )

    @property
    def _reading(self) -> Form | Imported:
        return getattr(self, "_form", self.imported_)

    def _conform(self, X: Any, order: Order = "C") -> tuple[Array, list[Fact]]:
        if hasattr(self, "_form"):  # The model comes from the window, which knows its table.
            return super()._conform(X, order)
        imported = self.imported_
        if imported.transform is not None:
            X = imported.transform(X)
        # In an array, these libraries take a number for the position of a category, whatever its label.
        takes_codes = imported.provenance.method in (Method.XGBOOST, Method.LIGHTGBM)
        holds_codes = takes_codes and not isinstance(X, pd.DataFrame)
        return encode_columns(self._named(X), imported, holds_codes, order), []


class ImportedClassifier(ImportedModel, Classifier):
    """A classifier that `load_model` has read."""

    def _encode_targets(self, y: pd.Series) -> Array:
        targets = super()._encode_targets(y)
        if self.imported_.labels is not None or not (targets == UNSEEN).any():
            return targets
        # The file has only numbers for its classes. The libraries number labels in sorted order.
        codes, labels = pd.factorize(y.astype(object), sort=True)
        if len(labels) != len(self.classes_):
            raise DataError(messages.classes_are_numbered(len(self.classes_)))
        return np.where(codes < 0, np.nan, codes)

    def training_rows(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        training = super().training_rows(X, y, sample_weight)
        if (training.targets == UNSEEN).any():
            raise DataError(messages.class_not_in_model(training.classes))
        return training


class ImportedRegressor(ImportedModel, Regressor):
    """A regressor that `load_model` has read."""


def _as_array(labels: Sequence[Any]) -> Array:
    array = np.array(labels)
    return np.array(labels, object) if array.dtype.kind == "U" else array
