"""A table with the model's answers beside it: the loaded one, or another that the model is applied to."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.table.kinds import categories
from forestviz.table.schema import Column, Kind, kind_of, spell
from forestviz.workers import Cancel

# These values and the names of the added columns are documented data, the same in every language.
TRAINING, TEST, LEFT_OUT = ROLES = ("training", "test", "left out")
_ROLES_OF_OTHER_ROWS = ("in the table", TEST, LEFT_OUT)  # If the model did not learn from them.
RIGHT, WRONG = "right", "wrong"
_PREDICTORS = ("all trees", "out-of-bag trees")


@dataclass(frozen=True, eq=False)
class ScoredTable:
    """The added columns come first, then the target, then the rest of the table."""

    frame: pd.DataFrame
    added: dict[str, str]  # From meanings such as "role" and "error" to their names in the frame.
    target: str
    classes: tuple[str, ...]
    chances: Array | None = None  # (rows, classes)
    _sort_keys: dict[str, Array] = field(default_factory=dict)

    def result(self, meaning: str) -> pd.Series | None:
        return self.frame[self.added[meaning]] if meaning in self.added else None

    def sort_key(self, name: str) -> Array:
        """NaN where a value is missing. Errors sort by how bad they are."""
        return self._sort_keys[name] if name in self._sort_keys else as_floats(self.frame[name])

    def for_export(self, rows: Array | None = None) -> pd.DataFrame:
        """The table's own columns, then the added ones, then each class's probability."""
        chosen: Any = slice(None) if rows is None else rows
        added = list(self.added.values())
        frame = self.frame[[name for name in self.frame if name not in added] + added].iloc[chosen]
        if self.chances is None:
            return frame
        names = [unused_name(f"p({name})", frame) for name in self.classes]
        return pd.concat([frame, pd.DataFrame(self.chances[chosen], frame.index, names)], axis="columns")


def as_floats(series: pd.Series) -> Array:
    """A plain column as a model would read it."""
    kind = kind_of(series)
    if kind.has_levels:
        return np.where(series.isna(), np.nan, series.cat.codes)
    return Column("", kind).encode(series)


def own_scored_table(dataset: Dataset, run: Run | None, cancel: Cancel) -> ScoredTable:
    """Rows that are left out are predicted too. Without a run there are only the roles.

    A forest knows its training rows by heart, so each gets its out-of-bag prediction if it has one.
    """
    frame, roles = dataset.source.frame, np.full(len(dataset.source.frame), ROLES.index(LEFT_OUT), np.int8)
    roles[dataset.table_rows] = np.arange(len(dataset.table_rows)) >= dataset.n_training
    columns = {"role": categories(roles, ROLES if dataset.role == TRAINING else _ROLES_OF_OTHER_ROWS)}
    target = dataset.task.target
    if run is None:
        return _assemble(frame, columns, target, dataset.classes)
    known, left_out = run.predictions(cancel), roles == ROLES.index(LEFT_OUT)
    predictions = np.empty((len(frame), known.shape[1]))
    predictions[dataset.table_rows] = known
    if left_out.any():
        predictions[left_out] = predict_in_stretches(
            run.model, dataset.schema.encode(frame[left_out]), cancel
        )
    if (out_of_bag := run.out_of_bag(cancel)) is not None:
        rows = np.flatnonzero(~np.isnan(out_of_bag[:, 0]))
        predictions[dataset.table_rows[rows]] = out_of_bag[rows]
        predictors = np.zeros(len(frame), np.int8)
        predictors[dataset.table_rows[rows]] = 1
        columns["predicted by"] = categories(predictors, _PREDICTORS)
    return answered(frame, target, run.model, predictions, columns)


def answered(
    frame: pd.DataFrame, target: str, model: Ensemble, predictions: Array, first: dict[str, Any]
) -> ScoredTable:
    """`first` holds any added columns that come before the answers."""
    truth = encoded_targets(frame[target], model.classes) if target in frame else None
    if not model.classes:
        columns = first | {"prediction": predictions[:, 0]}
        if truth is None:
            return _assemble(frame, columns, target, ())
        misses = predictions[:, 0] - truth
        return _assemble(frame, columns | {"error": misses}, target, (), None, np.abs(misses))
    labels, badness = model.answers_of(predictions), None
    sureness = predictions[np.arange(len(labels)), labels]
    is_ordered = target in frame and kind_of(frame[target]) is Kind.ORDERED
    columns = first | {"prediction": categories(labels, model.classes, is_ordered), "probability": sureness}
    if truth is not None:
        columns["error"] = categories(np.where(np.isnan(truth), -1, labels != truth), (RIGHT, WRONG))
        badness = np.where(np.isnan(truth), np.nan, np.where(labels != truth, sureness, -sureness))
    return _assemble(frame, columns, target, model.classes, predictions, badness)


def encoded_targets(series: pd.Series, classes: tuple[str, ...]) -> Array:
    """NaN where there is no target, and -1 for a class that the model does not know."""
    if not classes:
        return as_floats(series)
    codes, distinct = pd.factorize(series if series.dtype.kind != "f" else series.where(np.isfinite(series)))
    positions = {name: position for position, name in enumerate(classes)}
    return np.array([*(positions.get(spell(each), -1) for each in distinct.tolist()), np.nan])[codes]


def _assemble(
    frame: pd.DataFrame,
    columns: dict[str, Any],
    target: str,
    classes: tuple[str, ...],
    chances: Array | None = None,
    badness: Array | None = None,
) -> ScoredTable:
    added = {meaning: unused_name(meaning, frame) for meaning in columns}
    own = sorted(frame.columns, key=lambda name: name != target)
    results = pd.DataFrame({added[meaning]: values for meaning, values in columns.items()}, copy=False)
    keys = {} if badness is None else {added["error"]: badness}
    return ScoredTable(
        pd.concat([results, frame[own]], axis="columns"), added, target, classes, chances, keys
    )


def unused_name(name: str, frame: pd.DataFrame) -> str:
    while name in frame:
        name = f"model {name}"
    return name
