"""Bring a column into the plain form of its kind, and change it from one kind to another."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.ordering import MOST_LEVELS, known_order, usual_order
from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import CellError, ImportProblem, ReadingLog
from forestviz.table.schema import Column, Kind, is_plain_number, kind_of, spell
from forestviz.table.times import MONTH_DTYPE, TIME_DTYPE
from forestviz.text.messages import columns as messages
from forestviz.text.messages.cells import row_place

Cell = str | float
Replacements = Mapping[Cell, str | None]  # From a value to its new spelling, or to None for missing.


def plain(series: pd.Series) -> pd.Series:
    """As numpy numbers, dates without a zone, times, months or a Categorical of text."""
    kind, dtype = kind_of(series), series.dtype
    if kind is Kind.DATE:
        is_plain = isinstance(dtype, np.dtype) and dtype.kind == "M"
        return (series if is_plain else pd.to_datetime(series, utc=True).dt.tz_localize(None)).dt.as_unit(
            "us"
        )
    if kind in (Kind.TIME, Kind.MONTH):
        if dtype in (TIME_DTYPE, MONTH_DTYPE):
            return series
        column = Column.of(series)
        return pd.Series(column.decode(column.encode(series)), series.index, name=series.name)
    if kind is Kind.NUMBER:
        if is_plain_number(dtype):
            return series
        numbers = series.dt.total_seconds() if dtype.kind == "m" else series
        is_whole = dtype.kind == "i" and not series.hasnans
        values = numbers.to_numpy(np.int64) if is_whole else numbers.to_numpy(np.float64, na_value=np.nan)
        return pd.Series(values, series.index, name=series.name)
    return series if _has_plain_levels(series) else _recoded(series, Column.of(series))


def _has_plain_levels(series: pd.Series) -> bool:
    """This is far quicker than recoding a column of a million names."""
    cells = series.array
    if not isinstance(cells, pd.Categorical) or cells.categories.dtype != "str":
        return False
    names = cells.categories.tolist()
    is_listed = names == sorted(names) or names == usual_order(names)
    counts = np.bincount(cells.codes + np.intp(1), minlength=len(names) + 1)[1:]
    return bool(cells.ordered or (is_listed and counts.all()))


def in_usual_order(series: pd.Series) -> pd.Series:
    """A plain column, with its categories in their known order if they have one."""
    if kind_of(series) is not Kind.CATEGORY or len(series.array.categories) > MOST_LEVELS:
        return series
    levels = series.array.categories.tolist()
    usual = usual_order(levels)
    return series if levels == usual else series.cat.reorder_categories(usual)


def _recoded(series: pd.Series, column: Column) -> pd.Series:
    codes = np.nan_to_num(column.encode(series), nan=-1).astype(np.int32)
    cells = categories(codes, column.categories, ordered=column.kind is Kind.ORDERED)
    return pd.Series(cells, series.index, name=series.name)


def categories(codes: np.ndarray, names: tuple[str, ...], ordered: bool = False) -> pd.Categorical:
    """A code of -1 is a missing value."""
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"), ordered)


def replace_values(series: pd.Series, replacements: Replacements) -> pd.Series:
    """`series` is in its plain form, and stays so."""
    if not replacements:
        return series
    if not kind_of(series).has_levels:
        return series.mask(series.isin(list(replacements)))
    texts = series.map(lambda level: replacements.get(level, level), na_action="ignore")
    return in_usual_order(plain(texts.astype("str")))


def cell_text(cell: object) -> str:
    text = spell(cell)
    return text.removesuffix(" 00:00:00") if isinstance(cell, pd.Timestamp) else text


def as_kind(series: pd.Series, kind: str, levels: Iterable[object] | None = None) -> pd.Series:
    """The column as "number", "date", "time", "month", "category" or "ordered".

    Text is read as in a file. No value is dropped.
    `levels` gives the order of an ordered column, from the lowest up.
    """
    name, series = str(series.name), plain(series)
    options = Options(kinds={name: kind})
    if levels is not None and kind != Kind.ORDERED:
        raise DataError(messages.levels_for_unordered_kind(kind))
    if kind == kind_of(series) and levels is None:
        return series
    if kind == Kind.ORDERED:
        return _ordered(as_kind(series, Kind.CATEGORY), levels)
    codes, distinct = pd.factorize(series)
    texts = pa.array([cell_text(cell) for cell in distinct.tolist()], pa.string())
    if kind == Kind.CATEGORY:
        cells = categories(codes, tuple(texts.to_pylist()))
        return in_usual_order(plain(pd.Series(cells, series.index, name=name)))
    spelled = pa.chunked_array([texts.take(pa.array(codes, mask=codes < 0))])
    try:
        typed = typed_frame(Grid({name: spelled}, lambda row: row_place(row + 1)), options, ReadingLog())
    except ImportProblem as problem:
        raise CellError.after(problem, problem.cause) from None
    return typed[name].set_axis(series.index)


def _ordered(series: pd.Series, levels: Iterable[object] | None) -> pd.Series:
    name, present = str(series.name), series.array.categories.tolist()
    order = (known_order(present) or present) if levels is None else [cell_text(each) for each in levels]
    if len(set(order)) < len(order):
        raise DataError(messages.repeated_level(name))
    if unlisted := set(present) - set(order):
        raise DataError(messages.unlisted_level(name, min(unlisted)))
    return _recoded(series, Column(name, Kind.ORDERED, tuple(order)))
