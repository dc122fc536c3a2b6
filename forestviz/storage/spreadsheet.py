"""Rows as CSV, Excel or Parquet, with the users' text kept as text."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from forestviz.errors import DataError
from forestviz.storage.atomic import replacing
from forestviz.table.schema import Kind, kind_of
from forestviz.table.spellings import FORMULA
from forestviz.text.facts import Fact
from forestviz.text.messages import spreadsheets as messages
from forestviz.workers import Cancel

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_TEXT, _EXCEL_WHOLE = 1_048_575, 16_384, 32_767, 10**15
_BATCH_CELLS = 200_000


def write_rows(path: Path, frame: pd.DataFrame, cancel: Cancel) -> Fact | None:
    """The suffix picks the format. Returns anything that the user should know."""
    write = {".xlsx": _write_excel, ".parquet": _write_parquet}.get(path.suffix.lower(), _write_csv)
    with replacing(path) as stream:
        return write(stream, frame, cancel)


def _batches(frame: pd.DataFrame, cancel: Cancel) -> Iterator[pd.DataFrame]:
    step = max(_BATCH_CELLS // frame.shape[1], 200)
    for start in range(0, len(frame) or 1, step):
        cancel.check()
        yield frame.iloc[start : start + step]


def _time_unit(dates: pd.Series) -> str:
    known = dates.dropna()
    return next((unit for unit in ("D", "s") if (known == known.dt.floor(unit)).all()), "us")


def _write_csv(stream: BinaryIO, frame: pd.DataFrame, cancel: Cancel) -> Fact | None:
    """CSV cannot mark a cell as text, so one that a spreadsheet would run gets the customary apostrophe."""
    n_guarded = 0

    def guarded(texts: pa.Array) -> pa.Array:
        nonlocal n_guarded
        n_guarded += pc.sum(pc.match_substring_regex(texts, FORMULA), min_count=0).as_py()
        return pc.replace_substring_regex(texts, FORMULA, "'\\0")

    def cells(series: pd.Series) -> pa.Array:
        if kind_of(series) in (Kind.TIME, Kind.MONTH):
            return pa.array([None if pd.isna(cell) else str(cell) for cell in series], pa.string())
        array = pa.array(series, from_pandas=True)
        if series.name in units:
            return array.cast(pa.date32() if units[series.name] == "D" else pa.timestamp(units[series.name]))
        return guarded(array.cast(pa.string())) if pa.types.is_dictionary(array.type) else array

    units = {name: _time_unit(series) for name, series in frame.items() if series.dtype.kind == "M"}
    names = guarded(pa.array(frame.columns.tolist())).to_pylist()
    stream.write("\ufeff".encode())  # Without this mark, Excel takes UTF-8 for a local encoding.
    for place, batch in enumerate(_batches(frame, cancel)):
        table = pa.table([cells(series) for _, series in batch.items()], names=names)
        csv.write_csv(table, stream, csv.WriteOptions(include_header=place == 0))
    return messages.formulas_guarded(n_guarded) if n_guarded else None


def _write_parquet(stream: BinaryIO, frame: pd.DataFrame, cancel: Cancel) -> Fact | None:
    frame.to_parquet(stream, index=False)
    return None


def _write_excel(stream: BinaryIO, frame: pd.DataFrame, cancel: Cancel) -> Fact | None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(frame) > _EXCEL_ROWS:
        raise DataError(messages.too_many_rows(len(frame), _EXCEL_ROWS))
    if frame.shape[1] > _EXCEL_COLUMNS:
        raise DataError(messages.too_many_columns(frame.shape[1], _EXCEL_COLUMNS))
    book = Workbook(stream, {"constant_memory": True, "use_zip64": frame.size > 10**7})
    page, bold = book.add_worksheet(), book.add_format({"bold": True})
    patterns = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss", "us": "yyyy-mm-dd hh:mm:ss.000"}
    styles = {}
    for place, (name, series) in enumerate(frame.items()):
        if series.dtype.kind == "M":
            styles[place] = book.add_format({"num_format": patterns[_time_unit(series)]})
        page.set_column(place, place, min(max(len(str(name)) + 2, 20 if place in styles else 11), 40))
        page.write_string(0, place, name, bold)
    page.freeze_panes(1, 0)
    line = 0
    try:
        for batch in _batches(frame, cancel):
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
            raise error.args[0] from None
    return None
