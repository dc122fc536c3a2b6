"""A file of SPSS, Stata or SAS as a grid."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from forestviz.errors import DataError
from forestviz.table.reading.contents import as_utf8
from forestviz.table.reading.grid import Grid, declared_grid
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.numbers import narrowed
from forestviz.table.reading.parquet import plain_cells
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.sas import READ_ERRORS, catalog_labels, with_dates
from forestviz.table.schema import Kind, spell
from forestviz.text.messages.cells import codes_kept_for_lack_of_labels
from forestviz.text.messages.reading import damaged

_PROGRAMS = {"sav": "spss", "dta": "stata", "sas7bdat": "sas", "xport": "sas"}


def read_statistical(data: bytes, form: str, path: Path, log: ReadingLog) -> Grid:
    """`form` is pyreadstat's name for the format. The library reads declared missing codes as missing."""
    read = getattr(pyreadstat, f"read_{form}")
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
        n_rows, width = about.number_rows or 0, about.number_columns
        check_size(rows=n_rows, columns=width, unpacked=8 * n_rows * width)
        table, about = read(io.BytesIO(data), output_format="dict")
    except READ_ERRORS:
        raise DataError(damaged(path.name, _PROGRAMS[form])) from None
    is_sas = _PROGRAMS[form] == "sas"
    value_labels = about.variable_value_labels
    if is_sas:
        value_labels = catalog_labels(path, about.variable_to_label, log)
    columns: list[tuple[str, pa.Array, Kind | None]] = []
    orders = []
    for title, values in table.items():
        cells = plain_cells(pa.chunked_array([pa.array(values, from_pandas=True)]), title, log)
        if is_sas and title not in value_labels:
            cells = with_dates(cells, about.original_variable_types.get(title))
        labels = _distinct_labels(value_labels.get(title, {}))
        codes = cells.to_pylist() if labels else []
        present = sorted(set(codes) - {None, ""})
        if present and all(code in labels for code in present):
            is_ordinal = about.variable_measure.get(title) == "ordinal"
            kind = Kind.ORDERED if is_ordinal else Kind.CATEGORY
            columns.append((title, pa.array(map(labels.get, codes), pa.string()), kind))
        else:
            if any(code in labels for code in present):
                log.note_column(codes_kept_for_lack_of_labels(), title)
            columns.append((title, narrowed(cells) if cells.type == pa.float64() else cells, None))
        orders.append([labels[code] for code in present if code in labels])
    grid = declared_grid(columns, log)
    return replace(grid, orders=dict(zip(grid.columns, orders, strict=True)))


def _distinct_labels(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Two codes that share a label stay two values."""
    texts = {code: as_utf8(label).decode().strip() or spell(code) for code, label in labels.items()}
    uses = Counter(texts.values())
    return {code: text if uses[text] == 1 else f"{text} ({spell(code)})" for code, text in texts.items()}
