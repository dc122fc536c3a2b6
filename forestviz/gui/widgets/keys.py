"""The names of keys, as the system writes them: Ctrl+F is ⌘F on a Mac."""

from PySide6.QtGui import QKeySequence

from forestviz.text.language import tr


def keys_name(keys: str | QKeySequence) -> str:
    """Text is in Qt's portable spelling."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def control_name() -> str:
    """Qt names a modifier only together with a key."""
    return keys_name("Ctrl+A").removesuffix("A").removesuffix("+")


def with_keys(hint: str, keys: str) -> str:
    # Translators: a hint, and the keys that do the same, as in "Find a column (Ctrl+F)".
    return tr("{hint} ({keys})", hint=hint, keys=keys_name(keys))
