"""Playback of the timeline."""

from PySide6.QtCore import QTimer

from forestviz.gui.control.selecting import Selecting

TREE_MS, SPLIT_MS = 350, 900  # How long playback rests on a step.


class Player(QTimer):
    """Moves the timeline on while the state says so, but never ahead of the pictures."""

    def __init__(self, controller: Selecting) -> None:
        super().__init__(controller)
        self._controller, self._store = controller, controller.store
        self.setSingleShot(True)
        self.timeout.connect(self._go_on)
        self._store.changed.connect(self._refresh)

    def toggle(self) -> None:
        state = self._store.state
        if (steps := state.steps) is not None:
            if not state.playing and steps.at == steps.last:
                self._controller.go_to_step(steps.first)
            self._store.update(playing=not state.playing, page="model")

    def step(self, count: int) -> None:
        """Going on from the finished model starts at the beginning."""
        state = self._store.state
        if (steps := state.steps) is not None:
            self._store.update(playing=False, page="model")
            is_idle = (state.n_splits if state.steps_by_split else state.n_rounds) is None
            self._controller.go_to_step(steps.first if is_idle and count > 0 else steps.at + count)

    def _refresh(self) -> None:
        state = self._store.state
        if not state.playing:
            self.stop()
        elif not self.isActive():
            self.start(SPLIT_MS if state.steps_by_split else TREE_MS)

    def _go_on(self) -> None:
        if (steps := self._store.state.steps) is None or not self._store.state.playing:
            return
        if self._store.works_on("model", "picture"):
            self.start(20)
            return
        self._controller.go_to_step(step := steps.later(steps.at))
        self._store.update(playing=step < steps.last)
