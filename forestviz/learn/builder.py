"""The one builder behind every learner."""

import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from statistics import NormalDist

import numpy as np

from forestviz.kernels.grow import grow, plant
from forestviz.kernels.prune import Pessimism, collapse, prune
from forestviz.kernels.records import (
    AMOUNTS,
    C45,
    CART,
    ID3,
    LISTED,
    NODES,
    SLOTS,
    TASKS,
    Array,
    Growth,
    Rules,
)
from forestviz.learn.draws import Sample, key_for
from forestviz.learn.memory import Workspace
from forestviz.learn.pruning import prune_by_cost
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel

_ALGORITHMS = {"cart": CART, "id3": ID3, "c45": C45}
_SAFE_EXPONENT = 80  # Numbers within 2^±80 can be multiplied and squared without overflow.


def count_columns_tried(max_features: int | float | str | None, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, str):
        return max(1, int(math.sqrt(n_columns) if max_features == "sqrt" else math.log2(n_columns)))
    count = max_features if isinstance(max_features, Integral) else max_features * n_columns + 1e-9
    return min(max(1, int(count)), n_columns)


def _count_rows(amount: int | float, n_rows: int) -> int:
    return min(int(amount) if isinstance(amount, Integral) else math.ceil(amount * n_rows), 2**40)


def _unit(size: float) -> float:
    """A power of two to divide by, which rounds nothing: 1, unless the size is extreme."""
    exponent = math.frexp(size)[1]
    return 1.0 if abs(exponent) < _SAFE_EXPONENT else 2.0 ** (exponent - 1)


class Builder:
    """Grows trees on one training set. Any number of threads may call `build` at once."""

    def __init__(self, training: Training, settings: Settings, cancel: Cancel) -> None:
        self.training, self.settings, self.cancel = training, settings, cancel
        self.classes = () if settings.learner == "gradient" else training.classes
        self.ranks = training.ranks(settings, cancel)
        self._workspace = Workspace(self.ranks, len(training.targets), len(self.classes))
        self._target_unit = 1.0 if training.classes else _unit(float(np.abs(training.targets).max()))
        if settings.learner == "gradient" and settings.loss == "absolute_error":  # Its residuals are signs.
            self._target_unit = 1.0

    def build(self, sample: Sample, index: int, noise: float = 0.0) -> Tree:
        """Grow the tree at that position in its ensemble, and prune it as the settings say.

        No split is made for differences between targets as small as `noise`.
        """
        settings, space, stop = self.settings, self._workspace, self.cancel.flag
        key = key_for(settings.random_state, "columns", index)
        targets = sample.targets if self._target_unit == 1 else sample.targets / self._target_unit
        total_weight = self._plant(key, sample.weights)
        weight_unit = 1.0 if settings.algorithm == "c45" else _unit(total_weight)
        if weight_unit != 1:
            total_weight = self._plant(key, sample.weights / weight_unit)
        rules = self._rules(total_weight, noise)

        space.growth.used[:TASKS] = 0
        space.growth.used[NODES] = 1
        self._finish(lambda tree: grow(tree, self.ranks, targets, rules, space.scratch, stop))
        tree = self._copy_out(weight_unit)
        if settings.learner == "tree" and settings.algorithm == "c45" and settings.confidence is not None:
            z, errors = -NormalDist().inv_cdf(settings.confidence), np.zeros(len(tree.nodes) + 1)
            pessimism = Pessimism(float(settings.confidence), z, bool(settings.subtree_raising), errors)
            collapse(space.growth, errors)
            self._plant(key, sample.weights)
            self._finish(
                lambda tree: prune(tree, self.training.values, targets, rules, pessimism, space.scratch, stop)
            )
            tree = replace(self._copy_out(weight_unit), grown=tree)
        return tree if isinstance(settings.ccp_alpha, str) else prune_by_cost(tree, settings.ccp_alpha)

    def _plant(self, key: np.uint64, weights: Array) -> float:
        return plant(key, weights, self.training.targets, len(self.classes), self._workspace.growth)

    def _finish(self, work: Callable[[Growth], bool]) -> None:
        while not work(self._workspace.growth):
            self._workspace.enlarge()
        self.cancel.check()

    def _rules(self, total_weight: float, noise: float) -> Rules:
        settings, (n_rows, n_columns) = self.settings, self.training.values.shape
        algorithm = _ALGORITHMS[settings.algorithm]
        least_rows, least_weight = _count_rows(settings.least_leaf, n_rows), 0.0
        if algorithm == C45:
            is_count = isinstance(settings.least_leaf, Integral)
            least_rows, least_weight = 1, settings.least_leaf * (1 if is_count else total_weight)
        unit = self._target_unit
        least_gain = max(settings.min_impurity_decrease / unit / unit, (noise / unit) ** 2)
        return Rules(
            algorithm=algorithm,
            entropy=bool(self.classes) and (algorithm != CART or settings.criterion == "entropy"),
            n_classes=len(self.classes),
            max_depth=int(min(settings.max_depth or n_rows + n_columns, 2**40)),
            max_features=count_columns_tried(settings.max_features, n_columns),
            min_split_rows=_count_rows(settings.min_samples_split, n_rows),
            min_leaf_rows=least_rows,
            min_leaf_weight=float(max(least_weight, settings.min_weight_fraction_leaf * total_weight)),
            min_gain=float(least_gain * total_weight),
        )

    def _copy_out(self, weight_unit: float) -> Tree:
        target_unit = self._target_unit
        space, used = self._workspace, self._workspace.growth.used
        nodes, slots, amounts, listed = (
            space.keep(space.growth[each][: used[each]]) for each in (NODES, SLOTS, AMOUNTS, LISTED)
        )
        if weight_unit != 1 or target_unit != 1:
            nodes["weight"] *= weight_unit
            nodes["impurity"] *= min(max(target_unit * target_unit, 1e-300), 1e300)
            amounts *= target_unit
        return Tree(self.training.schema, self.classes, nodes, slots, amounts, listed)
