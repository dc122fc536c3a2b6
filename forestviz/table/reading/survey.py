"""What one pass through a file has found out, so that it can then be read piece by piece."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from forestviz.table.reading.excerpt import Excerpt
from forestviz.table.reading.grid import Grid

PIECE_CELLS = 1_000_000

Pieces = Callable[[], Iterable[pa.Table]]  # Each call starts from the first row. No piece is empty.


@dataclass(frozen=True, eq=False)
class Survey:
    layout: Grid  # For its names, its declared kinds and its places. Its cells are not used.
    excerpt: Excerpt
    n_rows: int
    _pieces: Pieces  # They may end in a row of totals, and in blank columns.

    @classmethod
    def of(cls, layout: Grid, pieces: Pieces) -> "Survey":
        excerpt = excerpt_of(pieces())
        assert excerpt is not None
        return cls(layout, excerpt, excerpt.n_rows, pieces)

    @classmethod
    def of_grid(cls, grid: Grid) -> "Survey":
        """For a format that can only be read whole."""
        table = pa.table(grid.columns)
        step = rows_per_piece(table.num_columns)
        return cls.of(grid, lambda: (table.slice(start, step) for start in range(0, len(table), step)))

    @property
    def names(self) -> list[str]:
        return list(self.layout.columns)

    def pieces(self) -> Iterator[tuple[range, pa.Table]]:
        """Each with the rows that it holds."""
        start, names = 0, self.names
        for piece in self._pieces():
            if len(piece := piece.slice(0, self.n_rows - start)):
                yield range(start, start := start + len(piece)), pa.table(piece.columns[: len(names)], names)

    def grid(self, names: Iterable[str]) -> Grid:
        """Of the excerpt. A column with fewer cells than another repeats its last one."""
        positions = {name: position for position, name in enumerate(self.names)}
        excerpts = {name: self.excerpt.column(positions[name], self.n_rows) for name in names}
        places = np.arange(max((len(rows) for _, rows in excerpts.values()), default=0))
        columns = {
            name: pa.chunked_array([cells.take(places.clip(max=len(rows) - 1))])
            for name, (cells, rows) in excerpts.items()
        }

        def row_of(name: str, position: int) -> int:
            return int(excerpts[name][1].take(position, mode="clip"))

        return replace(self.layout, columns=columns, row_of=row_of)


def rows_per_piece(n_columns: int) -> int:
    return 1 + PIECE_CELLS // max(n_columns, 10)


def excerpt_of(pieces: Iterable[pa.Table]) -> Excerpt | None:
    """None if there are no rows."""
    excerpt = None
    for piece in pieces:
        excerpt = excerpt or Excerpt(piece.schema)
        excerpt.add(piece)
    return excerpt
