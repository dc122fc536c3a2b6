"""Scores as a model grows: tree by tree for an ensemble, and against size for a single tree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from forestviz.analysis.fit.dataset import TABLE, TRAINING, Dataset
from forestviz.analysis.fit.forest_totals import ForestTotals
from forestviz.analysis.fit.row_ends import RowEnds
from forestviz.analysis.scoring.predictions import Predictions
from forestviz.analysis.scoring.rarity import class_weights, predictions_at, predictions_for
from forestviz.analysis.scoring.scores import Score, fill_blanks, score_table, widened
from forestviz.kernels.structs import Array
from forestviz.learn import metrics
from forestviz.learn.metrics import loss_sums, per_weight
from forestviz.learn.out_of_bag import Sampler
from forestviz.learn.pruning import collapse_costs, cost_steps, prune_by_cost
from forestviz.learn.settings import Settings
from forestviz.learn.single import COST_STEPS
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.model.ensemble import Ensemble, RunningPrediction
from forestviz.model.tree import Tree
from forestviz.workers import Cancel, in_order

OUT_OF_BAG, VALIDATION, TEST = "out of bag", "validation", "test"
ROLES = (TRAINING, TABLE, OUT_OF_BAG, VALIDATION, TEST)
_ROUNDING = 1e-9  # Another version may add the same numbers in another order.


@dataclass(frozen=True, eq=False)
class Curves:
    """Score tables by role. Roles without rows are absent.

    A fit counts the error, the log loss and the balanced error at every step. It works out the other scores
    only for the finished model on its fairest rows, and `fill_curves` writes in the rest on request.
    """

    steps: Array  # Trees or rounds so far; for a single tree, its leaves as pruning is undone.
    whole: dict[str, Array]  # The model at each step.
    score: dict[str, Array]  # The model as it stands.
    own: dict[str, Array] = field(default_factory=dict)  # Each tree alone, where a tree is a predictor.

    def first(self, n_rounds: int) -> "Curves":
        whole, own = (
            {role: each[:n_rounds] for role, each in kind.items()} for kind in (self.whole, self.own)
        )
        return Curves(self.steps[:n_rounds], whole, _last(whole), own)

    @property
    def roles(self) -> tuple[str, ...]:
        """Those that have rows, fairest first."""
        return _roles_in(self.score)

    @property
    def fairest_role(self) -> str:
        """The rows that the model knows least: test rows if there are any."""
        return self.roles[0]

    def mean_tree(self, role: str) -> Array:
        """The mean of the trees' own score tables. A tree that cannot give a score is passed over."""
        return np.asarray(np.ma.masked_invalid(self.own[role]).mean(axis=0).filled(np.nan))

    def matches(self, other: "Curves") -> bool:
        """Whether both are of one model. A recipe from an older project may now grow other trees."""
        ours, theirs = (each.whole[each.roles[-1]][:, :2] for each in (self, other))
        return ours.shape == theirs.shape and np.allclose(ours, theirs, _ROUNDING, 0)

    def lacks(self, score: Score) -> bool:
        """Whether any step is without that score on the rows of `Dataset.role`, which every model has."""
        kinds = (self.whole, self.score, self.own)
        return any(np.isnan(score.of(kind[self.roles[-1]])).any() for kind in kinds if kind)


def _roles_in(score: dict[str, Array]) -> tuple[str, ...]:
    """A forest's first trees may have left no row out of bag."""
    return tuple(role for role in reversed(ROLES) if role in score and not np.isnan(score[role][:2]).all())


def _last(by_role: dict[str, Array]) -> dict[str, Array]:
    return {role: losses[-1] for role, losses in by_role.items()}


def prunings(model: Ensemble) -> list[Callable[[], Tree]]:
    """For each step of a single tree's curve, what makes the tree of that step."""
    grown = model.trees[0].grown or model.trees[0]
    costs = collapse_costs(grown)
    steps = cost_steps(grown, costs, COST_STEPS)[::-1].tolist()
    return [partial(prune_by_cost, grown, step, costs) for step in steps]


def tree_outputs(model: Ensemble, index: int, values: Array) -> Array:
    """A tree of a forest is scored by what it adds to the forest, which may be one vote."""
    outputs = np.zeros((len(values), model.n_totals))
    model.trees[index].add_to(outputs, values, votes=model.combiner.votes and model.combiner.is_mean)
    return np.asarray(model.as_answers(outputs))


