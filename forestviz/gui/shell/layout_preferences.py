"""How the user has arranged the window, kept from one launch to the next."""

from contextlib import suppress

import msgspec

from forestviz.gui.files.locations import remembered
from forestviz.gui.shell.window import Window


def keep_layout_preferences(window: Window) -> None:
    """For a window that a person uses. A screenshot or a script's window always starts the same."""
    kept = remembered()
    layout = window.controller.layout
    layout.show_settings(bool(kept.value("layout/show_settings", True, bool)))
    layout.show_inspector(bool(kept.value("layout/show_inspector", True, bool)))
    with suppress(msgspec.DecodeError):
        layout.move_dividers(
            msgspec.json.decode(str(kept.value("layout/dividers")), type=dict[str, list[int]])
        )
    window.closed.connect(_note)


def _note(window: Window) -> None:
    state, kept = window.store.state, remembered()
    kept.setValue("layout/geometry", window.saveGeometry())
    kept.setValue("layout/dividers", msgspec.json.encode(state.layout.dividers).decode())
    if state.layout.lesson is None and state.results.pinned is None:  # These fold panels of their own accord.
        kept.setValue("layout/show_settings", state.layout.show_settings)
        kept.setValue("layout/show_inspector", state.layout.show_inspector)
