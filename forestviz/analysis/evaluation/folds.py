"""Divide the training rows for cross-validation, in the way that the test rows were held out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.evaluation_set import MOST_TOTALS, sample_notes
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.train_test_split import blocks_of
from forestviz.analysis.ranges import some_rows
from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import deal_folds, key_for
from forestviz.learn.training import Training
from forestviz.table.schema import kind_of
from forestviz.text.facts import Fact
from forestviz.text.messages import evaluation as messages

_MOST_ROWS = 100_000


class Fold(NamedTuple):
    learned: Array
    held: Array

    def within(self, dataset: Dataset) -> Dataset:
        """A dataset of this fold's rows alone, with the held ones as its test rows."""
        rows = np.concatenate(self)
        n = len(self.learned)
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
    notes: tuple[Fact, ...]


def rows_to_refit(dataset: Dataset) -> tuple[Array, tuple[Fact, ...]]:
    """The training rows, or a sample of very many, with a note if it is a sample."""
    rows = _some_training_rows(dataset.training)
    return rows, sample_notes(len(rows), dataset.n_training)


def _some_training_rows(training: Training) -> Array:
    return some_rows(len(training.targets), min(_MOST_ROWS, MOST_TOTALS // (len(training.classes) or 1)))


def random_folds(training: Training, n_folds: int) -> tuple[Fold, ...]:
    """Each has its share of every class, and copies of a row stay together."""
    rows = _some_training_rows(training)
    strata = training.targets[rows] if training.classes else np.zeros(len(rows))
    return _folds(rows, deal_folds(key_for(0, "folds"), strata, training.copies.among(rows), n_folds))


def _folds(rows: Array, parts: Array, in_time: bool = False) -> tuple[Fold, ...]:
    return tuple(
        Fold(rows[parts < part if in_time else parts != part], rows[parts == part])
        for part in np.unique(parts)[int(in_time) :]
    )


def folds_of(dataset: Dataset, n_folds: int = 5) -> Folds:
    """There are fewer folds than asked for if rows, groups or dates are too few."""
    if n_folds < 2:
        raise SettingError(messages.too_few_folds(n_folds))
    if len(dataset.training.copies.firsts) < 2:
        raise DataError(messages.too_few_rows_for_folds())
    rows, sampled = rows_to_refit(dataset)
    name = dataset.task.held_by
    in_time = False
    if name is None:
        folds = random_folds(dataset.training, n_folds)
    else:
        series = dataset.source.frame[name].iloc[dataset.table_rows[rows]]
        in_time = dataset.task.holds_in_order(kind_of(series))
        parts = _runs_of_blocks(
            blocks_of(series, dataset.task), n_folds + in_time
        )  # The earliest part is never held out.
        folds = _folds(rows, parts, in_time)
    return Folds(folds, (_method_note(dataset, len(folds), in_time), *sampled))


def _method_note(dataset: Dataset, n_folds: int, in_time: bool) -> Fact:
    name = dataset.task.held_by
    if name is None:
        return (messages.stratified_folds if dataset.classes else messages.random_folds)(
            dataset.role, n_folds
        )
    if dataset.task.highest:
        return messages.folds_in_order(n_folds, name)
    return messages.folds_in_time(n_folds, name) if in_time else messages.folds_of_groups(n_folds, name)


def _runs_of_blocks(blocks: Array, n_parts: int) -> Array:
    """Each row's part, where a part is a run of whole blocks, and the parts are near to equal in rows."""
    sizes = np.bincount(blocks)
    if len(sizes) <= n_parts:
        return blocks
    middles = np.cumsum(sizes) - sizes / 2
    return np.asarray((middles * n_parts // len(blocks)).astype(np.intp)[blocks])
