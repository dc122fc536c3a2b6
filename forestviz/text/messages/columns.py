"""A table's columns: their names, their kinds, and why one is left out."""

from collections.abc import Mapping, Sequence

from forestviz.text.language import tr, translatable
from forestviz.text.phrases import list_text, quoted
from forestviz.text.spacing import run_together

_FLAW_LABELS = {
    "empty": translatable("empty"),
    "constant": translatable("constant"),
    "identifier": translatable("identifier"),
    "free text": translatable("free text"),
}
_LEFT_OUT = {
    "empty": translatable("This column starts unticked, because it seems to be empty."),
    "constant": translatable("This column starts unticked, because it seems to be constant."),
    "identifier": translatable("This column starts unticked, because it seems to be an identifier."),
    "free text": translatable("This column starts unticked, because it seems to be free text."),
}
_FLAWED_COLUMN = {
    "empty": translatable("“{name}” is empty"),
    "constant": translatable("“{name}” is constant"),
    "identifier": translatable("“{name}” is an identifier"),
    "free text": translatable("“{name}” is free text"),
}
_NEEDS_VALUE = {
    "number": translatable("“{name}” needs a number, not “{text}”."),
    "date": translatable("“{name}” needs a date, not “{text}”."),
    "time": translatable("“{name}” needs a time, not “{text}”."),
    "month": translatable("“{name}” needs a month, not “{text}”."),
}


def flaw_label(flaw: str) -> str:
    """Empty for a column without a flaw."""
    return tr(_FLAW_LABELS[flaw]) if flaw else ""


def left_out_for_flaw(flaw: str) -> str:
    return tr(_LEFT_OUT[flaw])


def no_usable_column(target: str, flaws: Mapping[str, str]) -> str:
    """`flaws` is by column."""
    sentence = tr("No usable column is left to predict “{target}” from.", target=target)
    reasons = [tr(_FLAWED_COLUMN[flaw], name=name) for name, flaw in flaws.items()]
    return run_together([sentence, list_text(reasons, 5)]) if reasons else sentence


def missing_value() -> str:
    return tr("missing")


def unseen_value() -> str:
    return tr("unseen value")


def needs_value_of_kind(name: str, kind: str, text: str) -> str:
    return tr(_NEEDS_VALUE[kind], name=name, text=text)


def repeated_name(name: str) -> str:
    return tr("Two columns are named “{name}”.", name=name)


def complex_numbers(name: str) -> str:
    return tr("Column “{name}” holds complex numbers, which have no order.", name=name)


def table_too_small(table: str) -> str:
    return tr(
        "{table} needs rows, a column to predict and at least one more column to predict it from.",
        table=table,
    )


def no_such_target(table: str, target: str, names: Sequence[str]) -> str:
    return tr(
        "{table} has no column “{target}”. It has: {names}.",
        table=table,
        target=target,
        names=list_text(names[:20], 20),
    )


def not_in_table(name: str) -> str:
    return tr("The table has no column “{name}”.", name=name)


def not_in_model(name: str) -> str:
    return tr("The model has no column “{name}”.", name=name)


def levels_for_unordered_kind(kind: str) -> str:
    return tr('Only the kind "ordered" takes levels, not {kind}.', kind=repr(kind))


def repeated_level(name: str) -> str:
    return tr("The levels given for “{name}” name a value twice.", name=name)


def unlisted_level(name: str, level: str) -> str:
    return tr("“{name}” holds {level}, which is not among the levels given.", name=name, level=quoted(level))
