"""Bring a column into one of three plain forms, and change it from one to another."""

import numpy as np
import pandas as pd
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import Findings, ImportProblem
from forestviz.table.schema import Column, Kind, is_plain_number, kind_of, spell


def plain(series: pd.Series) -> pd.Series:
    """As numpy numbers, as dates without a zone, or as categories of sorted text. A model reads the same."""
    kind, dtype = kind_of(series), series.dtype
    if kind is Kind.DATE:
        is_plain = isinstance(dtype, np.dtype) and dtype.kind == "M"
        return (series if is_plain else pd.to_datetime(series, utc=True).dt.tz_localize(None)).dt.as_unit(
            "us"
        )
    if kind is Kind.NUMBER:
        if is_plain_number(dtype):
            return series
        numbers = series.dt.total_seconds() if dtype.kind == "m" else series
        is_whole = dtype.kind == "i" and not series.hasnans
        values = numbers.to_numpy(np.int64) if is_whole else numbers.to_numpy(np.float64, na_value=np.nan)
        return pd.Series(values, series.index, name=series.name)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype == "str" and not dtype.ordered:
        names = dtype.categories.tolist()
        if (
            names == sorted(names)
            and np.bincount(series.array.codes + np.intp(1), minlength=len(names) + 1)[1:].all()
        ):
            return series
    column = Column.of(series)
    codes = np.nan_to_num(column.encode(series), nan=-1).astype(np.int32)
    return pd.Series(categories(codes, column.categories), series.index, name=series.name)


def categories(codes: np.ndarray, names: tuple[str, ...]) -> pd.Categorical:
    """A code of -1 is a missing value."""
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))


def cell_text(cell: object) -> str:
    text = spell(cell)
    return text.removesuffix(" 00:00:00") if isinstance(cell, pd.Timestamp) else text


def as_kind(series: pd.Series, kind: str) -> pd.Series:
    """The column as "number", "date" or "category". Text is read as in a file, and no value is dropped."""
    name, series = str(series.name), plain(series)
    options = Options(kinds={name: kind})
    if kind == kind_of(series):
        return series
    codes, distinct = pd.factorize(series)
    texts = pa.array([cell_text(cell) for cell in distinct.tolist()], pa.string())
    if kind == Kind.CATEGORY:
        return plain(pd.Series(categories(codes, tuple(texts.to_pylist())), series.index, name=name))
    cells = pa.chunked_array([texts.take(pa.array(codes, mask=codes < 0))])
    try:
        typed = typed_frame(Grid({name: cells}, lambda row: f"Row {row + 1:,}"), options, Findings())
    except ImportProblem as problem:
        raise DataError(problem.cause) from None
    return typed[name].set_axis(series.index)
