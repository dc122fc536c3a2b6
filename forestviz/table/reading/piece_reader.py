"""Give the columns of each piece of a file the kinds that they have in its excerpt."""

from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ImportProblem, ReadingLog
from forestviz.table.schema import Kind, kind_of


@dataclass(frozen=True, eq=False)
class PieceReader:
    excerpt: Grid
    options: Options
    frame: pd.DataFrame  # The excerpt, as it was read.

    @classmethod
    def of(cls, excerpt: Grid, options: Options, log: ReadingLog) -> "PieceReader":
        kinds = {name: kind for name, kind in options.kinds.items() if name in excerpt.columns}
        frame = (
            typed_frame(excerpt, replace(options, kinds=kinds), log) if excerpt.columns else pd.DataFrame()
        )
        kinds = {str(name): _plain_kind(series) for name, series in frame.items()}
        return cls(replace(excerpt, units=log.units), replace(options, kinds=kinds), frame)

    def grid(self, rows: range, cells: pa.Table) -> Grid:
        """The piece's cells, and then those of the excerpt."""

        def row_of(name: str, position: int) -> int:
            return rows[position] if position < len(rows) else self.excerpt.row_of(name, position - len(rows))

        columns = {
            name: pa.chunked_array([*cells[name].chunks, *below.chunks])
            for name, below in self.excerpt.columns.items()
        }
        return replace(self.excerpt, columns=columns, row_of=row_of)

    def read(self, rows: range, cells: pa.Table) -> pd.DataFrame:
        if not self.excerpt.columns:
            return pd.DataFrame()
        return typed_frame(self.grid(rows, cells), self.options, ReadingLog())


def _plain_kind(series: pd.Series) -> Kind:
    return Kind.CATEGORY if (kind := kind_of(series)).has_levels else kind


def read_alone(grid: Grid, name: str, options: Options) -> tuple[pd.Series, ReadingLog] | None:
    """None if that column needs a decision."""
    # The place of a bad cell is slow to find, and is not wanted here.
    alone, log = replace(grid, columns={name: grid.columns[name]}, place_of=str), ReadingLog()
    try:
        return PieceReader.of(alone, options, log).frame[name], log
    except ImportProblem:
        return None
