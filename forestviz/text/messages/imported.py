"""How a fitted model and a table were lined up, or why they cannot be."""

from collections.abc import Sequence

from forestviz.text.facts import fact
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.phrases import quoted, quoted_list

_MOST_NAMES = 8


def model_needs_table() -> str:
    return tr("A model is shown on a table. Open the table first, and then the model.")


def table_lacks_inputs(table: str, names: Sequence[str]) -> str:
    return trn(
        "The model needs the column {names}, which “{table}” lacks. "
        "Open a table that has this column, and then open the model again.",
        "The model needs the columns {names}, which “{table}” lacks. "
        "Open a table that has these columns, and then open the model again.",
        len(names),
        names=quoted_list(names, _MOST_NAMES),
        table=table,
    )


def column_counts_differ(table: str, n_needed: int, n_columns: int) -> str:
    return tr(
        "The model has no column names, so its columns are taken in the table's order. "
        "It needs {n_needed:,}, but “{table}” has {n_columns:,} besides the target.",
        n_needed=n_needed,
        table=table,
        n_columns=n_columns,
    )


def target_is_an_input(target: str) -> str:
    return tr("The model reads {name}, so that column cannot be its target.", name=quoted(target))


def no_column_for_target(table: str) -> str:
    return tr("“{table}” has only the columns that the model reads. It needs the target too.", table=table)


def column_of_other_kind(name: str, kind: str, cause: str) -> str:
    if kind != "number":
        return tr(
            "The column {name} is not of the kind that the model reads. {cause}",
            name=quoted(name),
            cause=cause,
        )
    return tr(
        "The model reads numbers in the column {name}, but the table has other values there. "
        "Turn them into the numbers that the model learned from, or give the whole Pipeline.",
        name=quoted(name),
    )


def too_few_categories(name: str, n_codes: int, n_labels: int) -> str:
    return tr(
        "The model knows the {n_codes:,} categories of {name} only by number, "
        "and the table has {n_labels:,}. Put those numbers in the column.",
        name=quoted(name),
        n_codes=n_codes,
        n_labels=n_labels,
    )


def classes_differ(target: str, of_model: Sequence[str], of_table: Sequence[str]) -> str:
    return tr(
        "The model predicts the classes {of_model}, but the column {name} holds {of_table}.",
        of_model=quoted_list(of_model, _MOST_NAMES),
        name=quoted(target),
        of_table=quoted_list(of_table, _MOST_NAMES),
    )


def test_rows_lack_columns(names: Sequence[str]) -> str:
    return tr("The test rows lack columns of the table: {names}.", names=quoted_list(names, _MOST_NAMES))


def weight_count_differs(n_weights: int, n_rows: int) -> str:
    return tr("There are {n_weights:,} weights for {n_rows:,} rows.", n_weights=n_weights, n_rows=n_rows)


@fact
def classes_assigned(names: tuple[str, ...]) -> str:
    return tr(
        "The model knows its classes only by number. From 0 up, they were taken to be {names}, "
        "which fits its predictions best.",
        names=quoted_list(names, _MOST_NAMES),
    )


@fact
def categories_taken_in_order(name: str) -> str:
    return tr(
        "The model knows the categories of {name} only by number. "
        "They were numbered in order, as pandas does.",
        name=quoted(name),
    )


@fact
def number_is_missing(number: float) -> str:
    return tr(
        "The model reads {number} as a missing value, so it is shown as one.", number=number_text(number)
    )
