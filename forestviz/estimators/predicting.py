"""What every fitted model can do, whether it was trained here or imported."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from forestviz.errors import DataError
from forestviz.estimators.inputs import (
    as_frame,
    as_series,
    check_aligned,
    named_by_position,
    targets_and_weights,
    usable_rows,
)
from forestviz.estimators.paths import end_nodes, path_indicator
from forestviz.exporters.lowering.program import Portable
from forestviz.importers.imported import Imported
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training
from forestviz.learn.traits import Traits
from forestviz.model.combiners import Sum
from forestviz.model.ensemble import Ensemble, RunningPrediction
from forestviz.model.impurity_importance import impurity_importance
from forestviz.model.tree import Tree
from forestviz.table.data_warnings import warn_of
from forestviz.table.form import Form
from forestviz.table.frames import to_pandas
from forestviz.table.schema import Column, Kind, Order, Schema
from forestviz.text.facts import Fact
from forestviz.text.messages import estimators as messages
from forestviz.workers import Cancel

# A model has each method where scikit-learn's model of its kind does.
_if_single = available_if(lambda self: self._traits.is_single)
_if_ensemble = available_if(lambda self: not self._traits.is_single)
_if_boosted = available_if(lambda self: self._traits.is_boosted)
_unless_boosted = available_if(lambda self: not self._traits.is_boosted)
_unless_adaboost = available_if(lambda self: not self._traits.reweighs_rows)


class Predictor(BaseEstimator):
    model_: Ensemble
    _form: Form
    _has_names: bool
    _target_form: Form | None = None  # How the window read and changed the target.

    @property
    def _traits(self) -> Traits:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    # Reading rows

    def encode(self, X: Any) -> Array:
        """Rows as the trees read them. A DataFrame's columns are matched by name, an array's by position."""
        return self._encode(X, "C")

    def _encode(self, X: Any, order: Order) -> Array:
        check_is_fitted(self)
        values, doubts = self._conform(to_pandas(X), order)
        warn_of(doubts)
        return values

    def _conform(self, X: Any, order: Order = "C") -> tuple[Array, list[Fact]]:
        """The encoded rows, and why their predictions may be wrong."""
        rows = self._form.conform(self._named(X), order=order)
        return rows.values, rows.doubts

    def _named(self, X: Any) -> pd.DataFrame:
        frame = as_frame(X, self)
        if self._has_names and isinstance(X, pd.DataFrame):
            return frame
        return named_by_position(frame, self.model_.schema.names, self)

    def training_rows(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        """Those of the rows that have a target and a weight, encoded by the model's columns and classes."""
        check_is_fitted(self)
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        values = self._conform(to_pandas(X))[0]
        y, weights = targets_and_weights(len(values), y, sample_weight, self)
        targets = self._encode_targets(self._as_in_window(y))
        kept = usable_rows(targets, weights)
        values = values if kept.all() else values[kept]
        return Training(self.model_.schema, values, targets[kept], weights[kept], self.model_.classes)

    def _as_in_window(self, y: Any) -> Any:
        if self._target_form is None:
            return y
        (name,) = self._target_form.schema.names
        return self._target_form.conform(as_series(y).to_frame(name)).frame[name]

    def _encode_targets(self, y: pd.Series) -> Array:
        raise NotImplementedError

    # Prediction

    def _raw(self, X: Any) -> Array:
        values = self._encode(X, "F")
        return self.model_.predict(values, getattr(self, "n_jobs", None))

    def _answer(self, predictions: Array) -> Array:
        return predictions[:, 0]

    def predict(self, X: Any) -> Array:
        return self._answer(self._raw(X))

    @_if_ensemble
    def staged_predict(self, X: Any) -> Iterator[Array]:
        """The prediction after each tree or round."""
        values = self.encode(X)
        return map(self._answer, self.model_.staged(values))

    def portable(self) -> Portable:
        """What an export needs."""
        check_is_fitted(self)
        return Portable(self.model_, self._reading)

    @property
    def _reading(self) -> Form | Imported:
        return self._form

    # The trees

    @property
    def trees_(self) -> list[Tree]:
        check_is_fitted(self)
        return list(self.model_.trees)

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self)
        return impurity_importance(self.model_, Cancel()).shares

    @_if_single
    def get_depth(self) -> int:
        return self.trees_[0].depth

    @_if_single
    def get_n_leaves(self) -> int:
        return self.trees_[0].n_leaves

    @_unless_adaboost
    def apply(self, X: Any) -> Array:
        """The id of the node at which each row ends, in each tree. A shared row gives its largest share's.

        The shape is (rows,) for one tree, (rows, rounds, trees per round) for gradient boosting on classes,
        and otherwise (rows, trees).
        """
        values, model = self.encode(X), self.model_
        nodes = np.column_stack([end_nodes(tree, values) for tree in model.trees])
        return nodes[:, 0] if model.is_single_tree else self._by_round(nodes)

    def _by_round(self, by_tree: Array) -> Array:
        return by_tree

    @_unless_boosted
    def decision_path(self, X: Any) -> Any:
        """A sparse matrix of shape (rows, node ids), with a 1 at each node that any share of a row reaches.

        A forest gives its trees' matrices side by side, and the columns that bound them.
        """
        values, model = self.encode(X), self.model_
        paths = [path_indicator(tree, values) for tree in model.trees]
        if model.is_single_tree:
            return paths[0]
        return sparse.hstack(paths, format="csr"), np.cumsum([0, *(each.shape[1] for each in paths)])


