"""A table made ready for one task: encoded, and divided into training and test rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.cleaning import Offer, cleaning_offers
from forestviz.analysis.fit.leaks import find_leaks
from forestviz.analysis.fit.train_test_split import split_rows
from forestviz.analysis.ranges import colour_range, some_rows
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training
from forestviz.table.formulas.columns import relatives_of
from forestviz.table.roles import Task
from forestviz.table.schema import UNSEEN, Column, Schema
from forestviz.table.source import Source
from forestviz.text.facts import Fact
from forestviz.text.messages import datasets as messages
from forestviz.text.messages.columns import no_usable_column
from forestviz.text.messages.formulas import relatives_are_used, relatives_not_used

# The role of the rows that are not test rows. They are only the table's if the model learned from others.
TRAINING, TABLE = "training", "table"
_MOST_OUTLIERS = 5
_SORTING_ROWS = 50_000
_NOTED_COPIES = 0.1  # Of the training rows.


@dataclass(frozen=True, eq=False)
class Dataset:
    """Its rows are the training rows and then the test rows, each in the table's order."""

    source: Source
    task: Task
    training: Training
    table_rows: Array  # Each row's position in the table.
    positions: Array  # The reverse; -1 for a row that is left out.
    values: Array
    blanks: Array  # A bit for each value, set if it is missing, packed along the rows.
    targets: Array
    weights: Array
    notices: tuple[Fact, ...]
    leaks: tuple[str, ...]  # The columns in use that alone give away the target.
    offers: tuple[Offer, ...] = ()  # For those of the notices that come with a change.
    _known: dict[int, Array] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return self.training.schema

    @property
    def classes(self) -> tuple[str, ...]:
        return self.training.classes

    @property
    def role(self) -> str:
        """Of the rows in `training`."""
        signature = self.task.signature
        return TRAINING if signature is None or signature.has_learned_rows else TABLE

    @property
    def n_training(self) -> int:
        return len(self.training.targets)

    @property
    def n_test(self) -> int:
        return len(self.targets) - self.n_training

    @cached_property
    def target_range(self) -> tuple[float, float]:
        return colour_range(self.training.targets)

    @cached_property
    def median_place(self) -> float:
        """Where in that range the median target lies, from 0 to 1."""
        (low, high), targets = self.target_range, self.training.targets
        return float(np.median(targets[:: 1 + len(targets) // 50_000]) - low) / (high - low)

    @cached_property
    def typical(self) -> Array:
        """The typical training row, of shape (1, columns)."""
        return self.schema.typical_row(self.training.values)[None]

    def row_of(self, table_row: int | None) -> int | None:
        found = self.rows_of(np.array([] if table_row is None else [table_row], np.intp))
        return int(found[0]) if len(found) else None

    def rows_of(self, table_rows: Array) -> Array:
        """From positions in the table to positions here, without the rows that are left out."""
        rows = self.positions[table_rows[table_rows < len(self.positions)]]
        return np.asarray(rows[rows >= 0])

    def count_blank(self, features: list[int]) -> int:
        """How many rows lack any of those columns."""
        return int(np.unpackbits(np.bitwise_or.reduce(self.blanks[:, features].T)).sum())

    def bands_of(self, column: Column, values: Array) -> Bands:
        """With its categories sorted by the training rows' targets. `values` are by row."""
        rows = some_rows(self.n_training, _SORTING_ROWS)
        bands = Bands.of(column, values[: self.n_training])
        return bands.sorted_by(values[rows], self.targets[rows], bool(self.classes))

    def known(self, feature: int) -> Array:
        """The column's values in all rows, sorted, without the missing ones."""
        if feature not in self._known:
            ordered = np.sort(self.values[:, feature])
            self._known[feature] = ordered[: np.searchsorted(ordered, np.inf)]
        return self._known[feature]


def prepare(source: Source, task: Task, is_test: Array | None = None) -> Dataset:
    """`is_test` is by row of the table, for a division that was made before."""
    frame = source.frame
    notices = list(source.notes)
    names, signature = feature_names(source, task), task.signature
    if not names:
        flaws = {name: trait.flaw for name, trait in source.traits.items() if trait.flaw}
        raise DataError(no_usable_column(task.target, flaws))
    classes, targets, weights, usual_test = split_rows(frame, task)
    is_test = usual_test if is_test is None else is_test
    notices += _row_notices(task, targets, weights)
    if signature is not None and classes:
        targets = _places_among(signature.classes, classes, targets)
        is_unknown = np.isnan(targets) & (weights > 0)
        notices += [messages.rows_of_unknown_classes(int(is_unknown.sum()))] if is_unknown.any() else []
        classes, weights = signature.classes, weights * ~is_unknown
    training_rows, test_rows = (np.flatnonzero((weights > 0) & mask) for mask in (~is_test, is_test))
    rows, n_training = np.concatenate([training_rows, test_rows]), len(training_rows)
    if not n_training:
        raise DataError(messages.no_training_rows())
    features = frame[names].take(rows)
    schema = Schema.of(features.iloc[:n_training]) if signature is None else Schema(signature.columns)
    values, targets, weights = schema.encode(features), targets[rows], weights[rows]
    training = Training(schema, values[:n_training], targets[:n_training], weights[:n_training], classes)
    notices += _infinity_notices(features)
    if signature is None:
        notices += _unseen_notices(schema, values[n_training:], messages.new_categories_in_test_rows)
        notices += _class_notices(targets, classes, bool(len(test_rows)))
        notices += _copy_notices(training)
    else:
        notices += _unseen_notices(schema, values, messages.categories_unknown_to_model)
    # A code for a missing target has a note of its own, and must not pass for an outlier or a leak.
    sentinels = () if classes else source.traits[task.target].sentinels
    notices += [] if classes or sentinels else _outlier_notices(task.target, targets)
    if leaks := find_leaks(training, sentinels):
        notices.append(messages.target_leaked(leaks))
    offers = cleaning_offers(source, task) if signature is None else ()
    notices += (
        _order_notices(source, task) + _relative_notices(source, task) + [offer.note for offer in offers]
    )
    positions = np.full(len(frame), -1, np.int32)
    positions[rows] = np.arange(len(rows))
    blanks = np.packbits(np.isnan(values), axis=0)
    return Dataset(
        source,
        task,
        training,
        rows,
        positions,
        values,
        blanks,
        targets,
        weights,
        tuple(notices),
        leaks,
        offers,
    )


def feature_names(source: Source, task: Task) -> list[str]:
    """In the order in which the model reads them."""
    if task.signature is not None:
        return [column.name for column in task.signature.columns]
    return [name for name in source.traits if task.role_of(name) == "feature"]


def _places_among(wanted: tuple[str, ...], classes: tuple[str, ...], targets: Array) -> Array:
    """From positions in `classes` to those in `wanted`, or NaN."""
    places = {name: place for place, name in enumerate(wanted)}
    by_class = np.array([*(places.get(name, np.nan) for name in classes), np.nan])
    return np.asarray(by_class[np.nan_to_num(targets, nan=-1).astype(np.intp)])


def _row_notices(task: Task, targets: Array, weights: Array) -> list[Fact]:
    n_by_hand, n_without = len(task.left_out), int(np.isnan(targets).sum())
    counts = {
        messages.rows_left_out_by_hand: n_by_hand,
        messages.rows_without_target: n_without - n_by_hand,
        messages.rows_without_weight: int((weights == 0).sum()) - n_without,
    }
    return [notice(count) for notice, count in counts.items() if count > 0]


def _copy_notices(training: Training) -> list[Fact]:
    n_repeats = training.copies.n_repeats
    if n_repeats < _NOTED_COPIES * len(training.targets):
        return []
    return [messages.rows_are_copies(int(n_repeats))]


def _order_notices(source: Source, task: Task) -> list[Fact]:
    name = task.held_by
    if name is None or name not in task.ignored or not task.holds_in_order(source.traits[name].kind):
        return []
    return [(messages.hold_out_column_not_used if task.highest else messages.hold_out_date_not_used)(name)]


def _relative_notices(source: Source, task: Task) -> list[Fact]:
    relatives = relatives_of(source.formulas, task.target)
    return [
        notice(names)
        for notice, role in ((relatives_not_used, "ignored"), (relatives_are_used, "feature"))
        if (
            names := tuple(name for name in source.traits if name in relatives and task.role_of(name) == role)
        )
    ]


def _outlier_notices(name: str, targets: Array) -> list[Fact]:
    """A few typing errors can outweigh every other row, and make the scores depend on where they fall."""
    n_few = min(len(targets) // 100, _MOST_OUTLIERS)
    gaps = np.abs(targets - np.median(targets[:: 1 + len(targets) // 50_000]))
    squares = np.partition(np.square(gaps / (gaps.max() or 1)), -n_few - 1)
    if not n_few or (share := squares[-n_few:].sum() / (squares.sum() or 1)) <= 0.5:
        return []
    farthest = float(targets[gaps.argmax()])
    return [messages.target_has_outliers(name, farthest, float(share))]


def _infinity_notices(features: pd.DataFrame) -> list[Fact]:
    infinite = [
        str(name) for name, series in features.items() if series.dtype.kind == "f" and np.isinf(series).any()
    ]
    return [messages.infinities_are_missing(tuple(infinite))] if infinite else []


def _unseen_notices(
    schema: Schema, values: Array, notice: Callable[[int, tuple[str, ...]], Fact]
) -> list[Fact]:
    categories = [position for position, column in enumerate(schema) if column.is_category]
    unseen = values[:, categories] == UNSEEN
    if not unseen.any():
        return []
    names = [schema[position].name for position in np.array(categories)[unseen.any(axis=0)]]
    return [notice(int(unseen.any(axis=1).sum()), tuple(names))]


def _class_notices(targets: Array, classes: tuple[str, ...], is_tested: bool) -> list[Fact]:
    if len(classes) == 1:
        return [messages.target_has_one_class(classes[0])]
    sizes = np.bincount(targets.astype(np.intp)) if classes and is_tested else np.empty(0)
    lone = [name for name, size in zip(classes, sizes, strict=False) if size == 1]
    return [messages.lone_classes_not_tested(tuple(lone))] if lone else []
