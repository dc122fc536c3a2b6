"""A whole model as expressions: its totals, their link, and the decision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from forestviz.errors import DataError
from forestviz.exporters.binary_trees import Node, size_of
from forestviz.exporters.expressions import Expression, Input, Lookup, apply, combine, constant, where
from forestviz.exporters.lowering.cells import RawColumn
from forestviz.exporters.lowering.features import Features
from forestviz.exporters.lowering.trees import TreeLowering
from forestviz.importers.imported import Imported
from forestviz.kernels.structs import TIE
from forestviz.model.combiners import SoftmaxVote, Sum
from forestviz.model.decision import LEAD, LEAST_THRESHOLD, Decision
from forestviz.model.ensemble import Ensemble
from forestviz.model.logarithm import LARGEST_POWER, Logarithm
from forestviz.table.form import Form
from forestviz.table.formulas.columns import raw_ingredients
from forestviz.text.messages import exports as messages
from forestviz.workers import Cancel

_LEAST_POWER = -600  # PostgreSQL raises an error where an exponential comes to zero.
_SURELY_TOO_MANY = 10  # Nodes for each split that is allowed, though some splits change nothing.


@dataclass(frozen=True, eq=False)
class Portable:
    """All that an export needs of a fitted model."""

    model: Ensemble
    reading: Form | Imported  # How it reads raw columns.
    labels: tuple[Any, ...] = ()  # What to answer for each class: a text, a number or a boolean.
    order: tuple[int, ...] = ()  # In which the classes are listed, if that is not the trees' own.


@dataclass(frozen=True, eq=False)
class Program:
    inputs: tuple[Input, ...]  # Some may be unused.
    answer: Expression  # A number, or the position of a class.
    probabilities: tuple[Expression, ...]
    classes: tuple[str, ...]
    labels: tuple[Any, ...]

    @property
    def results(self) -> list[Expression]:
        return [self.answer, *self.probabilities]


class TooLarge(DataError):
    """Another target may take the model."""


def lower(portable: Portable, most_splits: int, too_large: str, cancel: Cancel) -> Program:
    """Raises `TooLarge` with that message as soon as the trees have more than `most_splits`."""
    model, raw = portable.model, _raw_columns(portable)
    features = Features(raw, portable.reading.formulas if isinstance(portable.reading, Form) else {})
    lowering = TreeLowering(model.schema, lambda column: features.encoded(model.schema[column]))
    # Of two shares that add up to 1, the first follows from the second.
    totals = [1] if model.n_totals == 2 and not model.is_additive else list(range(model.n_totals))
    by_tree, n_splits = [], 0
    for tree, weight in zip(model.trees, model.tree_weights, strict=True):
        cancel.check()
        if tree.n_nodes > _SURELY_TOO_MANY * most_splits:
            raise TooLarge(too_large)
        blends_first = model.combiner.votes and tree.shares_rows
        scale = weight if model.combiner.adds_up and not blends_first else 1.0
        by_tree.append(lowering.lowered(tree, scale, model.combiner.votes and not blends_first, totals))
        n_splits += sum(map(size_of, by_tree[-1].values()))
        if n_splits > most_splits:
            raise TooLarge(too_large)

    outputs = _outputs(model, _Trees(by_tree, tuple(lowering.features)), totals)
    inputs = tuple(each.input for each in raw.values())
    if not model.classes:
        return Program(inputs, outputs[0], (), (), ())
    answer, order = _decided(model.decision, outputs), portable.order or range(len(model.classes))
    if list(order) != sorted(order):
        places = {float(label): float(place) for place, label in enumerate(order)}
        answer = Expression("lookup", (answer,), Lookup(places, math.nan))

    def listed(by_class: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(by_class[label] for label in order)

    labels = portable.labels or model.classes
    return Program(inputs, answer.named("class"), listed(outputs), listed(model.classes), listed(labels))


def _raw_columns(portable: Portable) -> dict[str, RawColumn]:
    reading, schema = portable.reading, portable.model.schema
    if isinstance(reading, Form):
        names = raw_ingredients(reading.formulas, schema.names)
        forms = {name: reading if name in schema.names else reading.ingredients[name] for name in names}
        return {name: RawColumn.within(form, name) for name, form in forms.items()}
    if reading.transform is not None:
        raise DataError(messages.pipeline_cannot_be_exported())
    return {
        each.name: RawColumn(
            each, None, reading.missing_numbers.get(each.name), each.name in reading.coded_columns
        )
        for each in schema
    }


@dataclass(frozen=True)
class _Trees:
    by_tree: list[dict[int, Node]]
    features: tuple[Expression, ...]

    def sum(self, trees: Sequence[int], total: int) -> Expression:
        roots = [self.by_tree[tree].get(total, 0.0) for tree in trees]
        leaves = sum(root for root in roots if isinstance(root, float))
        if forks := tuple(root for root in roots if not isinstance(root, float)):
            return Expression("trees", self.features, forks, "trees") + leaves
        return constant(leaves)


def _outputs(model: Ensemble, trees: _Trees, totals: list[int]) -> list[Expression]:
    """As `Ensemble.predict` gives them."""
    combiner, indices, weight = model.combiner, range(len(model.trees)), sum(model.tree_weights)
    if not combiner.adds_up:
        values = tuple(trees.sum([tree], 0) for tree in indices)
        median = Expression("median", values, (model.tree_weights, weight * (0.5 - TIE)))
        return [_in_units(combiner.logarithm, median)]
    if isinstance(combiner, Sum):
        return _linked(combiner, [trees.sum(indices, total) + combiner.base[total] for total in totals])

    late = [tree for tree in indices if combiner.votes and model.trees[tree].shares_rows]
    votes = {
        tree: _first_largest(_completed(model, [trees.sum([tree], each) for each in totals])) for tree in late
    }
    others = [tree for tree in indices if tree not in votes]
    means = []
    for total in totals:
        cast = [where(vote.equals(total), model.tree_weights[tree], 0) for tree, vote in votes.items()]
        means.append(combine("+", [trees.sum(others, total), *cast]) / weight)
    if not model.classes:
        return [_in_units(combiner.logarithm, means[0])]
    shares = _completed(model, means)
    if isinstance(combiner, SoftmaxVote):
        return _softmax([share * combiner.sharpness(len(shares)) for share in shares])
    return shares


def _completed(model: Ensemble, shares: list[Expression]) -> list[Expression]:
    if len(shares) == len(model.classes):
        return shares
    return [apply("greatest", 1 - shares[0], 0), shares[0]]


def _linked(combiner: Sum, scores: list[Expression]) -> list[Expression]:
    if combiner.inverse_link == "identity":
        return [_in_units(combiner.logarithm, scores[0])]
    if combiner.inverse_link == "exp":
        return [_exp(scores[0])]
    if combiner.inverse_link == "softmax":
        return _softmax(scores)
    both = _softmax([constant(0), scores[0]])
    return both if combiner.inverse_link == "logistic" else both[1:]


def _exp(power: Expression, least: float = _LEAST_POWER) -> Expression:
    return apply("exp", apply("greatest", apply("least", power, LARGEST_POWER), least))


def _in_units(logarithm: Logarithm | None, learned: Expression) -> Expression:
    if logarithm is None:
        return learned
    return (_exp(learned, 0) - 1) * logarithm.shift if logarithm.shift else _exp(learned)


def _softmax(scores: list[Expression]) -> list[Expression]:
    largest = combine("greatest", scores)
    powers = [apply("exp", apply("greatest", score - largest, _LEAST_POWER)) for score in scores]
    total = combine("+", powers)
    return [power / total for power in powers]


def _decided(decision: Decision, probabilities: Sequence[Expression]) -> Expression:
    if not decision.thresholds:
        return _first_largest(probabilities)
    ratios = [
        (probability + (LEAD if label == decision.positive else 0)) / max(threshold, LEAST_THRESHOLD)
        for label, (probability, threshold) in enumerate(zip(probabilities, decision.thresholds, strict=True))
    ]
    return _first_largest(ratios)


def _first_largest(scores: Sequence[Expression]) -> Expression:
    """Its position. As in `likeliest`, rounding does not break a tie."""
    if len(scores) == 2:
        return where(scores[1] > scores[0] * (1 + TIE), 1, 0)
    least = combine("greatest", scores) / (1 + TIE)
    return combine("least", (where(score >= least, at, len(scores)) for at, score in enumerate(scores)))
