"""What one tree saw, node by node, worked out again from the seed and the training rows."""

import heapq
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property, partial

import numpy as np

from forestviz.analysis.audit.folds import Folds
from forestviz.analysis.fit.curves import OUT_OF_BAG, VALIDATION
from forestviz.errors import SettingError
from forestviz.kernels.structs import CART, EACH, Array
from forestviz.learn.builder import Builder, Plan
from forestviz.learn.edits import Edit
from forestviz.learn.history import History
from forestviz.learn.node_context import NodeContext
from forestviz.learn.node_samples import NodeSamples
from forestviz.learn.sampling import Sample
from forestviz.learn.split_context import SplitContext
from forestviz.learn.split_scores import SUMS, WEIGHT, means
from forestviz.learn.training import Training
from forestviz.model.conditions import split_conditions
from forestviz.model.ensemble import Ensemble
from forestviz.model.split import Split
from forestviz.text.facts import Fact
from forestviz.text.messages.audit import edit_of_pruned_node, gains_on_logarithm, no_such_node
from forestviz.text.messages.branches import Condition
from forestviz.workers import Cancel


class Replay:
    """Nodes go by their ids in the tree, or in `tree.regrafted()`. Threads may share a replay."""

    has_ratio = False
    held_role = VALIDATION

    def __init__(
        self,
        training: Training,
        model: Ensemble,
        index: int,
        sample: Sample,
        root: NodeSamples,
        held: Array,
        known: Callable[[int], Array],
    ) -> None:
        """`held` has the weights of the rows that are held out. `known` gives a column's sorted values, which
        decide the digits of a cut.
        """
        self.training, self.index, self.sample, self.known = training, index, sample, known
        self.tree = model.trees[index]
        self.as_answers = model.as_answers
        self.grown, self._shown = self.tree.grown or self.tree, self.tree.regrafted()
        self._kept, self._as_grown = self.tree.structure(), self.grown.structure()
        self._as_shown, self._forced = self._shown.structure(), set(self.tree.forced.tolist())
        root = root._replace(weights=root.weights + held, is_held=held > 0)
        self._root = root.only(root.weights > 0)

    @property
    def impurity(self) -> str:
        """The key of the score."""
        raise NotImplementedError

    def context(self, node: int, samples: NodeSamples) -> NodeContext:
        raise NotImplementedError

    @property
    def notes(self) -> tuple[Fact, ...]:
        """What a reader of the figures should know about how they were replayed."""
        return ()

    def is_placed(self, node: int) -> bool:
        """Whether the node's cut was put there by something other than a search."""
        return self.is_forced(node)

    def is_forced(self, node: int) -> bool:
        return node in self._forced

    def is_kept(self, node: int) -> bool:
        return bool(self._kept.sizes[node] > 0)

    def origin(self, node: int) -> int:
        """Where the node's split was grown: lower down if pruning raised it, and otherwise at the node."""
        if not 0 <= node < self.tree.n_ids or self._as_grown.sizes[node] < 0:
            raise SettingError(no_such_node(self.index, node))
        is_split = self._kept.sizes[node] > 1
        return int(self._as_grown.parents[self.tree.first_child(node)] if is_split else node)

    def has_moved(self, node: int) -> bool:
        """Whether raising has given the node other rows than it had when grown."""
        lineage = self._grown_lineage(self.origin(node))
        return (
            bool(self._as_shown.sizes[node] > 0) and self._as_shown.lineage(node)[-len(lineage) :] != lineage
        )

    def rows(self, node: int, as_grown: bool = True) -> "NodeRows":
        """The node's rows when it was grown, or else now, as an edit would find them. See `has_moved`."""
        if as_grown or not self.has_moved(node):
            return NodeRows(self, node, self._reach_when_grown(self.origin(node)))
        return NodeRows(self, node, self._reach_now(node))

    def splits(self, least_rows: int) -> Iterator["NodeRows"]:
        """The rows of every split that had that many, the largest first."""
        shown = {self.origin(node): node for node in np.flatnonzero(self._as_shown.sizes > 1).tolist()}
        waiting = [(0, 0, self._root)]
        while waiting:
            _, node, samples = heapq.heappop(waiting)
            samples = self._reach_now(node) if node in self._forced else samples
            rows = NodeRows(self, shown.get(node, node), samples)
            if len(rows.rows) < least_rows or self.grown.is_leaf(node):
                continue
            if node in shown:
                yield rows
            children = [child for child in self.grown.children(node) if not self.grown.is_leaf(child)]
            branches = [child - self.grown.children(node).start for child in children]
            dealt = samples.deal(self.grown.split(node), self.training.values, branches)
            for child, theirs in zip(children, dealt, strict=True):
                heapq.heappush(waiting, (-len(theirs.rows), child, theirs))

    def _grown_lineage(self, node: int) -> list[int]:
        """From where growth last started, which is the root or an edited node."""
        lineage = self._as_grown.lineage(node)
        start = max((depth for depth, each in enumerate(lineage) if each in self._forced), default=0)
        return lineage[start:]

    def _reach_now(self, node: int) -> NodeSamples:
        return self._root.follow(self._shown, self._as_shown.lineage(node), self.training.values)

    def _reach_when_grown(self, node: int) -> NodeSamples:
        lineage = self._grown_lineage(node)
        return self._reach_now(lineage[0]).follow(self.grown, lineage, self.training.values)


