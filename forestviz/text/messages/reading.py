"""Reading a file: its format, its encoding and its layout."""

from collections.abc import Sequence
from typing import NamedTuple

from forestviz.text.facts import fact
from forestviz.text.language import tr, translatable, trn
from forestviz.text.phrases import quoted, quoted_list
from forestviz.text.spacing import run_together


class Explanation(NamedTuple):
    """One problem, for two readers. Only a programmer is told which arguments to pass."""

    for_dialog: str
    for_python: str

    @classmethod
    def of(cls, situation: str, advice: str, python_advice: str) -> "Explanation":
        """Each argument is one or more whole sentences."""
        return cls(run_together([situation, advice]), run_together([situation, python_advice]))


# The file as a whole

_DAMAGED = {
    "gzip": translatable("{name} is a damaged or incomplete gzip file. Get a new copy."),
    "workbook": translatable("{name} is a damaged or incomplete workbook. Get a new copy."),
    "parquet": translatable("{name} is a damaged or incomplete Parquet file. Get a new copy."),
    "spss": translatable("{name} is a damaged or incomplete SPSS file. Get a new copy."),
    "stata": translatable("{name} is a damaged or incomplete Stata file. Get a new copy."),
    "sas": translatable("{name} is a damaged or incomplete SAS file. Get a new copy."),
}


def damaged(name: str, file_format: str) -> str:
    return tr(_DAMAGED[file_format], name=quoted(name))


def not_a_table(name: str) -> str:
    return tr(
        "{name} is not a CSV, TSV, Excel, ODS, Parquet, ARFF, SPSS, Stata or SAS file. "
        "Save the table as one of these.",
        name=quoted(name),
    )


def empty_file(name: str) -> str:
    return tr("{name} is empty.", name=quoted(name))


def is_a_folder(path: str) -> str:
    return tr("“{path}” is a folder. Choose a file.", path=path)


def no_such_file(path: str) -> str:
    return tr("There is no file “{path}”.", path=path)


def changed_while_read(name: str) -> str:
    return tr("{name} changed while it was being read. Try again when it is complete.", name=quoted(name))


def pasted_table_name() -> str:
    return tr("pasted table")


def out_of_memory() -> str:
    return tr("The table does not fit in memory. Keep fewer rows or columns.")


def too_many_rows(count: int, most: int) -> str:
    return trn(
        "The table has {count} row, and the limit is {most:,}. Keep fewer rows.",
        "The table has {count} rows, and the limit is {most:,}. Keep fewer rows.",
        count,
        most=most,
    )


def too_many_columns(count: int, most: int) -> str:
    return trn(
        "The table has {count} column, and the limit is {most:,}. Keep fewer columns.",
        "The table has {count} columns, and the limit is {most:,}. Keep fewer columns.",
        count,
        most=most,
    )


def too_many_bytes(gigabytes: int) -> str:
    return tr("The file holds over {size} GB unpacked. Keep fewer rows or columns.", size=gigabytes)


# Overrides


def bad_separator(given: str) -> str:
    return tr(
        "separator must be one ASCII character, not a quote or line end; got {given}.", given=repr(given)
    )


def bad_decimal(given: object) -> str:
    return tr('decimal must be "." or ","; got {given}.', given=repr(given))


def override_too_small(keyword: str, least: int, given: int) -> str:
    return tr("{keyword} must be {least} or more; got {given}.", keyword=keyword, least=least, given=given)


def bad_missing(given: object) -> str:
    return tr('missing must be a list of strings, such as ["?", "-999"]; got {given}.', given=repr(given))


def bad_kind(name: str, kinds: Sequence[str], given: object) -> str:
    return tr(
        "The kind of {name} must be one of {kinds}; got {given}.",
        name=repr(name),
        kinds=", ".join(kinds),
        given=repr(given),
    )


def kind_for_absent_column(name: str, columns: Sequence[str]) -> str:
    return tr(
        "A kind is set for {name}, but the columns are {columns}.",
        name=quoted(name),
        columns=quoted_list(columns, 8),
    )


def fix_forget_kind() -> str:
    return tr("Detect that column's kind")


