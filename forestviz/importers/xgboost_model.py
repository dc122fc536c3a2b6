"""XGBoost's models, from the document that its JSON and UBJ files both hold."""

from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.errors import DataError
from forestviz.importers.binary_tree import NO_CHILD, BinaryTree, flat, float32_cuts
from forestviz.importers.damage import require
from forestviz.importers.documents import decode_json, decode_ubjson
from forestviz.importers.imported import Imported
from forestviz.importers.parts import additive_model, column_names, labels_of, link_for, parsed_parameters
from forestviz.importers.provenance import Method, Parameter, Provenance
from forestviz.importers.subsets import NO_SUBSETS, Subsets
from forestviz.importers.xgboost_columns import read_columns
from forestviz.kernels.structs import Array
from forestviz.model.combiners import InverseLink
from forestviz.text.messages import model_files as messages

_LINKS: dict[str, InverseLink] = {
    "reg:squarederror": "identity",
    "reg:linear": "identity",
    "reg:squaredlogerror": "identity",
    "reg:pseudohubererror": "identity",
    "reg:absoluteerror": "identity",
    "reg:quantileerror": "identity",
    "reg:expectileerror": "identity",
    "reg:logistic": "sigmoid",
    "count:poisson": "exp",
    "reg:gamma": "exp",
    "reg:tweedie": "exp",
    "binary:logistic": "logistic",
    "binary:logitraw": "logistic",
    "multi:softprob": "softmax",
    "multi:softmax": "softmax",
}


def read_xgboost_object(source: Any) -> Imported:
    """A Booster, or one of its scikit-learn wrappers."""
    name, is_wrapper = type(source).__name__, hasattr(source, "get_booster")
    try:
        booster = source.get_booster() if is_wrapper else source
        document = decode_ubjson(bytes(booster.save_raw("ubj")))
    except ValueError as error:  # scikit-learn's NotFittedError, and XGBoostError.
        raise DataError(messages.not_fitted(name)) from error
    labels = labels_of(source)
    # A Booster's own `predict` uses every tree, even after early stopping.
    imported = read_xgboost(document, name, labels, labels is not None if is_wrapper else None, is_wrapper)

    parameters = _training_parameters(decode_json(booster.save_config())) | imported.provenance.parameters
    if callable(getattr(source, "objective", None)):
        parameters["objective"] = "custom"
    missing = getattr(source, "missing", None)
    missing = np.nan if missing is None else float(missing)
    names = imported.model.schema.names
    return replace(
        imported,
        provenance=replace(imported.provenance, parameters=parameters),
        missing_numbers=dict.fromkeys(names, missing) if np.isfinite(missing) else {},
    )


def read_xgboost(
    document: Any,
    name: str,
    labels: tuple[Any, ...] | None = None,
    classify: bool | None = None,
    stops_at_best: bool = True,
) -> Imported:
    """`classify` is None if the objective is to decide."""
    learner = document["learner"]
    booster, shape = learner["gradient_booster"], learner["learner_model_param"]
    attributes, objective = learner.get("attributes", {}), learner["objective"]["name"]
    if learner.get("learner_train_param"):
        raise DataError(messages.is_configuration(name))
    if booster["name"] == "gblinear":
        raise DataError(messages.linear_booster())
    link = _link(objective, _saved_as_classifier(attributes) if classify is None else classify)
    if int(shape.get("num_target", 1)) > 1:
        raise DataError(messages.several_outputs())

    forest = booster.get("gbtree", booster)["model"]
    n_totals = max(int(shape["num_class"]), 1)
    n_parallel = int(forest["gbtree_model_param"].get("num_parallel_tree", 1))
    every = [_tree(each) for each in forest["trees"]]
    order = _taking_turns(flat(forest["tree_info"], np.int64), len(every), n_totals)
    if stops_at_best and "best_iteration" in attributes:
        n_trees = (int(attributes["best_iteration"]) + 1) * n_parallel * n_totals
        require(n_trees > 0, messages.counts_disagree)
        order = order[:n_trees]
    weights = flat(booster.get("weight_drop", forest.get("weight_drop", np.ones(len(every)))), np.float32)

    given_names = learner.get("feature_names") or None
    names = column_names(given_names, int(shape["num_feature"]))
    encodings = forest.get("cats", {}).get("enc", [])
    schema, coded = read_columns(
        names, learner.get("feature_types", []), encodings, every, document["version"]
    )
    trees = [every[index] for index in order]
    base = _base(shape["base_score"], objective, n_totals)
    model = additive_model(schema, labels, base, link, trees, weights[order])

    recorded = {"objective": objective, "booster": booster["name"], "num_parallel_tree": n_parallel}
    for group in (shape, *learner["objective"].values()):
        recorded = (group if isinstance(group, dict) else {}) | recorded
    provenance = Provenance(Method.XGBOOST, name, parsed_parameters(recorded))
    return Imported(model, provenance, given_names is not None, labels, coded)


