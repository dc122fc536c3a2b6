"""Holds the state and tells of its changes. Only the window's thread may use it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from forestviz.gui.crashes import explain
from forestviz.gui.jobs import Lane
from forestviz.gui.state import State


class Store(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = State()
        self.is_held = False  # Whether something is waiting for it to settle.
        self._is_telling = False
        self._lanes: list[Lane] = []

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

    def new_lane(self, is_extra: bool = False) -> Lane:
        lane = Lane(self, is_extra)
        lane.failed.connect(self.report)
        self._lanes.append(lane)
        return lane

    @property
    def is_drawing(self) -> bool:
        """Whether a picture is on its way, here or in a store within this one."""
        stores = [self, *self.findChildren(Store)]
        return any(lane.busy and not lane.is_extra for store in stores for lane in store._lanes)

    @property
    def has_jobs(self) -> bool:
        return any(lane.busy for store in (self, *self.findChildren(Store)) for lane in store._lanes)

    @property
    def busy(self) -> bool:
        return self.has_jobs or self.state.playing or any(each.is_held for each in self.findChildren(Store))

    def close(self) -> None:
        for inner in self.findChildren(Store):
            inner.close()
        self.is_held, self.state = False, replace(self.state, playing=False)
        for lane in self._lanes:
            lane.cancel()
        for lane in self._lanes:
            lane.close()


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


class Watch:
    """Tells a listener whether the things that it draws from differ from last time."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, ...]] = {}

    def __call__(self, topic: str, *inputs: object) -> bool:
        is_new = self._seen.get(topic) != inputs
        self._seen[topic] = inputs
        return is_new
