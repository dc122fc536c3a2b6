"""What is wrong with a formula, and notes on formula columns."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.phrases import quoted, quoted_list
from forestviz.text.spacing import run_together

_MOST_NAMED = 4

# The text


def formula_is_empty() -> str:
    return tr("The formula is empty.")


def formula_too_long(most: int) -> str:
    return trn(
        "A formula can have at most {count} character.",
        "A formula can have at most {count} characters.",
        most,
    )


def formula_too_complex() -> str:
    return tr("The formula has too many steps. Make a column of a part of it first.")


def formula_ends_too_soon() -> str:
    return tr("The formula ends too soon. A column or a value must follow.")


def quote_not_closed(mark: str) -> str:
    return tr("The mark {mark} is opened and never closed.", mark=mark)


def bracket_not_closed() -> str:
    return tr("A bracket is opened and never closed.")


def out_of_place(text: str) -> str:
    return tr("{text} is not allowed here.", text=quoted(text))


def comma_out_of_place() -> str:
    return tr("A comma only separates the values of a function or a list. Write numbers as in 1500.25.")


def operator_needed(text: str) -> str:
    return tr("An operator is missing in {text}.", text=quoted(text))


def write_name_as(written: str) -> str:
    return tr("Write this column's name between backticks: {name}", name=written)


def number_too_large(text: str) -> str:
    return tr("The number {text} is too large.", text=quoted(text))


def no_such_column(name: str, nearest: str) -> str:
    if nearest:
        return tr("There is no column {name}. Did you mean {nearest}?", name=quoted(name), nearest=nearest)
    return tr("There is no column {name}. If it is text, put it in quotes.", name=quoted(name))


def no_such_function(name: str, nearest: str) -> str:
    if nearest:
        return tr("There is no function {name}. Did you mean {nearest}?", name=quoted(name), nearest=nearest)
    return tr("There is no function {name}.", name=quoted(name))


# Types


def wrong_type(text: str, given: str, wanted: str) -> str:
    is_given = {
        "number": tr("{text} is a number.", text=quoted(text)),
        "truth": tr("{text} is a yes or a no.", text=quoted(text)),
        "text": tr("{text} is text.", text=quoted(text)),
        "date": tr("{text} is a date.", text=quoted(text)),
        "time": tr("{text} is a time of day.", text=quoted(text)),
    }
    is_wanted = {
        "number": tr("A number is needed here."),
        "truth": tr("A yes or a no is needed here, such as a comparison."),
        "text": tr("Text is needed here."),
        "date": tr('A date is needed here, such as "2024-03-25".'),
        "time": tr('A time of day is needed here, such as "08:30".'),
    }
    return run_together([is_given[given], is_wanted[wanted]])


def wrong_number_of_values(name: str, least: int, most: int | None) -> str:
    if most is None:
        return trn(
            "{name} takes at least {count} value.", "{name} takes at least {count} values.", least, name=name
        )
    if least == most:
        return trn("{name} takes {count} value.", "{name} takes {count} values.", most, name=name)
    return trn(
        "{name} takes {least} or {count} value.",
        "{name} takes {least} or {count} values.",
        most,
        name=name,
        least=least,
    )


def compared_with_missing() -> str:
    return tr(
        "A comparison with a missing value is always missing. Use {function} instead.", function="is_missing"
    )


def no_such_level(column: str, level: str) -> str:
    return tr("{level} is not one of the values of {column}.", level=quoted(level), column=quoted(column))


def edges_must_rise() -> str:
    return tr("The edges of the bins must be plain numbers, each larger than the one before.")


# Columns


def formula_would_fail(name: str, reason: str) -> str:
    return tr("The formula of {name} would not work. {reason}", name=quoted(name), reason=reason)


def column_needs_name() -> str:
    return tr("The new column needs a name.")


def too_many_formulas(most: int) -> str:
    return trn(
        "A table can have at most {count} formula.", "A table can have at most {count} formulas.", most
    )


def name_is_taken(name: str) -> str:
    return tr("The table already has a column {name}.", name=quoted(name))


def formula_is_in_use(name: str, users: list[str]) -> str:
    return tr(
        "{name} cannot be removed while other formulas use it: {users}.",
        name=quoted(name),
        users=quoted_list(users, _MOST_NAMED),
    )


def formula_cannot_be_painted(name: str) -> str:
    return tr(
        "{name} comes from a formula, so it cannot be painted. Paint the columns that the formula uses.",
        name=quoted(name),
    )


def blanks_text(failure: str, n_rows: int) -> str:
    reason = {
        "division": tr("a division by zero"),
        "logarithm": tr("the logarithm of zero or less"),
        "root": tr("the square root of a negative number"),
        "power": tr("a power that has no value or is too large"),
        "no such date": tr("a date that does not exist"),
        "too large": tr("a number that is too large"),
    }[failure]
    return trn(
        "The result is missing in {count} row because of {reason}.",
        "The result is missing in {count} rows because of {reason}.",
        n_rows,
        reason=reason,
    )


def text_never_occurs(text: str, column: str) -> str:
    return tr("No row has “{text}” in {column}.", text=text, column=quoted(column))


def text_is_a_name(text: str, written: str) -> str:
    return tr("{text} in quotes is text. For the column, write {name}.", text=quoted(text), name=written)


@fact
def relatives_not_used(names: tuple[str, ...]) -> str:
    return trn(
        "{names} is not used, because a formula links it to the target. You can tick it again.",
        "{names} are not used, because a formula links them to the target. You can tick them again.",
        len(names),
        names=quoted_list(names, _MOST_NAMED),
    )


@fact
def relatives_are_used(names: tuple[str, ...]) -> str:
    return trn(
        "{names} is used, though a formula links it to the target. The scores may be too good.",
        "{names} are used, though a formula links them to the target. The scores may be too good.",
        len(names),
        names=quoted_list(names, _MOST_NAMED),
    )


@fact
def formulas_overruled(names: tuple[str, ...]) -> str:
    return trn(
        "{names} has the value that you typed, which its formula would not give.",
        "{names} have the values that you typed, which their formulas would not give.",
        len(names),
        names=quoted_list(names, _MOST_NAMED),
    )
