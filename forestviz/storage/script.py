"""A Python script that makes the window's model again. Users' text enters it only through `repr`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import feature_names
from forestviz.analysis.fit.recipe import Recipe
from forestviz.errors import DataError
from forestviz.learn.directions import for_labels
from forestviz.learn.learner import LEARNERS
from forestviz.learn.settings import Settings
from forestviz.storage.atomic import write_bytes
from forestviz.storage.project import SUFFIX, Project, save_project
from forestviz.table.formulas.columns import Formula
from forestviz.table.ordering import usual_order
from forestviz.table.schema import Kind, kind_of, spell
from forestviz.table.source import Source
from forestviz.text.messages.projects import table_too_large_for_script

_FEW_CELLS, _MOST_CELLS = 150, 50_000  # Of a table within the script.


def needs_table_file(source: Source) -> bool:
    """Whether a script could not read the table from where it came from, and would be long with it inside."""
    return not _is_in_its_file(source) and source.frame.size > _FEW_CELLS


def can_carry(source: Source) -> bool:
    return len(source.frame) * (len(source.traits) - len(source.formulas)) <= _MOST_CELLS


def save_script(path: Path, recipe: Recipe, threshold: Mapping[Any, float] | None) -> Path:
    """With its table beside it, as a project, which keeps every value and kind. Returns that file."""
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (path.absolute().with_name(f"{path.stem}-table{ending}{SUFFIX}") for ending in endings)
    table = next(name for name in names if not name.exists())  # The user was not asked about replacing one.
    save_project(table, Project(recipe))
    try:
        write_bytes(path, write_script(recipe, table, threshold, is_beside=True).encode())
    except DataError:
        table.unlink()
        raise
    return table


def write_script(
    recipe: Recipe,
    project: Path | None,
    threshold: Mapping[Any, float] | None = None,
    is_beside: bool = False,
) -> str:
    """`project` is a saved file that holds the recipe's table, if there is one. `threshold` is by class.

    With `is_beside`, the script looks for the project in its own folder, so the two can be moved together.
    """
    source, task, settings = recipe
    columns = feature_names(source, task)
    train_test = [repr(task.target), f"classify={task.classify}", f"held_out={task.held_out!r}"]
    if task.weight is not None:
        train_test.append(f"weight={task.weight!r}")
    if task.held_by is not None:
        train_test.append(f"held_by={task.held_by!r}")
    if task.highest:
        train_test.append("highest=True")
    if task.test_rows is not None:
        train_test.append(_rows_argument("test_rows", task.test_rows))
    if task.left_out:
        train_test.append(_rows_argument("left_out", task.left_out))
    weights = "" if task.weight is None else f", sample_weight={{0}}[{task.weight!r}]"
    reading, target = _reading(source, project, is_beside), f"[{task.target!r}]"
    lines = [
        *(["from pathlib import Path", ""] if is_beside else []),
        *_imports(settings, needs_pandas=reading[0].startswith("table = pd.")),
        *reading,
        *map(_formula_line, source.written_formulas),
        _call("training, test = fv.split_table(", ["table", *train_test], ")"),
        _call("columns = [", list(map(repr, columns)), "]"),
    ]
    if (
        task.classify
        and source.traits[task.target].kind is Kind.NUMBER
        and not source.traits[task.target].is_whole
    ):
        lines += [
            "\n# An estimator's classes cannot be fractions, so they are numbered in order.",
            f"classes = sorted(set(training{target}))",
            *(f"{rows}{target} = {rows}{target}.map(classes.index)" for rows in ("training", "test")),
        ]
        numbers = sorted(source.frame[task.target].dropna().unique())
        places = {spell(number): place for place, number in enumerate(numbers)}
        threshold = {places[name]: each for name, each in (threshold or {}).items()}
    if task.classify and settings.monotonic_cst:
        labels = source.frame[task.target].dropna().unique().tolist()
        constraints = for_labels(settings.monotonic_cst, list(map(spell, labels)), labels)
        settings = replace(settings, monotonic_cst=constraints)
    scored = "test" if task.held_out else "training"
    return "\n".join(
        [
            *lines,
            "",
            _estimator(settings, threshold),
            f"model.fit(training[columns], training{target}{weights.replace('{0}', 'training', 1)})",
            "predictions = model.predict(table[columns])",
            f'print("{"Accuracy" if task.classify else "R²"} on {scored} rows:", '
            f"model.score({scored}[columns], {scored}{target}{weights.replace('{0}', scored, 1)}))\n",
        ]
    )


def _imports(settings: Settings, needs_pandas: bool) -> list[str]:
    lines = ["import pandas as pd", ""] if needs_pandas else []
    lines.append("import forestviz as fv")
    if not (settings.traits.estimator or settings.traits.special_case_of):
        lines.append(f"import {LEARNERS[settings.learner].__module__}  # It registers the learner.")
        lines.append("from forestviz.estimators import estimator_class")
    return [*lines, ""]


def _is_in_its_file(source: Source) -> bool:
    return source.origin is not None and source.origin.is_unchanged


def _rows_argument(name: str, rows: Sequence[int]) -> str:
    if len(rows) > 2 and list(rows) == list(range(rows[0], rows[-1] + 1)):
        return f"{name}=list(range({rows[0]}, {rows[-1] + 1}))"
    return _call(f"{name}=[", list(map(str, rows)), "]", indent="    ")


def _reading(source: Source, project: Path | None, is_beside: bool) -> list[str]:
    frame = source.frame.drop(columns=list(source.formulas))
    if (origin := source.origin) is not None and origin.is_unchanged:
        options = [f"{name}={value!r}" for name, value in origin.overrides.items()]
        changes = [line for name in frame.columns for line in _changes(source, name)]
        return [_call("table = fv.read_table(", [repr(str(origin.file)), *options], ")"), *changes]
    if project is not None:
        file = f"Path(__file__).with_name({project.name!r})" if is_beside else repr(str(project))
        return [f"table = fv.open_project({file}).table"]
    if not can_carry(source):
        raise DataError(table_too_large_for_script())
    columns = "".join(f"    {name!r}: {_literal(series)},\n" for name, series in frame.items())
    return [f"table = pd.DataFrame({{\n{columns}}})"]


def _changes(source: Source, name: str) -> Iterator[str]:
    """The lines that turn a column of the file into the window's."""
    kind, column = source.traits[name].kind, f"table[{name!r}]"
    levels = source.frame[name].cat.categories.tolist() if kind.has_levels else []
    if name in source.as_read:
        if replacements := source.replacements.get(name):
            pairs = [f"{old!r}: {new!r}" for old, new in replacements.items()]
            yield _call(f"{column} = {column}.astype(object).replace({{", pairs, "})")
        if kind is Kind.ORDERED:
            yield _call(f"{column} = fv.as_kind({column}, 'ordered', [", list(map(repr, levels)), "])")
        else:
            yield f"{column} = fv.as_kind({column}, {kind.value!r})"
    if kind is Kind.CATEGORY and levels != usual_order(levels):
        yield f"{column} = {column}.astype('str').astype('category')  # From A to Z, as in the project."


