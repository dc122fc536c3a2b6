"""The rows at a tree's node, and the sets of rows that the window compares."""

import numpy as np

from forestviz.text.facts import fact
from forestviz.text.figures import count_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_name, role_title


def weight_in_unit(unit: str, weight: float | np.integer) -> str:
    """`unit` is the value of a `WeightUnit`."""
    if unit == "unknown":
        return tr("weight {weight}", weight=count_text(weight))
    if unit == "weighted_row":
        return trn("{count} weighted row", "{count} weighted rows", weight)
    if unit == "draw":
        return trn("{count} sampled row", "{count} sampled rows", weight)
    return trn("{count} row", "{count} rows", weight)


def unit_title(unit: str) -> str:
    return {"row": tr("Rows"), "draw": tr("Sampled rows"), "weighted_row": tr("Weighted rows")}[unit]


def unused_name(role: str | None) -> str:
    """For the training rows that a tree did not learn from, which may have no other role."""
    return tr("not used") if role is None else role_name(role)


def unused_title(role: str | None) -> str:
    return tr("Not used") if role is None else role_title(role)


def weight_and_wrong(weight: float, wrong: float) -> str:
    if not wrong:
        return count_text(weight)
    return trn("{weight}, {count} wrong", "{weight}, {count} wrong", wrong, weight=count_text(weight))


def node_size(n_rows: float, unit: str, weight: float, wrong: float) -> str:
    size = weight_in_unit("row", n_rows)
    if unit == "draw":
        size = tr("{rows}, or {count} with repeats", rows=size, count=count_text(weight))
    elif unit == "weighted_row":
        size = tr("{rows}, weight {weight}", rows=size, weight=count_text(weight))
    if not wrong:
        return size
    return trn("{size}, of which {count} wrong", "{size}, of which {count} wrong", wrong, size=size)


def other_rows(role: str | None) -> str:
    names = {"training": tr("other training rows"), "test": tr("other test rows")}
    return names.get(role or "", tr("other rows"))


def mean_of_other_rows(role: str | None) -> str:
    names = {"training": tr("Mean of the other training rows"), "test": tr("Mean of the other test rows")}
    return names.get(role or "", tr("Mean of the other rows"))


def has_category(column: str, category: str) -> str:
    return tr("{column} is {values}", column=column, values=category)


def median_of(column: str) -> str:
    return tr("Median {column}", column=column)


@fact
def changed_classes() -> str:
    return tr("predictions that changed")


@fact
def moved_numbers() -> str:
    return tr("predictions that moved by more than 10% of the target's standard deviation")
