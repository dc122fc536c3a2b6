"""The test rows and the weights that a program gives beside a table."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.learn.training import check_weights
from forestviz.table.frames import text_labels, to_pandas
from forestviz.table.roles import Task
from forestviz.text.messages import imported as messages


class GivenRows(NamedTuple):
    test_rows: range = range(0)  # They end the table.
    weight: str | None = None

    def applied_to(self, task: Task) -> Task:
        if self.weight is not None:
            task = replace(task, weight=self.weight, ignored=task.ignored - {self.weight})
        if not self.test_rows:
            return task
        share = min(max(round(len(self.test_rows) / self.test_rows.stop, 2), 0.01), 0.99)
        return replace(task, test_rows=tuple(self.test_rows), held_out=share)


NO_GIVEN_ROWS = GivenRows()


def join_rows(table: pd.DataFrame, test: Any, sample_weight: Any) -> tuple[pd.DataFrame, GivenRows]:
    """One table, with the test rows last. `sample_weight` is a column's name, or a weight for each row."""
    n_rows = len(table)
    if test is not None:
        table = _with_test_rows(table, to_pandas(test))
    weight = sample_weight
    if not isinstance(sample_weight, str | None):
        weights = check_weights(to_pandas(sample_weight), "sample_weight")
        if len(weights) != n_rows:
            raise DataError(messages.weight_count_differs(len(weights), n_rows))
        weight = "sample_weight"
        while weight in table:
            weight += "_"
        table = table.assign(**{weight: np.pad(weights, (0, len(table) - n_rows), constant_values=1)})
    return table, GivenRows(range(n_rows, len(table)), weight)


def _with_test_rows(table: pd.DataFrame, test: Any) -> pd.DataFrame:
    if not isinstance(test, pd.DataFrame):
        raise TypeError(f"test must be a DataFrame, not {type(test).__name__}.")
    names = text_labels(table)
    test = test.set_axis(text_labels(test), axis="columns")
    if absent := [name for name in names if name not in test]:
        raise DataError(messages.test_rows_lack_columns(absent))
    table, test = table.copy(deep=False), test[names].set_axis(table.columns, axis="columns")
    # Joining two lists of categories would otherwise lose their order, which may be a model's codes.
    for name in table.select_dtypes("category"):
        known = table[name].cat.categories
        table[name] = table[name].cat.add_categories(
            pd.Index(test[name].dropna().unique().tolist()).difference(known)
        )
        test[name] = test[name].astype(object).astype(table[name].dtype)
    joined = pd.concat([table, test], ignore_index=True)
    joined.attrs = table.attrs
    return joined
