"""Lists and quotations, as parts of a message."""

import numpy as np

from forestviz.text.figures import count_text


def plural(count: float | np.integer, noun: str, many: str = "") -> str:
    return f"{count_text(count)} {noun if count_text(count) == '1' else many or noun + 's'}"


def list_text(items: list[str], most: int) -> str:
    """A list, with whatever comes after `most` items counted instead."""
    if not most and len(items) > 1:
        return plural(len(items), "value")
    most = max(most, 1)
    return ", ".join(items) if len(items) <= most else f"{', '.join(items[:most])} +{len(items) - most}"


def quoted(text: str) -> str:
    """A user's text as part of a one-line message."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"
