"""Dates as seconds since 1970, with NaN for a missing one."""

import numpy as np
import pandas as pd

from forestviz.table.profile import Floats
from forestviz.table.times import DAY

FIRST, AFTER_LAST = (float(np.datetime64(year, "s").astype(np.int64)) for year in ("0001", "10000"))


def in_calendar(seconds: Floats) -> Floats:
    """NaN outside the years 1 to 9999."""
    return np.where((seconds >= FIRST) & (seconds < AFTER_LAST), seconds, np.nan)


def date_part(part: str, seconds: Floats) -> Floats:
    """`part` is an attribute of a DatetimeIndex."""
    moments = pd.DatetimeIndex(np.floor(in_calendar(seconds)).astype("datetime64[s]"))
    return np.asarray(getattr(moments, part), np.float64)


def weekday(seconds: Floats) -> Floats:
    """Monday is 1. The first day of 1970 was a Thursday."""
    return (seconds // DAY + 3) % 7 + 1


def week(seconds: Floats) -> Floats:
    """By ISO 8601, a week belongs to the year of its Thursday."""
    return (date_part("day_of_year", seconds + (4 - weekday(seconds)) * DAY) - 1) // 7 + 1


def date_of(year: Floats, month: Floats, day: Floats) -> Floats:
    """NaN for a day that the calendar lacks."""
    months = np.clip((year - 1970) * 12 + month - 1, -1e6, 1e6).astype("datetime64[M]")
    seconds = months.astype("datetime64[s]").astype(np.float64) + (day - 1) * DAY
    is_real = np.logical_and.reduce(
        [
            date_part(part, seconds) == given
            for part, given in (("year", year), ("month", month), ("day", day))
        ]
    )
    return np.where(is_real, seconds, np.nan)


def years_between(start: Floats, end: Floats) -> Floats:
    """Whole years, as in an age."""

    def digits(seconds: Floats) -> Floats:
        return (
            date_part("year", seconds) * 10_000
            + date_part("month", seconds) * 100
            + date_part("day", seconds)
        )

    return np.trunc((digits(end) - digits(start)) / 10_000)
