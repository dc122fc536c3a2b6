"""A row with some of its values changed."""

from contextlib import suppress

import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Column
from forestviz.text.messages.columns import needs_value_of_kind

WhatIf = tuple[tuple[str, str], ...]  # Columns, each with a value as it would be typed. Empty is missing.


def encode_text(column: Column, text: str) -> float:
    try:
        return float(column.encode(as_kind(pd.Series([text or None], dtype="str"), column.kind))[0])
    except DataError:
        raise DataError(needs_value_of_kind(column.name, column.kind, text)) from None


def what_if_values(dataset: Dataset, row: int, what_if: WhatIf) -> Array:
    """Of shape (1, columns). A change that no longer fits the model's columns is passed over."""
    values = dataset.values[[row]]
    for name, text in what_if:
        with suppress(DataError):
            feature = dataset.schema.position(name)
            values[0, feature] = encode_text(dataset.schema[feature], text)
    return values
