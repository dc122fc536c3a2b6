"""A Parquet file as a grid."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from forestviz.errors import DataError
from forestviz.table.reading.grid import Grid, declared_grid
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.numbers import is_exact
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.survey import Survey, rows_per_piece
from forestviz.table.schema import Kind
from forestviz.table.times import MONTH_DTYPE
from forestviz.text.messages import cells as messages
from forestviz.text.messages.reading import damaged, no_readable_column

_ROW_LABELS = re.compile(r"__index_level_\d+__")  # What pandas calls an index that has no name.


def read_parquet(data: bytes, name: str, log: ReadingLog) -> Grid:
    with _opened(pa.BufferReader(data), name) as file:
        about, width = file.metadata, len(file.schema_arrow)
        check_size(rows=about.num_rows, columns=width)
        # Even unpacked, Parquet holds repeated values in next to no space, which a table does not.
        stored = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_size(unpacked=max(stored, 8 * about.num_rows * width))
        table = file.read()
    return _grid_of(table, name, plain_cells, log)


def survey_parquet(path: Path, log: ReadingLog) -> Survey | None:
    """None if it has no rows, or has raw bytes, since only all of a column tells whether those are text."""

    def grids(log: ReadingLog) -> Iterator[Grid]:
        with _opened(path, path.name) as file:
            for batch in file.iter_batches(rows_per_piece(len(file.schema_arrow))):
                yield _grid_of(pa.Table.from_batches([batch]), path.name, _steady_cells, log)

    with _opened(path, path.name) as file:
        check_size(columns=len(file.schema_arrow))
        if not file.metadata.num_rows or any("binary" in str(each) for each in file.schema_arrow.types):
            return None
    survey = Survey.of(next(grids(ReadingLog())), lambda: (pa.table(grid.columns) for grid in grids(log)))
    log.notes[:] = dict.fromkeys(log.notes)
    return survey


@contextmanager
def _opened(source: Path | pa.BufferReader, name: str) -> Iterator[parquet.ParquetFile]:
    pa.array(pd.array([], MONTH_DTYPE))  # Arrow knows pandas' months only once it has converted some.
    # Otherwise Arrow would keep all that it has read of a file.
    buffering = {"pre_buffer": False, "buffer_size": 1 << 16} if isinstance(source, Path) else {}
    try:
        with parquet.ParquetFile(source, **buffering) as file:
            yield file
    except MemoryError:
        raise
    except (pa.ArrowException, OSError):
        raise DataError(damaged(name, "parquet")) from None


def _steady_cells(cells: pa.ChunkedArray, title: str, log: ReadingLog) -> pa.ChunkedArray:
    """As `plain_cells`, in a type that does not depend on how large the piece's whole numbers are."""
    if not types.is_integer(cells.type):
        return plain_cells(cells, title, log)
    return cells.cast(pa.string() if cells.type == pa.uint64() else pa.int64())


def _grid_of(table: pa.Table, name: str, convert: Callable[..., pa.ChunkedArray], log: ReadingLog) -> Grid:
    kept, orders = [], []
    for title, cells in zip(table.column_names, table.columns, strict=True):
        if _ROW_LABELS.fullmatch(title):
            log.note_column(messages.pandas_index_left_out(), title)
            continue
        try:
            kept.append((title, convert(cells, title, log), _declared_kind(cells.type)))
            orders.append(_declared_order(cells))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            log.note_column(messages.nested_values_left_out(), title)
    if not kept:
        raise DataError(no_readable_column(name))
    grid = declared_grid(kept, log)
    return replace(grid, orders=dict(zip(grid.columns, orders, strict=True)))


def _declared_kind(stored: pa.DataType) -> Kind | None:
    if types.is_dictionary(stored):
        return Kind.ORDERED if stored.ordered else Kind.CATEGORY
    return Kind.CATEGORY if types.is_boolean(stored) else None


def _declared_order(cells: pa.ChunkedArray) -> list[str]:
    """The levels, spelled as the cells will be. Empty unless the column is ordered."""
    if _declared_kind(cells.type) is not Kind.ORDERED:
        return []
    levels = cells.combine_chunks().dictionary.cast(pa.string())
    return list(pc.unique(pc.utf8_trim_whitespace(pc.utf8_normalize(levels, "NFC"))).to_pylist())


def plain_cells(cells: pa.ChunkedArray, title: str, log: ReadingLog) -> pa.ChunkedArray:
    """The cells as int64, float64, microseconds or strings. Raises an error of Arrow's if they are none."""
    kind = cells.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return pa.chunked_array([pa.array(cells.to_pandas().astype("str"), pa.string())])
    if types.is_boolean(kind):
        return pc.if_else(cells, "True", "False")
    if types.is_floating(kind):
        return cells.cast(pa.float64())
    if types.is_integer(kind):
        if is_exact(cells):
            return cells.cast(pa.int64())
    elif types.is_decimal(kind) and kind.scale > 0:
        return cells.cast(pa.string()).cast(pa.float64())  # A direct cast does not give the nearest float.
    elif types.is_duration(kind):
        log.note_column(messages.durations_read_as_seconds(), title)
        return pa.chunked_array([pa.array(cells.to_pandas().dt.total_seconds())])
    elif types.is_timestamp(kind) or types.is_date(kind):
        moments = cells.cast(pa.timestamp("us"), safe=False)
        if getattr(kind, "tz", None):
            log.note_column(messages.zones_converted(), title)
        if getattr(kind, "unit", None) == "ns" and not moments.cast(kind).equals(cells):
            log.note_column(messages.times_cut_to_microseconds(), title)
        return moments
    return pc.utf8_normalize(cells.cast(pa.string()), "NFC")
