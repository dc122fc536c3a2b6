"""Filter and sort rows. A filter is conditions such as `age > 30 and sex = male`, or text to look for."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.rows.scored_table import WRONG, ScoredTable
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.view import Listing
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Kind, kind_of
from forestviz.text.messages import filters as messages
from forestviz.workers import Cancel

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le, ">=": operator.ge, "!=": operator.ne, "==": operator.eq,
    "≤": operator.le, "≥": operator.ge, "≠": operator.ne, "<": operator.lt, ">": operator.gt,
    "=": operator.eq, "is not": operator.ne, "is": operator.eq, "contains": operator.contains,
}  # fmt: skip
_JOINED = re.compile(r"\s(and|or)\s|[<>=≤≥≠&|]")  # Signs of a further condition within a value.
_WORST_SHARE = 0.1  # Of a regression's rows, that count as wrong.


def list_rows(scored_table: ScoredTable, listing: Listing, selected: RowSet | None, cancel: Cancel) -> Array:
    """Positions in the table. Missing values sort last, and equal ones keep the table's order."""
    rows = np.flatnonzero(
        _showing(scored_table, listing, selected) & matching(scored_table.frame, listing.filter)
    )
    cancel.check()
    if listing.sort_by is None or listing.sort_by not in scored_table.frame:
        return rows
    keys = scored_table.sort_key(listing.sort_by)[rows]
    return np.asarray(rows[np.argsort(-keys if listing.descending else keys, kind="stable")])


def _showing(scored_table: ScoredTable, listing: Listing, selected: RowSet | None) -> Array:
    n_rows, roles, errors = len(scored_table.frame), scored_table.result("role"), scored_table.result("error")
    if listing.showing == "selected" and selected is not None:
        return selected.mask(n_rows)
    if listing.showing in ("training", "test") and roles is not None:
        return np.asarray(roles == listing.showing)
    if listing.showing == "wrong" and errors is not None:
        sizes = None if scored_table.classes else errors.abs()
        return np.asarray(errors == WRONG if sizes is None else sizes > sizes.quantile(1 - _WORST_SHARE))
    return np.ones(n_rows, np.bool_)


def matching(frame: pd.DataFrame, text: str) -> Array:
    """A mask of the rows that pass the filter. "and" binds more tightly than "or"."""
    text, mask = text.strip(), np.ones(len(frame), np.bool_)
    if not text:
        return mask
    before, conditions = _parse(frame, text)
    if before:
        mask = _search(frame, before.strip())
    passed = np.zeros(len(frame), np.bool_)  # By an earlier alternative.
    for joint, name, sign, value in conditions:
        if joint.strip().lower() == "or":
            passed |= mask
            mask = np.full(len(frame), bool(value.strip()))
        column = (
            name if name in frame else next(each for each in frame.columns if each.lower() == name.lower())
        )
        if value.strip():  # Otherwise it is still being typed.
            mask &= _compare(frame[column], _TESTS[sign.lower()], value.strip())
    return passed | mask


def narrowed(frame: pd.DataFrame, text: str, condition: str) -> str:
    """The filter with one more condition, which each of its alternatives must meet."""
    written, conditions = _parse(frame, text.strip())
    for joint, name, sign, value in conditions:
        written += f" and {condition}{joint}" if joint.strip().lower() == "or" else joint
        written += f"{name} {sign} {value.strip()}"
    return f"{written} and {condition}" if written else condition


def _parse(frame: pd.DataFrame, text: str) -> tuple[str, list[tuple[str, ...]]]:
    """The text before any condition, and each one's joining word, column, sign and value."""
    folded = text.lower()
    mentioned = sorted((name for name in frame.columns if name and name.lower() in folded), key=len)[::-1]
    names = "|".join(map(re.escape, mentioned)) or "(?!)"
    signs = "|".join(rf"(?<=\s){sign}\b" if sign[0].isalpha() else sign for sign in _TESTS)
    before, *parts = re.split(rf"(?i)(^|\s+(?:and|or)\s+|\s*[,;]\s*)({names})\s*({signs})", text)
    return before, [tuple(parts[start : start + 4]) for start in range(0, len(parts), 4)]


def _search(frame: pd.DataFrame, text: str) -> Array:
    mask = np.zeros(len(frame), np.bool_)
    number = pd.to_numeric(text, errors="coerce")
    for _, series in frame.items():
        if kind_of(series).has_levels:
            mask |= _compare(series, operator.contains, text)
        elif kind_of(series) is Kind.NUMBER and not np.isnan(number):
            mask |= series.to_numpy() == number
    if not mask.any() and (unknown := re.match(r"(.+?)\s*[<>=≤≥≠!]", text)):
        raise DataError(messages.no_such_column(unknown[1]))
    return mask


def _compare(series: pd.Series, test: Callable[[Any, Any], Any], value: str) -> Array:
    kind, is_match = kind_of(series), test in (operator.eq, operator.ne)
    if is_match and value.lower() == "missing" and not (kind.has_levels and value in series.cat.categories):
        return np.asarray(test(series.isna(), True))
    if kind.has_levels:
        passes = _passing_levels(series, test, value)
        return np.asarray(np.append(passes, test is operator.ne)[series.cat.codes])
    if test is operator.contains:
        raise DataError(messages.cannot_contain(str(series.name), kind))
    try:
        (typed,) = as_kind(pd.Series([value], dtype="str"), kind)
    except DataError:
        raise DataError(messages.needs_value_of_kind(str(series.name), kind, value)) from None
    if value.endswith("%") and series.abs().max() <= 1:  # Shares, such as probabilities.
        typed /= 100
    return np.asarray(test(series, typed).fillna(test is operator.ne), np.bool_)


def _passing_levels(series: pd.Series, test: Callable[[Any, Any], Any], value: str) -> Array:
    """One level is less than another if it is listed before it."""
    levels = series.cat.categories
    if value not in levels or test is operator.contains:
        levels, value = levels.str.lower(), value.lower().strip("\"'")
    if test is operator.contains:
        return np.asarray(levels.str.contains(value, regex=False))
    if value not in levels and _JOINED.search(value):
        raise DataError(messages.incomplete_condition(str(series.name), value))
    if test not in (operator.eq, operator.ne):
        if value in levels:
            return np.asarray(test(np.arange(len(levels)), levels.tolist().index(value)))
        if kind_of(series) is Kind.ORDERED:
            raise DataError(messages.no_such_level(str(series.name), value))
    return np.asarray(test(levels, value))