class Classifier(ClassifierMixin, Predictor):
    classes_: Array

    def _encode_targets(self, y: pd.Series) -> Array:
        """The classes may be spelled in another way than in training."""
        classes = Schema((Column("y", Kind.CATEGORY, self.model_.classes),))
        form = Form.of(classes, np.arange(float(len(self.classes_)))[:, None], None)
        return form.conform(y.to_frame("y")).values[:, 0]

    def _set_classes(self, labels: Array, order: Array) -> None:
        """`labels` are in the trees' order, and `order` takes them to that of `classes_`."""
        self.classes_, self.n_classes_ = labels[order], len(labels)
        self._places = np.argsort(order)  # Where in `classes_` each of the trees' classes is.

    def _answer(self, predictions: Array) -> Array:
        return self.labels_of(self.model_.answers_of(predictions))

    def labels_of(self, positions: Array) -> Array:
        """From positions among the trees' classes to labels of `classes_`."""
        return np.asarray(self.classes_[self._places[positions]])

    def portable(self) -> Portable:
        portable = super().portable()
        labels = self.labels_of(np.arange(len(self.classes_))).tolist()
        is_plain = len(set(map(type, labels))) == 1 and isinstance(labels[0], int | float | str)
        order = tuple(np.argsort(self._places).tolist())
        return replace(portable, labels=tuple(labels) if is_plain else (), order=order)

    def by_class(self, probabilities: Array) -> Array:
        """From the trees' order of classes, along the last axis, to that of `classes_`."""
        places = self._places
        is_sorted = (places == np.arange(len(places))).all()
        return probabilities if is_sorted else probabilities.take(np.argsort(places), axis=-1)

    def _by_round(self, by_tree: Array) -> Array:
        model = self.model_
        if not model.is_additive:
            return by_tree
        by_round = by_tree.reshape(len(by_tree), model.n_rounds, model.trees_per_round)
        return by_round if model.trees_per_round == 1 else self.by_class(by_round)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. The classes in `y` may be spelled in another way than in training."""
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        answers = self._labels(X)
        truth = self._encode_targets(as_series(self._as_in_window(y)))
        if np.isnan(truth).any():
            raise DataError(f"Input y contains NaN in row {np.isnan(truth).argmax() + 1:,}.")
        return float(accuracy_score(truth, answers, sample_weight=sample_weight))

    def _labels(self, X: Any) -> Array:
        values = self._encode(X, "F")
        return self.model_.classify(values, getattr(self, "n_jobs", None))

    def predict(self, X: Any) -> Array:
        return self.labels_of(self._labels(X))

    def predict_proba(self, X: Any) -> Array:
        return self.by_class(self._raw(X))

    def predict_log_proba(self, X: Any) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))

    @_if_ensemble
    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        values = self.encode(X)
        return map(self.by_class, self.model_.staged(values))

    @_if_boosted
    def decision_function(self, X: Any) -> Array:
        """Gradient boosting's raw scores, or AdaBoost's margins. Two classes have one, for `classes_[1]`."""
        values = self.encode(X)
        scores = self._scores(self.model_.running(values).catch_up(self.model_))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    @_if_boosted
    def staged_decision_function(self, X: Any) -> Iterator[Array]:
        """As in scikit-learn, gradient boosting on two classes gives the shape (rows, 1) here."""
        values, model = self.encode(X), self.model_
        is_flat = len(self.classes_) == 2 and not model.is_additive
        running = model.running(values)
        for n_rounds in range(1, model.n_rounds + 1):
            scores = self._scores(running.catch_up(model, n_rounds * model.trees_per_round))
            yield scores[:, 0] if is_flat else scores

    def _scores(self, running: RunningPrediction) -> Array:
        """Of shape (rows, classes), or (rows, 1) for two classes."""
        combiner, n_classes = self.model_.combiner, len(self.classes_)
        if isinstance(combiner, Sum):
            scores = running.totals + np.array(combiner.base)
        else:  # SAMME codes a vote as 1 for its class, and the other classes share -1.
            shares = running.totals / sum(self.model_.tree_weights[: running.n_trees])
            scores = shares - (1 - shares) / max(n_classes - 1, 1)
        if n_classes != 2:
            return self.by_class(scores)
        lead = scores if scores.shape[1] == 1 else np.diff(scores)
        return np.asarray(-lead if self._places[0] else lead)


class Regressor(RegressorMixin, Predictor):
    def _encode_targets(self, y: pd.Series) -> Array:
        if y.dtype.kind in "Mmc":  # These would convert, but to ticks or to real parts.
            raise DataError(messages.target_of_wrong_type(str(y.dtype)))
        try:
            targets = y.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise DataError(messages.target_not_numbers(str(error))) from error
        if np.isinf(targets).any():
            raise DataError(f"Input y contains infinity in row {np.isinf(targets).argmax() + 1:,}.")
        return targets

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²."""
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        return float(super().score(X, self._as_in_window(y), sample_weight))
