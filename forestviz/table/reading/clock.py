"""Strings as times of day or as months."""

import re

import numpy as np
import pyarrow as pa
from pandas.api.extensions import ExtensionArray

from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import odd_cell
from forestviz.table.schema import Kind
from forestviz.table.times import month_number, months_of, time_number, times_of

_PARSERS = {Kind.TIME: time_number, Kind.MONTH: month_number}
_FIRST_DAY = re.compile(r"(?<=^\d{4}-\d\d)-01$")  # A spreadsheet stores a month as its first day.


def times_or_months(cells: pa.Array, kind: str | None, name: str, options: Options) -> ExtensionArray | None:
    """Without a `kind`, the result is None unless every cell is a time, or every cell is a month."""
    first = cells.drop_null()[:1].to_pylist()
    fitting = (each for each, parse in _PARSERS.items() if first and parse(first[0]) is not None)
    chosen = Kind(kind) if kind else next(fitting, None)
    if chosen is None or chosen not in _PARSERS:
        return None
    coded = cells.dictionary_encode()
    spellings = coded.dictionary.to_pylist()
    codes = coded.indices.fill_null(len(spellings)).to_numpy()
    numbers = [_PARSERS[chosen](_FIRST_DAY.sub("", each) if kind else each) for each in spellings]
    if not kind and (None in numbers or all(map(_could_be_season, spellings))):
        return None
    if None in numbers:
        odd = numbers.index(None)
        raise odd_cell(int(np.argmax(codes == odd)), spellings[odd], chosen, name, options)
    cells_of = times_of if chosen is Kind.TIME else months_of
    return cells_of(np.array([*numbers, np.nan], np.float64)[codes])


def _could_be_season(text: str) -> bool:
    """2010-11 and 2011-12 are more likely two school years than two months."""
    years = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return bool(years and int(years[2]) == int(years[1]) + 1)
