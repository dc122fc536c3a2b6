"""Reading the cells of a column as numbers, dates, times or months."""

import json
from collections.abc import Collection

from forestviz.text.facts import fact
from forestviz.text.language import tr, translatable
from forestviz.text.messages.reading import Explanation
from forestviz.text.phrases import quoted, quoted_list

_NOT_OF_KIND = {
    "number": translatable("{cell} is not a number."),
    "date": translatable("{cell} is not a date."),
    "time": translatable("{cell} is not a time."),
    "month": translatable("{cell} is not a month."),
}


def row_place(row: int) -> str:
    return tr("Row {row:,}", row=row)


def line_place(line: int, row: int) -> str:
    return tr("Line {line} (row {row})", line=line, row=row)


def sheet_place(row: int) -> str:
    return tr("Row {row} of the sheet", row=row)


def in_cell(place: str, column: str, problem: Explanation) -> Explanation:
    """`place` is the label of a row, which stands before the sentences of the problem."""
    located = (
        tr("{place}, column {column}: {problem}", place=place, column=quoted(column), problem=text)
        for text in problem
    )
    return Explanation(*located)


def not_of_kind(cell: str, kind: str, column: str, missing: Collection[str], marker: str) -> Explanation:
    """`marker` is the cell without its spare spaces."""
    python_advice = tr(
        "Correct or clear that cell in the file, or pass missing={missing} to treat it as missing, "
        "or kinds={kinds} to read the column as text.",
        missing=json.dumps([*missing, marker[:60]], ensure_ascii=False),
        kinds=json.dumps({column: "category"}, ensure_ascii=False),
    )
    return Explanation.of(
        tr(_NOT_OF_KIND[kind], cell=quoted(cell)),
        tr("Correct or clear that cell in the file."),
        python_advice,
    )


def fix_treat_as_missing(cell: str) -> str:
    return tr("Treat {cell} as missing", cell=quoted(cell))


def fix_read_as_text() -> str:
    return tr("Read the column as text")


def day_or_month_first(cell: str) -> Explanation:
    return Explanation.of(
        tr("In {cell}, it is not clear whether the day or the month comes first.", cell=quoted(cell)),
        tr("Write the dates as year-month-day."),
        tr("Write the dates as year-month-day, or pass day_first=True or day_first=False."),
    )


def fix_day_first() -> str:
    return tr("Day first")


def fix_month_first() -> str:
    return tr("Month first")


def decimals_or_thousands(cell: str) -> Explanation:
    return Explanation.of(
        tr("In {cell}, it is not clear whether the mark separates decimals or thousands.", cell=quoted(cell)),
        tr(
            "With a decimal point, 1,000 is one thousand. With a decimal comma, 1,000 is one. "
            "Choose the decimal mark, or write the numbers without thousands marks."
        ),
        tr(
            "Write the numbers with a decimal point and no thousands marks, "
            'or pass decimal="," or decimal=".".'
        ),
    )


def fix_decimal_comma() -> str:
    return tr("Decimal comma")


def fix_decimal_point() -> str:
    return tr("Decimal point")


# Notes on columns. The reader fills in `columns` at the end, so that each note appears once.


def _listed(columns: tuple[str, ...]) -> str:
    return quoted_list(columns, 5)


@fact
def marker_read_as_missing(marker: str, columns: tuple[str, ...] = ()) -> str:
    return tr("{marker} is read as missing in {columns}.", marker=quoted(marker), columns=_listed(columns))


@fact
def point_read_as_decimal(columns: tuple[str, ...] = ()) -> str:
    return tr("“.” is read as a decimal point in {columns}.", columns=_listed(columns))


@fact
def thousands_mark_assumed(mark: str, columns: tuple[str, ...] = ()) -> str:
    return tr("“{mark}” is read as a thousands mark in {columns}.", mark=mark, columns=_listed(columns))


@fact
def codes_kept_as_text(columns: tuple[str, ...] = ()) -> str:
    return tr("Leading zeros or very long numbers are kept as text in {columns}.", columns=_listed(columns))


@fact
def leading_zero_dropped(example: str, columns: tuple[str, ...] = ()) -> str:
    return tr(
        "The leading zero of “{example}” is dropped in {columns}.", example=example, columns=_listed(columns)
    )


@fact
def mixed_numbers_read_as_text(columns: tuple[str, ...] = ()) -> str:
    return tr("A mix of numbers and other values is read as text in {columns}.", columns=_listed(columns))


@fact
def mixed_dates_read_as_text(columns: tuple[str, ...] = ()) -> str:
    return tr("A mix of dates and other values is read as text in {columns}.", columns=_listed(columns))


@fact
def full_width_digits_read(columns: tuple[str, ...] = ()) -> str:
    return tr("Full-width digits are read as ordinary digits in {columns}.", columns=_listed(columns))


@fact
def limit_read_as_number(example: str, columns: tuple[str, ...] = ()) -> str:
    return tr(
        "A limit such as “{example}” is read as its number in {columns}.",
        example=example,
        columns=_listed(columns),
    )


@fact
def unit_left_off(unit: str, columns: tuple[str, ...] = ()) -> str:
    return tr(
        "The unit “{unit}” is removed from the numbers in {columns}.", unit=unit, columns=_listed(columns)
    )


@fact
def accounting_negatives_read(columns: tuple[str, ...] = ()) -> str:
    return tr(
        "Numbers in brackets or with a minus after them are negative in {columns}.", columns=_listed(columns)
    )


@fact
def two_digit_years_read(columns: tuple[str, ...] = ()) -> str:
    return tr("Two-digit years are read as 1969 to 2068 in {columns}.", columns=_listed(columns))


@fact
def zones_converted(columns: tuple[str, ...] = ()) -> str:
    return tr("Times with a zone are converted to UTC in {columns}.", columns=_listed(columns))


@fact
def times_cut_to_microseconds(columns: tuple[str, ...] = ()) -> str:
    return tr("Times are cut to microseconds in {columns}.", columns=_listed(columns))


@fact
def durations_read_as_seconds(columns: tuple[str, ...] = ()) -> str:
    return tr("Durations are read as seconds in {columns}.", columns=_listed(columns))


@fact
def pandas_index_left_out(columns: tuple[str, ...] = ()) -> str:
    return tr("The row labels of pandas are left out in {columns}.", columns=_listed(columns))


@fact
def nested_values_left_out(columns: tuple[str, ...] = ()) -> str:
    return tr("Lists, records and raw bytes are left out in {columns}.", columns=_listed(columns))


@fact
def codes_kept_for_lack_of_labels(columns: tuple[str, ...] = ()) -> str:
    return tr("Only some values have labels, so the codes are kept in {columns}.", columns=_listed(columns))
