"""The form of a model's columns, and the one path that brings new rows into it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.formulas.columns import Formulas, raw_ingredients
from forestviz.table.frames import text_labels
from forestviz.table.kinds import Replacements, as_kind, replace_values
from forestviz.table.parsing import Parsed, parse_like
from forestviz.table.profile import Floats, Profile
from forestviz.table.schema import UNSEEN, Column, Kind, Order, Schema, kind_of, plain_numbers
from forestviz.table.spellings import Spellings, distinct_texts, without_guard
from forestviz.table.whole_table import WholeTable
from forestviz.text.facts import Fact
from forestviz.text.messages import new_rows as messages

_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?")
_FEW_ROWS = 10


@dataclass(eq=False)
class Conformed:
    """New rows in the form of the training rows."""

    frame: pd.DataFrame
    whole: WholeTable | None = None  # If they are one piece of it.
    values: Floats = field(init=False)  # Encoded by the schema.
    n_unseen: NDArray[np.intp] = field(init=False)  # By column, the rows with a level that the model lacks.
    notices: list[Fact] = field(default_factory=list)  # What was changed on a guess.
    doubts: list[Fact] = field(default_factory=list)  # Why the predictions may be wrong.


@dataclass(frozen=True, eq=False)
class Form:
    """How the training table was read and changed, and what its columns then looked like."""

    profile: Profile
    conventions: Conventions
    codes: Mapping[str, list[float]]  # By column, the numbers that were read as missing.
    as_read: Mapping[str, Column]  # Where a column had another kind, or other levels, than the model's.
    replacements: Mapping[str, Replacements]
    _spellings: dict[str, Spellings] = field(default_factory=dict)
    formulas: Formulas = field(default_factory=dict)  # Those that the columns need.
    ingredients: Mapping[str, "Form"] = field(default_factory=dict)  # Of each raw column that those read.

    def __setstate__(self, state: dict[str, object]) -> None:
        """A pickle from an earlier forestviz has no formulas."""
        vars(self).update({"formulas": {}, "ingredients": {}} | state)

    @classmethod
    def of(
        cls,
        schema: Schema,
        values: Floats,
        conventions: Conventions | None,
        as_read: Mapping[str, Column] | None = None,
        replacements: Mapping[str, Replacements] | None = None,
    ) -> "Form":
        """`values` are the encoded training rows."""
        conventions = conventions or Conventions()
        numbers = [float(marker) for marker in conventions.missing or () if _NUMBER.fullmatch(marker)]
        # A program may have put such a number back after reading, as `fillna(0)` does.
        codes = {
            column.name: [number for number in numbers if number not in values[:, position]]
            for position, column in enumerate(schema)
            if numbers and column.kind is Kind.NUMBER
        }
        return cls(Profile.of(schema, values), conventions, codes, as_read or {}, replacements or {})

    @property
    def schema(self) -> Schema:
        return self.profile.schema

    def conform(self, frame: pd.DataFrame, whole: WholeTable | None = None, order: Order = "C") -> Conformed:
        """Columns are matched by name. Most need no change, and cost no more than their encoding.

        If the frame is a piece of a `whole` table, the last piece gets the counts and the doubts of them all.
        """
        theirs = Conventions.attached_to(frame)
        if self.schema.is_matched_by(frame) and not self.ingredients:
            rows = Conformed(frame.copy(deep=False), whole)
        else:
            rows = Conformed(with_names(frame, [*self.schema.names, *self.ingredients]), whole)
        derived = self._derive(rows)
        for position in self._needing_change(rows.frame, theirs):
            if self.schema[position].name not in derived:
                self._change(rows, position, theirs)
        rows.values = self.schema.encode(rows.frame, order)
        rows.n_unseen = np.zeros(len(self.schema), np.intp)
        for position in self._with_levels:
            self._match_unseen(rows, position)
        self._add_doubts(rows)
        rows.notices, rows.doubts = (list(dict.fromkeys(facts)) for facts in (rows.notices, rows.doubts))
        return rows

    def lacking(self, present: Iterable[str]) -> list[str]:
        """What a table with those columns must add. A formula column can stand in for its ingredients."""
        present = set(present)
        absent = {name: each for name, each in self.formulas.items() if name not in present}
        return [name for name in raw_ingredients(absent, self.schema.names) if name not in present]

    def replacements_for(self, series: pd.Series) -> Replacements:
        """The values of that column which `conform` would replace, with what it puts in their place."""
        name = str(series.name)
        as_read = self.as_read.get(name) or self.schema[self.schema.position(name)]
        chosen = self.replacements.get(name, {})
        if not (as_read.has_levels and kind_of(series).has_levels):
            return {**dict.fromkeys(self.codes.get(name, ())), **chosen}
        respelled = self._matches(series, as_read)
        return {**chosen, **{old: new and chosen.get(new, new) for old, new in respelled.items()}}

    def _add_doubts(self, rows: Conformed) -> None:
        if rows.whole is None:
            rows.doubts += self.profile.doubts(rows.values, rows.n_unseen)
            return
        tally = rows.whole.tally_for(self.profile)
        tally.add(rows.whole.rows, rows.values, rows.n_unseen)
        rows.n_unseen = tally.n_unseen
        if tally.n_counted == tally.n_rows:
            rows.doubts += self.profile.tallied_doubts(tally)

    def _derive(self, rows: Conformed) -> set[str]:
        """Work out each formula whose ingredients are there, even if the table has a column of its name."""
        if not self.formulas:
            return set()
        if absent := self.lacking(rows.frame.columns):
            raise DataError(messages.lacks_columns(absent))
        cells, derived = {}, set()
        for name, form in self.ingredients.items():
            if name in rows.frame:
                ingredient = form.conform(rows.frame, rows.whole)
                cells[name] = as_kind(ingredient.frame[name], form.schema[0].kind)
                rows.notices += ingredient.notices
                rows.doubts += ingredient.doubts
        for name, each in self.formulas.items():
            if cells.keys() >= set(each.ingredients):
                rows.frame[name] = cells[name] = each.column(pd.DataFrame(cells, rows.frame.index))
                derived.add(name)
            elif name in rows.frame:
                cells[name] = rows.frame[name]
        return derived

    @cached_property
    def _with_levels(self) -> list[int]:
        return [position for position, column in enumerate(self.schema) if column.has_levels]

    @cached_property
    def _always_checked(self) -> set[str]:
        others = [each.name for each in self.schema if not each.has_levels and each.kind is not Kind.NUMBER]
        return {*others, *self.as_read, *self.replacements, *self.codes, *self.conventions.units}

    @cached_property
    def _without_levels(self) -> set[str]:
        return {column.name for column in self.schema if not column.has_levels}

    def _needing_change(self, frame: pd.DataFrame, theirs: Conventions | None) -> list[int]:
        others = np.flatnonzero(~plain_numbers(frame)).tolist()
        labels = frame.columns.tolist() if others else []
        names = self._without_levels.intersection(labels[at] for at in others)
        names.update(self._always_checked, theirs.units if theirs else ())
        if not names:
            return []
        return [at for at, name in enumerate(self.schema.names) if name in names and name in frame]

    def _change(self, rows: Conformed, position: int, theirs: Conventions | None) -> None:
        """Take the steps that the training column took: read it, replace values, and change its kind."""
        column = self.schema[position]
        name, as_read = column.name, self.as_read.get(column.name, column)
        series = given = rows.frame[name]
        if as_read.has_levels:
            series = self._respelled(series, as_read)
        else:
            series, unit = self._parsed(series, as_read)
            if as_read.kind is Kind.NUMBER:
                unit = unit or (theirs.units.get(name) if theirs else None)
                series = self._in_unit(series, unit, position, rows, is_from_file=theirs is not None)
        if replacements := self.replacements.get(name):
            series = replace_values(as_kind(series, kind_of(series)), replacements)
        if as_read.kind is not column.kind:
            series = as_kind(series, column.kind)
        if series is not given:
            rows.frame[name] = series

    def _parsed(self, series: pd.Series, as_read: Column) -> Parsed:
        series, unit = parse_like(series, as_read, self.conventions)
        if as_read.kind is Kind.NUMBER and (codes := self.codes.get(as_read.name)):
            series = series.mask(series.isin(codes))
        return series, unit

    def _in_unit(
        self, series: pd.Series, unit: str | None, position: int, rows: Conformed, is_from_file: bool
    ) -> pd.Series:
        """A sheet holds 54% as 0.54, and an export holds it as 54. Only the numbers tell which it is."""
        column = self.schema[position]
        usual = self.conventions.units.get(column.name)
        if unit and usual and unit != usual:
            rows.doubts.append(messages.in_another_unit(column.name, unit, usual))
        if {unit, usual} != {"%", None} or column.kind is not Kind.NUMBER:
            return series
        numbers = column.encode(series)
        if not (unit or is_from_file) and len(numbers) < _FEW_ROWS and self.profile.fits(position, numbers):
            return series  # A program gives a few rows in the numbers that it saw in the training table.
        factor = 0.01 if unit else 100
        if not len(numbers) or not self._needs_factor(factor, numbers, position, rows.whole):
            return series
        rescaled = messages.percentages_read_as_shares if unit else messages.shares_read_as_percentages
        rows.notices.append(rescaled(column.name))
        return pd.Series(_times(numbers, factor), series.index, name=series.name)

    def _needs_factor(self, factor: float, numbers: Floats, position: int, whole: WholeTable | None) -> bool:
        if whole is None:
            return self.profile.misfit(position, numbers * factor) < self.profile.misfit(position, numbers)
        column, key = self.schema[position], (self.profile, position)
        if key not in whole.is_rescaled:
            series = self._parsed(whole.read_column(column.name), self.as_read.get(column.name, column))[0]
            whole.is_rescaled[key] = self._needs_factor(factor, column.encode(series), position, None)
        return whole.is_rescaled[key]

    def _match_unseen(self, rows: Conformed, position: int) -> None:
        column, cells = self.schema[position], rows.values[:, position]
        if not (cells == UNSEEN if column.is_category else np.isnan(cells)).any():
            return
        series = rows.frame[column.name]
        is_unseen = ~(cells >= 0) & series.notna().to_numpy()
        # Among names, nearly every row is new. Looking for each would cost more than the prediction.
        is_settled = column.name in self.as_read or (
            self.profile.holds_names(position) and kind_of(series).has_levels
        )
        if not is_settled and self._matches(series[is_unseen], column):
            rows.frame[column.name] = series = self._respelled(series, column)
            cells[:] = column.encode(series)
            is_unseen = ~(cells >= 0) & series.notna().to_numpy()
        rows.n_unseen[position] = np.count_nonzero(
            is_unseen[: len(rows.whole.rows)] if rows.whole else is_unseen
        )

    def _respelled(self, series: pd.Series, column: Column) -> pd.Series:
        levels = series if kind_of(series).has_levels else as_kind(series, Kind.CATEGORY)
        return replace_values(as_kind(levels, kind_of(levels)), self._matches(levels, column))

    def _matches(self, series: pd.Series, column: Column) -> Replacements:
        """From new spellings to the column's levels, or to None for those that mean a missing value."""
        if column.name not in self._spellings:
            self._spellings[column.name] = Spellings(column.categories, self.replacements.get(column.name))
        levels = distinct_texts(series)
        markers = {"", *(self.conventions.missing or ())}.intersection(levels)
        blanks = {marker: None for marker in markers if marker not in column.categories}
        matches = self._spellings[column.name].matching(level for level in levels if level not in markers)
        return dict([*blanks.items(), *matches.items()])


def with_names(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A new frame whose labels are text, without the guard that a CSV export put on any of those names."""
    if frame.columns.tolist() == names:
        return frame.copy(deep=False)
    labels = text_labels(frame)
    absent = set(names).difference(labels)
    labels = [without_guard(label) if without_guard(label) in absent else label for label in labels]
    return frame.set_axis(labels, axis="columns")


def _times(numbers: Floats, factor: float) -> Floats:
    """Rounded, because 0.07 × 100 is a little over 7, and a tree may cut at exactly 7."""
    distinct, places = np.unique(numbers, return_inverse=True)
    return np.array([float(f"{number * factor:.15g}") for number in distinct.tolist()])[places]
