"""What sends a row down a branch of a tree, as data and in words."""

from enum import Enum, auto
from typing import NamedTuple

from forestviz.text.language import tr
from forestviz.text.messages.columns import missing_value
from forestviz.text.phrases import list_text

EVERY = 10**9  # As the number of categories to list.


class Values(Enum):
    """Those that a branch is for."""

    UP_TO_CUT = auto()
    ABOVE_CUT = auto()
    BELOW_CUT = auto()
    FROM_CUT = auto()
    CATEGORIES = auto()
    ANY_OTHER = auto()  # Every category that the other branch does not list.
    KNOWN = auto()
    MISSING = auto()


_SIGNS = {Values.UP_TO_CUT: "≤", Values.ABOVE_CUT: ">", Values.BELOW_CUT: "<", Values.FROM_CUT: "≥"}


class Missing(Enum):
    """How many of the rows without a value take a branch that is for other values."""

    NONE = auto()
    SOME = auto()
    ALL = auto()


class Condition(NamedTuple):
    column: str
    values: Values
    cut: str = ""  # As it is printed.
    categories: tuple[str, ...] = ()  # The commonest first, in case the list is cut short.
    codes: tuple[int, ...] = ()  # Each category's place in the column.
    takes_unseen: bool = False
    missing: Missing = Missing.NONE

    def without_missing(self) -> "Condition":
        return self._replace(missing=Missing.NONE)


def branch_label(condition: Condition, most: int = EVERY, brief: bool = False) -> str:
    """Such as "≤ 4.5" or "red, blue or missing". A list stops after `most` categories."""
    values = _values_text(condition, most)
    if condition.missing is Missing.NONE:
        return values
    if brief:
        # Translators: the question mark stands for missing values, where there is no room for the word.
        return tr("{values} or ?", values=values)
    if condition.missing is Missing.SOME:
        return tr("{values} or some missing", values=values)
    return tr("{values} or missing", values=values)


def _values_text(condition: Condition, most: int) -> str:
    if condition.values in _SIGNS:
        return f"{_SIGNS[condition.values]} {condition.cut}"
    match condition.values:
        case Values.KNOWN:
            return tr("known")
        case Values.MISSING:
            return missing_value()
        case Values.ANY_OTHER:
            return tr("any other")
    if not condition.categories:
        return tr("unseen") if condition.takes_unseen else tr("none")
    named = sorted(zip(condition.codes[:most], condition.categories[:most], strict=True))
    listed = list_text([*(name for _, name in named), *condition.categories[most:]], most)
    return tr("{values} or unseen", values=listed) if condition.takes_unseen else listed


def default_branch_label(condition: Condition) -> str:
    """For the branch that also takes every category that no label names."""
    label = branch_label(condition)
    return label if condition.values is Values.ANY_OTHER else tr("{values} (or any other)", values=label)


def condition_text(condition: Condition, most: int = EVERY) -> str:
    return with_column(condition, branch_label(condition, most))


def with_column(condition: Condition, label: str) -> str:
    if condition.values in _SIGNS:
        return f"{condition.column} {label}"
    return tr("{column} is {values}", column=condition.column, values=label)


def split_text(column: str, first: Condition | None, most: int = 3) -> str:
    """A split goes by its first branch. `first` is None for a split with a branch per value."""
    return tr("{column}, a branch per value", column=column) if first is None else condition_text(first, most)


def no_split() -> str:
    return tr("a leaf")
