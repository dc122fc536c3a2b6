"""The figures that a lesson's text can ask for, such as `{test_error}` or `{gain outlook}`."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.lessons.markup import Figure
from forestviz.analysis.lessons.subject import Subject
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tree.tree_inputs import inputs_of
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.schema import Kind
from forestviz.table.value_text import value_text
from forestviz.text.figures import count_text, number_text
from forestviz.text.messages.branches import no_split, split_text
from forestviz.text.messages.lessons import no_such_class, no_such_column


class Value(NamedTuple):
    text: str
    number: float | None = None  # Before rounding. None for words.


ABSENT = Value("–")


def _count(count: float | np.integer) -> Value:
    return Value(count_text(count), float(count))


def _share(share: float | np.floating, decimals: int = 0) -> Value:
    return Value(f"{share:.{decimals}%}".replace("-", "−"), float(share))


def _decimal(number: float) -> Value:
    return Value(f"{number:.3f}".replace("-", "−"), float(number))


def _amount(number: float, digits: int = 4) -> Value:
    return Value(number_text(float(number), digits).replace("-", "−"), float(number))


def _impurity(subject: Subject, amount: float) -> Value:
    """Or a gain. A variance has the target's units, so it may be of any size."""
    return _decimal(amount) if subject.routed.tree.classes else _amount(amount)


def _error(subject: Subject, table: Array) -> Value:
    """The error rate or the RMSE, whatever score is chosen, since the lesson's words are about that."""
    score = plain_score(bool(subject.model.classes))
    return Value(score_text(score, score.of(table)), float(score.of(table)))


def _target(subject: Subject, target: float) -> Value:
    classes = subject.model.classes
    return Value(classes[int(target)]) if classes else _amount(target)


def _tree_answer(subject: Subject, answer: float) -> Value:
    """A boosting tree adds a number, even for classes."""
    return _amount(answer) if subject.model.is_additive else _target(subject, answer)


def _explained(subject: Subject, amount: float) -> Value:
    return _share(amount, 1) if subject.model.classes else _amount(amount)


def _commonest_root(subject: Subject, _: str) -> Value:
    roots = [tree.feature(0) for tree in subject.model.trees]
    return _share(np.bincount(roots).max() / len(roots))


def _base_prediction(subject: Subject, label: str) -> Value:
    """For classes it is a probability: of the named one, or else of the last."""
    place = subject.model.classes.index(label) if label else -1
    return _explained(subject, subject.base_prediction()[place])


def _node_prediction(subject: Subject, _: str) -> Value:
    tree, node = subject.routed.tree, subject.node
    answer = tree.label(node) if tree.classes else subject.model.as_answers(tree.output(node)[0])
    return _tree_answer(subject, answer)


def _split(subject: Subject, column: str) -> Value:
    candidate = subject.candidate(column) if column else subject.audit.used
    if candidate is None or candidate.split is None:
        return ABSENT if column else Value(no_split())
    if candidate.condition is None:
        return Value(candidate.column)
    return Value(split_text(candidate.column, candidate.condition.without_missing()))


def _cut(subject: Subject, column: str) -> Value:
    condition = (candidate := subject.candidate(column)).condition
    if candidate.split is None or candidate.split.cut is None or condition is None:
        return ABSENT
    return Value(condition.cut, candidate.split.cut if candidate.split.column.kind is Kind.NUMBER else None)


def _cell(subject: Subject, name: str) -> Value:
    feature = subject.dataset.schema.position(name)
    column, value = subject.dataset.schema[feature], float(subject.values[0, feature])
    is_number = column.kind is Kind.NUMBER and not math.isnan(value)
    return Value(value_text(column, value, 6), value if is_number else None)


def _main_reason(subject: Subject, _: str) -> Value:
    return Value(subject.dataset.schema[int(np.abs(subject.reasons.amounts).argmax())].name)


