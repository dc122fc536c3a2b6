"""A loaded table, and what to ask of it by default."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from forestviz.errors import DataError
from forestviz.table.conventions import Conventions
from forestviz.table.form import Form
from forestviz.table.formulas.columns import Derived, Formula, Formulas, relatives_of, with_ingredients
from forestviz.table.frames import text_labels
from forestviz.table.generators import Generated
from forestviz.table.kinds import Replacements, as_kind, in_usual_order, plain, replace_values
from forestviz.table.profile import Floats
from forestviz.table.reading import Loaded, Overrides, Pasted
from forestviz.table.roles import MOST_WINDOW_CLASSES, Task, Trait
from forestviz.table.schema import Column, Kind, Schema, is_plain_number, kind_of
from forestviz.table.spellings import variant_spellings
from forestviz.table.targets import likely_target
from forestviz.text.facts import Fact
from forestviz.text.messages.columns import no_such_target, table_too_small
from forestviz.text.messages.formulas import name_is_taken

_FEW_ROWS = 50  # A smaller table has no rows to spare for testing.
_MOST_SPELLINGS = 5 * MOST_WINDOW_CLASSES


class Origin(NamedTuple):
    """Where a table was read from, and how."""

    file: Path | Pasted
    overrides: Overrides
    stamp: tuple[int, int] | None = None  # The file's size and time of change when it was read.

    def stamped(self) -> "Origin":
        with suppress(OSError):
            if isinstance(self.file, Path):
                file = self.file.expanduser().absolute()
                return Origin(file, self.overrides, (file.stat().st_size, file.stat().st_mtime_ns))
        return self._replace(stamp=None)

    @property
    def is_unchanged(self) -> bool:
        return self.stamp is not None and self.stamp == self.stamped().stamp


@dataclass(frozen=True, eq=False)
class Source:
    """A loaded table, with its columns in their plain forms."""

    name: str
    frame: pd.DataFrame
    traits: dict[str, Trait]
    notes: tuple[Fact, ...] = ()
    origin: Origin | None = None  # None for a DataFrame.
    conventions: Conventions = field(default_factory=Conventions)
    # The columns whose kind or values have been changed.
    as_read: Mapping[str, pd.Series] = field(default_factory=dict)
    # By column, of its values as read. An empty entry records that the user took them back.
    replacements: Mapping[str, Replacements] = field(default_factory=dict)
    generated: Generated | None = None
    family: object = field(default_factory=object)  # Shared by every revision of one table.
    formulas: Formulas = field(default_factory=dict)  # Their columns are the last ones of the frame.

    @classmethod
    def made(cls, generated: Generated) -> "Source":
        return replace(cls.of(generated.usual.title, generated.frame()), generated=generated)

    @classmethod
    def read(cls, loaded: Loaded, origin: Origin) -> "Source":
        source = cls.of(origin.file.name, loaded.frame, loaded.facts, origin)
        return replace(source, conventions=Conventions.of(origin.overrides | loaded.decided, loaded.units))

    @classmethod
    def of(
        cls,
        name: str,
        frame: pd.DataFrame,
        notes: tuple[Fact, ...] = (),
        origin: Origin | None = None,
        keep_order: bool = False,
    ) -> "Source":
        """`keep_order` is for a table that was loaded before, since trees refer to its levels by position."""
        frame = frame.set_axis(text_labels(frame), axis="columns").reset_index(drop=True)
        conventions = Conventions.attached_to(frame) or Conventions.of(origin.overrides if origin else {}, {})
        frame.attrs = {}
        if frame.shape[1] < 2 or frame.empty:
            raise DataError(table_too_small(name))
        is_number = [is_plain_number(dtype) for dtype in frame.dtypes]
        for label in frame.columns[~np.array(is_number)]:
            series = frame[label]
            made_plain = plain(series) if keep_order else in_usual_order(plain(series))
            if made_plain is not series:
                frame[label] = made_plain
        traits = {str(label): Trait.of(series) for label, series in frame.items()}
        return cls(name, frame, traits, notes, origin, conventions)

    def kind_as_read(self, name: str) -> Kind:
        return kind_of(self.as_read[name]) if name in self.as_read else self.traits[name].kind

    def with_kind(self, name: str, kind: Kind, levels: Sequence[str] | None = None) -> "Source":
        """`levels` is the order of an ordered column."""
        if name not in self.formulas:
            return self._revised({name: self._converted(name, kind, levels)})
        formula = replace(
            self.formulas[name].formula, kind=kind, levels=None if levels is None else tuple(levels)
        )
        return self.with_formulas(formula if each.name == name else each for each in self.written_formulas)

    @property
    def written_formulas(self) -> list[Formula]:
        return [derived.formula for derived in self.formulas.values()]

    def with_formulas(self, wanted: Iterable[Formula], revised: Iterable[str] = ()) -> "Source":
        """In place of those that it had. One is worked out if it is new, or made from a `revised` column."""
        frame, formulas, changed = self.frame.drop(columns=list(self.formulas)), {}, set(revised)
        traits = {name: trait for name, trait in self.traits.items() if name not in self.formulas}
        for formula in wanted:
            name, known = formula.name, self.formulas.get(formula.name)
            if name in traits:
                raise DataError(name_is_taken(name))
            derived = formulas[name] = Derived.of(formula, frame)
            if derived == known and changed.isdisjoint(derived.ingredients):
                series, traits[name] = self.frame[name], self.traits[name]
            else:
                series = derived.column(frame)
                traits[name] = Trait.of(series)
                changed.add(name)
            frame = pd.concat([frame, series], axis="columns")
        return replace(self, frame=frame, traits=traits, formulas=formulas)

    def with_replacements(self, changes: Mapping[str, Replacements]) -> "Source":
        """By column, in place of those that it had."""
        source = replace(self, replacements={**self.replacements, **changes})
        return source._revised({name: source._converted(name, self.traits[name].kind) for name in changes})

    def with_missing(self, number: float, names: list[str]) -> "Source":
        """That number counts as missing in those columns, even in one that was read as text."""
        changes = {}
        for name in names:
            cells = self._original(name)[self.frame[name] == number].unique().tolist()
            changes[name] = {**self.replacements.get(name, {}), **dict.fromkeys(cells)}
        return self.with_replacements(changes)

    def with_classes_merged(self, target: str) -> "Source":
        """One spelling for each class, unless the user has already decided on that column."""
        variants = {} if target in self.replacements else self.variants(target)
        return self.with_replacements({target: variants}) if variants else self

    def variants(self, name: str) -> Replacements:
        """What would merge the spellings of each class in that column."""
        trait = self.traits[name]
        is_text = trait.kind is self.kind_as_read(name) is Kind.CATEGORY
        if not is_text or name in self.formulas or trait.n_distinct > _MOST_SPELLINGS:
            return {}
        return dict(variant_spellings(self.frame[name]).items())

    def form(self, schema: Schema, values: Floats) -> Form:
        """For a model of those columns, which learned from those encoded rows of this table."""
        # The levels are those of the whole table, so that its own rows are never respelled.
        as_read = {
            column.name: Column.of(self._original(column.name))
            for column in schema
            if column.has_levels or column.name in self.as_read
        }
        form = Form.of(schema, values, self.conventions, as_read, self.replacements)
        needed = with_ingredients(self.formulas, schema.names)
        if not (formulas := {name: each for name, each in self.formulas.items() if name in needed}):
            return form
        raw = {name for each in formulas.values() for name in each.ingredients} - formulas.keys()
        return replace(form, formulas=formulas, ingredients={name: self.form_of(name) for name in raw})

    def form_of(self, name: str) -> Form:
        schema = Schema.of(self.frame[[name]])
        return self.form(schema, schema.encode(self.frame))

    def _converted(self, name: str, kind: Kind, levels: Sequence[str] | None = None) -> pd.Series:
        """Each change starts from the column as it was read, so changing back loses nothing."""
        return as_kind(replace_values(self._original(name), self.replacements.get(name, {})), kind, levels)

    def _original(self, name: str) -> pd.Series:
        return self.as_read.get(name, self.frame[name])

    def _revised(self, columns: dict[str, pd.Series]) -> "Source":
        frame, traits, as_read = self.frame.copy(deep=False), dict(self.traits), dict(self.as_read)
        for name, series in columns.items():
            original = as_read.setdefault(name, self.frame[name])
            frame[name] = series
            traits[name] = Trait.of(frame[name])
            if _is_same(series, original):
                del as_read[name]
        source = replace(self, frame=frame, traits=traits, as_read=as_read)
        return source.with_formulas(self.written_formulas, columns) if self.formulas else source

    def holding_out(self, task: Task, held_by: str | None, highest: bool = False) -> Task:
        """A tree learns nothing about values beyond all that it saw, so such a column is not a feature."""
        ignored = task.ignored
        if task.held_by is not None and task.holds_in_order(self.traits[task.held_by].kind):
            ignored -= {task.held_by} - relatives_of(self.formulas, task.target)
        task = replace(task, held_by=held_by, highest=highest and held_by is not None)
        if held_by is not None and task.holds_in_order(self.traits[held_by].kind):
            has_others = self.traits.keys() - ignored - {held_by, task.target, task.weight}
            ignored |= {held_by} if has_others else set()
        return replace(task, ignored=ignored)

    def usual_task(self, target: str | None = None) -> Task:
        if target is None:
            target = likely_target(self.traits, len(self.frame))
        if target not in self.traits:
            raise DataError(no_such_target(self.name, target, list(self.traits)))
        flaws = {name: trait.flaw for name, trait in self.traits.items() if name != target}
        ignored = {name for name, flaw in flaws.items() if flaw}
        # With nothing else to go on, a column that counts rows is meant to be used.
        if len(ignored) == len(flaws):
            ignored = {
                name for name in ignored if flaws[name] != "identifier" or not self.traits[name].is_whole
            }
        task = Task(target, self.traits[target].is_classes, frozenset(ignored), self._usual_held_out)
        return self.without_relatives(task, set())

    def without_relatives(self, task: Task, before: set[str]) -> Task:
        """Untick what formulas tie to the target now but not `before`, unless nothing else is left."""
        relatives = relatives_of(self.formulas, task.target)
        freed = {name for name in (before - relatives) & self.traits.keys() if not self.traits[name].flaw}
        if task.held_by is not None and task.holds_in_order(self.traits[task.held_by].kind):
            freed -= {task.held_by}
        ignored = task.ignored - freed
        has_others = self.traits.keys() - ignored - relatives - {task.target, task.weight}
        return replace(task, ignored=ignored | (relatives - before) if has_others else ignored)

    def task_for_new_model(self, task: Task) -> Task:
        """Without the signature of a model that was fitted elsewhere. Test rows that were given stay."""
        if task.signature is None or task.test_rows:
            return replace(task, signature=None)
        return replace(task, signature=None, test_rows=None, held_out=self._usual_held_out)

    @property
    def _usual_held_out(self) -> float:
        return 0.25 if len(self.frame) >= _FEW_ROWS else 0.0


def _is_same(one: pd.Series, other: pd.Series) -> bool:
    return Column.of(one) == Column.of(other) and one.equals(other)
