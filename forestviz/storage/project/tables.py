"""The table in a project: an array for each column."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import pandas as pd

from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.storage.project.facts import FactEntry, pack_fact, unpack_fact
from forestviz.table.conventions import Conventions
from forestviz.table.formulas.columns import MOST_FORMULAS, Derived, Formula, Formulas
from forestviz.table.generators import Generated
from forestviz.table.kinds import Cell, categories
from forestviz.table.reading import Overrides
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.options import Options
from forestviz.table.schema import Column, Kind, kind_of
from forestviz.table.source import Origin, Source

_ENCODED = (Kind.TIME, Kind.MONTH)  # NumPy has no type for these, so they are kept as a model reads them.
_ARRAY_KINDS = {Kind.NUMBER: "iuf", Kind.DATE: "M", Kind.CATEGORY: "i", Kind.ORDERED: "i"}
_ARRAY_KINDS |= dict.fromkeys(_ENCODED, "f")


@dataclass(frozen=True)
class FileEntry:
    path: str
    overrides: dict[str, Any]
    stamp: tuple[int, int] | None


@dataclass(frozen=True)
class TableEntry:
    name: str
    n_rows: int
    columns: tuple[Column, ...]
    as_read: tuple[Column, ...] = ()
    notes: tuple[FactEntry, ...] = ()
    file: FileEntry | None = None
    generated: Generated | None = None
    replacements: dict[str, list[tuple[Cell, str | None]]] = field(default_factory=dict)
    conventions: Conventions | None = None  # Earlier formats have only the file's overrides.
    formulas: tuple[Formula, ...] = ()  # Of the last columns, whose values are saved too.


def pack_table(source: Source, arrays: Pieces) -> TableEntry:
    def pack(folder: str, columns: Any) -> tuple[Column, ...]:
        packed = []
        for place, (name, series) in enumerate(columns.items()):
            is_text = (kind := kind_of(series)).has_levels
            if kind in _ENCODED:
                values = Column(name, kind).encode(series)
            else:
                values = (series.cat.codes if is_text else series).to_numpy()
            arrays[f"{folder}/{place}"] = [values]
            packed.append(Column(name, kind, tuple(series.cat.categories.tolist()) if is_text else ()))
        return tuple(packed)

    origin, file = source.origin, None
    if origin is not None and isinstance(origin.file, Path):
        file = FileEntry(str(origin.file), dict(origin.overrides), origin.stamp)
    columns, as_read = pack("table", source.frame), pack("as_read", source.as_read)
    replacements = {name: list(pairs.items()) for name, pairs in source.replacements.items()}
    return TableEntry(
        source.name,
        len(source.frame),
        columns,
        as_read,
        tuple(map(pack_fact, source.notes)),
        file,
        source.generated,
        replacements,
        source.conventions,
        tuple(source.written_formulas),
    )


def unpack_table(folder: Folder, entry: TableEntry) -> Source:
    def unpack(part: str, columns: tuple[Column, ...]) -> dict[str, pd.Series]:
        unpacked = {}
        for place, column in enumerate(columns):
            values = folder.read(f"{part}/{place}", _ARRAY_KINDS[column.kind], (entry.n_rows,))
            if column.kind in _ENCODED:
                values = column.decode(values)
            is_ordered = column.kind is Kind.ORDERED
            cells = categories(values, column.categories, is_ordered) if column.has_levels else values
            unpacked[column.name] = pd.Series(cells, name=column.name, copy=False)
        return unpacked

    check_size(rows=entry.n_rows, columns=len(entry.columns))
    origin = None if entry.file is None else unpack_origin(entry.file)
    frame = pd.DataFrame(unpack("table", entry.columns), copy=len(entry.columns) > 50)
    notes = tuple(map(unpack_fact, entry.notes))
    source = Source.of(entry.name, frame, notes, origin, keep_order=True)
    as_read = unpack("as_read", entry.as_read)
    return replace(
        source,
        generated=entry.generated,
        conventions=entry.conventions or source.conventions,
        as_read={name: as_read[name] for name in source.traits if name in as_read},
        replacements={name: dict(pairs) for name, pairs in entry.replacements.items()},
        formulas=_formulas(entry.formulas, source),
    )


def unpack_origin(file: FileEntry) -> Origin:
    Options(**file.overrides)  # Raises if they are not the reader's.
    return Origin(Path(file.path), cast(Overrides, file.overrides), file.stamp)


def _formulas(saved: tuple[Formula, ...], source: Source) -> Formulas:
    """The saved values are kept, since another machine may round a logarithm in another way."""
    n_raw, formulas = len(source.traits) - len(saved), {}
    require(n_raw >= 2 and [each.name for each in saved] == list(source.traits)[n_raw:], "formulas")
    require(len(saved) <= MOST_FORMULAS, "formulas")
    for place, formula in enumerate(saved, n_raw):
        derived = formulas[formula.name] = Derived.of(formula, source.frame.iloc[:, :place])
        kind = formula.kind or kind_of(derived.column(source.frame.iloc[:1]))
        require(kind is source.traits[formula.name].kind, "formulas")
        require(formula.levels is None or kind is Kind.ORDERED, "formulas")
    return formulas
