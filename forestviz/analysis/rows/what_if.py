"""A row with some of its values changed, and rows that are not in the table at all."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import some_rows
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.formulas.columns import (
    Derived,
    Formulas,
    raw_ingredients,
    with_ingredients,
    with_products,
)
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Column, Kind, Schema
from forestviz.table.source import Source
from forestviz.table.value_text import value_text
from forestviz.text.messages.columns import missing_value, needs_value_of_kind
from forestviz.text.messages.typed_values import unknown_category

WhatIf = tuple[tuple[str, str], ...]  # Columns, each with a value as it would be typed. Empty is missing.

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,16}(\.[0-9]+)?")
_TYPICAL_ROWS = 20_000
_MEDIAN_DIGITS = 15  # The mean of two values can end in a rounding error.


@dataclass(frozen=True)
class Case:
    """A row that is not in the table. Its values are text, so it outlasts any change of the model."""

    values: WhatIf = ()  # A column that is not named has its typical value.
    table: str = ""  # The applied table that it comes from; empty for a new case.
    number: int = 0  # Of the row in that table, from 1.
    truth: str = ""

    @classmethod
    def typical(cls, dataset: Dataset) -> "Case":
        values, formulas = typical_values(dataset).items(), dataset.source.formulas
        return cls(
            tuple(
                (each.name, typed_text(each, value, _MEDIAN_DIGITS))
                for each, value in values
                if each.name not in formulas
            )
        )

    def encoded(self, dataset: Dataset) -> Array:
        """Of shape (1, columns)."""
        return with_changes(dataset, dataset.typical, self.values)


def typed_text(column: Column, value: float, most_digits: int | None = None) -> str:
    """An encoded value as it would be typed."""
    return "" if np.isnan(value) else value_text(column, value, most_digits)


def encode_text(column: Column, text: str) -> float:
    if not text:
        return np.nan
    if column.kind is Kind.NUMBER and _PLAIN_NUMBER.fullmatch(text):  # Far quicker than the table's reader.
        return float(text)
    try:
        cells = pd.Series([text], dtype="str")
        return float(column.encode(cells if column.has_levels else as_kind(cells, column.kind))[0])
    except DataError:
        raise DataError(needs_value_of_kind(column.name, column.kind, text)) from None


def checked_text(column: Column, text: str) -> str:
    """What the user typed, with a category in its own spelling. Raises `DataError` if it does not fit."""
    if text in column.categories:
        return text
    text = text.strip()
    if (category := _same_but_for_case(text, column.categories)) is not None:
        return category
    if text.casefold() in ("", missing_value().casefold()):
        return ""
    if column.has_levels:
        raise DataError(unknown_category(column.name, text))
    encode_text(column, text)
    return text


def _same_but_for_case(text: str, categories: Sequence[str]) -> str | None:
    folded = text.casefold()
    return next((each for each in categories if each.casefold() == folded), None)


def with_changes(dataset: Dataset, values: Array, what_if: WhatIf) -> Array:
    """Of shape (1, columns). A change that no longer fits the model's columns is passed over."""
    values, texts = values.copy(), dict(what_if)
    for feature, column in enumerate(dataset.schema):
        if column.name in texts:
            with suppress(DataError):
                values[0, feature] = encode_text(column, texts[column.name])
    return values


def what_if_values(dataset: Dataset, row: int | Case, what_if: WhatIf) -> Array:
    """Of a row of the dataset, or of a case."""
    own = row.encoded(dataset) if isinstance(row, Case) else dataset.values[[row]]
    if not what_if and not isinstance(row, Case):
        return own
    texts, _ = _with_formulas(dataset, row, what_if)
    return with_changes(dataset, own, tuple(texts.items()))


def overruled_formulas(dataset: Dataset, row: int | Case, what_if: WhatIf) -> tuple[str, ...]:
    """The formula columns that were typed over with a value that their ingredients do not give."""
    return _with_formulas(dataset, row, what_if)[1]


def typical_values(dataset: Dataset) -> dict[Column, float]:
    """Of the features, and of the other columns that their formulas read."""
    source, values = dataset.source, dict(zip(dataset.schema, dataset.typical[0].tolist(), strict=True))
    if others := [
        name
        for name in raw_ingredients(source.formulas, dataset.schema.names)
        if name not in dataset.schema.names
    ]:
        cells = source.frame[others].take(dataset.table_rows[some_rows(dataset.n_training, _TYPICAL_ROWS)])
        schema = Schema.of(cells)
        values |= zip(schema, schema.typical_row(schema.encode(cells)).tolist(), strict=True)
    return values


def _with_formulas(
    dataset: Dataset, row: int | Case, what_if: WhatIf
) -> tuple[dict[str, str], tuple[str, ...]]:
    """The changes, with those that follow from them; and the formulas that they overrule."""
    source, names = dataset.source, dataset.schema.names
    typed = {name: text for name, text in what_if if name in names}
    needed = set(with_ingredients(source.formulas, names))
    if not isinstance(row, Case):
        needed &= with_products(source.formulas, typed)
    formulas = {name: each for name, each in source.formulas.items() if name in needed}
    if not formulas:
        return typed, ()
    ingredients = {name for each in formulas.values() for name in each.ingredients}
    if isinstance(row, Case):
        formulas, cells = _from_case(dataset, row, formulas, ingredients)
    else:
        cells = source.frame[list(ingredients)].iloc[[dataset.table_rows[row]]].reset_index(drop=True)
    for name in typed.keys() & ingredients:
        cells[name] = _cell(source, name, typed[name])
    followed, overruled = {}, []
    for name, derived in formulas.items():
        cell = derived.column(cells)
        if name not in typed:
            cells[name], column = cell, Column.of(cell)
            followed[name] = typed_text(column, float(column.encode(cell)[0]))
        elif not _is_alike(cell, _cell(source, name, typed[name])):
            overruled.append(name)
    return followed | typed, tuple(overruled)


def _from_case(
    dataset: Dataset, case: Case, formulas: Formulas, ingredients: set[str]
) -> tuple[dict[str, Derived], pd.DataFrame]:
    """The formulas to work out, and their ingredients. A case can have a formula's column without those."""
    own = dict(case.values)
    unsettled = {
        name: each for name, each in formulas.items() if name not in own or own.keys() >= {*each.ingredients}
    }
    if not own.keys() >= ingredients - unsettled.keys():
        own = dict(Case.typical(dataset).values) | own
    cells = {name: _cell(dataset.source, name, own.get(name, "")) for name in ingredients}
    return unsettled, pd.DataFrame(cells, [0])


def _cell(source: Source, name: str, text: str) -> pd.Series:
    """A column of one row. Text that no longer fits its kind is missing."""
    column = Column(name, source.traits[name].kind)
    if column.has_levels:
        return pd.Series([text or None], dtype="str", name=name)
    value = np.nan
    with suppress(DataError):
        value = encode_text(column, text)
    return pd.Series(column.decode(np.array([value])), name=name)


def _is_alike(one: pd.Series, other: pd.Series) -> bool:
    column = Column.of(one)
    return np.allclose(column.encode(one), column.encode(other), rtol=1e-12, atol=0, equal_nan=True)


def changed_features(own: Array, values: Array) -> list[int]:
    differs = (own != values) & ~(np.isnan(own) & np.isnan(values))
    return np.flatnonzero(differs).tolist()
