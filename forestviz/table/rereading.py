"""Read another file as the training table was read, wherever that file leaves a choice."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations
from typing import Any

from forestviz.table.conventions import Conventions
from forestviz.table.form import with_names
from forestviz.table.reading import ImportProblem, Loaded, Overrides, load_table
from forestviz.table.schema import Kind, kind_of
from forestviz.table.source import Origin

Load = Callable[[Overrides], Loaded]


@dataclass(frozen=True, eq=False)
class FirstReading:
    """How the training table was read."""

    conventions: Conventions
    kinds: Mapping[str, Kind]  # As read, of the target and of each column that the model needs.
    required: list[str]  # The columns of the file that the features come from.
    overrides: Overrides
    origin: Origin | None = None


def load_like(first: FirstReading, origin: Origin, load: Load | None = None) -> Loaded:
    """The overrides of `origin` are the user's, and always hold. `load` is another way to read its file."""
    load = load or (lambda overrides: load_table(origin.file, **overrides))
    with_marks = partial(_with_marks, load, first.conventions, first.kinds)
    as_first = first.overrides | origin.overrides
    if first.origin is not None and first.origin == origin.stamped()._replace(overrides=first.overrides):
        return with_marks(as_first)
    own = _attempt(partial(with_marks, origin.overrides))
    # Lines to skip or a sheet's name are about one file, but a file that fails alone may be laid out alike.
    if first.overrides and not _has(own, first.required):
        alike = _attempt(partial(with_marks, as_first))
        own = alike if _has(alike, first.required) else own
    if isinstance(own, ImportProblem):
        raise own
    return own


def _attempt(load: Callable[[], Loaded]) -> Loaded | ImportProblem:
    try:
        return load()
    except ImportProblem as problem:
        return problem


def _has(outcome: Loaded | ImportProblem, names: list[str]) -> bool:
    return isinstance(outcome, Loaded) and set(names) <= set(with_names(outcome.frame, names))


def _with_marks(load: Load, conventions: Conventions, kinds: Mapping[str, Kind], given: Overrides) -> Loaded:
    """The training table's decimal mark and order of dates hold unless the file's values show others."""
    own = _attempt(partial(_load, load, {**given}, conventions, kinds))
    marks = [
        (choice, value)
        for choice, value in _marks(conventions, own.decided.get("separator")).items()
        if choice not in given
        and (isinstance(own, ImportProblem) or own.decided.get(choice) not in (None, value))
    ]
    for some in chain(combinations(marks, 2), combinations(marks, 1)):
        other = _attempt(partial(_load, load, {**dict(some), **given}, conventions, kinds))
        if isinstance(other, Loaded) and not _spoils_columns(other, own, kinds):
            return other
    if isinstance(own, ImportProblem):
        raise own
    return own


def _marks(conventions: Conventions, separator: str | None) -> dict[str, Any]:
    marks: dict[str, Any] = {"day_first": conventions.day_first}
    # Commas between the cells speak for a decimal point, and a point is often only the reader's default.
    if separator == conventions.separator or (conventions.decimal == "," and separator != ","):
        marks["decimal"] = conventions.decimal
    return {choice: value for choice, value in marks.items() if value is not None}


def _load(load: Load, given: dict[str, Any], conventions: Conventions, kinds: Mapping[str, Kind]) -> Loaded:
    # Text that only looks like numbers here, as 7 does without a 007 beside it, must keep its spelling.
    texts = {name: Kind.CATEGORY.value for name, kind in kinds.items() if kind.has_levels}
    overrides: Any = {**inherited_overrides(conventions), **given}
    overrides["kinds"] = {**overrides.get("kinds", {}), **texts}
    try:
        return load(overrides)
    except ImportProblem as problem:
        # The file lacks some of those columns, as it may lack the target.
        fewer = [
            fix
            for _, fix in problem.fixes
            if "kinds" in fix and fix["kinds"].keys() < overrides["kinds"].keys()
        ]
        if not fewer:
            raise
        return load(overrides | fewer[0])


def inherited_overrides(conventions: Conventions) -> Overrides:
    """What counted as missing in training must count as missing again."""
    return {} if conventions.missing is None else {"missing": list(conventions.missing)}


def _spoils_columns(loaded: Loaded, own: Loaded | ImportProblem, kinds: Mapping[str, Kind]) -> bool:
    """Under a wrong mark, numbers or dates turn into text."""
    if isinstance(own, Loaded):
        return not _text_columns(loaded) <= _text_columns(own)
    return any(not kinds[name].has_levels for name in _text_columns(loaded) & kinds.keys())


def _text_columns(loaded: Loaded) -> set[str]:
    return {str(name) for name, series in loaded.frame.items() if kind_of(series).has_levels}