def _formula_line(formula: Formula) -> str:
    column = f"fv.formula(table, {formula.text!r})"
    if formula.kind is not None:
        levels = "" if formula.levels is None else f", {list(formula.levels)!r}"
        column = f"fv.as_kind({column}, {formula.kind.value!r}{levels})"
    return f"table[{formula.name!r}] = {column}"


def _literal(series: pd.Series) -> str:
    kind = kind_of(series)
    cells = [None if pd.isna(cell) else str(cell) if kind.is_temporal else cell for cell in series.tolist()]
    texts = [f"float('{cell}')" if cell in (np.inf, -np.inf) else repr(cell) for cell in cells]
    if kind in (Kind.TIME, Kind.MONTH):
        return _call("fv.as_kind(pd.Series([", texts, f"], dtype='str'), {kind.value!r})", indent="    ")
    dtype = repr(str(series.dtype))
    if kind.has_levels:
        levels = series.cat.categories.tolist()
        if series.cat.ordered or levels != sorted(levels):
            dtype = f"pd.CategoricalDtype({levels!r}, ordered={series.cat.ordered})"
    return _call("pd.Series([", texts, f"], dtype={dtype})", indent="    ")


def _estimator(settings: Settings, threshold: Mapping[Any, float] | None) -> str:
    usual = Settings.defaults(settings.traits.special_case_of or settings.learner, settings.classify)
    given: dict[str, Any] = {}
    for name in usual.offered():
        value = getattr(settings, name)
        value = value.item() if isinstance(value, np.generic) else value
        if name == "random_state" or repr(value) != repr(getattr(usual, name)):
            given[name] = (
                {label: float(weight) for label, weight in value} if isinstance(value, tuple) else value
            )
    if settings.monotonic_cst:
        given["monotonic_cst"] = settings.directions
    if usual.traits.estimator:
        name = f"fv.{usual.traits.estimator}{'Classifier' if settings.classify else 'Regressor'}"
    else:
        name = f"estimator_class({usual.learner!r}, classify={settings.classify})"
    arguments = [f"{key}={value!r}" for key, value in given.items()]
    if threshold:
        arguments.append(f"threshold={threshold!r}")
    if settings.edits:
        arguments.append("edits=edits")
    model = _call(f"model = {name}(", arguments, ")")
    edits = "".join(f"    fv.{edit!r},\n" for edit in settings.edits)
    return f"edits = [\n{edits}]\n{model}" if edits else model


def _call(opening: str, items: list[str], closing: str, indent: str = "") -> str:
    if len(line := opening + ", ".join(items) + closing) <= 100:
        return line
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > 90:
            lines.append("")
        lines[-1] += f"{item}, "
    return "\n".join([opening, *(f"{indent}    {line.rstrip()}" for line in lines), indent + closing])
