"""Each row's largest contributions, as columns for an export."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from forestviz.analysis.explain.contributions import contributions_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.scored_table import ScoredTable, unused_name
from forestviz.analysis.rows.standalone import StandaloneModel
from forestviz.kernels.structs import Array
from forestviz.table.kinds import cell_text
from forestviz.text.figures import number_text
from forestviz.workers import Cancel

_PIECE = 1024  # Rows.
_ROUNDING = 1e-9  # Of a row's largest contribution. Anything smaller is none.
_MISSING = "missing"  # Like the names of the added columns, this is data, the same in every language.


class TopReasons:
    """A reason reads `cement = 359 (+9.04)`. For classes, it moves the predicted class's probability."""

    def __init__(
        self, run: Run | StandaloneModel, scored_table: ScoredTable, rows: Array | None, n_reasons: int
    ) -> None:
        self._model = run.model
        self._n_jobs = run.n_jobs if isinstance(run, Run) else None
        self._frame = scored_table.for_export(rows)
        self._prediction = scored_table.added["prediction"]
        self._texts = np.full((len(self._frame), min(n_reasons, len(run.model.schema))), None, object)

    def compute(self, cancel: Cancel) -> Iterator[float]:
        """Yields the share of the rows that is done."""
        if not self._texts.size:
            return
        for start in range(0, len(self._frame), _PIECE):
            yield start / len(self._frame)
            cancel.check()
            piece = self._frame.iloc[start : start + _PIECE]
            self._fill(self._texts[start : start + _PIECE], piece, self._contributions(piece, cancel))

    def table(self) -> pd.DataFrame:
        """The rows as they are exported, and then their reasons."""
        columns = {
            unused_name(f"reason {place}", self._frame): pd.Categorical(texts)
            for place, texts in enumerate(self._texts.T, start=1)
        }
        return pd.concat([self._frame, pd.DataFrame(columns, self._frame.index)], axis="columns")

    def _contributions(self, piece: pd.DataFrame, cancel: Cancel) -> Array:
        model = self._model
        values = model.schema.encode(piece)
        if not model.classes:
            return contributions_of(model, values, None, cancel, self._n_jobs).values
        amounts, labels = np.empty(values.shape), piece[self._prediction].cat.codes.to_numpy()
        for label in np.unique(labels).tolist():
            rows = labels == label
            amounts[rows] = contributions_of(model, values[rows], label, cancel, self._n_jobs).values
        return amounts

    def _fill(self, texts: Array, piece: pd.DataFrame, amounts: Array) -> None:
        sizes = np.abs(amounts)
        order = np.argsort(-sizes, axis=1, kind="stable")[:, : texts.shape[1]]
        counts = np.take_along_axis(sizes, order, axis=1) > _ROUNDING * sizes.max(axis=1, keepdims=True)
        for feature in np.unique(order).tolist():
            name = self._model.schema[feature].name
            rows, places = np.nonzero((order == feature) & counts)
            pairs = zip(piece[name].iloc[rows].tolist(), amounts[rows, feature].tolist(), strict=True)
            texts[rows, places] = [_reason(name, cell, amount) for cell, amount in pairs]


def with_reasons(
    run: Run | StandaloneModel, scored_table: ScoredTable, n_reasons: int, cancel: Cancel
) -> pd.DataFrame:
    top_reasons = TopReasons(run, scored_table, None, n_reasons)
    list(top_reasons.compute(cancel))
    return top_reasons.table()


def _reason(name: str, cell: object, amount: float) -> str:
    value = _MISSING if pd.isna(cell) else cell_text(cell)
    return f"{name} = {value} ({'+' if amount > 0 else ''}{number_text(amount, 3)})"
