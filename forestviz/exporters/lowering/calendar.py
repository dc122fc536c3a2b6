"""The parts of a date, by arithmetic alone. A date is seconds since 1970.

Years are counted from March, so that a leap day comes last. The method is from Howard Hinnant,
"chrono-Compatible Low-Level Date Algorithms".
"""

from functools import lru_cache
from typing import NamedTuple

from forestviz.exporters.expressions import Expression, Operand, apply, combine, constant
from forestviz.table.formulas.dates import AFTER_LAST, FIRST
from forestviz.table.times import DAY

_DAYS_BEFORE_1970 = 719_468  # From 1 March of the year 0.
_DAYS_IN_400_YEARS = 146_097


class Parts(NamedTuple):
    year: Expression
    month: Expression
    day: Expression


def days_of(seconds: Expression) -> Expression:
    return apply("floor", seconds) // DAY


def seconds_of_day(seconds: Expression) -> Expression:
    return apply("floor", seconds) % DAY


def in_calendar(seconds: Expression) -> Expression:
    return seconds.only_if((seconds >= FIRST) & (seconds < AFTER_LAST))


@lru_cache(maxsize=64)  # So that the year and the month of one date share their steps.
def parts_of(seconds: Expression) -> Parts:
    days = days_of(seconds) + _DAYS_BEFORE_1970
    era = days // _DAYS_IN_400_YEARS
    day_of_era = days - era * _DAYS_IN_400_YEARS
    leap_days = day_of_era // 1460 - day_of_era // 36_524 + day_of_era // (_DAYS_IN_400_YEARS - 1)
    year_of_era = (day_of_era - leap_days) // 365
    day_of_year = day_of_era - _days_before_year(year_of_era)
    month = (day_of_year * 5 + 2) // 153
    is_next_year = month // 10
    return Parts(
        year=era * 400 + year_of_era + is_next_year,
        month=month + 3 - is_next_year * 12,
        day=day_of_year - _days_before_month(month) + 1,
    )


def _days_before_year(year: Expression) -> Expression:
    return year * 365 + year // 4 - year // 100 + year // 400


def _days_before_month(month: Expression) -> Expression:
    return (month * 153 + 2) // 5


def _days_to(year: Expression, month: Operand, day: Operand) -> Expression:
    months = year * 12 + month - 3
    return _days_before_year(months // 12) + _days_before_month(months % 12) + day - (_DAYS_BEFORE_1970 + 1)


def date_of(year: Expression, month: Expression, day: Expression) -> Expression:
    """Missing for a day that the calendar lacks."""
    seconds = in_calendar(_days_to(year, month, day) * DAY)
    is_real = (part.equals(given) for part, given in zip(parts_of(seconds), (year, month, day), strict=True))
    return seconds.only_if(combine("and", is_real))


def month_number(seconds: Expression) -> Expression:
    """Months since 1970."""
    year, month, _ = parts_of(seconds)
    return (year - 1970) * 12 + month - 1


def month_start(months: Expression) -> Expression:
    return _days_to(constant(1970), months + 1, 1) * DAY


def day_of_year(seconds: Expression) -> Expression:
    return days_of(seconds) - _days_to(parts_of(seconds).year, 1, 1) + 1


def weekday(seconds: Expression) -> Expression:
    return (days_of(seconds) + 3) % 7 + 1


def week(seconds: Expression) -> Expression:
    thursday = in_calendar(seconds + (4 - weekday(seconds)) * DAY)
    return (day_of_year(thursday) - 1) // 7 + 1


def as_digits(seconds: Expression) -> Expression:
    """Such as 20240325."""
    year, month, day = parts_of(seconds)
    return year * 10_000 + month * 100 + day
