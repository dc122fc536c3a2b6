"""What the reader has found out about a file, and the problems that the user can settle."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.reading.options import Options, Overrides
from forestviz.text.phrases import list_text, quoted

Fix = tuple[str, Overrides]  # A button's label, and the overrides to merge over the current ones.


class Parsed(NamedTuple):
    """Strings as values of one kind, with a null for any that is not one."""

    values: pa.Array
    remarks: list[str]
    choice: Overrides  # The decimal mark or the order of dates, if the strings showed it.
    unit: str = ""


@dataclass
class Findings:
    """Filled in step by step, so that a problem can tell what was known by then."""

    notes: list[str] = field(default_factory=list)
    decided: Overrides = field(default_factory=Overrides)
    sheets: tuple[str, ...] = ()
    units: dict[str, str] = field(default_factory=dict)
    _remarked: dict[str, list[str]] = field(default_factory=dict)

    def remark(self, remark: str, column: str) -> None:
        self._remarked.setdefault(remark, []).append(quoted(column))

    def all_notes(self) -> tuple[str, ...]:
        """The notes, then each remark once, with the columns that it is about."""
        remarks = (f"{remark} in {list_text(names, 5)}." for remark, names in self._remarked.items())
        return (*self.notes, *remarks)


class ImportProblem(DataError):
    """A file is ambiguous, or broken in a way that overrides might mend.

    `cause` is for a dialog. The message is the same, followed by the arguments to pass in Python.
    """

    def __init__(self, cause: str, arguments: str = "", fixes: Iterable[Fix] = ()) -> None:
        super().__init__(f"{cause.removesuffix('.')}, or pass {arguments}." if arguments else cause)
        self.cause = cause
        self.fixes = tuple(fixes)
        self.decided: Overrides = {}
        self.sheets: tuple[str, ...] = ()


@dataclass
class Undecided(Exception):
    """A value needs the user's decision. `predicate` is the rest of a sentence that starts with the value."""

    position: int
    predicate: str
    arguments: str
    fixes: list[Fix]


def odd_cell(row: int, cell: str, noun: str, name: str, options: Options) -> Undecided:
    missing = json.dumps([*options.missing, cell[:60]], ensure_ascii=False)
    kinds = json.dumps({name: "category"}, ensure_ascii=False)
    return Undecided(
        row,
        f"is not a {noun}. Correct or clear that cell in the file.",
        f"missing={missing} to treat it as missing, or kinds={kinds} to read the column as text",
        [
            (f"Treat {quoted(cell)} as missing", {"missing": [*options.missing, cell]}),
            ("Read the column as text", {"kinds": {**options.kinds, name: "category"}}),
        ],
    )
