"""Divide the training rows for cross-validation, in the way that the test rows were held out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import MOST_TOTALS, sample_note
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.train_test_split import blocks_of
from forestviz.analysis.ranges import some_rows
from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import deal_folds, key_for
from forestviz.learn.training import Training
from forestviz.table.schema import kind_of
from forestviz.text.phrases import plural

_MOST_ROWS = 100_000


class Fold(NamedTuple):
    learned: Array
    held: Array

    def within(self, dataset: Dataset) -> Dataset:
        """A problem of this fold's rows alone, with the held ones as its test rows."""
        rows, n = np.concatenate(self), len(self.learned)
        values, targets, weights = dataset.values[rows], dataset.targets[rows], dataset.weights[rows]
        return replace(
            dataset,
            training=Training(dataset.schema, values[:n], targets[:n], weights[:n], dataset.classes),
            table_rows=dataset.table_rows[rows],
            values=values,
            targets=targets,
            weights=weights,
            _known={},
        )


@dataclass(frozen=True, eq=False)
class Folds:
    folds: tuple[Fold, ...]
    note: str


def rows_to_refit(dataset: Dataset) -> tuple[Array, str]:
    """The training rows, or a sample of very many, and a note that says which."""
    rows = some_rows(dataset.n_training, min(_MOST_ROWS, MOST_TOTALS // (len(dataset.classes) or 1)))
    return rows, sample_note(len(rows), dataset.n_training)


def folds_of(dataset: Dataset, n_folds: int = 5) -> Folds:
    """There are fewer folds than asked for if rows, groups or dates are too few."""
    if n_folds < 2:
        raise SettingError(f"Cross-validation takes at least 2 folds, not {n_folds}.")
    if len(dataset.training.copies.firsts) < 2:
        raise DataError("One training row cannot be divided into folds.")
    rows, sampled = rows_to_refit(dataset)
    name, in_time = dataset.task.held_by, False
    if name is None:
        strata = dataset.targets[rows] if dataset.classes else np.zeros(len(rows))
        parts = deal_folds(key_for(0, "folds"), strata, dataset.training.copies.among(rows), n_folds)
        how = "drawn at random within each class" if dataset.classes else "drawn at random"
    else:
        series = dataset.source.frame[name].iloc[dataset.table_rows[rows]]
        in_time = kind_of(series).is_calendar
        parts = _runs_of_blocks(blocks_of(series), n_folds + in_time)  # The earliest part is never held out.
        how = f"each trained on earlier rows by “{name}”" if in_time else f"with each “{name}” kept whole"
    folds = tuple(
        Fold(rows[parts < part if in_time else parts != part], rows[parts == part])
        for part in np.unique(parts)[int(in_time) :]
    )
    return Folds(folds, f"{plural(len(folds), 'fold')} of the training rows, {how}. {sampled}".strip())


def _runs_of_blocks(blocks: Array, n_parts: int) -> Array:
    """Each row's part, where a part is a run of whole blocks, and the parts are near to equal in rows."""
    sizes = np.bincount(blocks)
    if len(sizes) <= n_parts:
        return blocks
    middles = np.cumsum(sizes) - sizes / 2
    return np.asarray((middles * n_parts // len(blocks)).astype(np.intp)[blocks])
