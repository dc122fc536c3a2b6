"""Column kinds, and the encoding of a table as one matrix of floats.

A number is itself, a date is seconds since 1970, and a level is its position in the column's list.
A time is seconds since midnight, and a month is months since 1970.
Missing and infinite values are NaN. A level that the schema lacks is `UNSEEN`, or NaN in an ordered column.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types

from forestviz.errors import DataError
from forestviz.table.ordering import usual_order
from forestviz.table.times import MONTH_DTYPE, TIME_DTYPE, month_number, months_of, time_number, times_of
from forestviz.text.messages import new_rows
from forestviz.text.messages.columns import complex_numbers, not_in_model, repeated_name

_NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
UNSEEN = -1
_STRETCH = 1 << 22
Order = Literal["C", "F"]  # Row after row, or column after column, which is quicker to make from a frame.
_DATE_OBJECTS = {"date", "datetime", "datetime64"}


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    ORDERED = "ordered"  # Levels that are cut like numbers.
    DATE = "date"
    TIME = "time"  # Of day.
    MONTH = "month"  # Of a certain year.

    @property
    def has_levels(self) -> bool:
        return self in (Kind.CATEGORY, Kind.ORDERED)

    @property
    def is_calendar(self) -> bool:
        """Whether later values lie in the future, so that the latest rows can be held out."""
        return self in (Kind.DATE, Kind.MONTH)

    @property
    def is_temporal(self) -> bool:
        return self.is_calendar or self is Kind.TIME


class Comparison(StrEnum):
    """How a model's library compares a number with a cut. Our thresholds give the same result with ≤."""

    DOUBLE = "double"  # ≤, as in our own trees.
    SINGLE = "single"  # ≤ in float32.
    SINGLE_BELOW = "single below"  # < in float32.


def kind_of(series: pd.Series) -> Kind:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return Kind.ORDERED
    if isinstance(dtype, pd.PeriodDtype) and dtype == MONTH_DTYPE:
        return Kind.MONTH
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_time(dtype.pyarrow_dtype):
        return Kind.TIME
    if types.is_object_dtype(dtype):
        held = types.infer_dtype(series, skipna=True)
        if held == "time":
            return Kind.TIME
        return (
            Kind.NUMBER if held in _NUMERIC_OBJECTS else Kind.DATE if held in _DATE_OBJECTS else Kind.CATEGORY
        )
    if dtype.kind == "c":
        raise DataError(complex_numbers(str(series.name)))
    return Kind.DATE if dtype.kind == "M" else Kind.NUMBER if dtype.kind in "iufm" else Kind.CATEGORY


def spell(value: object) -> str:
    """One spelling for a category, though a blank elsewhere in its column turned 1 into 1.0."""
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def _factorize(series: pd.Series) -> tuple[NDArray[np.integer], list[str]]:
    if isinstance(series.array, pd.Categorical):
        levels = series.array.categories
        return series.array.codes, levels.tolist() if levels.dtype == "str" else list(
            map(spell, levels.tolist())
        )
    try:
        codes, distinct = pd.factorize(series)
    except TypeError as error:
        raise TypeError(f"In column “{series.name}”, each argument must be a string or a number.") from error
    return codes, [spell(value) for value in distinct.tolist()]


