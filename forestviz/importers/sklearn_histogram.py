"""The trees and columns of scikit-learn's histogram boosting, which moves category columns to the front."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forestviz.importers.binary_tree import NO_CHILD, BinaryTree
from forestviz.importers.damage import require
from forestviz.importers.parts import spelled
from forestviz.importers.subsets import Subsets, set_bits
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column, Kind, Schema
from forestviz.text.messages import model_files as messages


def histogram_schema(estimator: Any, names: Sequence[str]) -> Schema:
    columns = [Column(name, Kind.NUMBER) for name in names]
    if positions := np.flatnonzero(_is_category(estimator)).tolist():
        encoder = estimator._preprocessor.named_transformers_["encoder"]
        for position, labels in zip(positions, encoder.categories_, strict=True):
            categories = spelled(label for label in labels.tolist() if label == label)  # Without NaN.
            require(categories is not None, messages.counts_disagree)
            columns[position] = Column(names[position], Kind.CATEGORY, categories or ())
    return Schema(tuple(columns))


def histogram_trees(estimator: Any) -> list[BinaryTree]:
    positions = _positions(estimator)
    return [_tree(predictor, positions) for of_round in estimator._predictors for predictor in of_round]


def bin_edges(estimator: Any) -> tuple[tuple[float, ...], ...]:
    """A category column has none."""
    edges = estimator._bin_mapper.bin_thresholds_
    places = zip(np.argsort(_positions(estimator)), _is_category(estimator), strict=True)
    return tuple(
        () if is_category else tuple(np.nan_to_num(np.asarray(edges[place], np.float64)).tolist())
        for place, is_category in places
    )


def _is_category(estimator: Any) -> Array:
    mask = estimator.is_categorical_
    return np.zeros(estimator.n_features_in_, np.bool_) if mask is None else np.asarray(mask, np.bool_)


def _positions(estimator: Any) -> Array:
    """For each of the trees' columns, its position in the table."""
    return np.argsort(~_is_category(estimator), kind="stable")


def _tree(predictor: Any, positions: Array) -> BinaryTree:
    nodes = predictor.nodes
    is_leaf = nodes["is_leaf"] > 0
    require(nodes["feature_idx"] >= 0, messages.unknown_column)
    by_subset = np.flatnonzero((nodes["is_categorical"] > 0) & ~is_leaf).tolist()
    bitsets = predictor.raw_left_cat_bitsets
    return BinaryTree(
        left=np.where(is_leaf, NO_CHILD, nodes["left"].astype(np.int64)),
        right=nodes["right"],
        feature=positions[nodes["feature_idx"]],
        threshold=nodes["num_threshold"],
        missing_goes_left=nodes["missing_go_to_left"],
        weight=nodes["count"],
        value=nodes["value"],
        gain=nodes["gain"],
        subsets=Subsets.of({node: set_bits(bitsets[nodes["bitset_idx"][node]]) for node in by_subset}),
    )
