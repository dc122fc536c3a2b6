"""The columns of a table that is read in pieces, as they are written beside its predictions.

Each has one type in every piece.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from forestviz.table.pieced_table import Piece, PiecedTable
from forestviz.table.reading.options import Options
from forestviz.table.reading.piece_reader import PieceReader, read_alone
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.schema import Kind, kind_of
from forestviz.text.messages.cells import marker_read_as_missing

_MOST_EXACT = 1e15  # A float holds any whole number of 15 digits.


class OwnColumns:
    """Unless it `keeps_text`, text becomes numbers or dates if the model reads it so, or nothing is lost."""

    def __init__(self, table: PiecedTable, keeps_text: bool) -> None:
        survey, needed = table.survey, table.reader.frame
        grid = survey.grid(survey.names)
        texts = (
            [] if keeps_text else [name for name, cells in grid.columns.items() if cells.type == pa.string()]
        )
        complete = {name for at, name in enumerate(survey.names) if survey.excerpt.has_every_shape(at)}
        options = replace(table.reader.options, missing=Options().missing, kinds={})
        others = [name for name in texts if name in complete and name not in needed]
        numbers = [name for name in others if _holds_bare_numbers(read_alone(grid, name, options))]
        self._others = PieceReader.of(survey.grid(numbers), options, ReadingLog())
        typed = {
            name: needed[name] for name in texts if name in needed and not kind_of(needed[name]).has_levels
        }
        typed |= {name: self._others.frame[name] for name in numbers}
        self._dtypes = {name: _steady_dtype(series, name in complete) for name, series in typed.items()}
        self._is_from_text = survey.layout.separator is not None
        cells = pa.table(grid.columns)
        # The writer chooses from this how to show each column's dates.
        self.excerpt = self._untyped(cells).assign(**typed)

    def of(self, piece: Piece) -> pd.DataFrame:
        frame, others = self._untyped(piece.cells), self._others.read(piece.rows, piece.cells)
        for name, dtype in self._dtypes.items():
            frame[name] = (others if name in others else piece.frame)[name].iloc[: len(frame)].astype(dtype)
        return frame

    def _untyped(self, cells: pa.Table) -> pd.DataFrame:
        """Text that was safe in a workbook could run as a formula from CSV, so it is marked as a category."""
        whole_numbers = {pa.int64(): pd.Int64Dtype()}
        frame = cells.to_pandas(types_mapper=whole_numbers.get, strings_to_categorical=not self._is_from_text)
        return pd.DataFrame(frame)


def _holds_bare_numbers(read: tuple[pd.Series, ReadingLog] | None) -> bool:
    if read is None:
        return False
    series, log = read
    is_plain = all(note.is_a(marker_read_as_missing) for note in log.all_notes())
    return is_plain and kind_of(series) is Kind.NUMBER and _is_small(series)


def _is_small(numbers: pd.Series) -> bool:
    return bool(numbers.abs().max() < _MOST_EXACT)


def _steady_dtype(excerpt: pd.Series, has_every_shape: bool) -> Any:
    """Whole numbers may have a blank in another piece."""
    if excerpt.dtype.kind != "i":
        return excerpt.dtype
    return pd.Int64Dtype() if has_every_shape and _is_small(excerpt) else np.float64
