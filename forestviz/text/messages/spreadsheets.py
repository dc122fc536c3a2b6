"""Saving rows as a CSV or Excel file."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn


def too_many_rows(count: int, most: int) -> str:
    return tr(
        "Excel takes {most:,} rows, and there are {count:,}. Save as CSV instead.", most=most, count=count
    )


def too_many_columns(count: int, most: int) -> str:
    return tr(
        "Excel takes {most:,} columns, and there are {count:,}. Save as CSV instead.", most=most, count=count
    )


def cell_too_long(row: int, most: int) -> str:
    return tr(
        "Excel takes {most:,} letters in a cell, and row {row:,} has more. Save as CSV instead.",
        most=most,
        row=row,
    )


@fact
def formulas_guarded(n_cells: int) -> str:
    return trn(
        "An apostrophe (') was put at the start of {count} cell, so that a spreadsheet does not run the text "
        "as a formula. An Excel file keeps such text as it is.",
        "An apostrophe (') was put at the start of {count} cells, so that a spreadsheet does not run the "
        "text as a formula. An Excel file keeps such text as it is.",
        n_cells,
    )
