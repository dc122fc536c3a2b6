"""What a project holds so that its model can predict without its table."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from forestviz.analysis.rows.standalone import Label, StandaloneModel
from forestviz.importers.provenance import Method, Provenance
from forestviz.storage.project.archive import Folder, require
from forestviz.storage.project.models import ModelEntry, unpack_model
from forestviz.storage.project.tables import FileEntry, unpack_origin
from forestviz.table.conventions import Conventions
from forestviz.table.form import Form
from forestviz.table.formulas.columns import MOST_FORMULAS, Derived, Formula
from forestviz.table.formulas.operands import frame_of
from forestviz.table.kinds import Cell
from forestviz.table.profile import Profile
from forestviz.table.reading import Overrides
from forestviz.table.reading.options import Options
from forestviz.table.rereading import FirstReading
from forestviz.table.schema import Column, Kind, Schema

_STATISTICS = ("blank_shares", "new_shares", "lowest", "highest", "small", "typical", "large")


@dataclass(frozen=True)
class FormEntry:
    n_rows: int
    statistics: dict[str, list[float | None]]  # JSON has null for NaN.
    codes: dict[str, list[float]]
    as_read: tuple[Column, ...]
    replacements: dict[str, list[tuple[Cell, str | None]]]
    formulas: tuple[Formula, ...]
    ingredients: tuple[tuple[Column, "FormEntry"], ...]


@dataclass(frozen=True)
class StandaloneEntry:
    features: FormEntry
    target: tuple[Column, FormEntry]
    conventions: Conventions
    overrides: dict[str, Any]
    required: list[str]
    kinds_as_read: dict[str, Kind]
    kinds: dict[str, Kind]
    operands: tuple[Column, ...]
    labels: tuple[Label, ...]


def pack_standalone(standalone: StandaloneModel) -> StandaloneEntry:
    """It tells nothing of the columns that the model does not need."""
    reading, needed = standalone.reading, standalone.kinds
    overrides: dict[str, Any] = dict(reading.overrides)
    if "kinds" in overrides:
        overrides["kinds"] = {name: kind for name, kind in overrides["kinds"].items() if name in needed}
    units = {name: unit for name, unit in reading.conventions.units.items() if name in needed}
    return StandaloneEntry(
        _pack_form(standalone.form),
        _pack_column(standalone.target_form),
        replace(reading.conventions, units=units),
        overrides,
        reading.required,
        dict(reading.kinds),
        dict(standalone.kinds),
        standalone.operands,
        standalone.labels,
    )


def _pack_column(form: Form) -> tuple[Column, FormEntry]:
    return form.schema[0], _pack_form(form)


def _pack_form(form: Form) -> FormEntry:
    names = set(form.schema.names)
    return FormEntry(
        form.profile.n_rows,
        {name: getattr(form.profile, name).tolist() for name in _STATISTICS},
        dict(form.codes),
        tuple(form.as_read.values()),
        {name: list(pairs.items()) for name, pairs in form.replacements.items() if name in names},
        tuple(each.formula for each in form.formulas.values()),
        tuple(map(_pack_column, form.ingredients.values())),
    )


def unpack_standalone(
    folder: Folder, entry: StandaloneEntry, saved: ModelEntry, name: str, file: FileEntry | None
) -> StandaloneModel:
    """`name` is the project's, and `file` is that of its table."""
    model, operands = unpack_model(folder, saved, Schema(saved.columns)), frame_of(entry.operands)
    form = _unpack_form(model.schema, entry.features, entry.conventions, operands)
    target, target_entry = entry.target
    target_form = _unpack_form(Schema((target,)), target_entry, entry.conventions, operands)
    needed = {*model.schema.names, target.name, *form.ingredients}
    require(needed <= entry.kinds.keys() == entry.kinds_as_read.keys(), "kinds")
    require(len(entry.labels) == len(model.classes), "labels")
    Options(**entry.overrides)  # Raises if they are not the reader's.
    origin = None if file is None else unpack_origin(file)
    overrides = origin.overrides if origin else cast(Overrides, entry.overrides)
    reading = FirstReading(entry.conventions, entry.kinds_as_read, entry.required, overrides, origin)
    provenance = saved.provenance or Provenance(Method.FORESTVIZ, name)
    return StandaloneModel(
        replace(model, decision=saved.decision),
        form,
        target_form,
        reading,
        entry.kinds,
        entry.operands,
        entry.labels,
        provenance,
    )


def _unpack_form(schema: Schema, entry: FormEntry, conventions: Conventions, operands: pd.DataFrame) -> Form:
    statistics = [np.array(entry.statistics[name], np.float64) for name in _STATISTICS]
    require([len(each) == len(schema) for each in statistics], "statistics")
    require(len(entry.formulas) <= MOST_FORMULAS, "formulas")
    return Form(
        Profile(schema, entry.n_rows, *statistics),
        conventions,
        entry.codes,
        {column.name: column for column in entry.as_read},
        {name: dict(pairs) for name, pairs in entry.replacements.items()},
        formulas={each.name: Derived.of(each, operands) for each in entry.formulas},
        ingredients={
            column.name: _unpack_form(Schema((column,)), own, conventions, operands)
            for column, own in entry.ingredients
        },
    )
