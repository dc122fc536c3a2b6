"""A row with some of its values changed."""

from contextlib import suppress

import pandas as pd

from forestviz.analysis.fit.problem import Problem
from forestviz.errors import DataError
from forestviz.kernels.records import Array
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Column

Supposed = tuple[tuple[str, str], ...]  # Columns, each with a value as it would be typed. Empty is missing.


def encode_text(column: Column, text: str) -> float:
    try:
        return float(column.encode(as_kind(pd.Series([text or None], dtype="str"), column.kind))[0])
    except DataError:
        raise DataError(f"“{column.name}” needs a {column.kind}, not “{text}”.") from None


def supposed_values(problem: Problem, row: int, supposed: Supposed) -> Array:
    """Of shape (1, columns). A change that no longer fits the model's columns is passed over."""
    values = problem.values[[row]]
    for name, text in supposed:
        with suppress(DataError):
            feature = problem.schema.position(name)
            values[0, feature] = encode_text(problem.schema[feature], text)
    return values
