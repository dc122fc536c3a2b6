"""What every fitted model has in common: trees, and a way to combine what they say."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.adding import add_up
from forestviz.learn.arrays import likeliest
from forestviz.learn.edits import Dormant, Edit, edits_of
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel, count_threads, in_order
from forestviz.table.schema import Schema
from forestviz.text.phrases import plural

_CHUNK_ROWS, _THREADED_ROWS = 16_384, 2500


@dataclass(frozen=True, eq=False)
class Model:
    """Predictions have shape (rows, classes), or (rows, 1) for regression."""

    settings: Settings
    schema: Schema
    classes: tuple[str, ...]
    trees: tuple[Tree, ...] = ()
    tree_weights: tuple[float, ...] = ()  # Each tree's weight in the whole.
    note: str = ""  # What a user should know, such as why boosting stopped early.
    checksum: int | None = None  # Of the rows that it was fitted on.

    is_mean: ClassVar[bool] = True  # Whether `link` is linear, so that rows can be averaged before it.
    adds_up: ClassVar[bool] = True  # Whether the prediction is a function of the sum of the trees.

    @classmethod
    def grow(cls, training: Training, settings: Settings, cancel: Cancel, ready: "Ready") -> "Growing":
        """Fit, yielding the model so far after each round, or each few trees."""
        raise NotImplementedError

    @classmethod
    def empty(cls, training: Training, settings: Settings) -> Self:
        return cls(settings, training.schema, training.classes, checksum=training.checksum)

    def is_fitted_on(self, training: Training) -> bool:
        return (self.checksum, self.schema, self.classes) == (
            training.checksum,
            training.schema,
            training.classes,
        )

    @property
    def dormant(self) -> Dormant:
        """The edits that are not in effect, each with the reason, tree by tree."""
        edits, too_few = self.settings.edits, f"The model has only {plural(len(self.trees), 'tree')}."
        dormant: list[tuple[Edit, str]] = []
        for index in sorted({edit.tree for edit in edits}):
            if index < len(self.trees):
                dormant += self.trees[index].dormant
            else:
                dormant += [(edit, f"{too_few} {self.note}".strip()) for edit in edits_of(edits, index)]
        return tuple(dormant)

    def sample(self, index: int, training: Training) -> Sample:
        """Replay what one tree was grown on."""
        raise NotImplementedError

    def adding(self, *trees: Tree, tree_weight: float = 1.0) -> Self:
        return replace(
            self, trees=self.trees + trees, tree_weights=self.tree_weights + (tree_weight,) * len(trees)
        )

    def first(self, n_rounds: int) -> Self:
        """The model as it was after that many rounds."""
        stop = n_rounds * self.trees_per_round
        return replace(self, trees=self.trees[:stop], tree_weights=self.tree_weights[:stop], note="")

    @property
    def votes(self) -> bool:
        """Whether a tree adds one vote for a class rather than its leaf's output."""
        return False

    @property
    def width(self) -> int:
        """How many totals a row has."""
        return len(self.classes) or 1

    @property
    def trees_per_round(self) -> int:
        return 1

    def link(self, totals: Array, total_weight: float) -> Array:
        """From the sum of the trees to the prediction, along the last axis."""
        return totals / total_weight

    @property
    def blends(self) -> bool:
        """Whether a row with an unknown value ends in several leaves of one tree."""
        return self.settings.algorithm == "c45" and bool(self.trees[0].classes)

    def tally(self, values: Array) -> "RunningPrediction":
        return RunningPrediction(self, values)

    def predict(self, values: Array) -> Array:
        return self._in_chunks(lambda chunk: self.tally(chunk).catch_up(self).prediction(), values)

    def classify(self, values: Array) -> Array:
        """Each row's likeliest class."""
        return self._in_chunks(self._classify, values)

    def _classify(self, values: Array) -> Array:
        return likeliest(self.tally(values).catch_up(self).prediction())

    def _in_chunks(self, work: Callable[[Array], Array], values: Array) -> Array:
        # With few rows, threads would only take turns at the GIL between trees.
        is_large = len(values) >= _THREADED_ROWS and len(values) * len(self.trees) > 100_000
        n_threads = count_threads(self.settings.n_jobs) if is_large else 1
        n_chunks = n_threads * -(-len(values) // (_CHUNK_ROWS * n_threads))
        return np.concatenate(list(in_order(work, np.array_split(values, n_chunks or 1), n_threads)))

    def staged(self, values: Array) -> Iterator[Array]:
        """The prediction after each round."""
        tally = self.tally(values)
        for stop in range(self.trees_per_round, len(self.trees) + 1, self.trees_per_round):
            yield tally.catch_up(self, stop).prediction()

    def importances(self, levels: int | None = None) -> Array:
        """Each column's share of the impurity that the trees remove, in their top `levels` if given."""
        total = np.zeros(len(self.schema))
        for tree, tree_weight in zip(self.trees, self.tree_weights, strict=True):
            structure = tree.structure()
            gains = tree.gains(structure) * (levels is None or structure.depths < levels)
            by_column = np.bincount(tree.nodes["feature"], gains, len(total))
            total += tree_weight * (by_column if self.settings.learner == "gradient" else _shares(by_column))
        return _shares(total)


Growing = Generator[Model, None, None]
Ready = Mapping[int, Tree]  # By position, the trees of an earlier fit that would only grow the same again.


def _shares(amounts: Array) -> Array:
    return amounts / amounts.sum() if amounts.any() else amounts


class RunningPrediction:
    """A model's prediction for some encoded rows, kept up as the model grows."""

    def __init__(self, model: Model, values: Array) -> None:
        self.model, self.values, self.n_trees = model, values, 0
        self.totals = np.zeros((len(values), model.width))

    def catch_up(self, model: Model, stop: int | None = None) -> Self:
        """Take in the trees not yet counted, up to `stop`."""
        self.model = model
        stop = len(model.trees) if stop is None else stop
        if stop > self.n_trees:
            self._add(self.n_trees, stop)
            self.n_trees = stop
        return self

    def _add(self, start: int, stop: int) -> None:
        model = self.model
        trees, tree_weights = model.trees[start:stop], model.tree_weights[start:stop]
        if len(trees) > 1 and not (model.blends and model.schema.unknowns(self.values).any()):
            add_up(trees, tree_weights, model.votes, self.values, self.totals)
            return
        for tree, tree_weight in zip(trees, tree_weights, strict=True):
            tree.add_to(self.totals, self.values, tree_weight, model.votes)

    def prediction(self) -> Array:
        return self.model.link(self.totals, sum(self.model.tree_weights[: self.n_trees]))
