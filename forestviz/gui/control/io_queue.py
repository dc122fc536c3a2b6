"""Saves and exports. Unlike a lane's requests, a later one never replaces an earlier one."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, Work


class IoQueue(QObject):
    cancelled = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._runner = store, store.new_runner("model")
        self._waiting: deque[tuple[str, Work, Deliver, bool]] = deque()
        self._afterwards: list[Callable[[], None]] = []
        self._may_cancel = False
        self._runner.rested.connect(self._go_on)
        self._runner.failed.connect(self._give_up)

    def run(self, doing: str, work: Work, deliver: Deliver | None = None, may_cancel: bool = True) -> None:
        """Without `deliver`, the result is a sentence for the status bar."""
        self._waiting.append((doing, work, deliver or self._tell, may_cancel))
        if not self._runner.busy:
            self._go_on()

    def afterwards(self, act: Callable[[], None]) -> None:
        """Once every errand is done, unless one fails: then the user must see why."""
        if self._runner.busy:
            self._afterwards.append(act)
        else:
            act()

    def cancel(self) -> None:
        self.cancelled.emit()
        self._waiting = deque(io_activity for io_activity in self._waiting if not io_activity[3])
        if self._may_cancel:
            self._runner.cancel()

    def _give_up(self) -> None:
        self._afterwards.clear()

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def _tell(self, news: str) -> None:
        self._store.update(news=news)

    def _go_on(self) -> None:
        if self._waiting:
            doing, work, deliver, self._may_cancel = self._waiting.popleft()
            self._runner.submit(work, deliver)
            self._store.update(io_activity=doing, news="")
            return
        self._store.update(io_activity="")
        while self._afterwards:
            self._afterwards.pop(0)()
