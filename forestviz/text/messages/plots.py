"""What the `plot_` functions tell a Python program. Names of arguments stay as they are."""

from collections.abc import Sequence

from forestviz.text.language import tr, trn
from forestviz.text.phrases import list_text

_MOST_LISTED = 12


def unknown_format(name: str) -> str:
    return tr("“{name}” must end in .svg, .png or .pdf.", name=name)


def not_one_of(name: str, given: object, choices: Sequence[str]) -> str:
    return tr(
        "{name} must be one of {choices}, not {given}.",
        name=name,
        choices=list_text(choices, _MOST_LISTED),
        given=repr(given),
    )


def no_tree_at(given: object, n_trees: int) -> str:
    return trn(
        "The model has {count} tree, so there is none at position {given}.",
        "The model has {count} trees, so there is none at position {given}.",
        n_trees,
        given=repr(given),
    )


def bad_size(given: object, least: int, most: int) -> str:
    return tr(
        "size must be (width, height) in whole pixels from {least} to {most}, not {given}.",
        least=least,
        most=most,
        given=repr(given),
    )


def needs_rows() -> str:
    return tr("Give X and y with the model. To draw a tree without rows, give one of the model's `trees_`.")


def takes_no_rows(kind: str) -> str:
    return tr("A {kind} is drawn without rows. To see the rows too, give the model in its place.", kind=kind)


def bad_test() -> str:
    return tr("test must be a pair (X_test, y_test), or a table that has the target's column too.")


def not_an_explanation(kind: str) -> str:
    return tr("Give the result of forestviz.explain, not a {kind}.", kind=kind)


def label_for_number() -> str:
    return tr("The model predicts a number, so there is no class to name in `label`.")


def row_not_used(position: int) -> str:
    return tr(
        "The row at position {position} has no target or no weight, so it is left out.", position=position
    )


def same_column_twice() -> str:
    return tr("`across` and `up` are the same column. Leave `up` out to get a curve.")


def lengths_differ(n_rows: int, n_targets: int) -> str:
    return trn(
        "X has {count} row, but y has {n_targets}.",
        "X has {count} rows, but y has {n_targets}.",
        n_rows,
        n_targets=f"{n_targets:,}",
    )
