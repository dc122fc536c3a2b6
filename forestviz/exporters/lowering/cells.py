"""Read one raw column as the model does.

Which spelling stands for which level is not worked out again here. Likely spellings are put through the
column's `Form`, and what comes out is written down as a table.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forestviz.exporters.expressions import INFINITIES, Expression, Folding, Input, Lookup, where
from forestviz.exporters.lowering import calendar
from forestviz.importers.binary_tree import float32_cuts
from forestviz.table.form import Form
from forestviz.table.kinds import as_kind
from forestviz.table.reading.options import Options
from forestviz.table.schema import Column, Kind, Schema

_BLANKS = ("", "na", "n/a", "nan", "-nan", "null", "?")  # Among numbers and dates.
_TRUTHS = (
    "true",
    "false",
    "1",
    "0",
    "yes",
    "no",
    "t",
    "f",
    "y",
    "n",
)  # Engines spell a boolean in many ways.
_TYPES: dict[Kind, Any] = {Kind.NUMBER: "number", Kind.DATE: "date", Kind.MONTH: "date", Kind.TIME: "time"}


@dataclass(frozen=True, eq=False)
class RawColumn:
    column: Column  # As the model has it.
    form: Form | None = None  # Of this column alone. An imported model has none, and respells nothing.
    missing_number: float | None = None  # XGBoost's, which it compares in float32.
    is_coded: bool = False  # Whether an imported model takes a number for each category.

    @classmethod
    def within(cls, form: Form, name: str) -> "RawColumn":
        position, profile = form.schema.position(name), form.profile
        column = form.schema[position]
        entries = {each.name: getattr(profile, each.name) for each in fields(profile)}
        own: dict[str, Any] = {
            field: entry[[position]] for field, entry in entries.items() if isinstance(entry, np.ndarray)
        }
        alone = replace(profile, schema=Schema((column,)), **own)
        return cls(column, replace(form, profile=alone, formulas={}, ingredients={}))

    @property
    def _as_read(self) -> Column:
        if self.is_coded:
            return Column(self.column.name, Kind.NUMBER)
        return self.form.as_read.get(self.column.name, self.column) if self.form else self.column

    @property
    def _replaced(self) -> list[Any]:
        if self.form is None:
            return []
        name = self.column.name
        return [*self.form.replacements.get(name, ()), *self.form.codes.get(name, ())]

    @property
    def _markers(self) -> tuple[str, ...]:
        """The texts that the training file wrote for a missing value."""
        if self.form is None:
            return ()
        conventions = self.form.conventions
        if conventions.missing is None and conventions.separator is not None:
            return tuple(Options().missing)
        return conventions.missing or ()

    @cached_property
    def input(self) -> Input:
        """Text that the user turned into numbers or dates is taken as those."""
        kind = self.column.kind if self._as_read.has_levels else self._as_read.kind
        return Input(self.column.name, _TYPES.get(kind, "text"))

    @cached_property
    def _cell(self) -> Expression:
        return Expression("cell", detail=self.input)

    def text(self, folding: Folding = Folding.NOTHING) -> Expression:
        return Expression("text", (self._cell,), folding, f"{self.column.name} text")

    # Numbers, dates and times

    @cached_property
    def _as_given(self) -> Expression:
        replaced = [each for each in self._replaced if isinstance(each, str)]
        texts = map(Folding.SPACES_AND_CAPITALS.of, (*_BLANKS, *self._markers, *replaced))
        blanks = tuple(dict.fromkeys(texts))
        if self.input.type != "number":
            text = Expression("iso", (self._cell,), blanks, f"{self.column.name} given")
            return Expression("seconds", (text,))
        if self.form is not None:  # Other libraries take infinity for a very large number.
            blanks += INFINITIES
        return Expression("number", (self._cell,), blanks, self.column.name)

    @cached_property
    def _cleaned(self) -> Expression:
        value = self._as_given
        if numbers := [float(each) for each in self._replaced if not isinstance(each, str)]:
            value = value.only_if(value.among(numbers, is_negated=True))
        if self.missing_number is not None and not math.isnan(self.missing_number):
            single = np.float32(self.missing_number)
            low, high = float32_cuts(np.array([np.nextafter(single, np.float32(-np.inf)), single])).tolist()
            value = value.only_if((value <= low) | (value > high))
        return value

    @cached_property
    def value(self) -> Expression:
        """Of a column without levels, as it is encoded."""
        return calendar.month_number(self._cleaned) if self.column.kind is Kind.MONTH else self._cleaned

    # Levels

    def code(self, levels: tuple[str, ...], other: float) -> Expression:
        """The position of the cell's level among `levels`, or `other`."""
        if self.input.type == "text":
            lookup = self._lookup(levels, other)
            return Expression("lookup", (self.text(lookup.folding),), lookup)
        value, kind = self._cleaned, self._as_read.kind
        if self.is_coded:
            value = where(value < 0, 0 - (0 - value) // 1, value // 1)
        elif kind is Kind.MONTH:
            value = calendar.month_number(value)
        return code_of_value(value, kind, levels, other)

    def _lookup(self, levels: tuple[str, ...], other: float) -> Lookup:
        known = [*self._as_read.categories, *self.column.categories, *levels, *map(str, self._replaced)]
        codes = self._codes([*known, ""], levels, other)
        for level in filter(_is_whole, known):  # A database may hold the level 2 as a float.
            codes.setdefault(f"{level}.0", codes[level])
        codes = self._codes(_TRUTHS, levels, other) | codes
        codes |= {marker: math.nan for marker in self._markers if marker not in self._as_read.categories}
        folding = self._folding(codes, known, levels, other)
        return Lookup(
            {text: code for text, code in codes.items() if not _is_same(code, other)}, other, folding
        )

    def _folding(
        self, codes: dict[str, float], known: list[str], levels: tuple[str, ...], other: float
    ) -> Folding:
        """The most that can be ignored, such that the form agrees and no two levels become one."""
        variants = {
            Folding.SPACES: [f" {text}" for text in known],
            Folding.SPACES_AND_CAPITALS: [text.swapcase() for text in known],
        }
        allowed = Folding.NOTHING
        for folding, texts in variants.items():
            folded = {folding.of(text): code for text, code in codes.items()}
            pairs = [*codes.items(), *self._codes(texts, levels, other).items()]
            if not all(_is_same(folded.get(folding.of(text), other), code) for text, code in pairs):
                break
            # SQLite knows the capitals of English alone.
            if any(folding.of(text).encode() != text.strip(" ").encode().lower() for text in codes) and (
                folding is Folding.SPACES_AND_CAPITALS
            ):
                break
            allowed = folding
        return allowed

    def _codes(self, texts: Iterable[str], levels: tuple[str, ...], other: float) -> dict[str, float]:
        name, texts = self.column.name, list(dict.fromkeys(texts))
        frame = pd.DataFrame({name: pd.Series(texts, dtype="str")})
        cleaned = frame[name] if self.form is None else self.form.conform(frame).frame[name]
        codes = Column(name, Kind.CATEGORY, levels).encode(cleaned)
        return dict(zip(texts, np.where(codes < 0, other, codes).tolist(), strict=True))


def code_of_value(value: Expression, kind: Kind, levels: tuple[str, ...], other: float) -> Expression:
    """For numbers, dates, times or months that were turned into categories."""
    column, texts = Column("", kind), pd.Series(levels, dtype="str", name="")
    numbers = pd.to_numeric(texts, errors="coerce") if kind is Kind.NUMBER else as_kind(texts, kind)
    if kind is Kind.NUMBER:  # pandas may miss the last digit.
        numbers = texts.where(numbers.notna()).map(float)
    keys = column.encode(numbers).tolist()
    codes = {key: float(place) for place, key in enumerate(keys) if not math.isnan(key)}
    return Expression("lookup", (value,), Lookup(codes, other))


def _is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal()


def _is_same(code: float, other: float) -> bool:
    return code == other or (math.isnan(code) and math.isnan(other))