def levels_of(series: pd.Series) -> tuple[str, ...]:
    """The levels that occur, in the order in which they are listed."""
    codes, spellings = _factorize(series)
    is_used = np.zeros(len(spellings) + 1, np.bool_)
    is_used[codes] = True
    used = list(compress(spellings, is_used.tolist()))
    # A saved table may list its months from A to Z, and its trees refer to those positions.
    keeps_order = isinstance(series.dtype, pd.CategoricalDtype) and (
        series.dtype.ordered or spellings == sorted(spellings)
    )
    return tuple(dict.fromkeys(used) if keeps_order else usual_order(set(used)))


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    last_is_other: bool = False  # Whether the last category stands for every value that is not listed.
    comparison: Comparison = Comparison.DOUBLE  # Only for the wording of cuts.

    @classmethod
    def of(cls, series: pd.Series) -> "Column":
        kind = kind_of(series)
        if kind is Kind.ORDERED:  # A level that no row has still has its place between the others.
            return cls(str(series.name), kind, tuple(dict.fromkeys(_factorize(series)[1])))
        return cls(str(series.name), kind, levels_of(series) if kind is Kind.CATEGORY else ())

    @property
    def is_category(self) -> bool:
        """Whether it is split into sets of levels. Any other column is cut."""
        return self.kind is Kind.CATEGORY

    @property
    def has_levels(self) -> bool:
        """Whether its values are shown by name, each in a band of its own."""
        return self.kind.has_levels

    def cut_place(self, cut: Any) -> Any:
        """Where a cut, or an array of them, is drawn. In an ordered column that is between two levels."""
        return np.floor(cut) + 0.5 if self.kind is Kind.ORDERED else cut

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {category: position for position, category in enumerate(self.categories)}

    def encode(self, series: pd.Series) -> NDArray[np.float64]:
        if self.has_levels:
            codes, spellings = _factorize(series)
            unseen = UNSEEN if self.is_category else np.nan
            if self.last_is_other:
                unseen = len(self.categories) - 1
            return np.array([*(self._positions.get(text, unseen) for text in spellings), np.nan]).take(codes)
        try:
            if self.kind is Kind.DATE:
                series = _seconds(series)
            elif self.kind in (Kind.TIME, Kind.MONTH):
                return _time_numbers(series, self.kind)
            elif series.dtype.kind == "m":
                series = series.dt.total_seconds()
            elif series.dtype.kind == "M":
                raise DataError(new_rows.holds_dates())
            values = series.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            reason = str(error) if isinstance(error, DataError) else new_rows.conversion_failed(str(error))
            raise DataError(new_rows.should_hold(self.name, self.kind, reason)) from error
        return np.where(np.isfinite(values), values, np.nan)

    def decode(self, values: NDArray[np.float64]) -> Any:
        """The cells of a column without levels, from encoded values. A date is rounded to the second."""
        if self.kind is Kind.DATE:
            return values.round().astype("datetime64[s]")
        if self.kind is Kind.TIME:
            return times_of(values)
        return months_of(values) if self.kind is Kind.MONTH else values


def _time_numbers(series: pd.Series, kind: Kind) -> NDArray[np.float64]:
    """Times or months, which may also come as text."""
    if kind is Kind.TIME and series.dtype == TIME_DTYPE:
        return np.asarray(pa.array(series).cast(pa.int64()).to_numpy(zero_copy_only=False) / 1e6)
    if kind is Kind.MONTH and kind_of(series) is Kind.DATE:
        series = pd.to_datetime(series).dt.tz_localize(None).dt.to_period("M")
    if kind is Kind.MONTH and series.dtype == MONTH_DTYPE:
        return np.where(series.isna(), np.nan, series.astype(np.int64))
    codes, spellings = _factorize(series)
    numbers = list(map(time_number if kind is Kind.TIME else month_number, spellings))
    if None in numbers:
        raise DataError(new_rows.holds_text(spellings[numbers.index(None)]))
    return np.array([*numbers, np.nan], np.float64)[codes]


def _seconds(dates: pd.Series) -> pd.Series:
    if dates.dtype.kind in "iufm" and dates.notna().any():
        raise DataError(new_rows.holds_numbers())
    moments = pd.to_datetime(dates, utc=True, format="ISO8601").dt.as_unit("us")
    return (moments - pd.Timestamp(0, tz="UTC").as_unit("us")) / pd.Timedelta(seconds=1).as_unit("us")


