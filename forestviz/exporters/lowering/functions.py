"""The functions of formulas, as expressions. `table/formulas/functions.py` defines what each must give."""

import math
import sys
from collections.abc import Callable
from functools import partial

from forestviz.exporters.expressions import Expression, apply, case, combine, constant, where
from forestviz.exporters.lowering import calendar
from forestviz.table.formulas.functions import MOST_DIGITS
from forestviz.table.times import DAY

_LARGEST_POWER = math.log(sys.float_info.max)
_LEAST_POWER = -700  # PostgreSQL raises an error where an exponential comes to zero.
_ROUNDING = 5e-16  # Relative.
_SPLITTER = 2.0**27 + 1


def finite(number: Expression) -> Expression:
    return number.only_if(abs(number) <= sys.float_info.max)


def _all_known(*values: Expression) -> Expression:
    return combine("and", (each.is_known for each in values if not _is_number(each)))


def _is_number(value: Expression) -> bool:
    return value.operation == "constant" and not math.isnan(value.detail)


def _if_known(result: Expression, *arguments: Expression) -> Expression:
    return result if all(map(_is_number, arguments)) else result.only_if(_all_known(*arguments))


def truth(condition: Expression, *arguments: Expression) -> Expression:
    return _if_known(where(condition, 1, 0), *arguments)


def _compare(operation: str, left: Expression, right: Expression) -> Expression:
    return truth(apply(operation, left, right), left, right)


def _in(value: Expression, *listed: Expression) -> Expression:
    if all(map(_is_number, listed)):
        return truth(value.among(each.detail for each in listed), value)
    return truth(combine("or", (value.equals(each) for each in listed)), value, *listed)


def _settled_by(settling: int, *truths: Expression) -> Expression:
    is_settled = combine("or", (each.equals(settling) for each in truths))
    return where(is_settled, settling, _if_known(constant(1 - settling), *truths))


def _nonzero(number: Expression) -> Expression:
    return number if _is_number(number) and number.detail else number.only_if(abs(number) > 0)


def _remainder(number: Expression, divisor: Expression) -> Expression:
    """PostgreSQL has none for floats. The divisor is split in two, so that each product is exact (Dekker)."""
    divisor = _nonzero(divisor)
    if _is_number(divisor) and divisor.detail.is_integer():
        rest = number - number // divisor * divisor
    else:
        quotient, scaled = number // divisor, divisor * _SPLITTER
        high = scaled - (scaled - divisor)
        rest = number - quotient * high - quotient * (divisor - high)
    return where(rest / divisor < 0, rest + divisor, rest)  # The quotient may have been rounded up.


def _exp(power: Expression) -> Expression:
    is_in_range = (power >= _LEAST_POWER) & (power <= _LARGEST_POWER)
    return where(power < _LEAST_POWER, 0, apply("exp", power.only_if(is_in_range)))


def _ln(number: Expression) -> Expression:
    return apply("ln", number.only_if(number > 0))


def _log(base: int, number: Expression) -> Expression:
    """The logarithm of a power of the base is whole, which a quotient of two logarithms may not be."""
    quotient = _ln(number) / math.log(base)
    whole = apply("floor", quotient + 0.5)
    return where(abs(quotient - whole) <= abs(whole) * _ROUNDING, whole, quotient)


def _power(base: Expression, exponent: Expression) -> Expression:
    size = exponent * _ln(abs(base))
    is_real = (base > 0) | apply("floor", exponent).equals(exponent)
    is_in_range = is_real & (size >= _LEAST_POWER) & (size <= _LARGEST_POWER)
    is_zero = (base.equals(0) & (exponent > 0)) | (is_real & (size < _LEAST_POWER))
    power = apply("power", base.only_if(is_in_range), exponent)
    return case([(is_in_range, power), (is_zero, 0), (base.is_known & exponent.equals(0), 1)])


