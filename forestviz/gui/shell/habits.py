"""How the user has arranged the window, kept from one launch to the next."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject
from PySide6.QtWidgets import QSplitter, QWidget

from forestviz.gui.files.places import remembered

if TYPE_CHECKING:
    from forestviz.gui.shell.window import Window

_PANELS = ("show_settings", "show_inspector")


def recall_geometry(window: QWidget) -> None:
    if isinstance(geometry := remembered().value("layout/geometry"), QByteArray):
        window.restoreGeometry(geometry)


class Habits(QObject):
    """For a window that a person uses. A screenshot or a script's window always starts the same."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._moved = window, dict[str, QSplitter]()
        window.store.update(**{name: remembered().value(f"layout/{name}", True, bool) for name in _PANELS})
        self._follow("columns", window.columns)
        for name, page in window.pages.made.items():
            self._follow_page(name, page)
        window.pages.page_made.connect(self._follow_page)
        window.closed.connect(self._note)

    def _follow_page(self, name: str, page: QWidget) -> None:
        if name != "model":  # That one arranges itself around what it shows.
            for place, splitter in enumerate(page.findChildren(QSplitter)):
                self._follow(f"{name}{place}", splitter)

    def _follow(self, name: str, splitter: QSplitter) -> None:
        if isinstance(sizes := remembered().value(key := f"layout/{name}"), QByteArray):
            splitter.restoreState(sizes)
        splitter.splitterMoved.connect(lambda: self._moved.update({key: splitter}))

    def _note(self) -> None:
        state, kept = self._window.store.state, remembered()
        kept.setValue("layout/geometry", self._window.saveGeometry())
        for key, splitter in self._moved.items():
            kept.setValue(key, splitter.saveState())
        if state.lesson is None and state.pinned is None:  # These fold panels of their own accord.
            for name in _PANELS:
                kept.setValue(f"layout/{name}", getattr(state, name))
