"""Why a typed value does not fit its column."""

from forestviz.text.language import tr


def unknown_category(name: str, text: str) -> str:
    return tr("The model knows no “{text}” in “{name}”.", name=name, text=text)