class TreeReplay(Replay):
    """Of a tree that we grew. By default, the digits of a cut are decided by the training rows."""

    def __init__(
        self,
        training: Training,
        model: Ensemble,
        history: History,
        index: int,
        cancel: Cancel,
        sample: Sample | None = None,
        known: Callable[[int], Array] | None = None,
    ) -> None:
        self.settings = history.settings
        sample = history.replay(training).sample(model, index) if sample is None else sample
        self.plan = Builder(training.as_learned(history.settings), history.settings, cancel).plan(
            sample, index
        )
        self.has_ratio = self.plan.params.algorithm != CART

        # Rows that a boosting round merely did not draw have shaped the earlier rounds, so they do not count.
        learning, held = training.split_weights(history.settings)
        if history.settings.is_bagged:
            self.held_role = OUT_OF_BAG
            held = learning * (sample.draws == 0)
        known = known or cache(partial(_known_values, self.plan))
        super().__init__(training, model, index, sample, self.plan.root, held / self.plan.weight_unit, known)
        cancel.check()

    @property
    def impurity(self) -> str:
        params = self.plan.params
        return impurity_key(params.n_classes, params.entropy)

    @property
    def notes(self) -> tuple[Fact, ...]:
        return (gains_on_logarithm(),) if self.settings.log_target else ()

    def context(self, node: int, samples: NodeSamples) -> SplitContext:
        return SplitContext(self.plan, samples)

    def edit(
        self,
        node: int,
        feature: int | None = None,
        cut: float | None = None,
        categories: Collection[str] | None = None,
    ) -> Edit:
        """The edit that gives the node that split, or makes it a leaf."""
        if not self.is_kept(node):
            raise SettingError(edit_of_pruned_node())
        lineage = self._kept.lineage(node)
        column = None if feature is None else self.training.schema[feature].name
        path, via = self.tree.path_along(lineage), self.tree.columns_along(lineage)
        return Edit(self.index, path, column, cut, None if categories is None else tuple(categories), via)


def impurity_key(n_classes: int, by_entropy: bool) -> str:
    return "entropy" if by_entropy else "gini" if n_classes else "variance"


def sorted_values(training: Training, feature: int) -> Array:
    values = training.values[:, feature]
    return np.sort(values[~np.isnan(values)])


def _known_values(plan: Plan, feature: int) -> Array:
    lows, highs = plan.levels(feature)
    return lows[1:] if np.array_equal(lows, highs) else sorted_values(plan.builder.training, feature)


class NodeRows:
    """The training rows that a node learned from, and those held out that reach it."""

    def __init__(self, replay: Replay, node: int, samples: NodeSamples) -> None:
        assert samples.is_held is not None
        self.replay, self.node, self.samples = replay, node, samples
        self.context = replay.context(
            node, samples.only(~samples.is_held) if samples.is_held.any() else samples
        )
        self.rows, self.weights = (
            self.context.samples.rows,
            self.context.samples.weights * self.context.weight_unit,
        )
        self.targets, self.held_rows = replay.sample.targets[self.rows], samples.rows[samples.is_held]
        self.held_role = replay.held_role if len(self.held_rows) else None  # None means cross-validation.

    @cached_property
    def folds(self) -> Folds:
        return Folds(self.context, self.samples)

    def conditions(self, split: Split, weights: Array | None = None) -> list[Condition]:
        codes = self.context.codes(split.feature)
        if split.cut is None:
            return split_conditions(split, None, np.where(codes, codes - 1.0, np.nan), weights)
        missing = np.full(int(not codes.all()), np.nan)  # No other value here affects a cut's conditions.
        return split_conditions(split, self.replay.known(split.feature), missing, weights)

    def first_condition(self, split: Split) -> Condition | None:
        """What sends a row down the first branch. None for a split with a branch per value."""
        return None if split.kind == EACH else self.conditions(split)[0]

    def contents(self, tallies: Array) -> tuple[Array, Array, Array]:
        """For each tally: its weight, its class weights (none for numbers) and its mean (NaN for classes)."""
        context, score, weights = self.context, self.context.score, tallies[:, WEIGHT]
        centres = np.where((weights > 0) & (not score.n_classes), means(tallies)[:, 0] + score.origin, np.nan)
        class_weights = tallies[:, SUMS][:, : score.n_classes]
        return (
            weights * context.weight_unit,
            class_weights * context.weight_unit,
            self.replay.as_answers(centres * context.target_unit),
        )
