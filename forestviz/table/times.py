"""Times of day and months, as numbers that keep their order: seconds since midnight, months since 1970."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

DAY = 86_400
TIME_DTYPE = pd.ArrowDtype(pa.time64("us"))
MONTH_DTYPE = pd.PeriodDtype("M")

_NAMES = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_NAMES.split(), 1) for length in (3, 4, 9)
}
_TIME = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"  # Other numbers are more likely parts of a code.
_MONTHS = (
    re.compile(rf"{_YEAR}(?:[-/m]|年)(?P<month>\d\d|\d(?=月)|[a-z]{{3,9}})月?"),
    re.compile(rf"(?P<month>\d\d?(?=/)|[a-z]{{3,9}})[-/ ]{_YEAR}"),
)


def time_number(text: str) -> float | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, half = int(found[1]), (found[4] or "").lower()
    if hour > (12 if half else 23):
        return None
    if half:
        hour = hour % 12 + (12 if half == "pm" else 0)
    return hour * 3600 + int(found[2]) * 60 + float(found[3] or 0)


def month_number(text: str) -> float | None:
    if not (found := next(filter(None, (form.fullmatch(text.lower()) for form in _MONTHS)), None)):
        return None
    month = int(found["month"]) if found["month"].isdecimal() else MONTH_NUMBERS.get(found["month"], 0)
    return (int(found["year"]) - 1970) * 12 + month - 1 if 1 <= month <= 12 else None


def times_of(seconds: NDArray[np.float64]) -> pd.api.extensions.ExtensionArray:
    """A number outside the day becomes its first or last moment."""
    micros = np.clip(np.round(np.nan_to_num(seconds) * 1e6), 0, DAY * 10**6 - 1).astype(np.int64)
    return pd.arrays.ArrowExtensionArray(pa.array(micros, TIME_DTYPE.pyarrow_dtype, mask=np.isnan(seconds)))


def months_of(numbers: NDArray[np.float64]) -> pd.api.extensions.ExtensionArray:
    return pd.PeriodIndex(np.round(numbers).astype("datetime64[M]").astype("datetime64[s]"), freq="M").array
