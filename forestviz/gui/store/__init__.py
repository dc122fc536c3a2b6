"""Holds the state and tells of its changes. Only the window's thread may use it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, get_args

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from forestviz.gui.store.crashes import explain
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.store.state import State

RunnerKind = Literal["model", "picture", "detail", "study"]  # See docs/architecture.md.


class Store(QObject):
    changed = Signal()
    rested = Signal()  # A lane has run out of work.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = State()
        self.is_held = False  # Whether something is waiting for it to settle.
        self._is_telling = False
        self._runners: dict[JobRunner, RunnerKind] = {}
        if isinstance(parent, Store):
            self.rested.connect(parent.rested)

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        if self._is_telling:  # A listener made this change; all of them hear of it when the round is over.
            return
        self._is_telling, told = True, None
        while told is not self.state:
            told = self.state
            self.changed.emit()
        self._is_telling = False

    def follow(self, view: QWidget, refresh: Callable[[], None]) -> None:
        """Call `refresh` on each change while the view can be seen, and when it comes into sight."""
        self.changed.connect(_Follower(view, refresh).tell)

    def report(self, error: BaseException) -> None:
        message = explain(error)
        if message != self.state.error:
            self.update(error=message)

    def new_runner(self, kind: RunnerKind = "picture") -> JobRunner:
        runner = JobRunner(self, (lambda: self.works_on("model", "picture")) if kind == "detail" else None)
        runner.failed.connect(self.report)
        runner.rested.connect(self.rested)
        self._runners[runner] = kind
        return runner

    def works_on(self, *kinds: RunnerKind) -> bool:
        """Here, or in a store within this one."""
        stores = [self, *self.findChildren(Store)]
        return any(
            runner.busy and kind in kinds for store in stores for runner, kind in store._runners.items()
        )

    @property
    def has_jobs(self) -> bool:
        return self.works_on(*get_args(RunnerKind))

    @property
    def busy(self) -> bool:
        return self.has_jobs or self.state.playing or any(each.is_held for each in self.findChildren(Store))

    def close(self) -> None:
        for inner in self.findChildren(Store):
            inner.close()
        self.is_held, self.state = False, replace(self.state, playing=False)
        for runner in self._runners:
            runner.cancel()
        for runner in self._runners:
            runner.close()


class _Follower(QObject):
    def __init__(self, view: QWidget, refresh: Callable[[], None]) -> None:
        super().__init__(view)
        self._view, self._refresh = view, refresh
        view.installEventFilter(self)

    def tell(self) -> None:
        if self._view.isVisible():
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False
