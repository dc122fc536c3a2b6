"""The parameter `monotonic_cst`, in each of its forms."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from forestviz.errors import SettingError
from forestviz.text.messages import constraints as messages


def as_setting(given: Any, columns: Sequence[str] | None) -> Any:
    """Pairs of a column and its direction, or None. What is malformed is left for `Settings.checked`."""
    if isinstance(given, Mapping | pd.Series):
        pairs = [(str(name), direction) for name, direction in given.items()]
    elif isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim == 1):
        if columns is None:
            raise SettingError(messages.list_needs_columns())
        if len(given) != len(columns):
            raise SettingError(messages.not_one_per_column(len(given), len(columns)))
        pairs = list(zip(columns, given, strict=True))
    else:
        return given
    if not all(isinstance(direction, Real) and direction in (-1, 0, 1) for _, direction in pairs):
        return dict(pairs)
    return tuple(sorted((name, int(direction)) for name, direction in pairs if direction)) or None
