"""Lists and quotations, as parts of a message."""

from collections.abc import Sequence

from forestviz.text.language import tr, trn


def list_text(items: Sequence[str], most: int) -> str:
    """A list, with whatever comes after `most` items counted instead."""
    if not most and len(items) > 1:
        return trn("{count} value", "{count} values", len(items))
    most = max(most, 1)
    # Translators: this stands between the items of a list.
    listed = tr(", ").join(items[:most])
    return (
        listed
        if len(items) <= most
        else tr("{items} and {n_more} more", items=listed, n_more=len(items) - most)
    )


def labelled(name: str, value: str) -> str:
    return tr("{name}: {value}", name=name, value=value)


def quoted_list(texts: Sequence[str], most: int) -> str:
    return list_text([quoted(text) for text in texts], most)


def quoted(text: str) -> str:
    """A user's text as part of a one-line message."""
    text = " ".join(text.split())
    return quoted_in_full(text if len(text) <= 60 else text[:59] + "…")


def quoted_in_full(text: str) -> str:
    return tr("“{text}”", text=text)