FIGURES: dict[str, Callable[[Subject, str], Value]] = {
    # The model
    "training_error": lambda s, _: _error(s, s.run.curves.score[TRAINING]),
    "test_error": lambda s, _: _error(s, s.run.curves.score[TEST]),
    "out_of_bag_error": lambda s, _: _error(s, s.run.curves.score[OUT_OF_BAG]),
    "guess_error": lambda s, _: _error(s, s.run.guess_score[s.run.curves.fairest_role]),
    "mean_tree_error": lambda s, _: _error(s, s.run.curves.mean_tree(s.run.curves.fairest_role)),
    "training_rows": lambda s, _: _count(s.dataset.n_training),
    "test_rows": lambda s, _: _count(s.dataset.n_test),
    "trees": lambda s, _: _count(s.run.n_rounds),
    "commonest_root": _commonest_root,
    "base_prediction": _base_prediction,
    # The selected tree
    "tree": lambda s, _: _count(s.routed.index // s.model.trees_per_round + 1),
    "leaves": lambda s, _: _count(s.routed.kept.n_leaves),
    "depth": lambda s, _: _count(s.routed.kept.depth),
    "mistakes": lambda s, _: _count(s.n_mistakes()),
    "undrawn": lambda s, _: _share(np.mean(s.routed.sample.draws == 0)),
    "undrawn_rows": lambda s, _: _count(np.count_nonzero(s.routed.sample.draws == 0)),
    "drawn": lambda s, _: _share(np.mean(s.routed.sample.draws > 0)),
    "drawn_rows": lambda s, _: _count(np.count_nonzero(s.routed.sample.draws)),
    "heaviest": lambda s, _: _amount(inputs_of(s.routed).amounts.max(), 2),
    "residual": lambda s, _: _amount(np.abs(s.routed.sample.targets).mean(), 2),
    "weighted_error": lambda s, _: _decimal(s.round_error()),
    "tree_weight": lambda s, _: _decimal(s.tree_weight()),
    # The selected node
    "rows": lambda s, _: _count(s.routed.summary(s.node).n_rows),
    "count": lambda s, label: _count(s.class_weight(label)),
    "share": lambda s, label: _share(s.class_weight(label) / s.routed.summary(s.node).weight),
    "impurity": lambda s, _: _impurity(s, s.routed.tree.impurity(s.node)),
    "node_prediction": _node_prediction,
    "column": lambda s, _: Value(s.chosen.column),
    "split": _split,
    "cut": _cut,
    "gain": lambda s, column: _impurity(s, s.candidate(column).gain),
    "ratio": lambda s, column: _decimal(s.candidate(column).gain_ratio),
    "split_information": lambda s, column: _decimal(s.split_information(column)),
    "held_out_gain": lambda s, column: _impurity(s, s.held_out_gain(column)),
    # The selected row
    "row": lambda s, _: _count(s.dataset.table_rows[s.row] + 1),
    "value": _cell,
    "actual": lambda s, _: _target(s, s.dataset.targets[s.row]),
    "prediction": lambda s, _: _target(s, float(s.model.answers_of(s.prediction))),
    "probability": lambda s, label: _share(s.prediction[s.label(label)], 1),
    "tree_prediction": lambda s, _: _tree_answer(s, s.model.as_answers(s.routed.kept.answers(s.values))[0]),
    "votes": lambda s, label: _count(s.n_votes(label)),
    "draws": lambda s, _: _count(s.routed.sample.draws[s.row]),
    "weight_before": lambda s, _: _amount(s.weight_share(0), 3),
    "weight_after": lambda s, _: _amount(s.weight_share(1), 3),
    "row_residual": lambda s, _: _amount(s.residual()),
    "average_prediction": lambda s, _: _explained(s, s.reasons.contributions.average),
    "contribution": lambda s, column: _explained(s, s.reasons.amounts[s.dataset.schema.position(column)]),
    "main_reason": _main_reason,
}


_OF_COLUMNS = {"split", "cut", "gain", "ratio", "split_information", "held_out_gain", "value", "contribution"}
_OF_CLASSES = {"base_prediction", "count", "share", "probability", "votes"}


def check_argument(figure: Figure, dataset: Dataset) -> None:
    """A misspelt name would otherwise be only a dash."""
    name, table = figure.argument, dataset.source.name
    if name and figure.name in _OF_COLUMNS and name not in dataset.source.traits:
        raise DataError(no_such_column(table, name))
    if name and figure.name in _OF_CLASSES and name not in dataset.classes:
        raise DataError(no_such_class(table, name))


def value_of(figure: Figure, subject: Subject, pinned: Subject | None) -> Value:
    """One that the model or the selection lacks is a dash."""
    about = pinned if figure.of_pinned else subject
    try:
        value = ABSENT if about is None else FIGURES[figure.name](about, figure.argument)
    except (LookupError, ValueError, ZeroDivisionError):
        return ABSENT
    return ABSENT if value.number is not None and math.isnan(value.number) else value
