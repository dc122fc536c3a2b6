"""Mistakes in a filter on rows."""

from forestviz.text.language import tr, translatable

_CANNOT_CONTAIN = {
    "number": translatable("“{name}” holds numbers. Compare them with =, < or >."),
    "date": translatable("“{name}” holds dates. Compare them with =, < or >."),
    "time": translatable("“{name}” holds times. Compare them with =, < or >."),
    "month": translatable("“{name}” holds months. Compare them with =, < or >."),
}
_NEEDS_VALUE = {
    "number": translatable("“{name}” needs a number, not “{text}”."),
    "date": translatable("“{name}” needs a date such as 2024-03-25, not “{text}”."),
    "time": translatable("“{name}” needs a time such as 09:30, not “{text}”."),
    "month": translatable("“{name}” needs a month such as 2024-03, not “{text}”."),
}


def no_such_column(name: str) -> str:
    return tr("No column is named “{name}”.", name=name)


def cannot_contain(name: str, kind: str) -> str:
    return tr(_CANNOT_CONTAIN[kind], name=name)


def needs_value_of_kind(name: str, kind: str, text: str) -> str:
    return tr(_NEEDS_VALUE[kind], name=name, text=text)


def incomplete_condition(name: str, text: str) -> str:
    return tr(
        "“{name}” has no value “{text}”. Each condition needs a column, a sign and a value.",
        name=name,
        text=text,
    )


def no_such_level(name: str, level: str) -> str:
    return tr("“{name}” has no level “{level}”.", name=name, level=level)
