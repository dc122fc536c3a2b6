"""scikit-learn's trees, forests, AdaBoost and gradient boosting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import BaseDecisionTree

from forestviz.errors import DataError
from forestviz.importers.binary_tree import BinaryTree, float32_cuts
from forestviz.importers.damage import require
from forestviz.importers.imported import Imported
from forestviz.importers.parts import (
    additive_model,
    checked_weights,
    class_names,
    class_weights,
    column_names,
    labels_of,
    link_for,
    plain_parameters,
)
from forestviz.importers.provenance import Method, Parameter, Provenance
from forestviz.importers.sklearn_histogram import bin_edges, histogram_schema, histogram_trees
from forestviz.model.combiners import Combiner, InverseLink, Mean, OneTree, SoftmaxVote, WeightedMedian
from forestviz.model.ensemble import Ensemble
from forestviz.table.schema import Column, Comparison, Kind, Schema
from forestviz.text.messages import model_files as messages

_METHODS = {
    Method.DECISION_TREE: BaseDecisionTree,
    Method.RANDOM_FOREST: ensemble.RandomForestClassifier | ensemble.RandomForestRegressor,
    Method.EXTRA_TREES: ensemble.ExtraTreesClassifier | ensemble.ExtraTreesRegressor,
    Method.ADABOOST: ensemble.AdaBoostClassifier | ensemble.AdaBoostRegressor,
    Method.GRADIENT_BOOSTING: ensemble.GradientBoostingClassifier | ensemble.GradientBoostingRegressor,
    Method.HISTOGRAM_BOOSTING: ensemble.HistGradientBoostingClassifier
    | ensemble.HistGradientBoostingRegressor,
}
# By the class of a loss's link: ours, and what a raw score is multiplied by first.
_LINKS: dict[str, tuple[InverseLink, float]] = {
    "IdentityLink": ("identity", 1),
    "LogLink": ("exp", 1),
    "LogitLink": ("logistic", 1),
    "HalfLogitLink": ("logistic", 2),
    "MultinomialLogit": ("softmax", 1),
}
_FITTED_PARAMETERS = {
    "n_samples": "_n_samples",
    "n_samples_bootstrap": "_n_samples_bootstrap",
    "do_early_stopping_": "do_early_stopping_",
    "max_features_": "max_features_",
    "_random_seed": "_random_seed",
}


def read_sklearn(estimator: Any) -> Imported:
    name = type(estimator).__name__
    method = next((method for method, kinds in _METHODS.items() if isinstance(estimator, kinds)), None)
    if method is None:
        raise DataError(messages.unsupported_object(name))
    if not any(hasattr(estimator, each) for each in ("tree_", "estimators_", "_predictors")):
        raise DataError(messages.not_fitted(name))
    if getattr(estimator, "n_outputs_", 1) > 1:
        raise DataError(messages.several_outputs())

    given_names = getattr(estimator, "feature_names_in_", None)
    names = column_names(given_names, int(estimator.n_features_in_))
    labels = labels_of(estimator) if is_classifier(estimator) else None
    parameters = _parameters(estimator, names, labels)
    if method is Method.HISTOGRAM_BOOSTING:
        schema = histogram_schema(estimator, names)
        base = estimator._baseline_prediction.ravel()
        model = _boosted(estimator, schema, labels, base, histogram_trees(estimator))
        provenance = Provenance(method, name, parameters, bin_edges=bin_edges(estimator))
        return Imported(model, provenance, given_names is not None, labels)

    schema = Schema(tuple(Column(each, Kind.NUMBER, comparison=Comparison.SINGLE) for each in names))
    members = _members(estimator, method)
    if method is Method.GRADIENT_BOOSTING:
        trees = [_tree(member, estimator.learning_rate) for member in members]
        model = _boosted(estimator, schema, labels, _initial_scores(estimator), trees)
    else:
        model = _combined(estimator, method, schema, labels, members)
    seeds = [member.random_state for member in members]
    has_seeds = all(isinstance(seed, int | np.integer) for seed in seeds)
    provenance = Provenance(method, name, parameters, tuple(map(int, seeds)) if has_seeds else ())
    return Imported(model, provenance, given_names is not None, labels)


def _members(estimator: Any, method: Method) -> list[Any]:
    if method is Method.DECISION_TREE:
        return [estimator]
    members = list(
        estimator.estimators_.ravel() if method is Method.GRADIENT_BOOSTING else estimator.estimators_
    )
    for member in members:
        if not isinstance(member, BaseDecisionTree):
            raise DataError(messages.boosts_other_models(type(member).__name__))
    return members


def _tree(member: Any, learning_rate: float = 1) -> BinaryTree:
    tree = member.tree_
    require(0 < tree.node_count <= tree.capacity and tree.n_outputs == 1, messages.counts_disagree)
    rounded = tree.threshold.astype(np.float32)
    last_left = np.where(rounded > tree.threshold, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    return BinaryTree(
        left=tree.children_left,
        right=tree.children_right,
        feature=tree.feature,
        threshold=float32_cuts(last_left),
        missing_goes_left=tree.missing_go_to_left,
        weight=tree.weighted_n_node_samples,
        value=tree.value[:, 0] if is_classifier(member) else tree.value[:, 0, 0] * learning_rate,
        impurity=tree.impurity,
    )


def _combined(
    estimator: Any, method: Method, schema: Schema, labels: Sequence[Any] | None, members: Sequence[Any]
) -> Ensemble:
    """A model whose trees each predict the target."""
    classes = () if labels is None else class_names(labels)
    is_single = method is Method.DECISION_TREE
    combiner: Combiner = OneTree() if is_single else Mean()
    weights = np.ones(len(members))
    if method is Method.ADABOOST:
        combiner = SoftmaxVote() if classes else WeightedMedian()
        if len(members) > 1 or estimator.estimator_weights_[0]:  # A first tree that is too weak has none.
            weights = estimator.estimator_weights_[: len(members)]
    trees = tuple(_tree(member).converted(schema, classes, keeps_inner=is_single) for member in members)
    return Ensemble(schema, classes, combiner, trees, checked_weights(weights, len(trees)))


def _boosted(
    estimator: Any, schema: Schema, labels: Sequence[Any] | None, base: Any, trees: Sequence[BinaryTree]
) -> Ensemble:
    if (link_name := type(estimator._loss.link).__name__) not in _LINKS:
        raise DataError(messages.custom_objective())
    link, scale = _LINKS[link_name]
    link = link_for(link_name, link, labels is not None)
    return additive_model(schema, labels, base * scale, link, trees, [scale] * len(trees))


def _initial_scores(estimator: Any) -> Any:
    start = estimator.init_
    is_constant = isinstance(start, str | DummyRegressor | DummyClassifier)
    if not is_constant or getattr(start, "strategy", None) == "stratified":
        raise DataError(messages.initial_model(type(start).__name__))
    return estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_), np.float32))[0]


def _parameters(estimator: Any, names: Sequence[str], labels: Sequence[Any] | None) -> dict[str, Parameter]:
    given = _settings(estimator, names, labels)
    if isinstance(estimator, _METHODS[Method.ADABOOST]):
        of_tree = _settings(estimator.estimator_, names, labels)
        given |= {f"estimator__{name}": value for name, value in of_tree.items()}
    fitted = {
        name: vars(estimator)[held] for name, held in _FITTED_PARAMETERS.items() if held in vars(estimator)
    }
    return plain_parameters(given | fitted)


def _settings(estimator: Any, names: Sequence[str], labels: Sequence[Any] | None) -> dict[str, Any]:
    settings = dict(estimator.get_params(deep=False))
    if "class_weight" in settings:
        settings["class_weight"] = class_weights(settings["class_weight"], labels)
    if isinstance(signs := settings.get("monotonic_cst"), dict):
        settings["monotonic_cst"] = [signs.get(name, 0) for name in names]
    if not isinstance(groups := settings.get("interaction_cst"), str | None):
        settings["interaction_cst"] = str([sorted(map(int, group)) for group in groups])
    if not isinstance(settings.get("loss", ""), str):
        settings["loss"] = "custom"
    return settings
