"""What the estimators and `forestviz.surface` tell a Python program. Names of arguments stay as they are."""

from collections.abc import Sequence

from forestviz.text.language import tr, trn, trn_as
from forestviz.text.phrases import list_text

# The estimators


def not_the_training_rows() -> str:
    return tr(
        "These are not the rows that the model was trained on. "
        "Give the X, y and sample_weight that were given to fit, in the same order."
    )


def lengths_differ(n_rows: int, n_targets: int, n_weights: int) -> str:
    return trn(
        "X has {count} row, y has {n_targets} and the weights have {n_weights}.",
        "X has {count} rows, y has {n_targets} and the weights have {n_weights}.",
        n_rows,
        n_targets=f"{n_targets:,}",
        n_weights=f"{n_weights:,}",
    )


def targets_without_weight() -> str:
    return tr("Every row that has a target has zero weight.")


def indexes_in_other_order(first: str, second: str) -> str:
    return tr(
        "The indexes of {first} and {second} hold the same labels in another order, so their rows "
        "do not line up. Pass {second}.loc[{first}.index] to match the rows by label, "
        "or {second}.to_numpy() to match them by position.",
        first=first,
        second=second,
    )


def empty_table(n_rows: int, n_columns: int) -> str:
    return tr(
        "The table has {rows} and {columns}; it needs at least one of each.",
        rows=trn_as("of a table", "{count} row", "{count} rows", n_rows),
        columns=trn("{count} column", "{count} columns", n_columns),
    )


def classes_not_sortable() -> str:
    return tr("The classes in y mix text with other values, so they cannot be sorted.")


def target_of_wrong_type(dtype: str) -> str:
    return tr("Regression needs numbers in y, not {dtype}.", dtype=dtype)


def target_not_numbers(reason: str) -> str:
    return tr("Regression needs numbers in y: {reason}", reason=reason)


# Imported models


def imported_model_cannot_fit() -> str:
    return tr(
        "An imported model cannot be fitted again. Fit it in its own library and load it again, or fit one "
        "of the estimators of forestviz."
    )


def imported_model_has_no_ranges() -> str:
    return tr(
        "A range comes from the errors of models that are fitted without some of the rows, and forestviz "
        "cannot fit an imported model again. Fit one of the estimators of forestviz to get ranges."
    )


def column_needs_codes(name: str) -> str:
    return tr(
        "The model knows the categories of column “{name}” only by their codes. "
        "Give the codes, or a pandas Categorical whose categories are in the same order as in training.",
        name=name,
    )


def column_needs_labels(name: str, categories: Sequence[str]) -> str:
    return tr(
        "Column “{name}” holds numbers, but the model knows its categories as {categories}.",
        name=name,
        categories=list_text(categories, 3),
    )


def classes_are_numbered(n_classes: int) -> str:
    return tr(
        "The model knows its classes only as the numbers from 0 to {last}. "
        "Give those numbers in y, or as many different labels.",
        last=f"{n_classes - 1:,}",
    )


def class_not_in_model(classes: Sequence[str]) -> str:
    return tr(
        "y holds a class that the model lacks. Its classes are {classes}.", classes=list_text(classes, 10)
    )


# A surface's errors


def bad_mode(given: object) -> str:
    return tr("mode must be 'slice' or 'average', not {given}.", given=repr(given))


def row_for_average() -> str:
    return tr("An average is over all rows, so it takes no `row`.")


def bad_count(name: str, given: object) -> str:
    return tr("{name} must be a whole number from 1, not {given}.", name=name, given=repr(given))


def x_same_as_y() -> str:
    return tr("x and y are the same column. Leave y out to get a curve.")


def surface_too_large(most: int) -> str:
    return tr("That surface would hold more than {most} numbers. Lower `size`.", most=f"{most:,}")


def no_row_at(position: int, n_rows: int) -> str:
    return trn(
        "X has {count} row, so there is none at position {position}.",
        "X has {count} rows, so there is none at position {position}.",
        n_rows,
        position=position,
    )


def column_without_range(name: str) -> str:
    return tr("Column “{name}” is empty, so it has no range.", name=name)


# A surface's captions


def average_caption(n_used: int, n_rows: int) -> str:
    if n_used == n_rows:
        return trn("Average over all {count} row", "Average over all {count} rows", n_rows)
    return trn(
        "Average over a sample of {n_used} of {count} row",
        "Average over a sample of {n_used} of {count} rows",
        n_rows,
        n_used=f"{n_used:,}",
    )


def typical_slice_caption() -> str:
    return tr("Slice: other columns at their typical values")


def position_slice_caption(position: int) -> str:
    return tr("Slice through the row at position {position}", position=position)


def given_slice_caption() -> str:
    return tr("Slice through the given row")
