"""The quick way through a large, regular file: one pass on every core, with numbers never held as strings."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forestviz.kernels import cells as kernel
from forestviz.kernels.records import Array
from forestviz.table.reading.limits import THREADED_ROWS, check_size
from forestviz.table.reading.records import Bytes, Text

_STRETCH_BYTES = 1 << 23
_LONG_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+|(\.\d+)?[eE][-+]?\d\d?)$"


def read_in_bulk(text: Text, start: int, width: int) -> list[pa.Array | None] | None:
    """Numbers, or a dictionary of strings, for each column; None for one that mixes them.

    The whole result is None if a line is blank, has other than `width` cells, or ends inside quotes.
    """
    data = np.frombuffer(memoryview(text.data).toreadonly(), np.uint8)
    stop = len(data) - len(re.search(rb"[\r\n]*\Z", text.data[-1000:])[0])  # type: ignore[index]
    later = (
        text.data.find(b"\n", at, stop) + 1 for at in range(start + _STRETCH_BYTES, stop, _STRETCH_BYTES)
    )
    starts, data = sorted({start, *filter(None, later)}), data[:stop]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        counts = list(pool.map(kernel.count_lines, (data[a:b] for a, b in pairwise([*starts, stop]))))
        rows = np.cumsum([0, *counts[:-1], counts[-1] + 1]).tolist()
        if width < 2 or rows[-1] * width > len(data) + 1:
            return None
        cells = np.empty((width, rows[-1]))

        def read(at: int, stretch: tuple[int, int]) -> Array | None:
            seen, memory = np.zeros(width, np.uint8), np.zeros(kernel.MEMORY, np.int64)
            return (
                seen
                if kernel.read_cells(data, at, stretch, ord(text.separator), cells, seen, memory)
                else None
            )

        seen = [each for each in pool.map(read, starts, pairwise(rows)) if each is not None]
        if len(seen) < len(starts):
            return None
        check_size(rows=rows[-1])
        holds = np.bitwise_or.reduce(seen).tolist()
        return list(
            (pool.map if rows[-1] > THREADED_ROWS else map)(_column, cells, holds, [text.data] * width)
        )


def _column(cells: Array, holds: int, data: Bytes) -> pa.Array | None:
    bits = cells.view(np.int64)
    if not holds & (kernel.WHOLE | kernel.FRACTION):
        places = pa.array(bits).dictionary_encode()
        spellings = _spellings(places.dictionary.to_numpy(), data).dictionary_encode()
        codes = spellings.indices.take(places.indices)
        return pa.DictionaryArray.from_arrays(codes, spellings.dictionary, safe=False)
    if holds & kernel.TEXT:  # These may only be numbers that the kernel would not round.
        rows = np.flatnonzero(bits > kernel.BLANK)
        spellings = _spellings(bits[rows], data)
        if spellings.null_count or not pc.all(pc.match_substring_regex(spellings, _LONG_NUMBER)).as_py():
            return None
        cells[rows] = spellings.cast(pa.float64())
    if holds == kernel.WHOLE:
        bits[:] = cells
        return pa.array(bits)
    if holds & (kernel.FRACTION | kernel.TEXT):
        return pa.array(cells)
    return pa.array(cells, from_pandas=True).cast(pa.int64())


def _spellings(places: Array, data: Bytes) -> pa.Array:
    """The cells at those places, without their quotes. A blank is null."""
    starts, lengths = divmod(places - kernel.BLANK, 1 << kernel.LENGTH_BITS)
    # Arrow needs rising offsets, so the gaps between the cells are strings too, which are passed over.
    distinct, firsts, copies = np.unique(starts, return_index=True, return_inverse=True)
    offsets = np.column_stack([distinct, distinct + lengths[firsts]]).ravel()
    stretches = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))
    texts = stretches.take(2 * copies).cast(pa.string())
    if pc.any(is_quoted := pc.starts_with(texts, '"')).as_py():
        texts = pc.if_else(
            is_quoted, pc.replace_substring(pc.utf8_slice_codeunits(texts, 1, -1), '""', '"'), texts
        )
    return pc.if_else(pc.equal(texts, ""), None, texts)
