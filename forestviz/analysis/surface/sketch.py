"""Add, erase and move rows by their place on a surface. Each change gives a new table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.rows.what_if import typical_values
from forestviz.analysis.surface.scenes import Scene
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.kinds import categories
from forestviz.table.roles import Task
from forestviz.table.schema import Column, Kind
from forestviz.table.source import Source
from forestviz.text.messages import surfaces as messages
from forestviz.text.messages.formulas import formula_cannot_be_painted

MOST_CELLS = 200_000  # A stroke copies the table.


@dataclass(frozen=True)
class Sketch:
    """New rows are training rows, and take their other columns from the row that the surface slices."""

    source: Source
    task: Task
    axes: tuple[Bands, ...]  # Across, and up if anything is: a feature, or the target of a curve.
    usual: dict[Column, float]

    @classmethod
    def over(cls, scene: Scene, source: Source, task: Task) -> "Sketch":
        dataset, schema = scene.dataset, scene.dataset.schema
        if source.frame.size > MOST_CELLS:
            raise DataError(messages.too_large_to_paint(MOST_CELLS))
        axes = list(scene.bands.values())
        if not dataset.classes:
            axes = [axes[0], Bands.of(Column(task.target, Kind.NUMBER), dataset.targets)]
        for name in (task.target, *(each.column.name for each in axes)):
            if name in source.formulas:
                raise DataError(formula_cannot_be_painted(name))
        usual = typical_values(dataset) | dict(
            zip(schema, (dataset.typical if scene.mode != "row" else scene.background(1))[0], strict=True)
        )
        if task.weight is not None:
            usual[Column(task.weight, Kind.NUMBER)] = float(np.median(dataset.weights))
        return cls(source, _with_fixed_test_rows(task, dataset), tuple(axes), usual)

    def places(self) -> Array:
        """Of shape (rows, axes)."""
        frame = self.source.frame
        return np.column_stack(
            [each.place(each.column.encode(frame[each.column.name])) for each in self.axes]
        )

    def add(self, places: Array, label: str | None) -> "Sketch":
        painted = {
            each.column: each.value_at(along) for each, along in zip(self.axes, places.T, strict=False)
        }
        frame, given = self.source.frame, self.usual | painted
        cells = {
            column.name: _decoded(column, np.broadcast_to(values, len(places)))
            for column, values in given.items()
        }
        if label is not None:
            is_text = self.source.traits[self.task.target].kind.has_levels
            cells[self.task.target] = np.full(
                len(places), label if is_text else float(label), object if is_text else float
            )
        columns = {
            name: _appended(series, cells.get(str(name)), len(places)) for name, series in frame.items()
        }
        return self._with(pd.DataFrame(columns, copy=False), self.task)

    def erase(self, is_erased: Array) -> "Sketch":
        """A last training row stays, since there is no model without one."""
        rows = np.arange(len(is_erased))
        is_test, is_out = np.isin(rows, self.task.test_rows or ()), np.isin(rows, self.task.left_out)
        is_training = ~is_test & ~is_out & self.source.frame[self.task.target].notna().to_numpy()
        if not is_erased.any() or not (is_training & ~is_erased).any():
            return self
        test_rows, left_out = (tuple(np.flatnonzero(each[~is_erased]).tolist()) for each in (is_test, is_out))
        task = replace(self.task, test_rows=test_rows, left_out=left_out)
        return self._with(self.source.frame[~is_erased], task)

    def move(self, row: int, place: Array) -> "Sketch":
        frame = self.source.frame.copy(deep=False)
        order = np.where(np.arange(len(frame)) == row, len(frame), np.arange(len(frame)))
        for bands, before, after in zip(self.axes, self.places()[row], place, strict=False):
            if bands.is_pooled and round(after) == before:
                continue  # Within the band of the other values, a row keeps its own.
            cell = _decoded(bands.column, bands.value_at(np.array([after])))
            frame[bands.column.name] = _appended(frame[bands.column.name], cell, 1)[order]
        return self._with(frame, self.task)

    def _with(self, frame: pd.DataFrame, task: Task) -> "Sketch":
        source = Source.of(self.source.name, frame.drop(columns=list(self.source.formulas)), keep_order=True)
        source = replace(
            source,
            family=self.source.family,
            replacements=self.source.replacements,
            conventions=self.source.conventions,
        )
        return replace(self, source=source.with_formulas(self.source.written_formulas), task=task)


def _with_fixed_test_rows(task: Task, dataset: Dataset) -> Task:
    if task.test_rows is not None:
        return task
    return replace(task, test_rows=tuple(dataset.table_rows[dataset.n_training :].tolist()))


def _decoded(column: Column, values: Array) -> Any:
    if column.has_levels:
        codes = np.clip(np.nan_to_num(values).round(), 0, len(column.categories) - 1).astype(np.intp)
        return np.asarray(np.array([*column.categories, None])[np.where(np.isnan(values), -1, codes)])
    return column.decode(values.round() if column.kind.is_temporal else values)


def _appended(series: pd.Series, cells: Array | None, count: int) -> Any:
    """Without `cells`, the new rows are missing."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        texts = [None] * count if cells is None else cells.tolist()
        names = list(dict.fromkeys([*series.cat.categories, *(text for text in texts if text is not None)]))
        codes = [-1 if text is None else names.index(text) for text in texts]
        return categories(np.concatenate([series.cat.codes, codes]), tuple(names), bool(series.cat.ordered))
    if isinstance(series.dtype, pd.api.extensions.ExtensionDtype):  # Times or months.
        new = pd.Series([None] * count if cells is None else cells, dtype=series.dtype)
        return pd.concat([series, new]).array
    old = series.to_numpy()
    blank = np.datetime64("NaT", "us") if old.dtype.kind == "M" else np.nan
    return np.concatenate([old, np.full(count, blank) if cells is None else cells])
