"""LightGBM's models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.errors import DataError
from forestviz.importers.binary_tree import NO_CHILD, BinaryTree, flat
from forestviz.importers.damage import require
from forestviz.importers.imported import Imported
from forestviz.importers.lightgbm_columns import read_columns
from forestviz.importers.lightgbm_text import (
    IS_SUBSET,
    MISSING_GOES_LEFT,
    NAN_IS_MISSING,
    ZERO_IS_MISSING,
    Document,
    parse_text,
)
from forestviz.importers.parts import (
    additive_model,
    class_weights,
    column_names,
    labels_of,
    link_for,
    parsed_parameters,
    plain_parameters,
)
from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.subsets import Subsets, set_bits
from forestviz.kernels.structs import Array
from forestviz.model.combiners import InverseLink
from forestviz.text.messages import model_files as messages

_ZERO = float(np.float32(1e-35))  # LightGBM reads any number up to this size as 0.
_INFINITY = 1e300  # Its threshold between known and missing values.
_LINKS: dict[str, InverseLink] = {
    "regression": "identity",
    "regression_l1": "identity",
    "huber": "identity",
    "fair": "identity",
    "quantile": "identity",
    "mape": "identity",
    "poisson": "exp",
    "gamma": "exp",
    "tweedie": "exp",
    "cross_entropy": "sigmoid",
    "binary": "logistic",
    "multiclass": "softmax",
}
_REFUSALS = {
    "lambdarank": messages.ranking,
    "rank_xendcg": messages.ranking,
    "multiclassova": messages.one_against_all,
    "custom": messages.custom_objective,
}


def read_lightgbm_object(source: Any) -> Imported:
    """A Booster, or one of its scikit-learn wrappers. Its text stops at the best iteration."""
    name, is_wrapper = type(source).__name__, hasattr(source, "fit")
    if is_wrapper and not source.__sklearn_is_fitted__():
        raise DataError(messages.not_fitted(name))
    if any(base.__name__ == "LGBMRanker" for base in type(source).__mro__):
        raise DataError(messages.ranking())
    document = parse_text((source.booster_ if is_wrapper else source).model_to_string())
    if not is_wrapper:
        return read_lightgbm(document, name)
    labels = labels_of(source)
    imported = read_lightgbm(document, name, labels, labels is not None)
    weights = plain_parameters({"class_weight": class_weights(source.class_weight, labels)})
    provenance = replace(imported.provenance, parameters=imported.provenance.parameters | weights)
    return replace(imported, provenance=provenance)


def read_lightgbm(
    document: Document, name: str, labels: tuple[Any, ...] | None = None, classify: bool | None = None
) -> Imported:
    """`classify` is None if the objective is to decide."""
    objective, *options = document.objective.split(" ")
    link = _link(objective, options, classify)
    of_objective = dict(option.split(":") for option in options)
    parameters = parsed_parameters(document.parameters | of_objective | {"objective": objective})

    given_names = [column.name for column in document.columns]
    has_names = given_names != [f"Column_{position}" for position in range(len(given_names))]
    names = column_names(given_names if has_names else None, len(given_names))
    trees = [_tree(each) for each in document.trees]
    if not trees:
        raise DataError(messages.no_trees())
    require(0 < document.n_totals <= len(trees), messages.counts_disagree)
    schema, coded = read_columns(names, document, trees)

    weight = float(of_objective.get("sigmoid", 1))
    if document.is_average:
        weight /= len(trees) // document.n_totals
    base = np.zeros(document.n_totals)  # The first trees hold the starting score.
    model = additive_model(schema, labels, base, link, trees, [weight] * len(trees))
    return Imported(
        model,
        Provenance(Method.LIGHTGBM, name, parameters),
        has_names,
        labels,
        coded_columns=coded,
        missing_numbers=dict.fromkeys(_missing_at_zero(document, names), 0.0),
    )


def _link(objective: str, options: Sequence[str], classify: bool | None) -> InverseLink:
    if objective == "custom" and classify is False:  # A regressor then predicts the raw score.
        return "identity"
    if objective in _REFUSALS:
        raise DataError(_REFUSALS[objective]())
    if "sqrt" in options:
        raise DataError(messages.unsupported_objective(f"{objective} sqrt"))
    return link_for(objective, _LINKS.get(objective), classify)


def _tree(tree: dict[str, Any]) -> BinaryTree:
    """Our numbers for its nodes: the splits, and then the leaves."""
    if tree.get("is_linear", ["0"]) != ["0"]:
        raise DataError(messages.linear_leaves())
    leaf_values = flat(tree["leaf_value"], np.float64)
    n_splits = len(leaf_values) - 1

    def by_node(key: str, dtype: Any, of_leaves: Any = 0) -> Array:
        of_splits = flat(tree[key], dtype)
        require(len(of_splits) == n_splits, messages.counts_disagree)
        return np.concatenate([of_splits, np.full(n_splits + 1, of_leaves, dtype)])

    def children(key: str) -> Array:
        numbers = by_node(key, np.int64)
        require((numbers[:n_splits] < n_splits) & (numbers[:n_splits] >= ~n_splits), messages.not_a_tree)
        numbers = np.where(numbers < 0, n_splits + ~numbers, numbers)
        numbers[n_splits:] = NO_CHILD
        return numbers

    decisions, thresholds = by_node("decision_type", np.int64), by_node("threshold", np.float64)
    is_subset = decisions & IS_SUBSET > 0
    subsets = {node: _subset(tree, node, thresholds[node]) for node in np.flatnonzero(is_subset).tolist()}
    cuts = _cuts(thresholds)
    # Where LightGBM saw no missing value, it reads one as 0.
    has_direction = decisions & (ZERO_IS_MISSING | NAN_IS_MISSING) > 0
    goes_left = np.where(has_direction, decisions & MISSING_GOES_LEFT > 0, cuts >= 0)
    return BinaryTree(
        left=children("left_child"),
        right=children("right_child"),
        feature=by_node("split_feature", np.int64),
        threshold=cuts,
        missing_goes_left=goes_left & ~is_subset,
        weight=by_node("internal_count", np.float64, flat(tree["leaf_count"] or [0], np.float64)),
        value=np.concatenate([np.zeros(n_splits), leaf_values]),
        gain=by_node("split_gain", np.float64),
        subsets=Subsets.of(subsets),
    )


def _cuts(thresholds: Array) -> Array:
    """The numbers that count as 0 all go the way of 0."""
    around_zero = np.where(thresholds >= 0, _ZERO, np.nextafter(-_ZERO, -1))
    cuts = np.where(np.abs(thresholds) <= _ZERO, around_zero, thresholds)
    return np.where(cuts >= _INFINITY, np.inf, cuts)


def _subset(tree: dict[str, Any], node: int, threshold: float) -> Array:
    if "subsets" in tree:
        return flat(tree["subsets"][node], np.int64)
    start, stop = map(int, tree["cat_boundaries"][int(threshold) : int(threshold) + 2])
    require(0 <= start < stop <= len(tree["cat_threshold"]), messages.counts_disagree)
    return set_bits(tree["cat_threshold"][start:stop])


def _missing_at_zero(document: Document, names: Sequence[str]) -> list[str]:
    features = np.concatenate([flat(tree["split_feature"], np.int64) for tree in document.trees])
    decisions = np.concatenate([flat(tree["decision_type"], np.int64) for tree in document.trees])
    is_at_zero = decisions & (ZERO_IS_MISSING | IS_SUBSET) == ZERO_IS_MISSING
    if len(mixed := np.intersect1d(features[is_at_zero], features[~is_at_zero])):
        raise DataError(messages.zero_is_sometimes_missing(names[mixed[0]]))
    columns = set(features[is_at_zero].tolist())
    if document.parameters.get("zero_as_missing") == "1" and document.parameters.get("use_missing") != "0":
        # Also the columns that no tree cuts, since a replay tries them all.
        unused = set(range(len(names))) - set(features.tolist())
        columns |= {position for position in unused if document.columns[position].limits}
    return [names[position] for position in sorted(columns)]
