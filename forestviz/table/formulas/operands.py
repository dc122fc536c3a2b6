"""What the parser must know of a formula's columns, so that it can be parsed again without the table."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from forestviz.table.kinds import categories
from forestviz.table.schema import Column, Kind
from forestviz.table.spellings import truth_values

_ANY_TEXT = ("text",)


def operand_of(series: pd.Series) -> Column:
    """Its levels matter only if they are ordered, or mean true and false."""
    column = Column.of(series)
    if column.is_category and column.categories and not truth_values(column.categories):
        return Column(column.name, column.kind, _ANY_TEXT)
    return column


def frame_of(operands: Iterable[Column]) -> pd.DataFrame:
    """A frame whose columns have those kinds and levels."""
    return pd.DataFrame({each.name: pd.Series(_cells(each)) for each in operands})


def _cells(column: Column) -> np.ndarray | pd.Categorical:
    if not column.has_levels:
        return column.decode(np.zeros(1))
    return categories(np.arange(len(column.categories)), column.categories, column.kind is Kind.ORDERED)
