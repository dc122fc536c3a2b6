"""Strings as dates, by way of ISO 8601."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.options import Overrides
from forestviz.table.reading.problems import CellProblem, Parsed
from forestviz.table.times import MONTH_NUMBERS
from forestviz.text.messages import cells as messages

_MONTH_DIGITS = {name: str(number) for name, number in MONTH_NUMBERS.items()}
# Lower case, and valid for both Python and Arrow.
DATE = (
    r"(?:[a-z]+day,? |(?:mon|tue|wed|thu|fri|sat|sun),? )?"
    r"(?P<a>\d{4}|\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/. 年]) ?"
    r"(?P<b>\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., 月]{1,2}(?P<c>\d{4}|\d\d?)日?"
    r"(?:(?:t|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?"
    r" ?(?:utc|gmt)?(?P<zone>z|[-+]\d\d(?::?\d\d)?)?)?"
)


def parse_dates(values: pa.Array, day_first: bool | None) -> Parsed:
    """Timestamps (null for anything else), notes, and the order of day and month if it mattered."""
    try:
        values[:50].cast(pa.timestamp("us"))
        return Parsed(values.cast(pa.timestamp("us")), [], {})
    except pa.ArrowInvalid:
        found = pc.extract_regex(pc.utf8_lower(values), f"^{DATE}$")
    if found.null_count == len(found):
        return Parsed(pa.nulls(len(found), pa.timestamp("us")), [], {})
    parts = pd.DataFrame(
        {field.name: column.to_pandas() for field, column in zip(found.type, found.flatten(), strict=True)}
    )
    a, b, c = parts["a"], parts["b"], parts["c"]
    year_first, dotted = a.str.fullmatch(r"\d{4}"), parts["mark"] == "."
    year, last = a.where(year_first, c), c.where(year_first, b)
    lead = b.where(year_first, a)
    # 1.2.3 and 1.2.10 are versions, not dates.
    year = year.mask((year.str.len() == 2) & dotted & ((a + b).str.len() < 4))
    short = year.str.len() == 2
    year = year.mask(short, ("19" + year).where(year >= "69", "20" + year))
    time = _time(parts)

    def read(day_leads: bool) -> pd.Series:
        swap = last.str.isalpha() | (~year_first & ~lead.str.isalpha() & day_leads)
        month, day = last.where(swap, lead), lead.where(swap, last)
        month = month.map(_MONTH_DIGITS).astype("str").fillna(month)
        iso = year.where(year.str.len() == 4) + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + time
        moments = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)
        return moments.dt.tz_localize(None).dt.as_unit("us")

    dates = read(day_first is not False)
    used: Overrides = {}
    if day_first is None:
        other = read(False)
        # Dates with dots put the day first wherever they are used.
        differ = (dates != other) & dates.notna() & other.notna() & ~dotted
        if not dates.equals(other):
            used["day_first"] = bool(other.count() <= dates.count())
        if other.count() > dates.count():
            dates = other
        elif other.count() == dates.count() >= len(values) / 2 and differ.any():
            raise CellProblem(
                int(differ.argmax()),
                messages.day_or_month_first,
                [
                    (messages.fix_day_first(), {"day_first": True}),
                    (messages.fix_month_first(), {"day_first": False}),
                ],
            )
    notes = [messages.two_digit_years_read()] if short.any() else []
    if (parts["zone"].str.len() > 0).any():
        notes.append(messages.zones_converted())
    return Parsed(pa.array(dates), notes, used)


def _time(parts: pd.DataFrame) -> pd.Series:
    """The time of day on the 24-hour clock, as it follows a date in ISO 8601."""
    timed = parts["hour"].str.len() > 0
    hour = parts["hour"].where(timed, "0").astype("int64[pyarrow]")
    half = parts["half"]
    hour = (
        hour
        - 12 * ((hour == 12) & (half == "am")).astype(int)
        + 12 * ((hour < 12) & (half == "pm")).astype(int)
    )
    return ("T" + hour.astype("str").str.zfill(2) + parts["rest"] + parts["zone"].str.upper()).where(
        timed, ""
    )
