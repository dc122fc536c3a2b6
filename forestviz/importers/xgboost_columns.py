"""The columns of an XGBoost model, and the labels of its categories."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from forestviz.importers.binary_tree import BinaryTree, flat
from forestviz.importers.damage import require
from forestviz.importers.parts import spelled
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column, Kind, Schema
from forestviz.text.messages import model_files as messages

_OTHER = "…"
_LOW_CODES = 1000  # Up to here, a code is listed even if no split names it.


def read_columns(
    names: Sequence[str], types: Sequence[str], encodings: Sequence[Any], trees: Sequence[BinaryTree]
) -> tuple[Schema, dict[int, Array]]:
    """Also returns the codes of each category column whose labels are unknown, by its position."""
    require({len(types), len(encodings)} <= {0, len(names)}, messages.counts_disagree)
    subsets = defaultdict(list)
    for tree in trees:
        for node, subset in tree.subsets.items():
            subsets[int(tree.feature[node])].append(subset)

    columns, codes = [], {}
    for position, name in enumerate(names):
        if position not in subsets and not (types and types[position] == "c"):
            columns.append(Column(name, Kind.NUMBER))
        elif encodings and (labels := _labels(encodings[position])):
            columns.append(Column(name, Kind.CATEGORY, labels))
        else:
            named = np.concatenate([[0], *subsets[position]])
            n_recorded = len(encodings[position].get("offsets", ())) - 1 if encodings else 0
            codes[position] = np.union1d(named, np.arange(max(min(named.max(), _LOW_CODES), n_recorded)))
            # XGBoost sends a code that it does not know to the left, wherever a missing value goes.
            categories = (*map(str, codes[position].tolist()), _OTHER)
            columns.append(Column(name, Kind.CATEGORY, categories, last_is_other=True))
    return Schema(tuple(columns)), codes


def _labels(encoding: dict[str, Any]) -> tuple[str, ...] | None:
    values = flat(encoding["values"], np.int64)
    if "offsets" not in encoding:
        return spelled(values.tolist())
    text = values.astype(np.uint8).tobytes()
    if not text.isascii():  # XGBoost measures such labels in characters but cuts them in bytes.
        return None
    offsets = flat(encoding["offsets"], np.int64).tolist()
    require(offsets == sorted(offsets) and offsets[-1:] <= [len(text)], messages.counts_disagree)
    return spelled(text[start:stop].decode() for start, stop in pairwise(offsets))