# Encodings


def no_such_encoding(encoding: str) -> str:
    return tr('There is no encoding {encoding}; try "utf-8" or "cp1252".', encoding=quoted(encoding))


def wrong_encoding(name: str, line: int, encoding: str) -> Explanation:
    return Explanation.of(
        tr("Line {line} of {name} is not {encoding} text.", line=line, name=quoted(name), encoding=encoding),
        tr("Save the file as UTF-8."),
        tr("Save the file as UTF-8, or pass its encoding=."),
    )


def fix_detect_encoding() -> str:
    return tr("Detect the encoding")


@fact
def encoding_guessed(encoding: str) -> str:
    return tr(
        "The text is read as {encoding}. If letters look wrong, save the file as UTF-8.", encoding=encoding
    )


# The header


def nothing_after_skipping(n_lines: int) -> str:
    return trn(
        "Nothing is left after skipping {count} line. Skip fewer.",
        "Nothing is left after skipping {count} lines. Skip fewer.",
        n_lines,
    )


def fix_find_start() -> str:
    return tr("Find where the table starts")


def only_blank_lines() -> str:
    return tr("The table is empty, or starts with nothing but blank lines.")


def names_or_values(line: int, cells: Sequence[str]) -> Explanation:
    return Explanation.of(
        tr("Line {line} could hold names or values: {cells}.", line=line, cells=quoted_list(cells, 5)),
        tr("Give each column a name that is not a number."),
        tr("Give each column a name that is not a number, or pass header=True or header=False."),
    )


def fix_holds_names() -> str:
    return tr("It holds names")


def fix_holds_values() -> str:
    return tr("It holds values")


def names_without_rows() -> str:
    return tr("The file has names but no rows. Add rows.")


def header_without_rows() -> Explanation:
    return Explanation.of(
        tr("The file has a header but no rows."),
        tr("Add rows."),
        tr("Add rows, or pass header=False if that line is data."),
    )


def fix_read_as_data() -> str:
    return tr("Read that line as data")


def fix_read_as_header() -> str:
    return tr("Read that row as part of the header")


def too_few_names(n_names: int, line: int, n_cells: int) -> Explanation:
    situation = trn(
        "The header has {count} name but line {line} has {n_cells} cells.",
        "The header has {count} names but line {line} has {n_cells} cells.",
        n_names,
        line=line,
        n_cells=n_cells,
    )
    return Explanation.of(
        situation,
        tr("Name every column."),
        tr("Name every column, or pass skip_lines= if the header is further down."),
    )


@fact
def title_lines_skipped(n_lines: int, start: str) -> str:
    return trn(
        "Skipped {count} line above the table, starting with {start}.",
        "Skipped {count} lines above the table, starting with {start}.",
        n_lines,
        start=quoted(start),
    )


@fact
def columns_numbered() -> str:
    return tr("The first row looks like data, not a header, so the columns are numbered.")


@fact
def header_row_joined(start: str) -> str:
    return tr("The header row that starts with {start} is joined to the names above it.", start=quoted(start))


@fact
def header_row_left_out(start: str) -> str:
    return tr("The row that starts with {start} describes the columns, and is left out.", start=quoted(start))


@fact
def columns_renamed(names: tuple[str, ...]) -> str:
    return tr("Columns with a blank or repeated name are renamed: {names}.", names=quoted_list(names, 5))


@fact
def row_names_found(name: str) -> str:
    return tr("The first column has no name and labels the rows. It is named “{name}”.", name=name)


# The rows


def wrong_row_width(line: int, text: str, n_cells: int, width: int, separator: str) -> Explanation:
    situation = trn(
        "Line {line} has {count} cell, not {width}: {text}.",
        "Line {line} has {count} cells, not {width}: {text}.",
        n_cells,
        line=line,
        width=width,
        text=quoted(text),
    )
    return Explanation.of(
        situation,
        tr("Correct the line (text that holds {separator} needs quotes).", separator=repr(separator)),
        tr(
            "Correct the line (text that holds {separator} needs quotes), or pass separator= or skip_lines=.",
            separator=repr(separator),
        ),
    )