def _saved_as_classifier(attributes: dict[str, str]) -> bool | None:
    kind = decode_json(attributes.get("scikit_learn", "{}")).get("_estimator_type")
    return {"classifier": True, "regressor": False}.get(kind)


def _link(objective: str, classify: bool | None) -> InverseLink:
    if objective.startswith("rank:"):
        raise DataError(messages.ranking())
    if objective.startswith("survival:"):
        raise DataError(messages.survival())
    if objective == "binary:logitraw" and classify is False:
        return "identity"
    return link_for(objective, _LINKS.get(objective), classify)


def _base(text: str, objective: str, n_totals: int) -> Array:
    """The raw scores. The file has one number or a list, in the units of the objective's predictions."""
    scores = np.array(text.strip("[]").split(","), np.float32).astype(np.float64)
    if _LINKS[objective] == "exp":
        scores = np.log(scores)
    elif objective.endswith(":logistic"):
        scores = np.log(scores / (1 - scores))
    return np.broadcast_to(scores, n_totals)


def _taking_turns(totals: Array, n_trees: int, n_totals: int) -> Array:
    """The trees in an order in which the classes alternate. A round of parallel trees has them in runs."""
    if not n_trees:
        raise DataError(messages.no_trees())
    require(len(totals) == n_trees >= n_totals, messages.counts_disagree)
    order = np.argsort(totals, kind="stable").reshape(n_totals, -1).T
    require(totals[order] == np.arange(n_totals), messages.counts_disagree)
    return order.ravel()


def _tree(tree: dict[str, Any]) -> BinaryTree:
    if int(tree["tree_param"].get("size_leaf_vector", 1)) > 1:
        raise DataError(messages.several_outputs())
    left = flat(tree["left_children"], np.int64)
    conditions = flat(tree["split_conditions"], np.float32)  # A threshold, or a leaf's value.
    return BinaryTree(
        left=left,
        right=flat(tree["right_children"], np.int64),
        feature=flat(tree["split_indices"], np.int64),
        threshold=float32_cuts(np.nextafter(conditions, np.float32(-np.inf))),
        missing_goes_left=flat(tree["default_left"], np.bool_),
        weight=flat(tree["sum_hessian"], np.float32),
        value=conditions,
        gain=flat(tree["loss_changes"], np.float32),
        subsets=_subsets(tree, left) if len(tree.get("categories_nodes", ())) else NO_SUBSETS,
        subsets_go_left=False,
    )


def _subsets(tree: dict[str, Any], left: Array) -> Subsets:
    codes = flat(tree["categories"], np.int64)
    nodes, starts, sizes = (
        flat(tree[f"categories_{key}"], np.int64) for key in ("nodes", "segments", "sizes")
    )
    require(sizes.sum() == len(codes), messages.counts_disagree)
    require((sizes >= 0) & (starts == np.cumsum(sizes) - sizes), messages.counts_disagree)
    return Subsets(nodes, sizes, codes).only(left[nodes] != NO_CHILD)


def _training_parameters(config: Any) -> dict[str, Parameter]:
    """Empty for a Booster that was loaded from a model file, which reports the defaults.

    It has no metric yet, whereas training always sets one up unless it is told not to.
    """
    learner = config["learner"]
    if not learner["metrics"] and learner["learner_train_param"]["disable_default_eval_metric"] == "0":
        return {}
    booster = learner["gradient_booster"]
    trees = booster.get("gbtree", booster)
    recorded = trees.get("tree_train_param", {}) | trees["gbtree_train_param"]
    return parsed_parameters(recorded | booster.get("dart_train_param", {}))
