"""Holds the state and tells of its changes. Only the window's thread may use it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from forestviz.gui.crashes import explain
from forestviz.gui.jobs import Lane
from forestviz.gui.state import State


class Store(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = State()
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

    def report(self, error: BaseException) -> None:
        message = explain(error)
        if message != self.state.error:
            self.update(error=message)

    def new_lane(self) -> Lane:
        lane = Lane(self)
        lane.failed.connect(self.report)
        self._lanes.append(lane)
        return lane

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes)

    def close(self) -> None:
        for lane in self._lanes:
            lane.cancel()
        for lane in self._lanes:
            lane.close()


class Watch:
    """Tells a listener whether the things that it draws from differ from last time."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, ...]] = {}

    def __call__(self, topic: str, *inputs: object) -> bool:
        is_new = self._seen.get(topic) != inputs
        self._seen[topic] = inputs
        return is_new
