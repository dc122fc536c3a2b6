"""Where a library was able to cut each column, and which categories it could tell apart."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.lightgbm_bins import binned_categories, quantile_edges
from forestviz.importers.recovery.parameters import is_set, number
from forestviz.kernels.structs import CUT, Array
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble

_SCIKIT_LEARN_GAP = np.float32(1e-7)  # It never cuts between values that are closer.


class Cuts(NamedTuple):
    edges: Array | None  # None if the search is to try every gap between values.
    sure_edges: Array | None = None  # If the bins are unknown, those edges that the model's splits reveal.


class Bins:
    def __init__(self, model: Ensemble, provenance: Provenance, training: Training) -> None:
        self._model = model
        self._provenance = provenance
        self._training = training
        self._cuts: dict[int, Cuts] = {}
        self._categories: dict[int, Array] = {}

    def cuts(self, feature: int) -> Cuts:
        if feature not in self._cuts:
            self._cuts[feature] = self._find_cuts(feature)
        return self._cuts[feature]

    def categories(self, feature: int) -> Array:
        """Those that have a bin, in the library's order. It takes any other for a missing value."""
        if feature not in self._categories:
            self._categories[feature] = self._find_categories(feature)
        return self._categories[feature]

    def is_one_hot(self, feature: int) -> bool:
        """Whether a category column is split only into one category and the rest."""
        if self._provenance.method is Method.HISTOGRAM_BOOSTING:
            return False
        return len(self.categories(feature)) < number(self._provenance, "max_cat_to_onehot", 4)

    @cached_property
    def has_missing(self) -> Array:
        """By column."""
        return np.asarray(np.isnan(self._training.values).any(axis=0))

    def can_part(self, lower: Array, higher: Array) -> Array:
        """Whether neighbouring values differ in the library's own precision."""
        if self._provenance.method is Method.LIGHTGBM:
            return np.asarray(lower < higher)
        gap = 0 if self._provenance.method is Method.XGBOOST else _SCIKIT_LEARN_GAP
        with np.errstate(over="ignore"):
            return np.asarray(lower.astype(np.float32) + gap < higher.astype(np.float32))

    def _find_categories(self, feature: int) -> Array:
        values = self._training.values[:, feature]
        counts = np.bincount(values[values >= 0].astype(np.intp))
        if self._provenance.method is Method.LIGHTGBM:
            return binned_categories(counts, self._max_bins(255), self._least_in_bin)
        return np.arange(len(counts))

    def _find_cuts(self, feature: int) -> Cuts:
        provenance, method = self._provenance, self._provenance.method
        if method is Method.HISTOGRAM_BOOSTING and feature < len(provenance.bin_edges):
            return Cuts(np.array(provenance.bin_edges[feature]))
        is_binned = method in (Method.HISTOGRAM_BOOSTING, Method.LIGHTGBM, Method.XGBOOST)
        if not is_binned or provenance.parameters.get("tree_method") == "exact":
            return Cuts(None)

        column = self._training.values[:, feature]
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        features, thresholds = self._used_cuts
        used = np.unique(thresholds[features == feature])
        if method is Method.XGBOOST and len(values) <= self._max_bins(2):
            return Cuts(None)
        if provenance.parameters.get("tree_method") == "approx":  # Each tree has bins of its own.
            return Cuts(None, used[:0])
        if method is Method.LIGHTGBM and self._bins_every_row:
            n_bins = self._max_bins(255) - int(counts.sum() < len(column))
            edges = quantile_edges(values, counts, n_bins, self._least_in_bin)
            gaps, used_gaps = (np.searchsorted(values, each, "right") for each in (edges, used))
            if np.isin(used_gaps, [0, *gaps, len(values)]).all():
                return Cuts(edges)
        return Cuts(None, used)

    def _max_bins(self, default: int) -> int:
        return max(2, int(number(self._provenance, "max_bin", default)))

    @property
    def _least_in_bin(self) -> int:
        return max(1, int(number(self._provenance, "min_data_in_bin", 3)))

    @property
    def _bins_every_row(self) -> bool:
        """Whether LightGBM made its bins in the plain way, and not from a sample of the rows."""
        special = ("zero_as_missing", "max_bin_by_feature", "forcedbins_filename")
        most_rows = number(self._provenance, "bin_construct_sample_cnt", 200_000)
        is_special = any(is_set(self._provenance, name) for name in special)
        return len(self._training.targets) <= most_rows and not is_special

    @cached_property
    def _used_cuts(self) -> tuple[Array, Array]:
        """The column and the threshold of every cut in the model."""
        trees = [(tree, tree.kind() == CUT) for tree in self._model.trees]
        features = np.concatenate([tree.feature(is_cut) for tree, is_cut in trees])
        return features, np.concatenate([tree.threshold(is_cut) for tree, is_cut in trees])
