"""The choice of a reader, by what a file starts with."""

import os
import re
from dataclasses import replace
from gzip import GzipFile
from pathlib import Path

from forestviz.table.reading.contents import Pasted, as_utf8, decoded, encoding_of, opened, unpacked
from forestviz.table.reading.delimited import read_delimited
from forestviz.table.reading.delimited_pieces import DelimitedFile, text_blocks
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.records import Bytes
from forestviz.table.reading.survey import Survey

_SIGNATURE_BYTES = 64
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # A zip archive, or the container of .xls.
_PARQUET = b"PAR1\x15"
_STATISTICAL = {
    "sav": re.compile(rb"\$FL[23]"),
    "dta": re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "sas7bdat": re.compile(rb"\0{12}\xc2\xea\x81\x60"),
    "xport": re.compile(rb"HEADER RECORD\*{7}LIB"),
}
_ARFF = re.compile(rb"(?>(?:\s++|%[^\r\n]*+)*)@relation\s", re.IGNORECASE)
_ONE_COLUMN = re.compile(rb"[^\t,;|\r\n]*+[-\d.,\r\n]*+")  # A name, then numbers whose commas are their own.


def read_grid(source: Path | Pasted, options: Options, log: ReadingLog) -> Grid:
    """The readers of other formats are imported late, so that a CSV file never waits for their libraries."""
    data: Bytes
    if isinstance(source, Pasted):
        data = as_utf8(source.text)
        if not options.separator and re.match(rb"\D", data) and _ONE_COLUMN.fullmatch(data):
            options = replace(options, separator="\t")
    else:
        data = unpacked(source)
        if data[:4] in _WORKBOOK:
            from forestviz.table.reading.workbook import read_workbook

            return read_workbook(data[:], source.name, options, log)
        if data[:5] == _PARQUET or data[:4] == data[-4:] == _PARQUET[:4]:
            from forestviz.table.reading.parquet import read_parquet

            return read_parquet(data[:], source.name, log)
        if form := next((form for form, start in _STATISTICAL.items() if start.match(data)), None):
            from forestviz.table.reading.statistical import read_statistical

            return read_statistical(data[:], form, source, log)
        data = decoded(data, source.name, options.encoding, log)
    if _ARFF.match(data):
        from forestviz.table.reading.weka import read_arff

        return read_arff(str(data, "utf-8"), log)
    return read_delimited(data, options, log)


def survey_file(path: Path, options: Options, log: ReadingLog) -> Survey:
    """Delimited text and Parquet are never in memory whole, unless they come through a pipe."""
    if not os.path.isfile(path):  # noqa: PTH113 - Path's method raises if the file is out of reach.
        return Survey.of_grid(read_grid(path, options, log))
    with opened(path) as stream:
        start, is_packed = stream.read(_SIGNATURE_BYTES), isinstance(stream, GzipFile)
    survey = None
    if start[:4] == _PARQUET[:4]:
        from forestviz.table.reading.parquet import survey_parquet

        survey = survey_parquet(path, log) if start[:5] == _PARQUET and not is_packed else None
    elif start[:4] not in _WORKBOOK and not any(form.match(start) for form in _STATISTICAL.values()):
        encoding = encoding_of(path, options.encoding, log)
        if not _ARFF.match(next(text_blocks(path, encoding, not options.encoding), b"")):
            survey = DelimitedFile(path, encoding, options, log).survey()
    return survey or Survey.of_grid(read_grid(path, options, log))
