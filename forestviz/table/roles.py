"""What to ask of a table, and what to ask by default."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.table.reading import Overrides, Pasted
from forestviz.table.schema import Kind, kind_of

MAX_CLASSES = 1000
_FEW_VALUES = 10  # Whole numbers with no more values than this are taken for classes.
_FEW_ROWS = 50  # A smaller table has no rows to spare for testing.
_ID_ROWS = 10
_ID_NAME = re.compile(r"(^|[\W_])(?i:id|no|nr|key|index)\.?$|[a-z]I[dD]$")


@dataclass(frozen=True)
class Question:
    target: str
    classify: bool
    ignored: frozenset[str]
    held_out: float  # The share of rows kept for testing.
    weight: str | None = None


@dataclass(frozen=True)
class Trait:
    kind: Kind
    n_distinct: int
    is_whole: bool
    flaw: str  # Why the column is left out by default, if it is: "empty", "constant" or "identifier".

    @classmethod
    def of(cls, series: pd.Series) -> "Trait":
        kind, known = kind_of(series), series.dropna()
        if kind is Kind.NUMBER and known.dtype.kind != "m":
            numbers = np.sort(known.to_numpy(np.float64))
            n_distinct = int(np.count_nonzero(numbers[1:] != numbers[:-1])) + bool(len(numbers))
            is_whole = bool((numbers == np.floor(numbers)).all())
            counts_rows = (
                len(numbers) > 0 and numbers[0] in (0, 1) and numbers[-1] - numbers[0] + 1 == len(series)
            )
            is_id = (
                is_whole
                and n_distinct == len(series)
                and (counts_rows or bool(_ID_NAME.search(str(series.name))))
            )
        else:
            n_distinct, is_whole = known.nunique(), False
            is_id = kind is Kind.CATEGORY and n_distinct > 0.9 * len(known)
        flaw = "identifier" if is_id and len(known) >= _ID_ROWS else ""
        if n_distinct + (len(known) < len(series)) <= 1:
            flaw = "constant" if n_distinct else "empty"
        return cls(kind, n_distinct, is_whole, flaw)

    @property
    def is_classes(self) -> bool:
        return self.kind is not Kind.NUMBER or self.n_distinct <= (_FEW_VALUES if self.is_whole else 2)


class Origin(NamedTuple):
    """Where a table was read from, and how."""

    file: Path | Pasted
    overrides: Overrides


@dataclass(frozen=True, eq=False)
class Source:
    """A loaded table."""

    name: str
    frame: pd.DataFrame
    traits: dict[str, Trait]
    notes: tuple[str, ...] = ()
    origin: Origin | None = None  # None for a DataFrame.

    @classmethod
    def of(
        cls, name: str, frame: pd.DataFrame, notes: tuple[str, ...] = (), origin: Origin | None = None
    ) -> "Source":
        frame = frame.set_axis([str(label) for label in frame.columns], axis="columns").reset_index(drop=True)
        if frame.columns.has_duplicates:
            raise DataError(f"Two columns are named “{frame.columns[frame.columns.duplicated()][0]}”.")
        if frame.shape[1] < 2 or frame.empty:
            raise DataError(
                f"{name} needs rows, a column to predict and at least one more column to predict it from."
            )
        return cls(
            name, frame, {str(label): Trait.of(series) for label, series in frame.items()}, notes, origin
        )

    def usual_question(self, target: str | None = None) -> Question:
        """By default the target is the last column that could be one."""
        if target is None:
            target = max(reversed(self.traits), key=lambda name: _fitness_as_target(self.traits[name]))
        if target not in self.traits:
            raise DataError(
                f"{self.name} has no column “{target}”. It has: {', '.join(list(self.traits)[:20])}."
            )
        flaws = {name: trait.flaw for name, trait in self.traits.items() if name != target}
        ignored = {name for name, flaw in flaws.items() if flaw}
        if len(ignored) == len(
            flaws
        ):  # With nothing else to go on, a column that counts rows is meant to be used.
            ignored = {
                name for name in ignored if flaws[name] != "identifier" or not self.traits[name].is_whole
            }
        held_out = 0.25 if len(self.frame) >= _FEW_ROWS else 0.0
        return Question(target, self.traits[target].is_classes, frozenset(ignored), held_out)


def _fitness_as_target(trait: Trait) -> tuple[bool, bool]:
    too_many_classes = trait.kind is Kind.CATEGORY and trait.n_distinct > MAX_CLASSES
    possible = trait.kind is not Kind.DATE and trait.flaw != "empty" and not too_many_classes
    return possible, trait.flaw != "identifier"
