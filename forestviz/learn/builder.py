"""The one builder behind every learner."""

import math
from dataclasses import replace
from numbers import Integral
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from forestviz.kernels.grow import GROW, queue_root, queue_sharded_root
from forestviz.kernels.prune import PruningParams, collapse, prune
from forestviz.kernels.routes import ROUTE
from forestviz.kernels.structs import (
    C45,
    CART,
    ID3,
    LISTED,
    NODES,
    OUTPUT_INDICES,
    PENDING,
    SUBSET,
    UNSEARCHED,
    VALUES,
    Array,
    BoostingParams,
    GrowerParams,
    PlainParams,
    Scratch,
)
from forestviz.kernels.tree_writer import cut_between
from forestviz.learn.directions import directions_of
from forestviz.learn.monotonic import Constraints
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.pruning import prune_by_class_weight
from forestviz.learn.sampling import Sample, key_for
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.workspace import Workspace
from forestviz.model.node_table import NodeTable
from forestviz.model.tree import Tree
from forestviz.workers import Cancel, count_threads

_ALGORITHMS = {"cart": CART, "id3": ID3, "c45": C45}
_SAFE_EXPONENT = 80  # Numbers within 2^±80 can be multiplied and squared without overflow.


def count_columns_tried(max_features: int | float | str | None, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, str):
        return max(1, int(math.sqrt(n_columns) if max_features == "sqrt" else math.log2(n_columns)))
    count = max_features if isinstance(max_features, Integral) else max_features * n_columns + 1e-9
    return min(max(1, int(count)), n_columns)


def _count_rows(target_sum: int | float, n_rows: int) -> int:
    return min(int(target_sum) if isinstance(target_sum, Integral) else math.ceil(target_sum * n_rows), 2**40)


def _unit(size: float) -> float:
    """A power of two to divide by, which rounds nothing: 1, unless the size is extreme."""
    exponent = math.frexp(size)[1]
    return 1.0 if abs(exponent) < _SAFE_EXPONENT else 2.0 ** (exponent - 1)


def _specialised(params: GrowerParams, kind: type[GrowerParams]) -> GrowerParams | None:
    """The same as an instance of that class, if they have its constants."""
    special = kind._make(params)
    return (
        special
        if all(getattr(special, name) == value for name, value in kind.fixed_fields().items())
        else None
    )


def _is_at_limit(tree: Tree, params: GrowerParams) -> bool:
    return tree.depth >= params.max_depth or (tree.grown or tree).n_leaves == params.max_leaves


class Plan(NamedTuple):
    """What one tree is grown from. Extreme weights and targets have been divided by a unit."""

    builder: "Builder"
    root: NodeSamples  # Every training row, even those of no weight.
    targets: Array  # By training row.
    params: GrowerParams
    weight_unit: float
    target_unit: float

    @property
    def impurity_unit(self) -> float:
        return min(max(self.target_unit * self.target_unit, 1e-300), 1e300)

    def with_max_leaves(self, max_leaves: int) -> "Plan":
        return self._replace(params=self.params._replace(max_leaves=max_leaves))

    def levels(self, feature: int) -> tuple[Array, Array]:
        """The least and the greatest value that has each of the column's codes."""
        binned = self.builder.binned
        start, n_levels = binned.columns[feature][["offset", "n_levels"]].item()
        codes = slice(start, start + n_levels + 1)
        return binned.lows[codes], binned.highs[codes]

    def cut_between(self, feature: int, left_code: int, right_code: int) -> float:
        return float(cut_between(left_code, right_code, *self.levels(feature), self.params))


