"""Why a typed value does not fit its column."""

from forestviz.text.language import tr


def unknown_category(name: str, text: str) -> str:
    return tr("The model does not know the value “{text}” in “{name}”.", name=name, text=text)
