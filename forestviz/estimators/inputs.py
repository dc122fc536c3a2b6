"""Check what a program passes to an estimator.

Errors that are worded in this package stay in English, because scikit-learn's checks look for those words.
"""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, column_or_1d

from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.learn.training import check_weights
from forestviz.table.frames import to_pandas
from forestviz.text.messages import estimators as messages


def _keep_kinds(values: Any) -> Any:
    """In a list that holds some text, numpy would turn numbers and NaN into text too."""
    return np.array(values, object) if isinstance(values, list | tuple) else values


def as_series(y: Any, warn: bool = False) -> pd.Series:
    y = to_pandas(y)
    return y if isinstance(y, pd.Series) else pd.Series(column_or_1d(_keep_kinds(y), warn=warn), copy=False)


def check_aligned(**arguments: Any) -> None:
    """Rows are matched by position, so the same index in another order is almost surely a mistake."""
    indexes = [
        (name, each.index) for name, each in arguments.items() if isinstance(each, pd.Series | pd.DataFrame)
    ]
    for (first, one), (second, other) in combinations(indexes, 2):
        if len(one) != len(other) or one.nlevels != other.nlevels or one.equals(other):
            continue
        if one.isin(other).all() and other.isin(one).all():
            raise DataError(messages.indexes_in_other_order(first, second))


def as_frame(X: Any, estimator: BaseEstimator) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        array = check_array(_keep_kinds(X), dtype=None, ensure_all_finite=False, estimator=estimator)
        return pd.DataFrame(array, columns=[f"x{position}" for position in range(array.shape[1])], copy=False)
    if X.empty:
        raise DataError(messages.empty_table(*X.shape))
    return X


def named_by_position(frame: pd.DataFrame, names: list[str], estimator: BaseEstimator) -> pd.DataFrame:
    if frame.shape[1] != len(names):
        raise DataError(
            f"X has {frame.shape[1]} features, but {type(estimator).__name__} "
            f"is expecting {len(names)} features as input."
        )
    return frame.set_axis(names, axis="columns")


def targets_and_weights(
    n_rows: int, y: Any, sample_weight: Any, estimator: BaseEstimator
) -> tuple[pd.Series, Array]:
    if y is None:
        raise ValueError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
    y = as_series(y, warn=True)
    weights = np.ones(len(y)) if sample_weight is None else check_weights(sample_weight, "sample_weight")
    if not n_rows == len(y) == len(weights):
        raise DataError(messages.lengths_differ(n_rows, len(y), len(weights)))
    if y.isna().all():
        raise DataError("Input y contains NaN in every row, so there is nothing to learn from.")
    return y, weights


def usable_rows(targets: Array, weights: Array) -> Array:
    """A mask of those that have a target and a weight."""
    kept = ~np.isnan(targets) & (weights > 0)
    if not kept.any():
        raise DataError(messages.targets_without_weight())
    return np.asarray(kept)