class Builder:
    """Grows trees on one training set. Any number of threads may use it at once."""

    def __init__(
        self, training: Training, settings: Settings, cancel: Cancel, notes_leaves: bool = False
    ) -> None:
        self.training, self.settings, self.cancel = training, settings, cancel
        self.classes = () if settings.traits.fits_residuals else training.classes
        self.directions = directions_of(training, settings)
        self.binned = training.binned(settings, cancel)
        if self.directions is not None:
            self.binned = self.binned._replace(columns=self.binned.columns.copy())
            self.binned.columns["direction"] = self.directions
        if settings.algorithm == "c45" and not settings.is_release_8:  # Every column counts for the average.
            self.binned = self.binned._replace(columns=self.binned.columns.copy())
            self.binned.columns["many_valued"] = False
        # Nearly half of a forest's memory would go to outputs of splits that no prediction reads.
        self._keeps_inner = not settings.is_bagged or settings.algorithm == "id3" or settings.ccp_alpha != 0
        self._keeps_inner |= self.directions is not None  # A clipped output is not the mean of those below.
        self._rows = np.arange(len(training.targets))
        # With more classes, each thread has a tree of its own.
        n_threads = count_threads(settings.n_jobs) if len(training.classes) <= 2 else 1
        self._notes_leaves = notes_leaves or settings.traits.fits_residuals
        self._workspace = Workspace(
            self.binned, len(self._rows), len(self.classes), self._notes_leaves, n_threads
        )
        self._target_unit = 1.0 if training.classes else _unit(float(np.abs(training.targets).max()))
        if settings.traits.fits_residuals and settings.loss == "absolute_error":  # Its residuals are signs.
            self._target_unit = 1.0

    def plan(self, sample: Sample, index: int) -> Plan:
        """For the tree at that position in its ensemble."""
        targets = sample.targets if self._target_unit == 1 else sample.targets / self._target_unit
        total_weight = float(sample.weights.sum())
        weight_unit = 1.0 if self.settings.algorithm == "c45" else _unit(total_weight)
        weights = sample.weights if weight_unit == 1 else sample.weights / weight_unit
        key = key_for(self.settings.random_state, "columns", index)
        constraints = None if self.directions is None else Constraints(self.directions, targets)
        root = NodeSamples(self._rows, weights, key, constraints=constraints)
        params = self._params(total_weight / weight_unit, sample.noise)
        return Plan(self, root, targets, params, weight_unit, self._target_unit)

    def grow(self, plan: Plan, samples: NodeSamples) -> Tree:
        """The tree below the node that those rows reach, pruned in every way but by cost."""
        settings, space, stop = self.settings, self._workspace, self.cancel.flag
        targets, params = plan.targets, plan.params._replace(max_depth=plan.params.max_depth - samples.depth)
        self._grow(plan, samples, params, space.scratch, self.cancel)
        tree = self._copy_out(plan)
        if settings.traits.is_single and settings.algorithm == "c45" and settings.confidence is not None:
            z, errors = -NormalDist().inv_cdf(settings.confidence), np.zeros(tree.n_ids + 1)
            pruning = PruningParams(
                float(settings.confidence), z, bool(settings.subtree_raising), errors, np.empty(1, ROUTE)
            )
            collapse(space.buffers, errors)
            self._queue_root(plan, samples)
            while not prune(
                space.buffers, self.training.values, targets, params, pruning, space.scratch, stop
            ):
                space.enlarge()
            self.cancel.check()
            tree = replace(self._copy_out(plan), grown=tree)
        # Boosting, weighted draws and leaves at a limit of size all heed class weights by themselves.
        heeds_weights = settings.is_boosted or settings.has_out_of_bag
        if settings.class_weight is not None and not heeds_weights and not _is_at_limit(tree, params):
            tree = prune_by_class_weight(tree, self.training.least_row_weights(settings))
        return tree

    def knows_leaves(self, tree: Tree) -> bool:
        """Whether `last_leaves` are those of the finished tree, which they are unless it was changed."""
        is_changed = tree.grown is not None or self.settings.edits or self.settings.max_leaf_nodes
        return self._notes_leaves and not is_changed and not tree.shares_rows

    def last_leaves(self) -> Array:
        """Where each row that had weight ended, in this thread's last tree."""
        return self._workspace.buffers.leaves

    def search(
        self, plan: Plan, samples: NodeSamples, features: Array, cancel: Cancel
    ) -> tuple[Array, dict[int, Array]]:
        """A CANDIDATE for each of those columns that varies, and by column the `sides` of each subset.

        There are none if the rows are too few to fill two leaves, or all have one target.
        """
        # No gain is enough, so the root is searched and stays a leaf.
        params = plan.params._replace(searches_all=True, min_split_rows=2, min_gain=math.inf)
        # An audit makes up a second class where the table has only one.
        classes = np.arange(max(len(self.classes), 2), dtype=np.uint16)
        scratch = self._workspace.scratch._replace(
            column_order=features.astype(np.uint32), all_classes=classes
        )
        scratch.candidates["standing"] = UNSEARCHED
        self._grow(plan, samples, params, scratch, cancel)
        found = scratch.candidates[scratch.candidates["standing"] != UNSEARCHED]
        offsets = self.binned.columns["offset"]
        return found, {
            feature: scratch.sides[offsets[feature] :][:count].copy()
            for feature, count in found[found["kind"] == SUBSET][["feature", "n_present"]].tolist()
        }

    def _queue_root(self, plan: Plan, samples: NodeSamples) -> None:
        queue_root(
            samples.key,
            samples.rows,
            samples.weights,
            plan.targets,
            *samples.bounds,
            len(self.classes),
            self._workspace.buffers,
        )

    def _grow(
        self, plan: Plan, samples: NodeSamples, params: GrowerParams, scratch: Scratch, cancel: Cancel
    ) -> None:
        space, params = self._workspace, params._replace(is_constrained=samples.constraints is not None)
        space.buffers.used[:PENDING] = 0
        space.buffers.used[NODES] = 1
        shared, boosting = space.histograms, self._for_histograms(samples, params)
        if shared is not None and boosting is not None and (n_rows := shared.list_root(samples.weights)):
            queue_sharded_root(samples.key, n_rows, *samples.bounds, space.buffers, shared.arrays.shards)
            shared.begin_tree(plan.targets)
            params, histograms = boosting, shared.arrays
        else:
            self._queue_root(plan, samples)
            params, histograms = _specialised(params, PlainParams) or params, None
        grow = GROW[type(params)]
        while not grow(space.buffers, self.binned, plan.targets, params, scratch, histograms, cancel.flag):
            space.enlarge()
        cancel.check()
        if params.max_leaves:
            space.remove_dropped()

    def _for_histograms(self, samples: NodeSamples, params: GrowerParams) -> GrowerParams | None:
        """Histograms hold every column, so they pay only where most are tried."""
        if samples.rows is not self._rows or 3 * params.max_features < len(self.binned.columns):
            return None
        return _specialised(params, BoostingParams)

    def _params(self, total_weight: float, noise: float) -> GrowerParams:
        settings, n_rows, n_columns = self.settings, len(self._rows), len(self.training.schema)
        algorithm = _ALGORITHMS[settings.algorithm]
        least_rows, least_weight = _count_rows(settings.least_leaf, n_rows), 0.0
        if algorithm == C45:
            is_count = isinstance(settings.least_leaf, Integral)
            least_rows, least_weight = 1, settings.least_leaf * (1 if is_count else total_weight)
        unit = self._target_unit
        least_gain = max(settings.min_impurity_decrease / unit / unit, (noise / unit) ** 2)
        return GrowerParams(
            algorithm=algorithm,
            entropy=bool(self.classes) and (algorithm != CART or settings.criterion == "entropy"),
            n_classes=len(self.classes),
            max_depth=int(min(settings.max_depth or n_rows + n_columns, 2**40)),
            max_features=count_columns_tried(settings.max_features, n_columns),
            min_split_rows=_count_rows(settings.min_samples_split, n_rows),
            min_leaf_rows=least_rows,
            min_leaf_weight=float(max(least_weight, settings.min_weight_fraction_leaf * total_weight)),
            min_gain=float(least_gain * total_weight),
            smooths=algorithm == CART
            and settings.many_values == "corrected"
            and self.training.has_many_values,
            # A forest or gradient boosting softens each split. AdaBoost and a single tree trust it in full.
            pools_lone_values=not (settings.traits.is_bagged or settings.traits.fits_residuals),
            searches_all=False,
            max_leaves=int(min(settings.max_leaf_nodes or 0, 2**40)),
            is_release_8=settings.is_release_8,
        )

    def _copy_out(self, plan: Plan) -> Tree:
        space, used = self._workspace, self._workspace.buffers.used
        table = NodeTable._make(
            space.buffers[each][: used[each]] for each in (NODES, OUTPUT_INDICES, VALUES, LISTED)
        )
        if plan.weight_unit != 1 or plan.target_unit != 1:
            table = table._replace(nodes=table.nodes.copy(), values=table.values * plan.target_unit)
            table.nodes["weight"] *= plan.weight_unit
            table.nodes["impurity"] *= plan.impurity_unit
        return Tree.of(self.training.schema, self.classes, table, self._keeps_inner, space.allocate)
