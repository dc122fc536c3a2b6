"""What the reader has found out about a file, and the problems that the user can settle."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.reading.options import Options, Overrides
from forestviz.text.facts import Fact
from forestviz.text.messages.cells import fix_read_as_text, fix_treat_as_missing, not_of_kind
from forestviz.text.messages.reading import Explanation

Fix = tuple[str, Overrides]  # A button's label, and the overrides to merge over the current ones.


class Parsed(NamedTuple):
    """Strings as values of one kind, with a null for any that is not one."""

    values: pa.Array
    notes: list[Fact]
    choice: Overrides  # The decimal mark or the order of dates, if the strings showed it.
    unit: str = ""


@dataclass
class ReadingLog:
    """Filled in step by step, so that a problem can tell what was known by then."""

    notes: list[Fact] = field(default_factory=list)
    decided: Overrides = field(default_factory=Overrides)
    sheets: tuple[str, ...] = ()
    units: dict[str, str] = field(default_factory=dict)
    _columns_by_note: dict[Fact, dict[str, None]] = field(default_factory=dict)

    def note_column(self, note: Fact, column: str) -> None:
        """The note takes `columns`, and is still without them."""
        self._columns_by_note.setdefault(note, {})[column] = None

    def all_notes(self) -> tuple[Fact, ...]:
        """The notes on the file, and then each note on columns once, with all that it is about."""
        on_columns = (
            note.with_details(columns=tuple(names)) for note, names in self._columns_by_note.items()
        )
        return (*self.notes, *on_columns)


class BadCell(NamedTuple):
    column: str
    position: int
    explanation: Explanation  # Without the cell's place.


class CellError(DataError):
    """It may be about one cell of a frame, whose place in a file only the caller knows."""

    cell: BadCell | None = None

    @classmethod
    def after(cls, error: DataError, message: str) -> "CellError":
        """The same error in other words."""
        reworded = cls(message)
        reworded.cell = error.cell if isinstance(error, CellError) else None
        return reworded


class ImportProblem(CellError):
    """A file is ambiguous, or broken in a way that overrides might mend.

    `cause` is for a dialog. The message may also name the arguments to pass in Python.
    """

    def __init__(self, explanation: Explanation | str, fixes: Iterable[Fix] = ()) -> None:
        if isinstance(explanation, str):
            explanation = Explanation(explanation, explanation)
        super().__init__(explanation.for_python)
        self.cause = explanation.for_dialog
        self.fixes = tuple(fixes)
        self.decided: Overrides = {}
        self.sheets: tuple[str, ...] = ()


@dataclass
class CellProblem(Exception):
    """A cell needs the user's decision."""

    position: int
    explain: Callable[[str], Explanation]  # Takes the cell as the file spells it.
    fixes: list[Fix]


def odd_cell(row: int, cell: str, kind: str, name: str, options: Options) -> CellProblem:
    return CellProblem(
        row,
        partial(not_of_kind, kind=kind, column=name, missing=options.missing, marker=cell),
        [
            (fix_treat_as_missing(cell), {"missing": [*options.missing, cell]}),
            (fix_read_as_text(), {"kinds": {**options.kinds, name: "category"}}),
        ],
    )
