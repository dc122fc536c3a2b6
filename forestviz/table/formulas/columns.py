"""A table's formula columns, and how they depend on one another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from forestviz.errors import DataError
from forestviz.table.formulas.evaluation import evaluate
from forestviz.table.formulas.parsing import parse
from forestviz.table.formulas.tree import FormulaError, Node, columns_of
from forestviz.table.frames import text_labels, to_pandas
from forestviz.table.kinds import as_kind
from forestviz.table.schema import Kind
from forestviz.text.messages import formulas as messages
from forestviz.workers import Cancel

MOST_FORMULAS = 200
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Formula:
    """What the user wrote. A project saves this."""

    name: str
    text: str
    kind: Kind | None = None  # If the user changed it.
    levels: tuple[str, ...] | None = None  # Their order, if the user gave one.

    @property
    def has_own_name(self) -> bool:
        return self.name != name_after(self.text)


def name_after(text: str) -> str:
    """A column that is given no name is called after its formula."""
    name = " ".join(text.replace("`", "").split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


@dataclass(frozen=True)
class Derived:
    """A formula, parsed for the kinds that its table's columns have now."""

    formula: Formula
    tree: Node

    @classmethod
    def of(cls, formula: Formula, earlier: pd.DataFrame) -> "Derived":
        """`earlier` has the columns that stand before it, so that no formulas run in a circle."""
        try:
            return cls(formula, parse(formula.text, earlier))
        except FormulaError as error:
            raise DataError(messages.formula_would_fail(formula.name, str(error))) from None

    @cached_property
    def ingredients(self) -> list[str]:
        return columns_of(self.tree)

    def column(self, frame: pd.DataFrame) -> pd.Series:
        formula = self.formula
        series = evaluate(self.tree, frame, formula.name, Cancel()).series
        if formula.kind is None:
            return series
        if formula.levels is None:
            return as_kind(series, formula.kind)
        present = as_kind(series, Kind.CATEGORY).cat.categories
        return as_kind(series, formula.kind, dict.fromkeys([*formula.levels, *present]))


Formulas = Mapping[str, Derived]  # By name. Each uses only the table's own columns and earlier formulas.


def with_ingredients(formulas: Formulas, names: Iterable[str]) -> list[str]:
    """Those columns, and then all that they are made from."""
    found = dict.fromkeys(names)
    for name in reversed(list(formulas)):
        if name in found:
            found |= dict.fromkeys(formulas[name].ingredients)
    return list(found)


def raw_ingredients(formulas: Formulas, names: Iterable[str]) -> list[str]:
    """What a new table needs to give those columns."""
    return [name for name in with_ingredients(formulas, names) if name not in formulas]


def with_products(formulas: Formulas, names: Iterable[str]) -> set[str]:
    """Those columns, and all that are made from them."""
    found = set(names)
    for name, derived in formulas.items():
        if found.intersection(derived.ingredients):
            found.add(name)
    return found


def relatives_of(formulas: Formulas, target: str) -> set[str]:
    """The columns that can give a target away: its ingredients, and all that is made from them or from it."""
    return with_products(formulas, with_ingredients(formulas, [target])) - {target}


def formula(table: Any, text: str) -> pd.Series:
    """A new column, worked out from those of a DataFrame. docs/formulas.md describes the language."""
    frame = to_pandas(table)
    if not isinstance(frame, pd.DataFrame) or not isinstance(text, str):
        raise TypeError(
            f"Expected a DataFrame and a str, not {type(table).__name__} and {type(text).__name__}."
        )
    frame = frame.set_axis(text_labels(frame), axis="columns")
    return evaluate(parse(text, frame), frame, text, Cancel()).series
