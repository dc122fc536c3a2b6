"""What a plot over one or two columns says about its axes, and about the columns that it does not show."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows


def other_categories() -> str:
    """The label of a bar that merges rare categories."""
    return tr("others")


def too_large_to_paint(most_cells: int) -> str:
    return trn(
        "Only a table of up to {count} cell can be painted on.",
        "Only a table of up to {count} cells can be painted on.",
        most_cells,
    )


@fact
def rare_values_share_band(column: str, n_values: int, n_named: int, band_message: str) -> str:
    return trn(
        "“{column}” has {count} value. The {n_named} commonest are named, "
        "and {band} is the mean over a sample of the rest.",
        "“{column}” has {count} values. The {n_named} commonest are named, "
        "and {band} is the mean over a sample of the rest.",
        n_values,
        column=column,
        n_named=n_named,
        band=tr(band_message),
    )


@fact
def no_other_columns() -> str:
    return tr("The model has no other columns")


@fact
def average_of_rows(role: str, n_rows: int, is_sample: bool) -> str:
    if is_sample:
        return tr("Average: a sample of {rows}", rows=role_rows(role, n_rows))
    return tr("Average: all {rows}", rows=role_rows(role, n_rows))


@fact
def slice_through_table_row(number: int, is_changed: bool) -> str:
    if is_changed:
        return tr("Slice through row {number:,}, changed", number=number)
    return tr("Slice through row {number:,}", number=number)


@fact
def slice_through_case() -> str:
    return tr("Slice through the inspector's row")


@fact
def slice_through_typical_row() -> str:
    return tr("Slice through a typical row")
