"""A file of any length, read piece by piece as `load_like` would read it whole.

The reader makes its choices on an excerpt of the whole file. Each piece is then read, and brought into a
form, with the excerpt below it, so no piece can come to other choices.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.reading import ImportProblem, Loaded, Overrides, load_grid
from forestviz.table.reading.columns import check_kinds
from forestviz.table.reading.formats import survey_file
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.piece_reader import PieceReader, read_alone
from forestviz.table.reading.problems import CellError, ReadingLog
from forestviz.table.reading.survey import Survey
from forestviz.table.rereading import FirstReading, load_like
from forestviz.table.source import Origin
from forestviz.table.spellings import without_guard
from forestviz.text.messages.cells import in_cell
from forestviz.text.messages.reading import changed_while_read

_CELL_OVERRIDES = ("decimal", "day_first", "missing", "kinds")  # The others are about the layout.


@dataclass(frozen=True, eq=False)
class Piece:
    rows: range
    cells: pa.Table  # Every column, as the file has it.
    frame: pd.DataFrame  # The needed columns as they are read, with the excerpt below them.


class PiecedTable:
    """Only the columns that the model needs can stop the reading. Others may hold anything."""

    def __init__(self, first: FirstReading, origin: Origin) -> None:
        assert isinstance(origin.file, Path)
        self._path = origin.file.expanduser()
        self._origin = origin.stamped()
        self._needed = first.kinds.keys()
        self._surveys: dict[str, tuple[Survey | ImportProblem, ReadingLog]] = {}  # By their layout.
        self._attempts: dict[Loaded, Options] = {}
        loaded = load_like(first, origin, self._load_excerpt)
        options = self._attempts[loaded]
        log = ReadingLog()
        self.survey = self._surveyed(options, log)
        names = list(filter(self._is_needed, self.survey.names))
        self.reader = PieceReader.of(self.survey.grid(names), options, log)
        self._conventions = Conventions.of(log.decided, log.units)
        self.notes = log.all_notes()

    def pieces(self) -> Iterator[Piece]:
        for rows, cells in self.survey.pieces():
            yield Piece(rows, cells, self._conventions.attach_to(self.reader.read(rows, cells)))
        if self._path.is_file() and not self._origin.is_unchanged:
            raise DataError(changed_while_read(self._path.name))

    def read_column(self, needed: str) -> pd.Series:
        names = self.reader.excerpt.columns
        name = needed if needed in names else next(each for each in names if without_guard(each) == needed)
        reader = PieceReader.of(self.survey.grid([name]), self.reader.options, ReadingLog())
        parts = [reader.read(rows, cells)[name].iloc[: len(rows)] for rows, cells in self.survey.pieces()]
        return pd.concat(parts, ignore_index=True).rename(needed)

    @contextmanager
    def placing_errors(self, piece: Piece) -> Iterator[None]:
        """An error on a cell of the piece's frame gets that cell's place in the file."""
        try:
            yield
        except CellError as error:
            grid = self.reader.grid(piece.rows, piece.cells)
            if (cell := error.cell) is None or cell.column not in grid.columns:
                raise
            place = grid.place_of(grid.row_of(cell.column, cell.position))
            raise DataError(in_cell(place, cell.column, cell.explanation).for_dialog) from None

    # Reading the excerpt

    def _is_needed(self, name: str) -> bool:
        return name in self._needed or without_guard(name) in self._needed

    def _load_excerpt(self, overrides: Overrides) -> Loaded:
        loaded = load_grid(self._excerpt_grid, overrides)
        self._attempts[loaded] = Options(**overrides)
        return loaded

    def _excerpt_grid(self, options: Options, log: ReadingLog) -> Grid:
        """Other columns are in it as far as they can be read, since they too show the file's decimal mark."""
        survey = self._surveyed(options, log)
        check_kinds(survey.names, options)
        grid = survey.grid(survey.names)
        columns = {
            name: cells
            for name, cells in grid.columns.items()
            if self._is_needed(name) or name in options.kinds or read_alone(grid, name, Options()) is not None
        }
        return replace(grid, columns=columns or grid.columns)

    def _surveyed(self, options: Options, log: ReadingLog) -> Survey:
        """The file is gone through once for each layout that is tried. A pipe could not be read again."""
        layout = repr({name: each for name, each in vars(options).items() if name not in _CELL_OVERRIDES})
        if options.decimal and any(found.sheets for _, found in self._surveys.values()):
            layout += options.decimal  # A workbook's numbers that stand among text are spelled with the mark.
        if layout not in self._surveys:
            try:
                self._surveys[layout] = survey_file(self._path, options, log), deepcopy(log)
            except ImportProblem as problem:
                self._surveys[layout] = problem, deepcopy(log)
        outcome, found = self._surveys[layout]
        vars(log).update(vars(deepcopy(found)))
        if isinstance(outcome, ImportProblem):
            raise outcome
        return outcome
