"""Rows as CSV, Excel or Parquet, with the users' text kept as text."""

import io
import math
import traceback
from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forestviz.errors import DataError
from forestviz.storage.atomic import replacing
from forestviz.table.schema import Kind, kind_of
from forestviz.table.spellings import FORMULA
from forestviz.text.facts import Fact
from forestviz.text.messages import spreadsheets as messages
from forestviz.workers import Cancel

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_TEXT, _EXCEL_WHOLE = 1_048_575, 16_384, 32_767, 10**15
_BATCH_CELLS = 200_000
_SPECIAL = (b",", b'"', b"\n", b"\r")  # Text that holds one of these needs quotes.
SUFFIXES = (".csv", ".xlsx", ".parquet")

Pieces = Iterable[pd.DataFrame]  # At least one. All have the same columns, of the same types.
Units = dict[Hashable, str]  # By column of dates, the finest unit of time that it needs.


def write_rows(path: Path, frame: pd.DataFrame, cancel: Cancel) -> Fact | None:
    """The suffix picks the format. Returns anything that the user should know."""
    return write_pieces(path, [frame], len(frame), frame, cancel)


def write_pieces(
    path: Path, pieces: Pieces, n_rows: int, excerpt: pd.DataFrame, cancel: Cancel
) -> Fact | None:
    """As `write_rows`. Each column of dates is written as finely as its dates in `excerpt` need."""
    units = {name: _time_unit(series) for name, series in excerpt.items() if series.dtype.kind == "M"}
    with replacing(path) as stream:
        match path.suffix.lower():
            case ".xlsx":
                _write_excel(stream, pieces, units, n_rows, cancel)
            case ".parquet":
                _write_parquet(stream, pieces)
            case _:
                return _write_csv(stream, pieces, units, cancel)
    return None


def _batches(pieces: Pieces, cancel: Cancel) -> Iterator[pd.DataFrame]:
    for frame in pieces:
        step = max(_BATCH_CELLS // frame.shape[1], 200)
        for start in range(0, len(frame) or 1, step):
            cancel.check()
            yield frame.iloc[start : start + step]


def _time_unit(dates: pd.Series) -> str:
    known = dates.dropna()
    return next((unit for unit in ("D", "s") if (known == known.dt.floor(unit)).all()), "us")


def _write_csv(stream: BinaryIO, pieces: Pieces, units: Units, cancel: Cancel) -> Fact | None:
    """CSV cannot mark a cell as text, so a category that a spreadsheet would run gets an apostrophe.

    Text that is no category comes from another text file, and stays as it was there.
    """
    n_guarded = 0

    def guarded(texts: pa.Array) -> pa.Array:
        nonlocal n_guarded
        coded = texts.dictionary_encode()
        is_formula = pc.match_substring_regex(coded.dictionary, FORMULA)
        n_guarded += pc.sum(is_formula.take(coded.indices), min_count=0).as_py()
        return _quoted(pc.replace_substring_regex(coded.dictionary, FORMULA, "'\\0")).take(coded.indices)

    def cells(series: pd.Series) -> pa.Array:
        if kind_of(series) in (Kind.TIME, Kind.MONTH):
            return _quoted(pa.array([None if pd.isna(cell) else str(cell) for cell in series], pa.string()))
        array = pa.array(series, from_pandas=True)
        if series.name in units:
            array = array.cast(pa.date32() if units[series.name] == "D" else pa.timestamp(units[series.name]))
        texts = array.cast(pa.string())
        texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
        if pa.types.is_dictionary(array.type):
            return guarded(texts)
        return _quoted_if_needed(texts) if series.dtype.kind == "O" else texts

    for place, batch in enumerate(_batches(pieces, cancel)):
        if place == 0:
            names = ",".join(guarded(pa.array(batch.columns.tolist())).to_pylist())
            stream.write(
                f"\ufeff{names}\n".encode()
            )  # Without the mark, Excel takes UTF-8 for a local encoding.
        *columns, last = (cells(series) for _, series in batch.items())
        last = pc.binary_join_element_wise(last, "\n", "", null_handling="replace")
        stream.write(_bytes_of(pc.binary_join_element_wise(*columns, last, ",", null_handling="replace")))
    return messages.formulas_guarded(n_guarded) if n_guarded else None


def _quoted(texts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")


def _quoted_if_needed(texts: pa.Array) -> pa.Array:
    """Arrow's own writer quotes all text or none."""
    joined = _bytes_of(texts)
    if not any(mark in joined for mark in _SPECIAL):
        return texts
    is_special = reduce(pc.or_, (pc.match_substring(texts, mark) for mark in _SPECIAL))
    return pc.if_else(is_special, _quoted(texts), texts)


def _bytes_of(texts: pa.Array) -> bytes:
    """The cells, end to end."""
    _, offsets, data = texts.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return bytes(data[start:stop]) if stop > start else b""


def _write_parquet(stream: BinaryIO, pieces: Pieces) -> None:
    from pyarrow import parquet

    tables = (pa.Table.from_pandas(frame, preserve_index=False) for frame in pieces)
    first = next(tables)
    schema = pa.schema(map(_for_any_piece, first.schema), first.schema.metadata)
    with parquet.ParquetWriter(stream, schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(schema))


def _for_any_piece(field: pa.Field) -> pa.Field:
    """Another piece may have more categories, and this one may have none."""
    if not pa.types.is_dictionary(field.type):
        return field
    return field.with_type(pa.dictionary(pa.int32(), pa.large_string(), field.type.ordered))


def _write_excel(stream: BinaryIO, pieces: Pieces, units: Units, n_rows: int, cancel: Cancel) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if n_rows > _EXCEL_ROWS:
        raise DataError(messages.too_many_rows(n_rows, _EXCEL_ROWS))
    frame = next(pieces := iter(pieces))
    if frame.shape[1] > _EXCEL_COLUMNS:
        raise DataError(messages.too_many_columns(frame.shape[1], _EXCEL_COLUMNS))
    # After a failed write, XlsxWriter would try the closed stream again, and print a traceback.
    contents = io.BytesIO()
    book = Workbook(contents, {"constant_memory": True, "use_zip64": n_rows * frame.shape[1] > 10**7})
    page, bold = book.add_worksheet(), book.add_format({"bold": True})
    patterns = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss", "us": "yyyy-mm-dd hh:mm:ss.000"}
    styles = {}
    for place, name in enumerate(frame.columns):
        if name in units:
            styles[place] = book.add_format({"num_format": patterns[units[name]]})
        page.set_column(place, place, min(max(len(str(name)) + 2, 20 if place in styles else 11), 40))
        page.write_string(0, place, name, bold)
    page.freeze_panes(1, 0)
    line = 0
    try:
        for batch in _batches(chain([frame], pieces), cancel):
            for cells in zip(*(series.tolist() for _, series in batch.items()), strict=True):
                line += 1
                for place, cell in enumerate(cells):
                    if cell is pd.NA or cell != cell:
                        continue
                    if isinstance(cell, pd.Timestamp) and 1900 < cell.year <= 9999:
                        page.write_datetime(line, place, cell, styles[place])
                    elif (
                        math.isfinite(cell)
                        if type(cell) is float
                        else type(cell) is int and abs(cell) < _EXCEL_WHOLE
                    ):
                        page.write_number(line, place, cell)
                    elif page.write_string(line, place, str(cell)):
                        raise DataError(messages.cell_too_long(line, _EXCEL_TEXT))
    finally:
        try:
            book.close()  # This also removes its own working files.
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
    stream.write(contents.getbuffer())