def row_too_long() -> str:
    return tr("A row is longer than 4 MB. Shorten its longest cell.")


@fact
def totals_left_out() -> str:
    return tr("The last row holds totals and is left out.")


@fact
def blank_rows_skipped(n_rows: int) -> str:
    return trn(
        "Skipped {count} row with every cell blank.", "Skipped {count} rows with every cell blank.", n_rows
    )


@fact
def comments_skipped(n_comments: int, example: str) -> str:
    return trn(
        "Skipped {count} comment among the rows, such as {example}.",
        "Skipped {count} comments among the rows, such as {example}.",
        n_comments,
        example=quoted(example),
    )


@fact
def cell_of_several_lines(line: int) -> str:
    return tr("The quoted text that starts on line {line} is one cell of several lines.", line=line)


@fact
def stray_quotes_kept(line: int) -> str:
    return tr("Stray quote marks are kept as text, the first on line {line}.", line=line)


@fact
def bare_na_is_missing() -> str:
    return tr("The file has its text in quotes, so NA without quotes is read as missing.")


# Workbooks


def has_password(name: str) -> str:
    return tr("{name} has a password. Save a copy without one.", name=quoted(name))


def sheet_too_large(name: str) -> str:
    return tr(
        "A sheet of {name} spans too many cells. "
        "Delete any stray cells far from the table, or save it as CSV.",
        name=quoted(name),
    )


def no_such_sheet(wanted: str, sheets: Sequence[str]) -> str:
    return tr(
        "There is no sheet {wanted}. The sheets are {sheets}.",
        wanted=quoted(wanted),
        sheets=quoted_list(sheets, 8),
    )


def empty_sheet(sheet: str) -> str:
    return tr("The sheet {sheet} is empty. Choose another.", sheet=quoted(sheet))


def fix_read_sheet(sheet: str) -> str:
    return tr("Read {sheet}", sheet=quoted(sheet))


@fact
def sheet_chosen(sheet: str, others: tuple[str, ...]) -> str:
    return tr(
        "The sheet {sheet} is read, and not {others}.", sheet=quoted(sheet), others=quoted_list(others, 5)
    )


# Parquet, SAS and ARFF


def no_readable_column(name: str) -> str:
    return tr("{name} has no column of numbers, dates or text.", name=quoted(name))


@fact
def catalog_used(name: str) -> str:
    return tr("The labels of values are read from the catalog {name}.", name=quoted(name))


@fact
def catalog_unreadable(name: str) -> str:
    return tr("The catalog {name} cannot be read, so values have no labels.", name=quoted(name))


def arff_without_data() -> str:
    return tr("The ARFF file has no @data line. Add one above the rows.")


def arff_text_for_number(line: int, text: str) -> str:
    return tr(
        "Line {line} has text where a number belongs: {text}. Correct the line.", line=line, text=quoted(text)
    )


def arff_unlisted_value(line: int, text: str) -> str:
    return tr(
        "Line {line} has a value that its attribute does not list: {text}. Correct the line.",
        line=line,
        text=quoted(text),
    )


def arff_invalid_line(line: int, text: str) -> str:
    return tr("Line {line} is not valid ARFF: {text}. Correct the line.", line=line, text=quoted(text))


def arff_unknown_type(line: int, text: str) -> str:
    return tr(
        "Line {line} declares a type other than numeric, nominal, string or date: {text}. Correct the line.",
        line=line,
        text=quoted(text),
    )


def arff_row_weight(line: int, text: str) -> str:
    return tr(
        "Line {line} has a row weight, which cannot be read: {text}. Correct the line.",
        line=line,
        text=quoted(text),
    )


def arff_wrong_width(line: int, text: str) -> str:
    return tr(
        "Line {line} does not have one value for each attribute: {text}. Correct the line.",
        line=line,
        text=quoted(text),
    )


def arff_invalid_sparse_row(line: int, text: str) -> str:
    return tr(
        "Line {line} is not a valid sparse row: {text}. Correct the line.", line=line, text=quoted(text)
    )
