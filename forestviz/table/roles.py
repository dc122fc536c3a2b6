"""What is asked of a table, and what each of its columns is fit for."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.table.schema import Column, Kind, kind_of
from forestviz.table.sentinels import find_sentinels
from forestviz.workers import give_way

MOST_WINDOW_CLASSES = 1000
ROW_NAMES = "row name"  # What the reader calls a first column that has no name and no repeated value.
_FEW_VALUES = 10  # Whole numbers with no more values than this are taken for classes.
_MOST_CLASSES_PER_ROW = 0.75  # A tiny table has few values in any column, but classes repeat.
_ID_ROWS = 10
_PROSE_WORDS = 4  # Text of this many words a cell, with most cells different, is not a set of categories.
_ID_NAME = re.compile(r"(^|[\W_])(?i:id|no|nr|key|index)\.?$|[a-z]I[dD]$")


@dataclass(frozen=True)
class Signature:
    """What a model that was fitted elsewhere reads and predicts. A table is encoded to match it."""

    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    has_learned_rows: bool = False  # Whether it learned from just the table's rows that are not test rows.


@dataclass(frozen=True)
class Task:
    target: str
    classify: bool
    ignored: frozenset[str]
    held_out: float  # The share of rows kept for testing.
    weight: str | None = None
    held_by: str | None = None  # Hold out the latest rows by this date, or whole groups of any other column.
    test_rows: tuple[int, ...] | None = None  # Given by the user, or fixed so that painting moves no row.
    left_out: tuple[int, ...] = ()  # By hand. The others keep their roles.
    signature: Signature | None = None
    highest: bool = False  # Hold out the highest values of `held_by`, though it is not a date.

    def holds_in_order(self, kind: Kind) -> bool:
        """Given the kind of `held_by`: whether its last rows are held out, rather than whole groups."""
        return kind.is_calendar or self.highest

    def role_of(self, name: str) -> str:
        roles = {self.weight: "weight", self.target: "target"}
        return roles.get(name, "ignored" if name in self.ignored else "feature")


@dataclass(frozen=True)
class Trait:
    kind: Kind
    n_distinct: int
    is_whole: bool
    # Why it is left out at first, if it is. A key: "empty", "constant", "identifier" or "free text".
    flaw: str
    n_missing: int
    n_known: int
    sentinels: tuple[float, ...] = ()  # Numbers that seem to stand for a missing value.

    @classmethod
    def of(cls, series: pd.Series) -> "Trait":
        """`series` is in its plain form."""
        give_way()
        kind = kind_of(series)
        sentinels: tuple[float, ...] = ()
        if kind is Kind.NUMBER:
            numbers = series.to_numpy()
            numbers = np.sort(numbers[np.isfinite(numbers)])
            n_known = len(numbers)
            n_distinct = int(np.count_nonzero(numbers[1:] != numbers[:-1])) + bool(len(numbers))
            is_whole = bool((numbers == np.floor(numbers)).all())
            sentinels = find_sentinels(numbers, n_distinct)
            counts_rows = (
                len(numbers) > 0
                and numbers[0] in (0, 1)
                and float(numbers[-1]) - float(numbers[0]) + 1 == len(series)
            )
            is_id = (
                is_whole
                and n_distinct == len(series)
                and (counts_rows or bool(_ID_NAME.search(str(series.name))))
            )
        else:
            known = series.dropna()
            n_known, n_distinct, is_whole = len(known), known.nunique(), False
            is_id = kind is Kind.CATEGORY and n_distinct > 0.9 * n_known
        names_rows = series.name == ROW_NAMES and (is_whole or kind is Kind.CATEGORY)
        flaw = "identifier" if names_rows or (is_id and n_known >= _ID_ROWS) else ""
        if kind is Kind.CATEGORY and n_distinct >= max(_ID_ROWS, n_known / 2):
            words = np.mean([len(text.split()) for text in known.iloc[:: 1 + n_known // 500]])
            flaw = "free text" if words >= _PROSE_WORDS else flaw
        if n_distinct + (n_known < len(series)) <= 1:
            flaw = "constant" if n_distinct else "empty"
        return cls(kind, n_distinct, is_whole, flaw, len(series) - n_known, n_known, sentinels)

    @property
    def is_classes(self) -> bool:
        if self.kind is not Kind.NUMBER or self.n_distinct <= 2:
            return True
        return self.is_whole and self.n_distinct <= min(_FEW_VALUES, _MOST_CLASSES_PER_ROW * self.n_known)
