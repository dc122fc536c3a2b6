"""Edits that are not valid, and the reasons why a valid one has no effect."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, translatable, trn
from forestviz.text.messages.columns import not_in_model

_SPLIT_TAKES = {
    "category": translatable("“{name}” is a category column, so its split takes categories."),
    "number": translatable("“{name}” is a number column, so its split takes a cut."),
    "ordered": translatable("“{name}” is an ordered column, so its split takes a cut."),
    "date": translatable("“{name}” is a date column, so its split takes a cut."),
    "time": translatable("“{name}” is a time column, so its split takes a cut."),
    "month": translatable("“{name}” is a month column, so its split takes a cut."),
}

# For Python. `edit` is the edit as it is written there.


def wrong_type(edit: str, reason: str) -> str:
    return tr("{edit} holds a value of the wrong type: {reason}.", edit=edit, reason=reason)


def negative_position(edit: str) -> str:
    return tr("{edit} must count trees and branches from 0.", edit=edit)


def cut_and_categories(edit: str) -> str:
    return tr("{edit} can have a cut or categories, but not both.", edit=edit)


def needs_column(edit: str) -> str:
    return tr("{edit} needs a column to split.", edit=edit)


def needs_number(edit: str) -> str:
    return tr("{edit} needs a number to cut at.", edit=edit)


def via_unlike_path(edit: str) -> str:
    return tr("{edit} needs a column in `via` for each branch in `path`.", edit=edit)


def not_applied(edit: str, reason: str) -> str:
    return tr("{edit} was not applied. {reason}", edit=edit, reason=reason)


# Why an edit has no effect


@fact
def edited_tree_absent(n_trees: int) -> str:
    return trn("The model has only {count} tree.", "The model has only {count} trees.", n_trees)


@fact
def no_node_at_path(path: str) -> str:
    return tr("The tree has no node at the path {path}.", path=path)


@fact
def path_split_on_other_column(found: str, expected: str) -> str:
    return tr(
        "The path to its node is split on “{found}”, not on “{expected}”.", found=found, expected=expected
    )


@fact
def edited_column_absent(name: str) -> str:
    return not_in_model(name)


@fact
def split_unlike_column(name: str, kind: str) -> str:
    return tr(_SPLIT_TAKES[kind], name=name)


@fact
def edited_column_constant(name: str) -> str:
    return tr("“{name}” does not vary among the node's rows.", name=name)


@fact
def edit_leaves_empty_side() -> str:
    return tr("The split would leave a side without rows.")


@fact
def replaced_by_later_edit() -> str:
    return tr("A later edit above it replaced its branch.")
