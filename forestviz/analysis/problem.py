"""A table made ready for one question: encoded, and divided into training and test rows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.kernels.records import UNSEEN, Array
from forestviz.learn.draws import hold_out, key_for
from forestviz.learn.training import Training, check_weights
from forestviz.table.roles import MAX_CLASSES, Question, Source
from forestviz.table.schema import Column, Kind, Schema, spell
from forestviz.table.wording import list_text, plural


@dataclass(frozen=True, eq=False)
class Problem:
    """Its rows are the training rows and then the test rows, each in the table's order."""

    source: Source
    question: Question
    training: Training
    table_rows: Array  # Each row's position in the table.
    values: Array
    targets: Array
    weights: Array
    notices: tuple[str, ...]
    _known: dict[int, Array] = field(default_factory=dict)

    @property
    def schema(self) -> Schema:
        return self.training.schema

    @property
    def classes(self) -> tuple[str, ...]:
        return self.training.classes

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
    def typical(self) -> Array:
        """The typical training row, of shape (1, columns)."""
        return self.schema.typical_row(self.training.values)[None]

    def row_of(self, table_row: int | None) -> int | None:
        if table_row is None:
            return None
        found = np.flatnonzero(self.table_rows == table_row)
        return int(found[0]) if len(found) else None

    def known(self, feature: int) -> Array:
        """The column's values in all rows, sorted, without the missing ones."""
        if feature not in self._known:
            ordered = np.sort(self.values[:, feature])
            self._known[feature] = ordered[: np.searchsorted(ordered, np.inf)]
        return self._known[feature]


def colour_range(values: Array) -> tuple[float, float]:
    """A range that a few outliers do not stretch."""
    low, high = np.percentile(values[:: 1 + len(values) // 50_000], [1, 99])
    low, high = (low, high) if low < high else (values.min(), values.max())
    return (float(low), float(high)) if low < high else (float(low) - 1, float(low) + 1)


def prepare(source: Source, question: Question) -> Problem:
    frame, notices = source.frame, list(source.notes)
    names = [name for name in frame if name not in {question.target, question.weight, *question.ignored}]
    if not names:
        flaws = [
            f"“{name}” is {'an ' * (trait.flaw == 'identifier')}{trait.flaw}"
            for name, trait in source.traits.items()
            if trait.flaw
        ]
        raise DataError(
            f"No usable column is left to predict “{question.target}” from. {list_text(flaws, 5)}".strip()
        )
    targets, classes = _read_targets(frame[question.target], question.classify)
    if n_without := int(np.isnan(targets).sum()):
        notices.append(f"Left out for lack of a target: {plural(n_without, 'row')}.")
    weights = np.ones(len(frame))
    if question.weight is not None:
        weights = check_weights(
            frame[question.weight].astype(float).where(~np.isnan(targets), 0), f"“{question.weight}”"
        )
        if n_weightless := int((weights == 0).sum()) - n_without:
            notices.append(f"Left out for a weight of 0: {plural(n_weightless, 'row')}.")

    kept = np.flatnonzero(~np.isnan(targets) & (weights > 0))
    strata = targets[kept] if classes else np.zeros(len(kept))
    is_test = hold_out(key_for(0, "test"), strata, question.held_out)
    rows, n_training = np.concatenate([kept[~is_test], kept[is_test]]), int((~is_test).sum())
    features = frame[names].take(rows)
    schema = Schema.of(features.iloc[:n_training])
    values, targets, weights = schema.encode(features), targets[rows], weights[rows]
    training = Training(schema, values[:n_training], targets[:n_training], weights[:n_training], classes)
    notices += _column_notices(features, schema, values[n_training:]) + _class_notices(targets, classes)
    return Problem(source, question, training, rows, values, targets, weights, tuple(notices))


def _read_targets(series: pd.Series, classify: bool) -> tuple[Array, tuple[str, ...]]:
    column = Column.of(series)
    targets, classes = column.encode(series), column.categories
    if np.isnan(targets).all():
        raise DataError(f"“{column.name}” is empty, so there is nothing to predict.")
    if column.kind is Kind.DATE:
        raise DataError(f"“{column.name}” holds dates. A target must hold classes or numbers.")
    if not classify and column.is_category:
        raise DataError(f"“{column.name}” holds text, so it cannot be predicted as a number.")
    if classify and not column.is_category:
        distinct = np.unique(targets[~np.isnan(targets)])
        targets = np.where(np.isnan(targets), np.nan, np.searchsorted(distinct, targets))
        classes = tuple(map(spell, distinct))
    if len(classes) > MAX_CLASSES:
        raise DataError(
            f"“{column.name}” has {len(classes):,} different values; the limit is {MAX_CLASSES:,} classes."
        )
    return targets, classes


def _column_notices(features: pd.DataFrame, schema: Schema, test_values: Array) -> list[str]:
    notices = []
    infinite = [
        str(name) for name, series in features.items() if series.dtype.kind == "f" and np.isinf(series).any()
    ]
    if infinite:
        notices.append(f"Infinite values count as missing, in {list_text(infinite, 3)}.")
    categories = [position for position, column in enumerate(schema) if column.is_category]
    unseen = test_values[:, categories] == UNSEEN
    if unseen.any():
        names = [schema[position].name for position in np.array(categories)[unseen.any(axis=0)]]
        rows = plural(unseen.any(axis=1).sum(), "test row")
        notices.append(f"New categories in {rows} ({list_text(names, 1)}) count as missing, except in ID3.")
    return notices


def _class_notices(targets: Array, classes: tuple[str, ...]) -> list[str]:
    if len(classes) == 1:
        return [f"Every row is “{classes[0]}”, so there is nothing to tell apart."]
    sizes = np.bincount(targets.astype(np.intp)) if classes else np.empty(0)
    lone = [f"“{name}”" for name, size in zip(classes, sizes, strict=False) if size == 1]
    return [f"A class with only one row is not tested: {list_text(lone, 3)}."] if lone else []
