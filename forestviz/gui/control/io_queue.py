"""Saves and exports. Unlike a runner's requests, a later one never replaces an earlier one."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, Work


class _Request(NamedTuple):
    doing: str
    work: Work
    deliver: Deliver
    may_cancel: bool


class IoQueue(QObject):
    cancelled = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._runner = store.new_runner("model")
        self._waiting: deque[_Request] = deque()
        self._afterwards: list[Callable[[], None]] = []
        self._may_cancel = False
        self._runner.rested.connect(self._go_on)
        self._runner.failed.connect(self._give_up)

    def run(self, doing: str, work: Work, deliver: Deliver | None = None, may_cancel: bool = True) -> None:
        """Without `deliver`, the result is a sentence for the status bar."""
        self._waiting.append(_Request(doing, work, deliver or self._tell, may_cancel))
        if not self._runner.busy:
            self._go_on()

    def afterwards(self, act: Callable[[], None]) -> None:
        """Once every save and export is done, unless one fails: then the user must see why."""
        if self._runner.busy:
            self._afterwards.append(act)
        else:
            act()

    def cancel(self) -> None:
        self.cancelled.emit()
        self._waiting = deque(request for request in self._waiting if not request.may_cancel)
        if self._may_cancel:
            self._runner.cancel()

    def show_activity(self, doing: str) -> None:
        """For an export that has yet to draw what it will write."""
        self._store.update(status=replace(self._store.state.status, io_activity=doing))

    def _give_up(self) -> None:
        self._afterwards.clear()

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def _tell(self, announcement: str) -> None:
        self._store.update(status=replace(self._store.state.status, announcement=announcement))

    def _go_on(self) -> None:
        if self._waiting:
            doing, work, deliver, self._may_cancel = self._waiting.popleft()
            self._runner.submit(work, deliver)
            self._store.update(status=replace(self._store.state.status, io_activity=doing, announcement=""))
            return
        self.show_activity("")
        while self._afterwards:
            self._afterwards.pop(0)()
