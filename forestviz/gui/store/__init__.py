"""Holds the state and tells of its changes. Only the window's thread may use it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, get_args

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from forestviz.gui.store.crashes import explain
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.store.state import Part, State

RunnerKind = Literal["model", "picture", "detail", "pane"]  # See docs/architecture.md.


class Store(QObject):
    changed = Signal()
    notified = Signal()  # Every listener has heard of the latest change.
    rested = Signal()  # A runner has run out of work.
    runner_type = JobRunner

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = State()
        self.is_held = False  # Whether something is waiting for it to settle.
        self._derive: Callable[[State], State] = lambda state: state
        self._is_notifying = False
        self._is_closed = False
        self._runners: dict[JobRunner, RunnerKind] = {}
        if isinstance(parent, Store):
            self.rested.connect(parent.rested)

    def derive_with(self, derive: Callable[[State], State]) -> None:
        """Every new state passes through `derive` before anything can read it."""
        self._derive = derive

    def update(self, **parts: Part) -> None:
        """Replace some parts of the state. Only `control/` calls this."""
        self.state = self._derive(replace(self.state, **parts))  # type: ignore[arg-type]
        if self._is_notifying:  # A listener caused this change; all of them hear of it in the next round.
            return
        self._is_notifying = True
        announced = None
        while announced is not self.state:
            announced = self.state
            self.changed.emit()
        self._is_notifying = False
        self.notified.emit()

    def follow(self, view: QWidget, refresh: Callable[[], None]) -> None:
        """Call `refresh` on each change while the view can be seen, and when it comes into sight."""
        self.changed.connect(_Follower(view, refresh).tell)

    def report(self, error: BaseException) -> None:
        message = explain(error)
        if message != self.state.status.error:
            self.update(status=replace(self.state.status, error=message))

    def new_runner(self, kind: RunnerKind = "picture") -> JobRunner:
        runner = self.runner_type(
            self, (lambda: self.works_on("model", "picture")) if kind == "detail" else None
        )
        runner.failed.connect(self.report)
        runner.rested.connect(self.rested)
        self._runners[runner] = kind
        if self._is_closed:  # Nothing would wait for its jobs any more.
            runner.close()
        return runner

    def new_inner(self) -> "Store":
        return Store(self)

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
        return (
            self.has_jobs
            or self.state.status.playing
            or any(each.is_held for each in self.findChildren(Store))
        )

    def close(self) -> None:
        for inner in self.findChildren(Store):
            inner.close()
        self._is_closed = True
        self.is_held = False
        self.state = replace(self.state, status=replace(self.state.status, playing=False))
        for runner in self._runners:
            runner.cancel()
        for runner in self._runners:
            runner.close()


class _Follower(QObject):
    def __init__(self, view: QWidget, refresh: Callable[[], None]) -> None:
        super().__init__(view)
        self._view = view
        self._refresh = refresh
        view.installEventFilter(self)

    def tell(self) -> None:
        if self._view.isVisible():
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False
