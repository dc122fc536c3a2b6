"""The columns of a LightGBM model.

It keeps the labels of a DataFrame's categorical columns in the order of the columns, but not whose they are.
An ordered one is among them, though the trees cut its codes like numbers.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from forestviz.importers.binary_tree import BinaryTree
from forestviz.importers.lightgbm_text import ColumnRecord, Document
from forestviz.importers.parts import spelled
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column, Kind, Schema

_MOST_PAIRS = 20_000_000  # Of a list of labels and a column.


def read_columns(
    names: Sequence[str], document: Document, trees: Sequence[BinaryTree]
) -> tuple[Schema, dict[int, Array]]:
    """Also returns the codes of each category column whose labels are unknown, by its position."""
    subsets = defaultdict(list)
    for tree in trees:
        for node, subset in tree.subsets.items():
            subsets[int(tree.feature[node])].append(subset)
    declared = {
        int(each)
        for each in document.parameters.get("categorical_feature", "").split(",")
        if each.isdecimal()
    }
    is_category = [
        bool(record.codes) or (place in declared and not record.limits)
        for place, record in enumerate(document.columns)
    ]
    owned = _owners(document.columns, is_category, document.label_lists)

    columns, codes = [], {}
    for position, (name, record) in enumerate(zip(names, document.columns, strict=True)):
        labels = spelled(owned.get(position, ()))
        if labels:
            columns.append(Column(name, Kind.ORDERED if record.limits else Kind.CATEGORY, labels))
        elif is_category[position]:
            known = np.unique(np.concatenate([np.array(record.codes or [0], np.int64), *subsets[position]]))
            codes[position] = known[known >= 0]
            columns.append(Column(name, Kind.CATEGORY, tuple(map(str, codes[position].tolist()))))
        else:
            columns.append(Column(name, Kind.NUMBER))
    return Schema(tuple(columns)), codes


def _owners(
    records: Sequence[ColumnRecord], is_category: Sequence[bool], label_lists: Sequence[Sequence[Any]]
) -> dict[int, Sequence[Any]]:
    """The labels by column: the best match that keeps their order, wherever no other match is as good."""
    if not 0 < len(label_lists) * len(records) <= _MOST_PAIRS:
        return {}
    sizes = np.array([len(labels) for labels in label_lists])
    fits = np.column_stack([_fit(*column, sizes) for column in zip(records, is_category, strict=True)])
    through = _best_before(fits) + fits + _best_before(fits[::-1, ::-1])[::-1, ::-1]
    is_best = (through == through.max()) & np.isfinite(through)
    return {
        int(row.argmax()): labels for row, labels in zip(is_best, label_lists, strict=True) if row.sum() == 1
    }


def _fit(record: ColumnRecord, is_category: bool, sizes: Array) -> Array:
    """How well lists of these sizes suit the column: more is better, and -inf is impossible."""
    if is_category:
        return np.where(max(record.codes, default=0) < sizes, 8, -np.inf)
    if record.limits is None:
        return np.zeros(len(sizes))
    low, high = record.limits
    could_be_codes = low >= 0 and low.is_integer() and high.is_integer()
    return np.where(could_be_codes & (high < sizes), 1 + (high == sizes - 1) + (low == 0), -np.inf)


def _best_before(fits: Array) -> Array:
    """For each list and column, the best total fit of the earlier lists to earlier columns."""
    best = np.full(fits.shape, -np.inf)
    best[0] = 0
    for row in range(1, len(fits)):
        best[row, 1:] = np.maximum.accumulate(best[row - 1] + fits[row - 1])[:-1]
    return best
