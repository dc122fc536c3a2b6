"""Read a new column as the training table's numbers, dates, times or months were read."""

from contextlib import suppress

import pandas as pd
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.kinds import as_kind
from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import CellError, ImportProblem, ReadingLog
from forestviz.table.schema import Column, Kind, kind_of
from forestviz.table.spellings import distinct_texts, truth_values
from forestviz.text.messages.cells import row_place
from forestviz.text.messages.new_rows import should_hold

Parsed = tuple[pd.Series, str | None]  # The values, and the unit that was taken off them.
_ALIKE = {Kind.DATE: Kind.MONTH, Kind.MONTH: Kind.DATE}  # A sheet holds a month as its first day.


def parse_like(series: pd.Series, column: Column, conventions: Conventions) -> Parsed:
    """In the kind of `column`, which has no levels. The conventions decide what the text leaves open."""
    if kind_of(series) is column.kind:
        return series, None
    if isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)  # Its levels may be numbers or dates already.
    try:
        return _parse(series, column.kind, conventions)
    except DataError as error:
        failure = CellError.after(error, should_hold(column.name, column.kind, str(error)))
    if column.kind in _ALIKE:
        with suppress(DataError):
            alike = _parse(series, _ALIKE[column.kind], conventions)[0]
            cells = alike.dt.to_timestamp() if column.kind is Kind.DATE else alike.dt.to_period("M")
            return pd.Series(cells), None
    with suppress(DataError):  # A program may give 20240325 for a date, which a file may not.
        return pd.Series(column.decode(column.encode(series)), series.index, name=series.name), None
    raise failure


def _parse(series: pd.Series, kind: Kind, conventions: Conventions) -> Parsed:
    if not kind_of(series).has_levels:
        return as_kind(series, kind), None
    if kind is Kind.NUMBER and (truths := truth_values(distinct_texts(series))):
        return as_kind(series, Kind.CATEGORY).map(truths, na_action="ignore").astype(float), None
    return _parse_text(series, kind, conventions)


def _parse_text(series: pd.Series, kind: Kind, conventions: Conventions) -> Parsed:
    name = str(series.name)
    cells = pa.chunked_array([pa.array(series.astype("str"), from_pandas=True)]).cast(pa.string())
    grid = Grid({name: cells}, lambda row: row_place(row + 1), conventions.decimal or ".")
    missing = Options().missing if conventions.missing is None else conventions.missing

    def parse(day_first: bool | None) -> Parsed:
        log = ReadingLog()
        typed = typed_frame(grid, Options(day_first=day_first, missing=missing, kinds={name: kind}), log)
        return typed[name].set_axis(series.index), log.units.get(name)

    if conventions.day_first is not None:
        with suppress(ImportProblem):
            return parse(conventions.day_first)
    try:
        return parse(None)
    except ImportProblem as problem:
        raise CellError.after(problem, problem.cause) from None
