"""Labels for the kinds and roles of columns, and for the columns that a model adds to a table.

Files, Python and the row filter keep the documented English words. These labels are only for the screen.
"""

from collections.abc import Mapping
from dataclasses import replace

from forestviz.table.schema import Column, Kind
from forestviz.text.language import tr, translatable

Added = Mapping[str, str]  # As `ScoredTable.added`.

_ADDED_NAMES = (
    translatable("role"),
    translatable("predicted by"),
    translatable("prediction"),
    translatable("probability"),
    translatable("error"),
)
_ADDED_VALUES = {
    "role": (
        translatable("training"),
        translatable("in the table"),
        translatable("test"),
        translatable("left out"),
    ),
    "predicted by": (translatable("all trees"), translatable("out-of-bag trees")),
    "error": (translatable("right"), translatable("wrong")),
}


def kind_name(kind: Kind) -> str:
    """For a cell."""
    return {
        Kind.NUMBER: tr("number"),
        Kind.CATEGORY: tr("category"),
        Kind.ORDERED: tr("ordered"),
        Kind.DATE: tr("date"),
        Kind.TIME: tr("time"),
        Kind.MONTH: tr("month"),
    }[kind]


def kind_title(kind: Kind) -> str:
    return {
        Kind.NUMBER: tr("Number"),
        Kind.CATEGORY: tr("Category"),
        Kind.ORDERED: tr("Ordered"),
        Kind.DATE: tr("Date"),
        Kind.TIME: tr("Time"),
        Kind.MONTH: tr("Month"),
    }[kind]


def column_role_name(role: str) -> str:
    return {
        "feature": tr("feature"),
        "target": tr("target"),
        "weight": tr("weight"),
        "ignored": tr("ignored"),
    }[role]


def column_label(name: str, added: Added) -> str:
    """The table's own columns keep their names. So does an added one that was renamed to avoid a clash."""
    return tr(name) if name in _ADDED_NAMES and added.get(name) == name else name


def value_label(name: str, value: str, added: Added) -> str:
    """For a value in the column with that name."""
    for meaning, values in _ADDED_VALUES.items():
        if added.get(meaning) == name and value in values:
            return tr(value)
    return value


def labelled_column(column: Column, added: Added) -> Column:
    """For an axis or a tooltip."""
    if column.name not in added.values():
        return column
    categories = tuple(value_label(column.name, value, added) for value in column.categories)
    return replace(column, name=column_label(column.name, added), categories=categories)
