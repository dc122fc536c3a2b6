"""Earlier versions of the table, which models or listed runs were trained on.

An array that is the same as in the current table is stored once.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from forestviz.kernels.structs import Array
from forestviz.storage.project.archive import Folder, Pieces, packing
from forestviz.storage.project.tables import TableEntry, pack_table, unpack_table
from forestviz.table.source import Source


def pack_earlier(sources: Sequence[Source], arrays: Pieces) -> tuple[TableEntry, ...]:
    """`arrays` holds the current table already."""
    entries = []
    for number, source in enumerate(sources, start=1):
        with packing(arrays, f"earlier/{number}") as own:
            entries.append(pack_table(source, own))
            for name in own.keys() & arrays.keys():
                if _is_same(own[name][0], arrays[name][0]):
                    del own[name]
    return tuple(entries)


def unpack_earlier(folder: Folder, entries: Sequence[TableEntry], current: Source) -> list[Source]:
    sources = []
    for number, entry in enumerate(entries, start=1):
        source = unpack_table(replace(folder / f"earlier/{number}", fallback=folder), entry)
        for name, series in current.frame.items():
            if name in source.frame and _is_same_column(source.frame[name], series):
                source.frame[name] = series  # So that it is in memory once too.
        sources.append(replace(source, family=current.family))
    return sources


def _is_same(one: Array, other: Array) -> bool:
    return one.dtype == other.dtype and np.array_equal(one, other, equal_nan=True)


def _is_same_column(one: pd.Series, other: pd.Series) -> bool:
    """Categories are left alone, since pandas calls them equal whatever their order."""
    return isinstance(one.dtype, np.dtype) and one.equals(other)
