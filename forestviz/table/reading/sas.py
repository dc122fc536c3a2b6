"""What a SAS format says about a column: that it holds dates, or which labels of a catalog it has."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from forestviz.errors import DataError
from forestviz.table.reading.contents import unpacked
from forestviz.table.reading.problems import ReadingLog
from forestviz.text.messages.reading import catalog_unreadable, catalog_used

ValueLabels = dict[str, dict[Any, str]]  # By column, from a code to its label.
READ_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError)

# pyreadstat converts only the commonest of these.
_DATE_FORMAT = re.compile(
    r"(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|[BE]8601DA|NLDATE[A-Z]*|DATE|DAY|DOWNAME|JULDAY|JULIAN"
    r"|MINGUO|MONNAME|MONTH|MONYY|NENGO|QTRR?|WEEKDAT[EX]|WEEKDAY|WEEK[UVW]|WORDDAT[EX]|YEAR|YYMON"
)
_DAYS_FROM_1960_TO_1970 = 3653
_MOST_DAYS = 3_000_000  # SAS's dates end before this, in the year 9999.


def with_dates(cells: pa.ChunkedArray, sas_format: str | None) -> pa.ChunkedArray:
    """A number with a date format is a count of days since 1960."""
    if cells.type != pa.float64() or not _DATE_FORMAT.fullmatch(_format_name(sas_format or "")):
        return cells
    if pc.any(pc.greater(pc.abs(cells), _MOST_DAYS)).as_py():
        return cells
    days = pc.subtract(pc.floor(cells), _DAYS_FROM_1960_TO_1970)
    return days.cast(pa.int32()).cast(pa.date32()).cast(pa.timestamp("us"))


def catalog_labels(path: Path, formats: Mapping[str, str], log: ReadingLog) -> ValueLabels:
    """The labels in a catalog beside the table's file. `formats` is by column."""
    own = path.with_name(Path(path.name.removesuffix(".gz")).stem + ".sas7bcat")
    catalog = next(filter(Path.is_file, (own, path.with_name("formats.sas7bcat"))), None)
    if catalog is None or not formats:
        return {}
    try:
        _, about = pyreadstat.read_sas7bcat(io.BytesIO(unpacked(catalog)), output_format="dict")
    except (DataError, *READ_ERRORS):
        log.notes.append(catalog_unreadable(catalog.name))
        return {}
    by_format = {_format_name(name): labels for name, labels in about.value_labels.items()}
    names = {column: _format_name(sas_format) for column, sas_format in formats.items()}
    labels = {column: by_format[name] for column, name in names.items() if name in by_format}
    if labels:
        log.notes.append(catalog_used(catalog.name))
    return labels


def _format_name(sas_format: str) -> str:
    """Without the width, as in MONNAME3."""
    return sas_format.rstrip("0123456789.").upper()
