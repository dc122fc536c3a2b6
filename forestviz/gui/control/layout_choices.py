"""Intents that arrange the window."""

from dataclasses import replace
from typing import Any

from forestviz.gui.store import Store
from forestviz.gui.store.state import Layout, State


class LayoutChoices:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._before_presenting = Layout()

    def _change(self, **changes: Any) -> None:
        self._store.update(layout=replace(self._store.state.layout, **changes))

    def show_settings(self, wanted: bool) -> None:
        self._change(show_settings=wanted)

    def show_inspector(self, wanted: bool) -> None:
        self._change(show_inspector=wanted)

    def use_brush(self, wanted: bool) -> None:
        self._change(brush_on=wanted)

    def use_dark_look(self, is_dark: bool) -> None:
        self._change(is_dark=is_dark)

    def move_dividers(self, sizes: dict[str, list[int]]) -> None:
        self._change(dividers=self._store.state.layout.dividers | sizes)

    def start_presenting(self) -> None:
        """The panels fold away, unless a lesson has arranged them."""
        self._before_presenting = self._store.state.layout
        self._present(True, show_settings=False, show_inspector=False)

    def stop_presenting(self) -> None:
        before = self._before_presenting
        self._present(False, show_settings=before.show_settings, show_inspector=before.show_inspector)

    def _present(self, presenting: bool, **panels: bool) -> None:
        if self._store.state.layout.lesson is None:
            self._change(presenting=presenting, **panels)
        else:
            self._change(presenting=presenting)

    def show_all_controls(self, wanted: bool) -> None:
        """Otherwise only those that the lesson's step names."""
        if (step_setup := self._store.state.layout.lesson) is not None:
            self._change(controls=None if wanted else step_setup.setup.controls or ())


def without_lesson(state: State) -> Layout:
    layout = state.layout
    was_folded = layout.lesson is not None or state.results.pinned is not None
    return replace(
        layout, lesson=None, panes=(), controls=None, show_inspector=layout.show_inspector or was_folded
    )
