"""A few cells of each column of a long file, from which the reader decides as it would from all of them.

They are the cells of evenly spaced rows, and the first cell of each shape. A cell's shape is its text, with
nothing left of its digits but what the reader's choices depend on. So one 13/02/2024 among millions of dates
that could have the month first is in the excerpt, as is one 1,5 or one 007.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_MOST_ROWS, _LEAST_ROWS, _MOST_CELLS = 2000, 100, 200_000
_MOST_SHAPES = 1000  # Only a column of text has more.
_LAST_MONTH_DIGIT = 2  # Of 12.

Rows = NDArray[np.int64]


class Excerpt:
    """It does not depend on where the pieces are cut."""

    def __init__(self, schema: pa.Schema) -> None:
        self.n_rows = 0
        self._most_rows = min(max(_MOST_CELLS // len(schema), _LEAST_ROWS), _MOST_ROWS)
        self._step = 1
        self._spaced = schema.empty_table()
        self._firsts = [_FirstOfEachShape() for _ in schema]

    def add(self, piece: pa.Table) -> None:
        for firsts, cells in zip(self._firsts, piece.columns, strict=True):
            firsts.add(cells, self.n_rows)
        start, self.n_rows = self.n_rows, self.n_rows + len(piece)
        while self.n_rows > self._step * self._most_rows:
            self._step *= 2
            self._spaced = self._spaced.take(np.arange(0, len(self._spaced), 2))
        spaced = piece.take(np.arange(-start % self._step, len(piece), self._step))
        self._spaced = pa.concat_tables([self._spaced, spaced]).combine_chunks()

    def has_every_shape(self, position: int) -> bool:
        return not self._firsts[position].is_full

    def column(self, position: int, n_rows: int) -> tuple[pa.Array, Rows]:
        """Its cells among the first `n_rows` rows, in order, and the row of each."""
        firsts = self._firsts[position]
        cells = pa.concat_arrays([*self._spaced.column(position).chunks, *firsts.cells])
        rows = np.concatenate([np.arange(len(self._spaced)) * self._step, *firsts.rows])
        rows, places = np.unique(rows, return_index=True)
        return cells.take(places[rows < n_rows]), rows[rows < n_rows]


class _FirstOfEachShape:
    def __init__(self) -> None:
        self.cells: list[pa.Array] = []
        self.rows: list[Rows] = []
        self._shapes: set[object] = set()

    @property
    def is_full(self) -> bool:
        return len(self._shapes) >= _MOST_SHAPES

    def add(self, column: pa.ChunkedArray, start: int) -> None:
        for cells in column.chunks:
            if self.is_full or not len(cells):
                continue
            shapes = _shapes_of(cells)
            distinct = pc.unique(shapes)[: 2 * _MOST_SHAPES].to_pylist()
            if new := [each for each in distinct if each not in self._shapes][
                : _MOST_SHAPES - len(self._shapes)
            ]:
                places = pc.index_in(pa.array(new, shapes.type), shapes)
                self._shapes.update(new)
                self.cells.append(cells.take(places))
                self.rows.append(places.to_numpy().astype(np.int64) + start)
            start += len(cells)


def _shapes_of(cells: pa.Array) -> pa.Array:
    if cells.type == pa.string():
        return _text_shapes(cells)
    if not pa.types.is_timestamp(cells.type):
        return cells.is_valid()
    # Whether it has a time, and a fraction of a second, decides how its column is written.
    has_time, has_fraction = (
        pc.not_equal(pc.floor_temporal(cells, unit=unit), cells) for unit in ("day", "second")
    )
    return pc.add(has_time.cast(pa.int8()), has_fraction.cast(pa.int8()))


def _text_shapes(cells: pa.Array) -> pa.Array:
    """Each digit becomes 0, except the first of a run: 0 for a zero, 1 for 1 or 10 to 12, and else 2."""
    validity, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    if bounds[0] == bounds[-1]:
        return cells.view(pa.binary())
    text, inner = np.frombuffer(data, np.uint8, bounds[-1]), slice(bounds[0], None)
    digits = text[inner] - np.uint8(ord("0"))  # Any other byte wraps round to 10 or more.
    is_digit = digits < 10
    # Whether each byte continues a run of digits. There is one more, for the end of the last cell.
    continues = np.zeros(len(digits) + 1, np.bool_)
    continues[1:-1] = is_digit[1:] & is_digit[:-1]
    continues[bounds - bounds[0]] = False
    is_large = digits > 1
    is_large[:-1] |= (digits[:-1] == 1) & continues[1:-1] & (digits[1:] > _LAST_MONTH_DIGIT)
    leads = (digits > 0).view(np.uint8) + is_large.view(np.uint8)
    shapes = np.empty_like(text)
    shapes[inner] = text[inner] - digits * is_digit + leads * (is_digit & ~continues[:-1])
    buffers = [validity, offsets, pa.py_buffer(shapes)]
    return pa.Array.from_buffers(pa.binary(), len(cells), buffers, cells.null_count, cells.offset)
