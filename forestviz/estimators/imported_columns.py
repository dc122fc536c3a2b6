"""Encode a table for an imported model. Nothing is respelled or doubted, as its training rows are unknown."""

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.importers.imported import Imported
from forestviz.importers.matching import match_names
from forestviz.kernels.structs import Array
from forestviz.table.conventions import Conventions
from forestviz.table.frames import text_labels
from forestviz.table.parsing import parse_like
from forestviz.table.schema import UNSEEN, Column, Kind, Order, copy_numbers, kind_of, plain_numbers
from forestviz.text.messages import estimators as messages
from forestviz.text.messages.new_rows import lacks_columns


def encode_columns(frame: pd.DataFrame, imported: Imported, holds_codes: bool, order: Order) -> Array:
    """`holds_codes` is whether a number in any category column is a position among its categories."""
    schema = imported.model.schema
    frame = frame if schema.is_matched_by(frame) else _select(frame, schema.names)
    is_plain = schema.is_number & plain_numbers(frame)
    values = np.empty(frame.shape, order=order)
    copy_numbers(frame, is_plain, values)
    for position in np.flatnonzero(~is_plain).tolist():
        column, series = schema[position], frame.iloc[:, position]
        if column.name in imported.coded_columns:
            values[:, position] = _read_codes(series, column)
        elif not column.has_levels:
            values[:, position] = _encode_numbers(series, column)
        elif holds_codes and kind_of(series) is Kind.NUMBER:
            values[:, position] = _encode_positions(series, column)
        else:
            values[:, position] = _encode_labels(series, column)
    if imported.missing_numbers:
        blanks = np.array([imported.missing_numbers.get(name, np.nan) for name in schema.names])
        with np.errstate(over="ignore"):  # XGBoost compares them in single precision.
            values[values.astype(np.float32) == blanks.astype(np.float32)] = np.nan
    for position in map(schema.position, imported.coded_columns):
        values[:, position] = schema[position].encode(pd.Series(np.trunc(values[:, position])))
    return values


def _select(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    labels = text_labels(frame)
    found = match_names(names, labels)
    if absent := [name for name in names if name not in found]:
        raise DataError(lacks_columns(absent))
    return frame.set_axis(labels, axis="columns")[[found[name] for name in names]]


def _encode_numbers(series: pd.Series, column: Column) -> Array:
    """The other libraries take infinity for a very large number, and not for a blank."""
    series = parse_like(series, column, Conventions())[0]
    if column.kind is Kind.NUMBER and series.dtype.kind != "m":
        return series.to_numpy(np.float64, na_value=np.nan)
    return column.encode(series)


def _read_codes(series: pd.Series, column: Column) -> Array:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return np.where(series.isna(), np.nan, series.cat.codes)
    try:
        return _encode_numbers(series, Column(column.name, Kind.NUMBER))
    except DataError as error:
        raise DataError(messages.column_needs_codes(column.name)) from error


def _encode_positions(series: pd.Series, column: Column) -> Array:
    codes = series.to_numpy(np.float64, na_value=np.nan)
    if not column.is_category:  # The trees cut these like any numbers.
        return codes
    return np.where((codes < 0) | (codes >= len(column.categories)), UNSEEN, np.trunc(codes))


def _encode_labels(series: pd.Series, column: Column) -> Array:
    holds_numbers = kind_of(series) is Kind.NUMBER and series.notna().any()
    if holds_numbers and pd.to_numeric(pd.Series(column.categories), errors="coerce").isna().all():
        raise DataError(messages.column_needs_labels(column.name, column.categories))
    return column.encode(series)
