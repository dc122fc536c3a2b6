"""Messages for the status bar and the error banner."""

from dataclasses import replace

from forestviz.gui.store import Store


class StatusMessages:
    def __init__(self, store: Store) -> None:
        self._store = store

    def announce(self, announcement: str) -> None:
        self._store.update(status=replace(self._store.state.status, announcement=announcement))

    def show_error(self, error: str) -> None:
        self._store.update(status=replace(self._store.state.status, error=error))

    def report(self, error: BaseException) -> None:
        """An exception that the user could not have caused is logged too."""
        self._store.report(error)

    def dismiss_error(self) -> None:
        self.show_error("")
