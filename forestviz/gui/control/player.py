"""Playback of the timeline."""

from dataclasses import replace

from PySide6.QtCore import QTimer

from forestviz.gui.control.timeline import TimelineSteps
from forestviz.gui.store import Store

TREE_MS, SPLIT_MS = 350, 900  # How long playback rests on a step.


class Player(QTimer):
    """Moves the timeline on while the state says so, but never ahead of the pictures."""

    def __init__(self, store: Store, timeline: TimelineSteps) -> None:
        super().__init__(store)
        self._store = store
        self._timeline = timeline
        self.setSingleShot(True)
        self.timeout.connect(self._go_on)
        self._store.changed.connect(self._refresh)

    def toggle(self) -> None:
        state = self._store.state
        if (steps := state.steps) is not None:
            if not state.status.playing and steps.at == steps.last:
                self._timeline.go_to_step(steps.first)
            self._show_model_page(playing=not state.status.playing)

    def pause(self) -> None:
        self._store.update(status=replace(self._store.state.status, playing=False))

    def step(self, count: int) -> None:
        """Going on from the finished model starts at the beginning."""
        state = self._store.state
        if (steps := state.steps) is not None:
            self._show_model_page(playing=False)
            is_idle = (state.view.n_splits if state.steps_by_split else state.view.n_rounds) is None
            self._timeline.go_to_step(steps.first if is_idle and count > 0 else steps.at + count)

    def _show_model_page(self, playing: bool) -> None:
        state = self._store.state
        self._store.update(
            view=replace(state.view, page="model"), status=replace(state.status, playing=playing)
        )

    def _refresh(self) -> None:
        state = self._store.state
        if not state.status.playing:
            self.stop()
        elif not self.isActive():
            self.start(SPLIT_MS if state.steps_by_split else TREE_MS)

    def _go_on(self) -> None:
        if (steps := self._store.state.steps) is None or not self._store.state.status.playing:
            return
        if self._store.works_on("model", "picture"):
            self.start(20)
            return
        self._timeline.go_to_step(step := steps.later(steps.at))
        self._store.update(status=replace(self._store.state.status, playing=step < steps.last))
