"""The DataFrames and Series of other libraries, such as polars, as those of pandas."""

from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.text.messages.columns import repeated_name


def to_pandas(data: Any) -> Any:
    """Anything that is neither a DataFrame nor a Series is returned as it is."""
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray):
        return data
    wrapped = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    return wrapped.to_pandas() if isinstance(wrapped, nw.DataFrame | nw.Series) else data


def text_labels(frame: pd.DataFrame) -> list[str]:
    """Columns are matched by these, so no two may be the same."""
    labels = pd.Index([str(label) for label in frame.columns.tolist()], dtype=object)
    if labels.has_duplicates:
        raise DataError(repeated_name(labels[labels.duplicated()][0]))
    return labels.tolist()
