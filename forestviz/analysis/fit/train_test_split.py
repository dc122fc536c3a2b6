"""Which rows of a table are learned from, which are tested on, and which are left out."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array
from forestviz.learn.copies import Copies, find_copies
from forestviz.learn.sampling import hold_out, key_for, uniform
from forestviz.learn.training import check_weights
from forestviz.table.kinds import plain
from forestviz.table.roles import MOST_WINDOW_CLASSES, Task, Trait
from forestviz.table.schema import Column, Kind, Schema, levels_of, spell
from forestviz.text.messages import datasets as messages
from forestviz.text.messages.columns import not_in_table


class TrainTestSplit(NamedTuple):
    """Each array is by row of the table."""

    classes: tuple[str, ...]
    targets: Array  # NaN where there is none, or the row is left out by hand.
    weights: Array  # 0 for a row that is left out.
    is_test: Array


def split_rows(frame: pd.DataFrame, task: Task) -> TrainTestSplit:
    if not 0 <= task.held_out < 1:
        raise SettingError(messages.bad_test_share(task.held_out))
    for name in (task.target, task.weight, task.held_by):
        if name is not None and name not in frame:
            raise DataError(not_in_table(name))
    targets, classes = _read_targets(frame[task.target], task.classify)
    weights = np.asarray(~np.isnan(targets), np.float64)
    if task.weight is not None:
        weights = check_weights(frame[task.weight].where(weights > 0, 0), f"“{task.weight}”")
    kept = np.flatnonzero(weights)
    is_test = np.zeros(len(frame), np.bool_)
    key = key_for(0, "test")
    if task.test_rows is not None:
        is_test[kept] = np.isin(kept, task.test_rows)
    elif task.held_by is None:
        strata = targets[kept] if classes else np.zeros(len(kept))
        copies = copies_in(frame.drop(columns=task.target), targets).among(kept)
        is_test[kept] = hold_out(key, strata, copies, task.held_out)
    else:
        is_test[kept] = _last_blocks(blocks_of(frame[task.held_by].iloc[kept], task), task.held_out)
    is_out = np.isin(np.arange(len(frame)), task.left_out) if task.left_out else slice(0)
    targets[is_out], weights[is_out], is_test[is_out] = np.nan, 0, False
    if is_test[weights > 0].all():
        raise DataError(messages.no_training_rows())
    return TrainTestSplit(classes, targets, weights, is_test)


def copies_in(frame: pd.DataFrame, targets: Array) -> Copies:
    """Unticked columns count too, so that a tick moves no row. Copies may each have an identifier."""
    may_identify = [name for name, dtype in frame.dtypes.items() if dtype.kind not in "fM"]
    identifiers = [
        name for name in may_identify if frame[name].is_unique and Trait.of(plain(frame[name])).flaw
    ]
    if len(identifiers) == frame.shape[1]:
        return Copies.none(len(frame))
    frame = frame.drop(columns=identifiers)
    return find_copies(Schema.of(frame).encode(frame), np.nan_to_num(targets, nan=np.inf))


def blocks_of(series: pd.Series, task: Task) -> Array:
    """Numbers the sets of rows that must stay together: in the column's order, or as shuffled groups.

    Rows without a value are block 0, so they are the last to be held out.
    """
    column = Column.of(series)
    if task.highest and column.is_category:
        raise DataError(messages.categories_have_no_highest(column.name))
    values = column.encode(series)
    distinct, blocks = np.unique(np.nan_to_num(values, nan=-np.inf), return_inverse=True)
    if len(distinct) < 2:
        raise DataError(messages.one_group_only(column.name))
    if task.holds_in_order(column.kind):
        return blocks
    lots = np.where(np.isinf(distinct), -1, uniform(key_for(0, "groups"), len(distinct)))
    return np.asarray(np.argsort(np.argsort(lots))[blocks])


def _last_blocks(blocks: Array, share: float) -> Array:
    """As near to that share of the rows as whole blocks come: at least one block, and never all."""
    from_here_on = np.cumsum(np.bincount(blocks)[:0:-1])[::-1]
    first = 1 + np.abs(from_here_on - share * len(blocks)).argmin()
    return np.asarray((blocks >= first) & (share > 0))


def split_table(
    table: pd.DataFrame,
    target: str,
    *,
    classify: bool,
    held_out: float = 0.25,
    weight: str | None = None,
    held_by: str | None = None,
    highest: bool = False,
    test_rows: Iterable[int] | None = None,
    left_out: Iterable[int] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The window's training and test rows. Those left out, or without a target, are in neither.

    `held_by` holds out the latest rows by a date. Of any other column it holds out whole groups, or else
    the `highest` values.
    """
    if highest and held_by is None:
        raise SettingError(messages.highest_needs_column())
    fixed = None if test_rows is None else tuple(test_rows)
    train_test = split_rows(
        table,
        Task(
            target, classify, frozenset(), held_out, weight, held_by, fixed, tuple(left_out), highest=highest
        ),
    )
    return table[~train_test.is_test & ~np.isnan(train_test.targets)], table[train_test.is_test]


def _read_targets(series: pd.Series, classify: bool) -> tuple[Array, tuple[str, ...]]:
    column = Column.of(series)
    if column.kind is Kind.ORDERED:  # Its levels are classes like any others, if they occur.
        column = Column(column.name, Kind.CATEGORY, levels_of(series))
    targets, classes = column.encode(series), column.categories
    if np.isnan(targets).all():
        raise DataError(messages.empty_target(column.name))
    if column.kind.is_temporal:
        raise DataError(messages.temporal_target(column.name, column.kind))
    if not classify and column.is_category:
        raise DataError(messages.text_target_as_number(column.name))
    if classify and not column.is_category:
        distinct = np.unique(targets[~np.isnan(targets)])
        targets = np.where(np.isnan(targets), np.nan, np.searchsorted(distinct, targets))
        classes = tuple(map(spell, distinct))
    if len(classes) > MOST_WINDOW_CLASSES:
        raise DataError(messages.too_many_classes(column.name, len(classes), MOST_WINDOW_CLASSES))
    return targets, classes