def _ceil(number: Expression) -> Expression:
    return 0 - apply("floor", 0 - number)


def _truncate(number: Expression) -> Expression:
    return where(number < 0, _ceil(number), apply("floor", number))


def _round(number: Expression, digits: Expression | None = None) -> Expression:
    scale: Expression | float
    if digits is None or _is_number(digits):
        scale = 10.0 ** min(max(0 if digits is None else int(digits.detail), -MOST_DIGITS), MOST_DIGITS)
    else:
        whole, counts = _truncate(digits), range(MOST_DIGITS, -MOST_DIGITS, -1)
        scale = case([*((whole >= n, 10.0**n) for n in counts), (whole.is_known, 10.0**-MOST_DIGITS)])
    size = apply("floor", abs(number) * scale + 0.5) / scale
    return where(number < 0, 0 - size, size)


def to_microsecond(seconds: Expression) -> Expression:
    """A half goes to the even one, as when a date is stored."""
    micros = seconds * 1e6
    below = apply("floor", micros)
    rest = micros - below
    return (below + where(rest.equals(0.5), below % 2, apply("floor", rest * 2))) / 1e6


def _bins(number: Expression, first: Expression, *edges_and_labels: Expression) -> Expression:
    edges, labels = edges_and_labels[::2], (first, *edges_and_labels[1::2])
    below = [(number < edge, label) for edge, label in zip(edges, labels, strict=False)]
    return case([*below, (number.is_known, labels[-1])])


def _extreme(operation: str, *values: Expression) -> Expression:
    return _if_known(combine(operation, values), *values)


def _between(unit: int, start: Expression, end: Expression) -> Expression:
    return (end - start) / unit


LOWERED: dict[str, Callable[..., Expression]] = {
    "+": lambda left, right: left + right,
    "-": lambda left, right: left - right,
    "*": lambda left, right: finite(left * right),
    "/": lambda left, right: finite(left / _nonzero(right)),
    "%": _remainder,
    "^": _power,
    **{sign: partial(_compare, sign) for sign in ("=", "<", "<=", ">", ">=")},
    "!=": lambda left, right: 1 - _compare("=", left, right),
    "in": _in,
    "and": partial(_settled_by, 0),
    "or": partial(_settled_by, 1),
    "not": lambda value: 1 - value,
    "if": lambda condition, yes, no: case([(condition.equals(1), yes), (condition.is_known, no)]),
    "is_missing": lambda value: where(value.is_missing, 1, 0),
    "if_missing": lambda value, other: where(value.is_missing, other, value),
    "bins": _bins,
    "log": _ln,
    "log10": partial(_log, 10),
    "log2": partial(_log, 2),
    "exp": _exp,
    "sqrt": lambda number: apply("sqrt", number.only_if(number >= 0)),
    "round": _round,
    "ceil": _ceil,
    **{name: partial(apply, name) for name in ("abs", "floor", "sin", "cos")},
    "min": partial(_extreme, "least"),
    "max": partial(_extreme, "greatest"),
    "year": lambda date: calendar.parts_of(date).year,
    "quarter": lambda date: (calendar.parts_of(date).month + 2) // 3,
    "month": lambda date: calendar.parts_of(date).month,
    "week": calendar.week,
    "day": lambda date: calendar.parts_of(date).day,
    "weekday": calendar.weekday,
    "day_of_year": calendar.day_of_year,
    "hour": lambda date: calendar.seconds_of_day(date) // 3600,
    "minute": lambda date: calendar.seconds_of_day(date) % 3600 // 60,
    "date": calendar.date_of,
    "add_days": lambda date, days: calendar.in_calendar(date + days * DAY),
    "years_between": lambda start, end: _truncate(
        (calendar.as_digits(end) - calendar.as_digits(start)) / 10_000
    ),
    "days_between": partial(_between, DAY),
    "hours_between": partial(_between, 3600),
    "minutes_between": partial(_between, 60),
}
