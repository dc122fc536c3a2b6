"""A row with some of its values changed, and rows that are not in the table at all."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Column, Kind
from forestviz.table.value_text import value_text
from forestviz.text.messages.columns import missing_value, needs_value_of_kind
from forestviz.text.messages.typed_values import unknown_category

WhatIf = tuple[tuple[str, str], ...]  # Columns, each with a value as it would be typed. Empty is missing.

_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,16}(\.[0-9]+)?")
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
        pairs = zip(dataset.schema, dataset.typical[0].tolist(), strict=True)
        return cls(tuple((each.name, typed_text(each, value, _MEDIAN_DIGITS)) for each, value in pairs))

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
    return with_changes(dataset, own, what_if)


def changed_features(own: Array, values: Array) -> list[int]:
    differs = (own != values) & ~(np.isnan(own) & np.isnan(values))
    return np.flatnonzero(differs).tolist()
