"""Read a column of text as the training table's numbers or dates were read."""

from contextlib import suppress

import pandas as pd
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.reading.columns import typed_frame
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import Findings, ImportProblem
from forestviz.table.schema import Kind


def parse_like(series: pd.Series, kind: Kind, conventions: Conventions) -> tuple[pd.Series, str | None]:
    """The values, and the unit that was taken off them. The conventions decide what the text leaves open."""
    name = str(series.name)
    cells = pa.chunked_array([pa.array(series.astype("str"), from_pandas=True)]).cast(pa.string())
    grid = Grid({name: cells}, lambda row: f"Row {row + 1:,}", conventions.decimal or ".")
    missing = Options().missing if conventions.missing is None else conventions.missing

    def parse(day_first: bool | None) -> tuple[pd.Series, str | None]:
        found = Findings()
        typed = typed_frame(grid, Options(day_first=day_first, missing=missing, kinds={name: kind}), found)
        return typed[name].set_axis(series.index), found.units.get(name)

    if conventions.day_first is not None:
        with suppress(ImportProblem):
            return parse(conventions.day_first)
    try:
        return parse(None)
    except ImportProblem as problem:
        raise DataError(problem.cause) from None
