"""The columns of a LightGBM model.

It keeps the labels of a DataFrame's categorical columns in the order of the columns, but not whose they are.
An ordered one is among them, though the trees cut its codes like numbers.
"""

from collections.abc import Sequence

import numpy as np

from forestviz.importers.binary_tree import BinaryTree
from forestviz.importers.lightgbm_text import ColumnRecord, Document
from forestviz.importers.parts import code_counts, numbered_categories, spelled
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column, Kind, Schema

_MOST_PAIRS = 20_000_000  # Of a list of labels and a column.


def read_columns(
    names: Sequence[str], document: Document, trees: Sequence[BinaryTree]
) -> tuple[Schema, frozenset[str]]:
    """Also returns the columns whose labels are unknown."""
    records, label_lists = document.columns, document.label_lists
    declared = set(document.parameters.get("categorical_feature", "").split(","))
    is_category = [
        bool(record.codes) or (str(position) in declared and not record.limits)
        for position, record in enumerate(records)
    ]
    in_splits = code_counts(trees, len(names))
    counts = {
        position: max(in_splits[position], max(records[position].codes, default=0) + 1, 1)
        for position in np.flatnonzero(is_category).tolist()
    }
    known = {}
    sizes = np.array([len(labels) for labels in label_lists])
    for labels, owners in zip(label_lists, _owners(records, is_category, sizes), strict=True):
        if len(owners) == 1 and (categories := spelled(labels)):
            known[owners[0]] = categories
        else:
            counts |= {owner: max(counts.get(owner, 1), len(labels)) for owner in owners}
    coded = numbered_categories({position: n for position, n in counts.items() if position not in known})

    columns = [Column(name, Kind.NUMBER) for name in names]
    for position, categories in (known | coded).items():
        is_cut = records[position].limits is not None
        # If such a column held whole numbers after all, a higher one goes the way of the highest.
        is_open = is_cut and position in coded
        columns[position] = Column(
            names[position], Kind.ORDERED if is_cut else Kind.CATEGORY, categories, is_open
        )
    return Schema(tuple(columns)), frozenset(names[position] for position in coded)


def _owners(records: Sequence[ColumnRecord], is_category: Sequence[bool], sizes: Array) -> list[list[int]]:
    """For each list of labels, its columns in the best matches that keep the order. Mostly there is one."""
    if not 0 < len(sizes) * len(records) <= _MOST_PAIRS:
        return [[] for _ in sizes]
    fits = np.column_stack([_fit(*column, sizes) for column in zip(records, is_category, strict=True)])
    through = _best_before(fits) + fits + _best_before(fits[::-1, ::-1])[::-1, ::-1]
    return [np.flatnonzero(row).tolist() for row in (through == through.max()) & np.isfinite(through)]


def _fit(record: ColumnRecord, is_category: bool, sizes: Array) -> Array:
    """How well lists of these sizes suit the column: more is better, and -inf is impossible.

    A category column outbids any other. A column that is cut suits best if it spans exactly the codes.
    """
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
