"""Reading a table: from a file (contents), to a grid of cells (formats), to typed columns (columns).

Each step adds to the notes what it decided that the user might not expect.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.contents import Pasted
from forestviz.table.reading.formats import read_grid
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options, Overrides
from forestviz.table.reading.problems import ImportProblem, ReadingLog
from forestviz.text.facts import Fact
from forestviz.text.messages.reading import out_of_memory

__all__ = ["ImportProblem", "Loaded", "Overrides", "Pasted", "load_grid", "load_table", "read_table"]


@dataclass(frozen=True, eq=False)
class Loaded:
    frame: pd.DataFrame
    facts: tuple[Fact, ...]  # One on each choice that was not obvious.
    decided: Overrides  # Each choice that applies to the format. None if no one value holds for the file.
    sheets: tuple[str, ...]
    units: dict[str, str]  # By column name, the unit that was taken off its cells, such as "%" or "kg".

    @property
    def notes(self) -> tuple[str, ...]:
        """The facts, as sentences."""
        return tuple(map(str, self.facts))


def load_table(source: str | PathLike[str] | Pasted, **overrides: Unpack[Overrides]) -> Loaded:
    """The table that `read_table` gives, with a sentence on each choice that was not obvious."""
    file = source if isinstance(source, Pasted) else Path(source).expanduser()
    return load_grid(partial(read_grid, file), overrides)


def load_grid(read: Callable[[Options, ReadingLog], Grid], overrides: Overrides) -> Loaded:
    options = Options(**overrides)
    log = ReadingLog()
    try:
        grid = read(options, log)
        frame = typed_frame(grid, options, log)
        return Loaded(frame, log.all_notes(), log.decided, log.sheets, log.units)
    except ImportProblem as problem:
        problem.decided, problem.sheets = log.decided, log.sheets
        raise
    except MemoryError:
        raise DataError(out_of_memory()) from None


def read_table(path: str | PathLike[str], **overrides: Unpack[Overrides]) -> pd.DataFrame:
    """Read a text, Excel, ODS, Parquet, ARFF, SPSS, Stata or SAS file into typed columns.

    Raises `DataError`, naming the cause, if the file is broken or ambiguous. The overrides are:

    sheet: a workbook's sheet, by name or by position from 0.
    encoding: any that Python knows, such as "cp1252".
    separator: one character.
    quotes: False makes quote marks ordinary text.
    skip_lines: the number of lines above the table.
    header: whether the first row holds the names.
    header_rows: how many rows the header has, counting those of labels or units.
    drop_totals: False keeps a last row labelled Total.
    decimal: "." or ",". The other one marks thousands.
    day_first: True if 02/03/2024 is in March, False if in February.
    missing: what counts as missing in every column, besides a blank; ["?"] by default.
    kinds: "number", "date", "time", "month", "category" or "ordered", by column name.
    """
    loaded = load_table(path, **overrides)
    return Conventions.of(overrides | loaded.decided, loaded.units).attach_to(loaded.frame)
