"""A model with all that it takes to predict another table, and no row of its own table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.labels import labels_of
from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError
from forestviz.importers.provenance import Method, Provenance
from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.table.conventions import Conventions
from forestviz.table.form import Form, with_names
from forestviz.table.formulas.columns import raw_ingredients, with_ingredients
from forestviz.table.formulas.operands import operand_of
from forestviz.table.kinds import as_kind
from forestviz.table.rereading import FirstReading, load_like
from forestviz.table.schema import Column, Kind
from forestviz.table.source import Origin
from forestviz.table.whole_table import WholeTable
from forestviz.text.facts import Fact
from forestviz.text.messages import new_rows as messages

Label = str | bool | int | float


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table, in the form of the training table."""

    name: str
    frame: pd.DataFrame
    values: Array
    notices: tuple[Fact, ...]
    doubts: tuple[Fact, ...]  # Why the predictions may be wrong. The user must see these first.


@dataclass(frozen=True, eq=False)
class StandaloneModel:
    model: Ensemble
    form: Form
    target_form: Form
    reading: FirstReading
    kinds: Mapping[str, Kind]  # In the training table, of the target and of each column that is needed.
    operands: tuple[Column, ...]  # The columns that formulas read, as their parser must know them.
    labels: tuple[Label, ...]  # The classes as the table had them.
    provenance: Provenance

    @classmethod
    def of(cls, run: Run) -> "StandaloneModel":
        dataset = run.dataset
        source, features, target = dataset.source, dataset.schema.names, dataset.task.target
        needed = with_ingredients(source.formulas, [*features, target])
        formulas = [each for name, each in source.formulas.items() if name in needed]
        operands = dict.fromkeys(name for each in formulas for name in each.ingredients)
        return cls(
            run.model,
            source.form(dataset.schema, dataset.training.values),
            source.form_of(target),
            FirstReading(
                source.conventions,
                {name: source.kind_as_read(name) for name in needed},
                raw_ingredients(source.formulas, features),
                source.origin.overrides if source.origin else {},
                source.origin,
            ),
            {name: source.traits[name].kind for name in needed},
            tuple(operand_of(source.frame[name]) for name in operands),
            tuple(labels_of(dataset).tolist()) if dataset.classes else (),
            run.provenance or Provenance(Method.FORESTVIZ, source.name),
        )

    @property
    def target(self) -> str:
        return self.target_form.schema.names[0]

    def read_rows(self, origin: Origin) -> NewRows:
        return self.rows_of(origin.file.name, *self.read(origin))

    def read(self, origin: Origin) -> tuple[pd.DataFrame, tuple[Fact, ...]]:
        """A file's table, read as the training table was, and the reader's notes."""
        loaded = load_like(self.reading, origin)
        return Conventions.of(loaded.decided, loaded.units).attach_to(loaded.frame), loaded.facts

    def rows_of(
        self, name: str, frame: pd.DataFrame, notes: tuple[Fact, ...] = (), whole: WholeTable | None = None
    ) -> NewRows:
        """`name` is empty for a table that has none. The frame may be a piece of a `whole` table."""
        form, target = self.form, self.target
        given = with_names(frame, list(self.kinds)).reset_index(drop=True)
        if absent := form.lacking(given.columns):
            raise DataError(messages.other_table_lacks_columns(name, absent))
        features = form.conform(given, whole)
        frame = features.frame
        notices = [*notes, *features.notices, *self._unseen_notices(features.n_unseen)]
        if not self.target_form.lacking(given.columns):
            targets = self.target_form.conform(given, whole)
            frame[target] = targets.frame[target]
            notices += targets.notices
            # The target does not change the predictions, and a table to predict often leaves it blank.
            notices += targets.doubts if frame[target].notna().any() else []
        for each, own in form.ingredients.items():
            if each in given:
                frame[each] = own.conform(given, whole).frame[each]
        frame.attrs = {}
        for each in (*form.schema.names, target, *form.ingredients):
            if each in frame:
                frame[each] = as_kind(frame[each], self.kinds[each])
        return NewRows(name, frame, features.values, tuple(dict.fromkeys(notices)), tuple(features.doubts))

    def _unseen_notices(self, n_unseen: Array) -> Iterator[Fact]:
        for position in np.flatnonzero(n_unseen):
            column = self.model.schema[position]
            stops = column.is_category and any(tree.stops_rows for tree in self.model.trees)
            yield messages.new_categories(column.name, int(n_unseen[position]), stops)
