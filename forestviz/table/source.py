"""A loaded table, and what to ask of it by default."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.table.generators import Generated
from forestviz.table.kinds import as_kind, plain
from forestviz.table.reading import Overrides, Pasted
from forestviz.table.roles import MOST_WINDOW_CLASSES, Question, Trait
from forestviz.table.schema import Kind, is_plain_number, kind_of

_FEW_ROWS = 50  # A smaller table has no rows to spare for testing.


class Origin(NamedTuple):
    """Where a table was read from, and how."""

    file: Path | Pasted
    overrides: Overrides
    stamp: tuple[int, int] | None = None  # The file's size and time of change when it was read.

    def stamped(self) -> "Origin":
        with suppress(OSError):
            if isinstance(self.file, Path):
                file = self.file.expanduser().absolute()
                return Origin(file, self.overrides, (file.stat().st_size, file.stat().st_mtime_ns))
        return self._replace(stamp=None)

    @property
    def is_unchanged(self) -> bool:
        return self.stamp is not None and self.stamp == self.stamped().stamp


@dataclass(frozen=True, eq=False)
class Source:
    """A loaded table, with its columns in their plain forms."""

    name: str
    frame: pd.DataFrame
    traits: dict[str, Trait]
    notes: tuple[str, ...] = ()
    origin: Origin | None = None  # None for a DataFrame.
    # The columns whose kind has been changed.
    as_read: Mapping[str, pd.Series] = field(default_factory=dict)
    generated: Generated | None = None
    family: object = field(default_factory=object)  # Shared by every revision of one table.

    @classmethod
    def made(cls, generated: Generated) -> "Source":
        return replace(cls.of(generated.usual.title, generated.frame()), generated=generated)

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
        is_number = [is_plain_number(dtype) for dtype in frame.dtypes]
        for label in frame.columns[~np.array(is_number)]:
            if (made_plain := plain(series := frame[label])) is not series:
                frame[label] = made_plain
        traits = {str(label): Trait.of(series) for label, series in frame.items()}
        return cls(name, frame, traits, notes, origin)

    def with_kind(self, name: str, kind: Kind) -> "Source":
        """Each change starts from the column as it was read, so changing back loses nothing."""
        original = self.as_read.get(name, self.frame[name])
        frame, as_read = self.frame.copy(deep=False), {**self.as_read, name: original}
        frame[name] = as_kind(original, kind)
        if kind is kind_of(original):
            del as_read[name]
        return replace(self, frame=frame, traits=self.traits | {name: Trait.of(frame[name])}, as_read=as_read)

    def usual_question(self, target: str | None = None) -> Question:
        """By default the target is the last column that could be one."""
        if target is None:
            target = max(
                reversed(self.traits), key=lambda name: _fitness_as_target(self.traits[name], len(self.frame))
            )
        if target not in self.traits:
            raise DataError(
                f"{self.name} has no column “{target}”. It has: {', '.join(list(self.traits)[:20])}."
            )
        flaws = {name: trait.flaw for name, trait in self.traits.items() if name != target}
        ignored = {name for name, flaw in flaws.items() if flaw}
        # With nothing else to go on, a column that counts rows is meant to be used.
        if len(ignored) == len(flaws):
            ignored = {
                name for name in ignored if flaws[name] != "identifier" or not self.traits[name].is_whole
            }
        held_out = 0.25 if len(self.frame) >= _FEW_ROWS else 0.0
        return Question(target, self.traits[target].is_classes, frozenset(ignored), held_out)


def _fitness_as_target(trait: Trait, n_rows: int) -> tuple[bool, ...]:
    too_many_classes = trait.kind is Kind.CATEGORY and trait.n_distinct > MOST_WINDOW_CLASSES
    possible = trait.kind is not Kind.DATE and trait.flaw != "empty" and not too_many_classes
    return (
        possible,
        trait.flaw not in ("identifier", "free text"),
        trait.n_distinct > 1,
        trait.n_missing <= 0.75 * n_rows,
    )
