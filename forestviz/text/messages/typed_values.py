"""Why a typed value does not fit its column."""

from forestviz.text.language import tr


def unknown_category(name: str, text: str) -> str:
    return tr("No training row has “{text}” in “{name}”.", name=name, text=text)
