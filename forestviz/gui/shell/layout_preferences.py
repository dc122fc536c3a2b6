"""How the user has arranged the window, kept from one launch to the next."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QWidget

from forestviz.gui.files.places import remembered

if TYPE_CHECKING:
    from forestviz.gui.shell.window import Window

_PANELS = ("show_settings", "show_inspector")


def recall_geometry(window: QWidget) -> None:
    if isinstance(geometry := remembered().value("layout/geometry"), QByteArray):
        window.restoreGeometry(geometry)


def keep_layout_preferences(window: "Window") -> None:
    """For a window that a person uses. A screenshot or a script's window always starts the same."""
    kept = remembered()
    window.store.update(**{name: kept.value(f"layout/{name}", True, bool) for name in _PANELS})
    with suppress(msgspec.DecodeError):
        window.store.update(
            dividers=msgspec.json.decode(str(kept.value("layout/dividers")), type=dict[str, list[int]])
        )
    window.closed.connect(_note)


def _note(window: "Window") -> None:
    state, kept = window.store.state, remembered()
    kept.setValue("layout/geometry", window.saveGeometry())
    kept.setValue("layout/dividers", msgspec.json.encode(state.dividers).decode())
    if state.lesson is None and state.pinned is None:  # These fold panels of their own accord.
        for name in _PANELS:
            kept.setValue(f"layout/{name}", getattr(state, name))
