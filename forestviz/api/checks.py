"""Arguments that several of the public functions take."""

from numbers import Integral
from typing import Any

from forestviz.errors import DataError, SettingError
from forestviz.importers.matching import match_names
from forestviz.table.schema import Schema
from forestviz.text.messages import estimators as messages


def check_count(name: str, count: Any) -> None:
    if not isinstance(count, Integral) or int(count) < 1:
        raise SettingError(messages.bad_count(name, count))


def check_mode(mode: str, row: Any) -> None:
    if mode not in ("slice", "average"):
        raise SettingError(messages.bad_mode(mode))
    if mode == "average" and row is not None:
        raise SettingError(messages.row_for_average())


def column_position(schema: Schema, column: str | int) -> int:
    """A whole number is a position, unless it is a column's name."""
    is_position = (
        isinstance(column, Integral) and str(column) not in schema.names and 0 <= int(column) < len(schema)
    )
    name = next(iter(match_names(schema.names, [str(column)])), str(column))
    return int(column) if is_position else schema.position(name)


def row_position(row: Any, n_rows: int) -> int:
    """One below 0 counts from the end."""
    if not isinstance(row, Integral) or not -n_rows <= int(row) < n_rows:
        raise DataError(messages.no_row_at(row, n_rows))
    return int(row) % n_rows
