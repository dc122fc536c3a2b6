"""The window's model and view as a step."""

from typing import get_args

from msgspec.structs import replace

from forestviz.analysis.lessons.format import Extra, Step
from forestviz.analysis.lessons.step_setup import Models
from forestviz.gui.store.state import State
from forestviz.storage.lessons.capturing import Capturer
from forestviz.workers import Cancel


def can_capture(state: State) -> bool:
    return state.results.full_run is not None and not state.status.activity


def capture_screen(state: State, capturer: Capturer, cancel: Cancel) -> Step:
    run, layout = state.results.full_run, state.layout
    assert run is not None
    models = Models(run, state.results.pinned, state.request.selected_rows)
    return replace(
        capturer.capture(models, state.view, cancel),
        panes=layout.panes or None,
        controls=layout.controls or None,
        inspector=layout.show_inspector and (layout.inspector_parts or True),
        extras=tuple(filter(layout.shows, get_args(Extra))) or None,
        paint=layout.brush_on,
    )
