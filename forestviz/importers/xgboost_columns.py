"""The columns of an XGBoost model, and the labels of its categories."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from forestviz.errors import DataError
from forestviz.importers.binary_tree import BinaryTree, flat
from forestviz.importers.damage import require
from forestviz.importers.parts import code_counts, numbered_categories, spelled
from forestviz.table.schema import Column, Comparison, Kind, Schema
from forestviz.text.messages import model_files as messages

# XGBoost sends a code that it does not know to the left, wherever a missing value goes.
_OTHER = "…"
# Earlier versions measure a label in characters but cut it in bytes, which garbles all but ASCII.
_KEEPS_UNICODE = (3, 4)
_MOST_LISTED, _LISTED_PER_STORED = 20_000_000, 20


def read_columns(
    names: Sequence[str],
    types: Sequence[str],
    encodings: Sequence[Any],
    trees: Sequence[BinaryTree],
    version: Sequence[int],
) -> tuple[Schema, frozenset[str]]:
    """Also returns the category columns whose labels are unknown."""
    require({len(types), len(encodings)} <= {0, len(names)}, messages.counts_disagree)
    columns = [Column(name, Kind.NUMBER, comparison=Comparison.SINGLE_BELOW) for name in names]
    in_splits = code_counts(trees, len(names))
    counts = {}
    for position, kind in enumerate(types or [""] * len(names)):
        if kind != "c" and not in_splits[position]:
            continue
        if encodings and (labels := _labels(encodings[position], version)):
            columns[position] = Column(names[position], Kind.CATEGORY, labels)
        else:
            n_recorded = len(encodings[position].get("offsets", ())) - 1 if encodings else 0
            counts[position] = max(in_splits[position], n_recorded, 1)
    for position, codes in numbered_categories(counts).items():
        columns[position] = Column(names[position], Kind.CATEGORY, (*codes, _OTHER), last_is_other=True)
    schema = Schema(tuple(columns))
    _check_size(schema, trees)
    return schema, frozenset(names[position] for position in counts)


def _check_size(schema: Schema, trees: Sequence[BinaryTree]) -> None:
    """Where blanks go right, we list the categories that the file leaves out, which may be very many."""
    n_stored = n_listed = 0
    for tree in trees:
        nodes, _, codes = tree.subsets
        if len(nodes):
            n_stored += len(codes)
            n_listed += int(schema.n_categories[tree.feature[nodes]] @ ~tree.missing_goes_left[nodes])
    if n_listed > _MOST_LISTED + _LISTED_PER_STORED * n_stored:
        raise DataError(messages.too_many_categories())


def _labels(encoding: dict[str, Any], version: Sequence[int]) -> tuple[str, ...] | None:
    values = flat(encoding["values"], np.int64)
    if "offsets" not in encoding:
        return spelled(values.tolist())
    text = values.astype(np.uint8).tobytes()
    if not text.isascii() and tuple(version) < _KEEPS_UNICODE:
        return None
    offsets = flat(encoding["offsets"], np.int64).tolist()
    require(offsets == sorted(offsets) and offsets[-1:] <= [len(text)], messages.counts_disagree)
    try:
        return spelled(text[start:stop].decode() for start, stop in pairwise(offsets))
    except UnicodeDecodeError:  # Garbled, and then saved again by a later version.
        return None
