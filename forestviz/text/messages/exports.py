"""Why a model cannot be exported as it is asked for, and what will work instead."""

from forestviz.text.language import tr


def too_large_for_sql(engine: str, most: int) -> str:
    return tr(
        "This model needs more than {most:,} splits in SQL, which is too many for {engine}. "
        "Export it as Python or ONNX instead. For SQL, use fewer or smaller trees, or export the rules.",
        most=most,
        engine=engine,
    )


def too_wide_for_sql(engine: str, most: int) -> str:
    return tr(
        "This model needs more than {most:,} columns in one query, which is too many for {engine}. "
        "Export it as Python or ONNX instead.",
        most=most,
        engine=engine,
    )


def too_large(target: str, most: int) -> str:
    return tr(
        "This model needs more than {most:,} splits, which is too many for {target}. Use fewer or smaller "
        "trees, or save a project and run the command forestviz predict.",
        most=most,
        target=target,
    )


def too_large_for_onnx(most: int) -> str:
    return tr(
        "C4.5 shares a row with a missing value among branches, and ONNX can do that for only {most:,} "
        "splits. Export this model as Python instead. For ONNX, use CART, or fewer or smaller trees.",
        most=most,
    )


def pipeline_cannot_be_exported() -> str:
    return tr(
        "The steps of a Pipeline before its trees cannot be exported. Export the last step alone, "
        "as model[-1], and give it the columns that the other steps make."
    )


def kind_cannot_be_changed(column: str) -> str:
    return tr(
        "An export cannot repeat the change of kind of “{column}”. Use a formula to make that column, "
        "or leave it out of the model.",
        column=column,
    )


def texts_cannot_be_compared(column: str) -> str:
    return tr(
        "A formula compares “{column}” with other columns in a way that an export cannot repeat. "
        "Compare two plain columns of text at a time, or compare a column with written values.",
        column=column,
    )


def unknown_dialect(dialect: str, known: list[str]) -> str:
    return tr(
        "There is no dialect “{dialect}”. Choose one of {known}.", dialect=dialect, known=", ".join(known)
    )


def unknown_suffix(name: str, known: list[str]) -> str:
    return tr(
        "A model cannot be saved as “{name}”. End the name with one of {known}.",
        name=name,
        known=", ".join(known),
    )


def name_is_empty(target: str) -> str:
    return tr("{target} needs a name for the table and for each column, and one is empty.", target=target)


def names_are_alike(engine: str, one: str, other: str) -> str:
    return tr(
        "{engine} cannot tell the columns “{one}” and “{other}” apart. Rename one of them, "
        "or export the model as Python or ONNX.",
        engine=engine,
        one=one,
        other=other,
    )


def name_is_too_long(engine: str, name: str, most: int) -> str:
    return tr(
        "{engine} would cut the name “{name}” after {most} bytes. Use a shorter name, "
        "or export the model for another engine.",
        engine=engine,
        name=name,
        most=most,
    )


def character_not_in_sql(character: str) -> str:
    return tr(
        "A name or a value holds the character {character}, which SQL cannot write. "
        "Export the model as Python instead.",
        character=character,
    )


def cell_cannot_be_read(column: str, type_: str) -> str:
    """The query itself raises this, with the cell's text after it."""
    if type_ == "number":
        return tr("The column “{column}” needs a plain number, and it holds this:", column=column)
    if type_ == "time":
        return tr("The column “{column}” needs a time such as 08:30, and it holds this:", column=column)
    return tr("The column “{column}” needs a date such as 2024-03-25, and it holds this:", column=column)