class Scorer:
    """Follows one fit, scoring each new tree once."""

    def __init__(
        self, dataset: Dataset, settings: Settings | None, cancel: Cancel, bags: Sampler | None = None
    ) -> None:
        """`bags` is for a model that has out-of-bag rows."""
        self._dataset = dataset
        self._bags = bags
        self.ends = RowEnds(dataset)
        self._roles = (dataset.role, OUT_OF_BAG, VALIDATION, TEST)  # By group of rows, as in `metrics`.
        self._cancel = cancel
        self._groups = np.full(len(dataset.targets), metrics.TEST, np.uint8)
        is_validation = dataset.training.validation_mask(settings)
        self._groups[: dataset.n_training] = np.where(is_validation, metrics.VALIDATION, metrics.TRAINING)
        self._whole: list[Array] = []
        self._own: list[Array] = []
        self._forest: ForestTotals | None = None
        self._running: RunningPrediction | None = None

    def follow(self, model: Ensemble) -> None:
        """Take in the model's latest trees or rounds."""
        if model.is_single_tree or model.n_rounds == len(self._whole):
            return
        if not self._whole and ForestTotals.suit(model):
            self._forest = ForestTotals(self._dataset, model, self._bags)
        if self._forest is not None:
            self._follow_forest(self._forest, model)
            return
        self._running = self._running or model.running(self._dataset.values)
        for round_ in range(len(self._whole), model.n_rounds):
            self._cancel.check()
            stop = (round_ + 1) * model.trees_per_round
            for index in range(self._running.n_trees, stop if model.combiner.adds_up else 0):
                self._running.add_routed(model, *self.ends.take(model, index))
            self._running.catch_up(model, stop)
            self._whole.append(self._losses(self._running.prediction()))
            if not model.is_additive:
                self._own.append(self._losses(tree_outputs(model, round_, self._dataset.values)))

    def curves(self, model: Ensemble) -> Curves:
        if model.is_single_tree:
            return self._by_size(model)
        whole = self._by_role(self._whole)
        return Curves(np.arange(1, len(self._whole) + 1), whole, _last(whole), self._by_role(self._own))

    def complete(self, score: dict[str, Array], outputs: Array) -> None:
        """Add every score on the fairest rows now, because the list of runs will not have the trees."""
        role = _roles_in(score)[0]
        fill_blanks(score[role], score_table(self.in_role(role, outputs)))

    def in_role(self, role: str, outputs: Array, decision: Decision = NO_DECISION) -> Predictions:
        """`outputs` are for each row of the dataset. Out of bag, any running totals take their place."""
        if role == OUT_OF_BAG:
            outputs = outputs if self._forest is None else self.out_of_bag()
            rows = np.flatnonzero(~np.isnan(outputs[:, 0]))
        else:
            rows = self._rows_in(role)
        return predictions_at(self._dataset, rows, outputs[rows], decision)

    def out_of_bag(self) -> Array:
        assert self._forest is not None
        return self._forest.out_of_bag()

    def predictions(self, model: Ensemble) -> Array:
        """For each row of the dataset. An ensemble's have been added up along the way."""
        if self._forest is not None:
            return self._forest.predictions()
        return model.predict(self._dataset.values) if self._running is None else self._running.prediction()

    def baseline(self, decision: Decision = NO_DECISION) -> tuple[Array, dict[str, Array]]:
        """The training rows' class shares or mean, and the score of always predicting that."""
        dataset, training = self._dataset, self._dataset.training
        sums = class_weights(dataset) if dataset.classes else np.array([training.targets @ training.weights])
        guess = sums / training.weights.sum()
        scores = {
            role: score_table(replace(self._guessing(guess, rows), decision=decision.for_guess))
            for role in (dataset.role, VALIDATION, TEST)
            if len(rows := self._rows_in(role))
        }
        return guess, scores | {OUT_OF_BAG: scores[dataset.role]}

    def score(self, model: Ensemble) -> dict[str, Array]:
        """Of a model that has no out-of-bag rows."""
        outputs = model.predict(self._dataset.values)
        score = _last(self._by_role([self._losses(outputs)]))
        self.complete(score, outputs)
        return score

    def _rows_in(self, role: str) -> Array:
        return np.flatnonzero(self._groups == self._roles.index(role))

    def _by_role(self, losses: list[Array]) -> dict[str, Array]:
        """From the mean losses of each step, by group of rows."""
        stacked = np.array(losses).reshape(-1, len(self._roles), 3)
        return {
            role: widened(stacked[:, place])
            for place, role in enumerate(self._roles)
            if not np.isnan(stacked[:, place]).all()
        }

    def _guessing(self, guess: Array, rows: Array) -> Predictions:
        """The rows of a class all fare alike, so one row with their weight stands for them."""
        targets, weights = self._dataset.targets[rows], self._dataset.weights[rows]
        if self._dataset.classes:
            by_class = np.bincount(targets.astype(np.intp), weights)
            labels = np.flatnonzero(by_class)
            targets, weights = labels.astype(np.float64), by_class[labels]
        return predictions_for(self._dataset, np.tile(guess, (len(targets), 1)), targets, weights)

    def _losses(self, predictions: Array) -> Array:
        dataset, classify = self._dataset, bool(self._dataset.classes)
        return per_weight(loss_sums(predictions, dataset.targets, dataset.weights, classify, self._groups))

    def _follow_forest(self, forest: ForestTotals, model: Ensemble) -> None:
        sums = []
        for index in range(len(self._whole), len(model.trees)):
            self._cancel.check()
            sums.append(forest.take_in(model, index, self.ends))
        losses = per_weight(np.array(sums))
        self._own.extend(losses[:, 0])
        self._whole.extend(losses[:, 1])

    def _by_size(self, model: Ensemble) -> Curves:
        def measure(prune: Callable[[], Tree]) -> tuple[int, Array]:
            self._cancel.check()
            pruned = prune()
            return pruned.n_leaves, self._losses(model.as_answers(pruned.predict(self._dataset.values)))

        leaves, losses = zip(*in_order(measure, prunings(model)), strict=True)
        return Curves(np.array(leaves), self._by_role(list(losses)), self.score(model))