@dataclass(frozen=True)
class Schema:
    """The columns that a model reads, in its order."""

    columns: tuple[Column, ...]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Schema":
        return cls(
            tuple(
                Column(name, Kind.NUMBER) if is_plain_number(dtype) else Column.of(frame.iloc[:, place])
                for (name, place), dtype in zip(_places(frame).items(), frame.dtypes, strict=True)
            )
        )

    def __len__(self) -> int:
        return len(self.columns)

    def __iter__(self) -> Iterator[Column]:
        return iter(self.columns)

    def __getitem__(self, position: Any) -> Column:
        return self.columns[position]

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def is_category(self) -> NDArray[np.bool_]:
        return np.array([column.is_category for column in self.columns])

    @cached_property
    def n_categories(self) -> NDArray[np.intp]:
        return np.array([len(column.categories) for column in self.columns], np.intp)

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return np.array([column.kind is Kind.NUMBER for column in self.columns])

    @cached_property
    def is_ordered(self) -> bool:
        """Whether every column is cut: numbers, dates, times, months and ordered levels."""
        return not self.is_category.any()

    def unknowns(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """A mask of the encoded values that are missing, or categories that the schema lacks."""
        return np.asarray(np.isnan(values) | (self.is_category & (values < 0)))

    def position(self, name: str) -> int:
        if name not in self.names:
            raise DataError(not_in_model(name))
        return self.names.index(name)

    def is_matched_by(self, frame: pd.DataFrame) -> bool:
        """Whether it has just these columns, in this order."""
        return frame.columns.equals(self._labels)

    @cached_property
    def _labels(self) -> pd.Index:
        return pd.Index(self.names)

    def encode(self, frame: pd.DataFrame, order: Order = "C") -> NDArray[np.float64]:
        """The matrix of shape (rows, columns). Columns are matched by name, and others are ignored."""
        if not self.is_matched_by(frame):
            places = _places(frame)
            if absent := [name for name in self.names if name not in places]:
                raise DataError(new_rows.lacks_columns(absent))
            frame = frame.take([places[name] for name in self.names], axis=1)
        is_plain = self.is_number & plain_numbers(frame)
        values = np.empty((len(frame), len(self)), order=order)
        if copy_numbers(frame, is_plain, values):
            values[np.isinf(values)] = np.nan
        for position in np.flatnonzero(~is_plain).tolist():
            values[:, position] = self[position].encode(frame.iloc[:, position])
        return values

    def typical_row(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each column's median, or its commonest category, among encoded rows."""
        row = np.full(len(self), np.nan)
        for feature, column in enumerate(self):
            known = values[:, feature]
            known = known[known >= 0 if column.is_category else ~np.isnan(known)]
            if not len(known):
                continue
            if column.is_category:
                row[feature] = np.bincount(known.astype(np.intp)).argmax()
            else:
                is_stepped = column.kind in (Kind.ORDERED, Kind.MONTH)
                row[feature] = np.floor(np.median(known)) if is_stepped else np.median(known)
        return row


def is_plain_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def plain_numbers(frame: pd.DataFrame) -> NDArray[np.bool_]:
    """`is_plain_number` for each column. Those of a wide table are mostly of one type."""
    dtypes = frame.dtypes.tolist()
    if len(set(map(id, dtypes))) == 1:
        return np.full(len(dtypes), is_plain_number(dtypes[0]))
    return np.array([*map(is_plain_number, dtypes)], np.bool_)


def copy_numbers(frame: pd.DataFrame, is_plain: NDArray[np.bool_], values: NDArray[np.float64]) -> bool:
    """Fill those columns of `values`, and return whether any number is infinite.

    They go together, for a wide table's sake, and in stretches, to spare memory.
    """
    is_whole, step, has_infinity = is_plain.all(), 1 + _STRETCH // max(len(is_plain), 1), False
    numbers = frame if is_whole else frame.take(np.flatnonzero(is_plain), axis=1)
    for start in range(0, len(frame), step):
        stretch = (numbers if step >= len(frame) else numbers.iloc[start : start + step]).to_numpy()
        values[start : start + step, slice(None) if is_whole else is_plain] = stretch
        has_infinity |= bool(np.isinf(stretch).any())
    return has_infinity


def _places(frame: pd.DataFrame) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, label in enumerate(frame.columns.tolist()):
        if places.setdefault(str(label), place) != place:
            raise DataError(repeated_name(str(label)))
    return places
