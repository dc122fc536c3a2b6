"""A fitted model: trees, their weights, a combiner, and the decision that gives a class."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from forestviz.kernels.median import insert_predictions, pick_medians
from forestviz.kernels.quantized import QuantizedTrees
from forestviz.kernels.routes import Outputs
from forestviz.kernels.structs import Array
from forestviz.model.arrays import likeliest
from forestviz.model.combiners import Combiner, OneTree, Sum
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.model.quantized import add_up_quantized, quantize
from forestviz.model.totals import add_up
from forestviz.model.tree import Tree, add_at_ends
from forestviz.table.schema import Schema
from forestviz.workers import Cancel, count_threads, side_by_side

_CHUNK_ROWS, _THREADED_ROWS, _THREADED_WORK = 16_384, 400, 50_000
_COUNTS = (0.53, 0.62, 0.75, 1)  # The shares of the trees after which the leading class is looked at.
_SURE_LEAD = 1e-3  # A lead that is not rounding.
_QUANTIZED_ROWS = 200
_FEW_ROWS, _MANY_COLUMNS = 400, 500


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Predictions have shape (rows, classes), or (rows, 1) for regression."""

    schema: Schema
    classes: tuple[str, ...]
    combiner: Combiner
    trees: tuple[Tree, ...] = ()
    tree_weights: tuple[float, ...] = ()
    decision: Decision = NO_DECISION

    def adding(self, *trees: Tree, tree_weight: float = 1.0) -> Self:
        weights = self.tree_weights + (tree_weight,) * len(trees)
        return replace(self, trees=self.trees + trees, tree_weights=weights)

    def first(self, n_rounds: int) -> Self:
        """The model as it was after that many rounds."""
        stop = n_rounds * self.trees_per_round
        return replace(self, trees=self.trees[:stop], tree_weights=self.tree_weights[:stop])

    def renamed(self, schema: Schema, classes: tuple[str, ...]) -> Self:
        """With other names for the same columns, categories and classes."""
        if (schema, classes) == (self.schema, self.classes):
            return self
        trees = tuple(tree.renamed(schema, classes) for tree in self.trees)
        return replace(self, schema=schema, classes=classes, trees=trees)

    # What kind of model it is

    @property
    def is_single_tree(self) -> bool:
        return isinstance(self.combiner, OneTree)

    @property
    def is_additive(self) -> bool:
        """Whether each tree adds to a raw score, as in gradient boosting, and predicts nothing by itself."""
        return isinstance(self.combiner, Sum)

    @property
    def trees_are_rivals(self) -> bool:
        """Whether there are trees that each predict the target, so that they can disagree."""
        return not self.is_single_tree and not self.is_additive

    @property
    def shares_rows(self) -> bool:
        """Whether a row with an unknown value can end in several leaves of one tree."""
        return any(tree.shares_rows for tree in self.trees)

    @property
    def n_totals(self) -> int:
        return self.combiner.n_totals(len(self.classes))

    @property
    def trees_per_round(self) -> int:
        return self.n_totals if self.is_additive else 1

    @property
    def n_rounds(self) -> int:
        return len(self.trees) // self.trees_per_round

    @property
    def n_bytes(self) -> int:
        return sum(tree.n_bytes for tree in self.trees)

    def class_of(self, index: int) -> int:
        """In an additive model, the class whose score a tree adds to."""
        return len(self.classes) - self.n_totals + index % self.n_totals

    def as_answers(self, outputs: Any) -> Any:
        """One tree's outputs in the target's units. What a tree adds to a raw score stays as it is."""
        return outputs if self.is_additive else self.combiner.in_units(outputs)

    def tree_in_units(self, tree: Tree) -> Tree:
        """One of its trees, with `as_answers` at every node. It is only for showing."""
        if self.is_additive or self.combiner.logarithm is None:
            return tree
        return tree.with_values(self.as_answers(tree.value()))

    # Prediction

    @cached_property
    def quantized(self) -> QuantizedTrees | None:
        """The form that predicts many rows soonest, if the trees have one."""
        gives_numbers = bool(self.trees) and not self.trees[0].classes
        return quantize(self.trees, self.tree_weights) if gives_numbers else None

    def is_quantized_for(self, n_rows: int) -> bool:
        return n_rows >= _QUANTIZED_ROWS and self.quantized is not None

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def running(self, values: Array) -> "RunningPrediction":
        return (RunningPrediction if self.combiner.adds_up else _RunningMedian)(self, values)

    def predict(self, values: Array, n_jobs: int | None = None) -> Array:
        return self._in_chunks(lambda chunk: self.running(chunk).catch_up(self).prediction(), values, n_jobs)

    def answers_of(self, predictions: Array) -> Array:
        """The class or the number that each prediction, along the last axis, comes to."""
        return self.decision.classes_of(predictions) if self.classes else predictions[..., 0]

    def classify(self, values: Array, n_jobs: int | None = None) -> Array:
        """The class that each row is given."""
        return self._in_chunks(self._classify, values, n_jobs)

    def _classify(self, values: Array) -> Array:
        """In a mean, a row goes down no more trees once those that are left could not overturn its leader."""
        running = self.running(values)
        can_stop = self.combiner.is_mean and not self.is_single_tree and not self.decision.thresholds
        if not can_stop or len(values) < _FEW_ROWS or values.shape[1] > _MANY_COLUMNS:
            return self.answers_of(running.catch_up(self).prediction())
        labels, rows = np.empty(len(values), np.intp), np.arange(len(values))
        for share in _COUNTS:
            totals = running.catch_up(self, math.ceil(share * len(self.trees))).totals
            labels[rows] = leaders = likeliest(totals)
            weight_left = sum(self.tree_weights[running.n_trees :])
            in_reach = totals[np.arange(len(rows)), leaders] - weight_left - _SURE_LEAD
            is_open = np.count_nonzero(totals >= in_reach[:, None], axis=1) > 1
            rows, running.values, running.totals = rows[is_open], running.values[is_open], totals[is_open]
        return labels

    def _in_chunks(self, work: Callable[[Array], Array], values: Array, n_jobs: int | None) -> Array:
        # With few rows, threads would only take turns at the GIL between trees.
        is_large = len(values) >= _THREADED_ROWS and len(values) * len(self.trees) >= _THREADED_WORK
        n_threads = count_threads(n_jobs) if is_large else 1
        n_chunks = n_threads * -(-len(values) // (_CHUNK_ROWS * n_threads))
        # A row that is followed down a tree should lie in few lines of the cache.
        by_row = values.shape[1] <= _MANY_COLUMNS and not self.is_quantized_for(len(values))

        def work_on(chunk: Array) -> Array:
            return work(np.ascontiguousarray(chunk) if by_row else chunk)

        return np.concatenate(side_by_side(work_on, np.array_split(values, n_chunks or 1), n_threads))

    def staged(self, values: Array) -> Iterator[Array]:
        """The prediction after each round."""
        running = self.running(values)
        for stop in range(self.trees_per_round, len(self.trees) + 1, self.trees_per_round):
            yield running.catch_up(self, stop).prediction()

    def partial_totals(self, values: Array, counted: Iterable[Array], cancel: Cancel) -> tuple[Array, Array]:
        """Each row's totals from only some trees, as out of bag, and the weight of those trees.

        `counted` has a mask of rows for each tree. A row that no tree counts for gets a weight of NaN.
        """
        totals, weights = np.zeros((len(values), self.n_totals)), np.zeros((len(values), 1))
        for tree, tree_weight, mask in zip(self.trees, self.tree_weights, counted, strict=True):
            cancel.check()
            rows = slice(None) if mask.all() else np.flatnonzero(mask)
            theirs = totals[rows]
            tree.add_to(theirs, values[rows], tree_weight, self.combiner.votes)
            totals[rows] = theirs
            weights[rows] += tree_weight
        return totals, np.where(weights > 0, weights, np.nan)


class RunningPrediction:
    """A model's prediction for some encoded rows, kept up as the model grows."""

    def __init__(self, model: Ensemble, values: Array) -> None:
        self.model = model
        self.values = values
        self.n_trees = 0
        self.totals = np.zeros((len(values), model.n_totals))

    def catch_up(self, model: Ensemble, stop: int | None = None) -> Self:
        """Take in the trees not yet counted, up to `stop`."""
        self.model = model
        stop = len(model.trees) if stop is None else stop
        if stop > self.n_trees:
            self._add(self.n_trees, stop)
            self.n_trees = stop
        return self

    def add_routed(self, model: Ensemble, outputs: Outputs, at: Array) -> None:
        """Take in the next tree of a model that adds up, given where each row ends in it."""
        add_at_ends(outputs, at, model.tree_weights[self.n_trees], self.totals)
        self.model = model
        self.n_trees += 1

    def _add(self, start: int, stop: int) -> None:
        model = self.model
        is_whole = stop - start == len(model.trees)
        if is_whole and len(self.values) >= _QUANTIZED_ROWS and model.quantized is not None:
            add_up_quantized(model.quantized, self.values, self.totals)
            return
        trees, weights = model.trees[start:stop], model.tree_weights[start:stop]
        add_up(trees, weights, model.combiner.votes, self.values, self.totals)

    def prediction(self) -> Array:
        return self.model.combiner.link(self.totals, sum(self.model.tree_weights[: self.n_trees]))


class _RunningMedian(RunningPrediction):
    """The weighted median of the trees, which needs each row's predictions in order."""

    def __init__(self, model: Ensemble, values: Array) -> None:
        super().__init__(model, values)
        self._ordered = np.empty((len(values), len(model.trees)))
        self._owners = np.empty(self._ordered.shape, np.uint16)

    def _add(self, start: int, stop: int) -> None:
        if stop > (room := self._ordered.shape[1]):
            more = ((0, 0), (0, stop + stop // 2 - room))
            self._ordered, self._owners = np.pad(self._ordered, more), np.pad(self._owners, more)
        for index in range(start, stop):
            predictions = self.model.trees[index].predict(self.values).ravel()
            insert_predictions(predictions, index, self._ordered, self._owners)

    def prediction(self) -> Array:
        medians = np.empty(len(self.values))
        pick_medians(self._ordered, self._owners, np.array(self.model.tree_weights[: self.n_trees]), medians)
        return np.asarray(self.model.combiner.in_units(medians.reshape(-1, 1)))
