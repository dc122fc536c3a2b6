"""Line a fitted model up with a table: which column is which, how each is read, and which class is which."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.ranges import some_rows
from forestviz.errors import DataError
from forestviz.importers.imported import Imported
from forestviz.importers.matching import match_names
from forestviz.model.ensemble import Ensemble
from forestviz.table.roles import Signature, Task
from forestviz.table.schema import Column, Kind, Schema, levels_of
from forestviz.table.source import Source
from forestviz.table.targets import likely_target
from forestviz.text.facts import Fact
from forestviz.text.messages import imported as messages
from forestviz.text.messages.datasets import target_guessed

_MOST_ROWS = 20_000  # That are predicted, to tell which class is which.
_TRUTH_VALUES = ("false", "true")


class Alignment(NamedTuple):
    """The model now has the table's names for its columns and classes."""

    model: Ensemble
    source: Source
    task: Task


def align(imported: Imported, source: Source, target: str | None, weight: str | None = None) -> Alignment:
    """Every row gets the same role. Without a `target`, it is the likely one among the unused columns."""
    if target is None:
        target = _likely_target(imported, source, weight)
        source = _noting(source, target_guessed(target))
    source.usual_task(target)  # It refuses a name that the table lacks.
    columns = []
    for column, name in zip(imported.model.schema, _names(imported, source, {target, weight}), strict=True):
        if name == target:
            raise DataError(messages.target_is_an_input(target))
        source, matched = _matched(imported, column, source, name)
        columns.append(matched)
    model = imported.model.renamed(Schema(tuple(columns)), imported.model.classes)
    if model.classes:
        model, source = _with_table_classes(model, source, target)
    ignored = frozenset(source.traits) - {*model.schema.names, target, weight}
    signature = Signature(model.schema.columns, model.classes)
    task = Task(target, bool(model.classes), ignored, 0.0, weight, test_rows=(), signature=signature)
    return Alignment(model, source, task)


def _noting(source: Source, note: Fact) -> Source:
    return source if note in source.notes else replace(source, notes=(*source.notes, note))


def _likely_target(imported: Imported, source: Source, weight: str | None) -> str:
    model = imported.model
    used = set(_names(imported, source, set())) if imported.has_names else set()
    unused = {name: trait for name, trait in source.traits.items() if name not in used | {weight}}
    if not unused:
        raise DataError(messages.no_column_for_target(source.name))
    if model.classes:
        suited = {name: trait for name, trait in unused.items() if trait.n_distinct == len(model.classes)}
        named = [name for name in suited if set(levels_of(source.frame[name])) == set(model.classes)]
        suited = {name: suited[name] for name in named} or suited
    else:
        suited = {name: trait for name, trait in unused.items() if trait.kind is Kind.NUMBER}
    return likely_target(suited or unused, len(source.frame))


# Columns


def _names(imported: Imported, source: Source, others: set[str | None]) -> list[str]:
    """The table's name for each of the model's columns. `others` are the target and the weights."""
    wanted = imported.model.schema.names
    if not imported.has_names:
        names = [name for name in source.traits if name not in others]
        if len(names) != len(wanted):
            raise DataError(messages.column_counts_differ(source.name, len(wanted), len(names)))
        return names
    found = match_names(wanted, source.traits)
    if absent := [name for name in wanted if name not in found]:
        raise DataError(messages.table_lacks_inputs(source.name, absent))
    return [found[name] for name in wanted]


def _matched(imported: Imported, column: Column, source: Source, name: str) -> tuple[Source, Column]:
    """The table with that column read as the model reads it, and the model's column in the table's terms."""
    kind = source.traits[name].kind
    renamed = replace(column, name=name)
    if column.name in imported.coded_columns and kind.has_levels:
        note = messages.categories_taken_in_order(name)
        return _noting(source, note), _with_labels(renamed, source)
    if column.kind is Kind.NUMBER and kind.has_levels and (levels := _truth_values(source, name)):
        return source.with_kind(name, Kind.ORDERED, levels), Column(name, Kind.ORDERED, levels)
    if column.has_levels and not kind.has_levels:
        source = source.with_kind(name, Kind.CATEGORY)
    elif not column.has_levels and kind is not column.kind:
        try:
            source = source.with_kind(name, column.kind)
        except DataError as error:
            raise DataError(messages.column_of_other_kind(name, column.kind, str(error))) from None
    if (number := imported.missing_numbers.get(column.name)) is not None and not column.has_levels:
        source = source.with_replacements({name: {**source.replacements.get(name, {}), number: None}})
        source = _noting(source, messages.number_is_missing(number))
    return source, renamed


def _truth_values(source: Source, name: str) -> tuple[str, ...]:
    """The column's spellings of False and True, which the model reads as 0 and 1. Empty if it has others."""
    levels = levels_of(source.frame[name])
    spellings = {level.casefold(): level for level in levels}
    if len(spellings) < len(levels) or not spellings.keys() <= set(_TRUTH_VALUES):
        return ()
    return tuple(spellings.get(word, word.title()) for word in _TRUTH_VALUES)


def _with_labels(column: Column, source: Source) -> Column:
    """The model knows only codes. pandas gives them in the categories' order, by default from A to Z."""
    cells = source.frame[column.name].array
    labels = cells.categories.tolist() if cells.ordered else sorted(cells.categories)
    n_codes = sum(name == str(code) for code, name in enumerate(column.categories))
    if len(labels) < n_codes:
        raise DataError(messages.too_few_categories(column.name, n_codes, len(labels)))
    return replace(column, categories=(*labels[:n_codes], *column.categories[n_codes:]))


# Classes


def _with_table_classes(model: Ensemble, source: Source, target: str) -> tuple[Ensemble, Source]:
    present = levels_of(source.frame[target])
    is_numbered = model.classes == tuple(map(str, range(len(model.classes))))
    if is_numbered and len(present) == len(model.classes) and set(present) != set(model.classes):
        model = model.renamed(model.schema, _best_assignment(model, source, target, present))
        source = _noting(source, messages.classes_assigned(model.classes))
    elif set(present).isdisjoint(model.classes) or (is_numbered and not set(present) <= set(model.classes)):
        raise DataError(messages.classes_differ(target, model.classes, present))

    # A model that is trained beside this one then has its classes, and so its colours, in the same order.
    in_order = tuple(name for name in model.classes if name in present)
    if source.traits[target].kind.has_levels and set(in_order) == set(present) and in_order != present:
        source = source.with_kind(target, Kind.ORDERED, in_order)
    return model, source


def _best_assignment(model: Ensemble, source: Source, target: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """A name for each of the model's classes, such that its rows get the most probability on average."""
    from scipy.optimize import linear_sum_assignment  # Slow to load, and seldom needed.

    truth = Column(target, Kind.CATEGORY, names).encode(source.frame[target])
    means = np.empty((len(names), len(names)))
    for place in range(len(names)):
        rows = np.flatnonzero(truth == place)
        rows = rows[some_rows(len(rows), 1 + _MOST_ROWS // len(names))]
        means[:, place] = model.predict(model.schema.encode(source.frame.take(rows))).mean(axis=0)
    return tuple(names[place] for place in linear_sum_assignment(means, maximize=True)[1])
