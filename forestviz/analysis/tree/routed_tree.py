"""The loaded rows, sent down one tree. Every count and label drawn on a tree comes from here."""

import copy
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

import numpy as np

from forestviz.analysis.audit import ImportedTreeReplay, Replay, TreeReplay
from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.curves import OUT_OF_BAG, VALIDATION
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import colour_range
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.summary import Summary, summarise
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.learn.settings import Settings
from forestviz.learn.split_scores import ratio
from forestviz.model.nodes import Path
from forestviz.model.sharing import Landing
from forestviz.model.tree import Tree
from forestviz.text.messages.branches import Condition
from forestviz.workers import Cancel

_SLOW_ROWS = 10_000  # Summaries of larger nodes are made beforehand, off the window's thread.
_MOST_PREPARED = 150


class WeightUnit(StrEnum):
    """What a node's weight counts."""

    ROW = auto()
    DRAW = auto()
    WEIGHTED_ROW = auto()
    UNKNOWN = auto()  # A tree alone does not tell, and may even hold sums of hessians.


class RoutedTree:
    def __init__(self, run: Run, index: int, show_pruned: bool, cancel: Cancel) -> None:
        dataset = self.dataset = run.dataset
        self.index = index
        self.history = run.history
        self._recovered = run.recovered
        self.model = run.model
        self._take_tree(run.model.trees[index], show_pruned)
        self._replay: Replay | None = None
        self.fits_residuals = run.model.is_additive
        self.logarithm = run.model.combiner.logarithm
        self.output_index = index % run.model.trees_per_round
        self.sample = self._sample(run.guess)
        self.value_range = colour_range(self.sample.targets) if self.fits_residuals else dataset.target_range
        cancel.check()

        # Sorted by where they end, the rows under any node are one stretch too.
        landing = self._landing()
        ends = self.places[landing.nodes]
        by_end = np.argsort(ends)
        self._rows = landing.rows[by_end]
        self._shares = landing.shares[by_end] if len(landing.shares) else None
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(ends, minlength=len(self.order)))])
        self.means = self._node_means()
        self._summaries: dict[int, Summary] = {}
        self._row_set: tuple[int, RowSet] | None = None
        n_entries = self._by_subtree(self._starts)
        slow = np.flatnonzero(n_entries > _SLOW_ROWS)
        for node in slow[np.argsort(-n_entries[slow])][:_MOST_PREPARED]:
            cancel.check()
            self.summary(int(node))

    def _take_tree(self, kept: Tree, show_pruned: bool) -> None:
        self.kept = kept
        self.tree = kept.regrafted() if show_pruned else kept
        self._whole: RoutedTree | None = None
        self._structure = self.tree.structure()
        self.order, self.parents, self.depths, self.sizes = self._structure
        self.is_pruned = (kept.structure().sizes if show_pruned else self.sizes) < 0
        self.places = np.zeros(len(self.sizes), np.intp)  # In `order`, where a subtree is one stretch.
        self.places[self.order] = np.arange(len(self.order))
        self.n_pruned = kept.n_ids - kept.n_nodes

    @property
    def whole(self) -> "RoutedTree":
        """Itself, unless its tree is only partly grown."""
        return self._whole or self

    @property
    def n_splits(self) -> int:
        return self.kept.n_nodes - self.kept.n_leaves

    def partly_grown(self, tree: Tree) -> "RoutedTree":
        """For the same tree with some of its splits undone. The rows need not be sent down again."""
        part = copy.copy(self)
        part._whole, part.tree, part.kept, part.n_pruned = self, tree, tree, 0
        part._structure = tree.structure()
        _, part.parents, part.depths, part.sizes = part._structure
        return part

    @property
    def can_replay(self) -> bool:
        """Whether the dataset's rows are known to be those that the tree was grown on."""
        return self.history is not None or self._recovered is not None

    def replay(self) -> Replay:
        """Only if it `can_replay`. It is slow the first time. Jobs share it, so none may cancel it."""
        if self._whole is not None:
            return self._whole.replay()
        if self._replay is None:
            training = self.dataset.training
            of_tree = self.index, Cancel(), self.sample, self.dataset.known
            if self.history is not None:
                self._replay = TreeReplay(training, self.model, self.history, *of_tree)
            else:
                assert self._recovered is not None
                self._replay = ImportedTreeReplay(training, self.model, self._recovered, *of_tree)
        return self._replay

    def _sample(self, guess: Array) -> Sample:
        """If what the tree saw is not known, every row counts once."""
        if self.can_replay:
            return self.sample_of(self.index)
        training = self.dataset.training
        targets = self._residuals(guess) if self.fits_residuals else training.targets
        return Sample.each_once(training.weights, targets)

    def sample_of(self, index: int) -> Sample:
        """What one of the model's trees saw, or the next one would. Only if it `can_replay`."""
        if self.history is not None:
            return self.history.replay(self.dataset.training).sample(self.model, index)
        assert self._recovered is not None
        return self._recovered.sample(self.model, index)

    def _residuals(self, guess: Array) -> Array:
        """Of the rounds before this tree's. The first starts from the guess, which LightGBM folds into it."""
        model, training = self.model, self.dataset.training
        earlier = model.first(self.index // model.trees_per_round)
        predictions = earlier.predict(training.values) if earlier.trees else guess[None]
        if not model.classes:
            return np.asarray(training.targets - predictions[:, 0])
        label = model.class_of(self.index)
        return np.asarray((training.targets == label) - predictions[:, label])

    def _landing(self) -> Landing:
        """At a split with very many branches, only the training rows are shared out, as in learning."""
        values, n_training = self.dataset.values, self.dataset.n_training
        if not self.tree.shares_rows:
            return self.tree.route(values)
        training = self.tree.route(values[:n_training])
        test = self.tree.route(values[n_training:], stops_at_wide=True)
        shares = [each.shares if len(each.shares) else np.ones(len(each.rows)) for each in (training, test)]
        rows = np.concatenate([training.rows, test.rows + np.uint32(n_training)])
        return Landing(rows, np.concatenate([training.nodes, test.nodes]), np.concatenate(shares))

    @property
    def settings(self) -> Settings | None:
        return None if self.history is None else self.history.settings

    @cached_property
    def weight_unit(self) -> WeightUnit:
        if not np.array_equal(self.sample.weights, self.sample.draws):
            return WeightUnit.WEIGHTED_ROW
        return WeightUnit.DRAW if self.draws_rows else WeightUnit.ROW

    @property
    def draws_rows(self) -> bool:
        settings = self.settings
        if settings is None:
            return self._recovered is not None and self._recovered.draws_rows
        is_resampled = settings.traits.reweighs_rows and not settings.classify
        return is_resampled or settings.has_out_of_bag

    @property
    def reweighs_rows(self) -> bool:
        if self.settings is None:
            return self._recovered is not None and self._recovered.reweighs_rows
        return self.settings.traits.reweighs_rows

    @property
    def unused_role(self) -> str | None:
        """The role of the training rows that this tree did not learn from, if they have one."""
        if self.settings is None:
            return OUT_OF_BAG if self._recovered is not None and self._recovered.has_out_of_bag else None
        if self.settings.is_bagged:
            return OUT_OF_BAG
        is_drawn = self.draws_rows or self.settings.subsample < 1
        return VALIDATION if self.settings.validates and not is_drawn else None

    def _node_means(self) -> Array:
        if self.tree.classes:
            return np.zeros(self.tree.n_ids)
        if not self.fits_residuals:
            return np.asarray(self.as_answers(self.tree.value()))
        weights = self.sample.weights
        return ratio(self._sums(weights * self.sample.targets), self._sums(weights))

    def as_answers(self, outputs: Any) -> Any:
        """Numbers of the tree or of its sample, in the target's units unless they are residuals."""
        return outputs if self.logarithm is None else self.model.as_answers(outputs)

    def _sums(self, amounts: Array) -> Array:
        """From an amount for each training row to each node's total."""
        by_row = np.append(amounts, np.zeros(self.dataset.n_test))
        return self._by_subtree(np.concatenate([[0], np.cumsum(by_row[self._rows])])[self._starts])

    def _by_subtree(self, running_total: Array) -> Array:
        """From a running total along `order` to each node's total over its subtree."""
        return np.asarray(
            running_total[self.places + np.maximum(self.whole.sizes, 0)] - running_total[self.places]
        )

    def rows_at(self, node: int) -> tuple[Array, Array]:
        """The distinct rows that reach the node, and the share of each that does."""
        place = self.places[node]
        stretch = slice(self._starts[place], self._starts[place + self.whole.sizes[node]])
        if self._shares is None:
            return self._rows[stretch], np.ones(stretch.stop - stretch.start)
        rows, copies = np.unique(self._rows[stretch], return_inverse=True)
        return rows, np.bincount(copies, self._shares[stretch], len(rows))

    def row_set(self, node: int) -> RowSet:
        if self._row_set is None or self._row_set[0] != node:
            self._row_set = node, RowSet(self.dataset.table_rows[self.rows_at(node)[0]])
        return self._row_set[1]

    def count(self, chosen: RowSet) -> Array:
        """By node: how many of those rows reach it."""
        amounts = chosen.mask(len(self.dataset.source.frame))[self.dataset.table_rows][self._rows]
        running = np.cumsum(amounts if self._shares is None else amounts * self._shares)
        return self._by_subtree(np.concatenate([[0], running])[self._starts])

    def summary(self, node: int) -> Summary:
        if node not in self._summaries:
            self._summaries[node] = summarise(
                self.dataset,
                self.whole.tree,
                self.sample,
                node,
                *self.rows_at(node),
                self.means[node],
                self.fits_residuals,
                self.as_answers,
            )
        return self._summaries[node]

    def colour_values(self, nodes: int | Array) -> Any:
        """What nodes are coloured by: their class, or their mean."""
        return self.tree.label(nodes) if self.tree.classes else self.means[nodes]

    def column_name(self, node: int) -> str:
        return self.tree.schema[self.tree.feature(node)].name

    def branch_of(self, node: int) -> int:
        return int(node - self.tree.first_child(self.parents[node]))

    def condition(self, node: int) -> Condition:
        """What sends a row from the node's parent to it."""
        return self.summary(int(self.parents[node])).conditions[self.branch_of(node)]

    def lineage(self, node: int) -> list[int]:
        return self._structure.lineage(node)

    def path_to(self, node: int) -> Path:
        """Unlike a node's id, its path survives retraining."""
        return self.tree.path_along(self.lineage(node))

    def node_at(self, path: Path) -> int:
        """The node at the end of a path, or the last one on it that this tree has."""
        node = 0
        for branch in path:
            children = self.tree.children(node)
            if branch >= len(children):
                break
            node = children[branch]
        return node

    def margin(self, node: int, values: Array) -> tuple[float, float] | None:
        """How far a row lies above the node's cut, and the share of the node's rows that lie nearer."""
        feature, threshold = self.tree.feature(node), self.tree.threshold(node)
        gap = float(values[0, feature] - threshold)
        if not np.isfinite(gap) or self.dataset.schema[feature].has_levels:
            return None
        rows = self.rows_at(node)[0]
        gaps = self.dataset.values[rows[:: 1 + len(rows) // _SLOW_ROWS], feature] - threshold
        return gap, float(np.mean(np.abs(gaps) < abs(gap))) if len(gaps) else 1.0

    def ends_of(self, values: Array) -> list[tuple[int, float]]:
        """Where one encoded row ends in the model's tree, with its share there, largest first."""
        landing = self.kept.route(values)
        ends = zip(landing.nodes.tolist(), landing.shares.tolist() or [1.0], strict=True)
        return sorted(ends, key=lambda end: -end[1])

    def region(self, node: int, feature: int, bands: Bands | None = None) -> list[tuple[float, float]]:
        """The stretches of one column that lead to the node. Category c stretches from c - ½ to c + ½.

        With `bands` they are places on that axis, and a band counts if any of its categories does.
        """
        column = self.dataset.schema[feature]
        steps = [(int(self.parents[child]), self.branch_of(child)) for child in self.lineage(node)[1:]]
        steps = [(parent, branch) for parent, branch in steps if self.tree.feature(parent) == feature]
        if column.has_levels:
            edges = np.arange(len(column.categories) + 1) - 0.5
            probes = edges[1:] - 0.5
        else:
            edges = np.unique([-np.inf, *(self.tree.threshold(parent) for parent, _ in steps), np.inf])
            probes = edges[1:]
        allowed = np.ones(len(probes), np.bool_)
        for parent, branch in steps:
            allowed &= self.tree.branches(parent, probes) == branch
        if bands is not None and bands.is_rearranged:
            allowed = np.bincount(bands.place(probes).astype(np.intp), allowed) > 0
            edges = edges[: len(allowed) + 1]
        changes = edges[np.diff(allowed, prepend=False, append=False)].tolist()
        return list(zip(changes[::2], changes[1::2], strict=True))
