"""The steps of a scikit-learn Pipeline that come before its trees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import make_pipeline

from forestviz.errors import DataError
from forestviz.importers.imported import Imported
from forestviz.importers.provenance import Method
from forestviz.table.schema import Schema
from forestviz.text.messages import model_files as messages
from forestviz.text.messages.new_rows import lacks_columns


@dataclass(frozen=True, eq=False)
class Transform:
    """Turns a table into the columns that the trees read."""

    steps: Any  # A Pipeline.
    names: Sequence[str]
    absent_is_missing: bool  # XGBoost reads a cell that a sparse matrix lacks as missing, and not as 0.

    def __call__(self, table: Any) -> pd.DataFrame:
        is_frame = isinstance(table, pd.DataFrame)
        needed = list(getattr(self.steps, "feature_names_in_", ())) if is_frame else []
        present = [name for name in needed if name in table.columns]
        try:  # A step may do without the columns that it drops.
            output = self.steps.transform(table[present] if needed else table)
            frame = self._dense(output).set_axis(list(self.names), axis=1)
        except (LookupError, TypeError, ValueError) as error:
            if absent := [name for name in needed if name not in present]:
                raise DataError(lacks_columns(absent)) from error
            raise DataError(messages.pipeline_failed(str(error))) from error
        return frame.set_axis(table.index) if is_frame and len(table) == len(frame) else frame

    def _dense(self, output: Any) -> pd.DataFrame:
        if not sparse.issparse(output):
            output = output.to_pandas() if hasattr(output, "to_pandas") else output
            return pd.DataFrame(output).infer_objects()
        stored = output.tocsr().tocoo()
        cells = np.full(stored.shape, np.nan if self.absent_is_missing else 0.0)
        cells[stored.row, stored.col] = stored.data
        return pd.DataFrame(cells, copy=False)


def after_steps(steps: Any, imported: Imported) -> Imported:
    """`imported` is the pipeline's last step, which may itself be a pipeline."""
    if isinstance(imported.transform, Transform):
        steps = make_pipeline(steps, imported.transform.steps)
    names = _output_names(steps)
    if names is not None and len(names) == len(set(names)) == len(imported.model.schema):
        imported = _renamed(imported, names)
    is_xgboost = imported.provenance.method is Method.XGBOOST
    return replace(imported, transform=Transform(steps, imported.model.schema.names, is_xgboost))


def _output_names(steps: Any) -> list[str] | None:
    try:
        return list(map(str, steps.get_feature_names_out()))
    except (AttributeError, TypeError, ValueError):  # Not every step can name its columns.
        return None


def _renamed(imported: Imported, names: Sequence[str]) -> Imported:
    model = imported.model
    new = dict(zip(model.schema.names, names, strict=True))
    schema = Schema(tuple(replace(column, name=new[column.name]) for column in model.schema))
    return replace(
        imported,
        model=model.renamed(schema, model.classes),
        has_names=True,
        coded_columns=frozenset(new[name] for name in imported.coded_columns),
        missing_numbers={new[name]: number for name, number in imported.missing_numbers.items()},
    )
