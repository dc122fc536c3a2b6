"""Every operator and function: the types that it takes and gives, and how it is worked out.

All values are floats, with NaN for a missing one. Yes is 1, no is 0, and a text is its place in a list.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from forestviz.table.formulas import dates
from forestviz.table.formulas.tree import Type
from forestviz.table.profile import Floats
from forestviz.table.times import DAY

NUMBER, TRUTH, TEXT, DATE, TIME = Type.NUMBER, Type.TRUTH, Type.TEXT, Type.DATE, Type.TIME
Types = tuple[Type, ...]  # Of the arguments, and then of the result.
_ANY = (TRUTH, NUMBER, TEXT, DATE, TIME)
_ORDERED = (NUMBER, DATE, TIME)
MOST_DIGITS = 15


@dataclass(frozen=True)
class Function:
    compute: Callable[..., np.ndarray]
    forms: tuple[Types, ...]
    repeats: bool = False  # Whether its last argument may be given many times.
    reads_missing: bool = False  # Otherwise a missing argument makes the result missing.
    failure: str = "too large"  # Why known arguments can give no result. A key of `blanks_text`.


def _and(*truths: Floats) -> Floats:
    """As in SQL, one no settles it, even beside a missing value."""
    return np.where(reduce(np.fmin, truths) == 0, 0, reduce(np.minimum, truths))


def _or(*truths: Floats) -> Floats:
    return np.where(reduce(np.fmax, truths) == 1, 1, reduce(np.maximum, truths))


def _in(value: Floats, *listed: Floats) -> np.ndarray:
    return np.asarray(reduce(np.logical_or, (value == each for each in listed)))


def _if(condition: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition == 1, yes, no))


def _if_missing(value: Floats, other: Floats) -> Floats:
    return np.where(np.isnan(value), other, value)


def _round(numbers: Floats, digits: Floats | float = 0.0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.clip(np.trunc(digits), -MOST_DIGITS, MOST_DIGITS)
    return np.asarray(np.sign(numbers) * np.floor(np.abs(numbers) * scale + 0.5) / scale)


def _bins(numbers: Floats, first: Floats, *edges_and_labels: Floats) -> Floats:
    for edge, label in zip(edges_and_labels[::2], edges_and_labels[1::2], strict=True):
        first = np.where(numbers >= edge, label, first)
    return first


def _on_numbers(
    compute: Callable[..., np.ndarray], n_arguments: int = 1, failure: str = "too large"
) -> Function:
    return Function(compute, ((NUMBER,) * (n_arguments + 1),), failure=failure)


def _comparing(compute: Callable[..., np.ndarray], types: Types) -> Function:
    return Function(compute, tuple((each, each, TRUTH) for each in types))


def _of_date(compute: Callable[..., np.ndarray], types: Types = (DATE,)) -> Function:
    return Function(compute, tuple((each, NUMBER) for each in types), failure="no such date")


def _between(unit: int, types: Types) -> Function:
    return Function(lambda start, end: (end - start) / unit, tuple((each, each, NUMBER) for each in types))


OPERATORS = {
    "+": _on_numbers(np.add, 2),
    "-": _on_numbers(np.subtract, 2),
    "*": _on_numbers(np.multiply, 2),
    "/": _on_numbers(np.divide, 2, "division"),
    "%": _on_numbers(np.mod, 2, "division"),
    "^": _on_numbers(np.power, 2, "power"),
    "=": _comparing(np.equal, _ANY),
    "!=": _comparing(np.not_equal, _ANY),
    "<": _comparing(np.less, _ORDERED),
    "<=": _comparing(np.less_equal, _ORDERED),
    ">": _comparing(np.greater, _ORDERED),
    ">=": _comparing(np.greater_equal, _ORDERED),
    "in": Function(
        _in,
        tuple((each, each, TRUTH) for each in _ANY),
        repeats=True,
    ),
    "and": Function(_and, ((TRUTH, TRUTH, TRUTH),), repeats=True, reads_missing=True),
    "or": Function(_or, ((TRUTH, TRUTH, TRUTH),), repeats=True, reads_missing=True),
    "not": Function(lambda truth: 1 - truth, ((TRUTH, TRUTH),)),
}
NAMED = {
    "if": Function(_if, tuple((TRUTH, each, each, each) for each in _ANY), reads_missing=True),
    "is_missing": Function(np.isnan, tuple((each, TRUTH) for each in _ANY), reads_missing=True),
    "if_missing": Function(
        _if_missing,
        tuple((each, each, each) for each in _ANY),
        reads_missing=True,
    ),
    # It is written with its edges alone. In the tree, the bins' labels stand before, between and after them.
    "bins": Function(_bins, ((NUMBER, NUMBER, TEXT),), repeats=True),
    "log": _on_numbers(np.log, failure="logarithm"),
    "log10": _on_numbers(np.log10, failure="logarithm"),
    "log2": _on_numbers(np.log2, failure="logarithm"),
    "exp": _on_numbers(np.exp),
    "sqrt": _on_numbers(np.sqrt, failure="root"),
    "abs": _on_numbers(np.abs),
    "round": Function(_round, ((NUMBER, NUMBER), (NUMBER, NUMBER, NUMBER))),
    "floor": _on_numbers(np.floor),
    "ceil": _on_numbers(np.ceil),
    "sin": _on_numbers(np.sin),
    "cos": _on_numbers(np.cos),
    "min": Function(
        lambda *values: reduce(np.minimum, values), tuple((each,) * 3 for each in _ORDERED), True
    ),
    "max": Function(
        lambda *values: reduce(np.maximum, values), tuple((each,) * 3 for each in _ORDERED), True
    ),
    "year": _of_date(partial(dates.date_part, "year")),
    "quarter": _of_date(partial(dates.date_part, "quarter")),
    "month": _of_date(partial(dates.date_part, "month")),
    "week": _of_date(dates.week),
    "day": _of_date(partial(dates.date_part, "day")),
    "weekday": _of_date(dates.weekday),
    "day_of_year": _of_date(partial(dates.date_part, "day_of_year")),
    "hour": _of_date(lambda seconds: seconds % DAY // 3600, (DATE, TIME)),
    "minute": _of_date(lambda seconds: seconds % 3600 // 60, (DATE, TIME)),
    "date": Function(dates.date_of, ((NUMBER, NUMBER, NUMBER, DATE),), failure="no such date"),
    "add_days": Function(
        lambda seconds, days: dates.in_calendar(seconds + days * DAY),
        ((DATE, NUMBER, DATE),),
        failure="no such date",
    ),
    "years_between": Function(dates.years_between, ((DATE, DATE, NUMBER),), failure="no such date"),
    "days_between": _between(DAY, (DATE,)),
    "hours_between": _between(3600, (DATE, TIME)),
    "minutes_between": _between(60, (DATE, TIME)),
}
FUNCTIONS = OPERATORS | NAMED
