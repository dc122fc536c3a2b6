"""Names for the two models that a lesson compares, since its readers have not heard of pinning."""

from forestviz.analysis.fit.run import Run
from forestviz.gui.store.state import State
from forestviz.text.descriptions.changes import contrast_text


def compared_name(state: State, run: Run) -> str:
    """Empty if no lesson compares two."""
    setup = state.layout.lesson
    if setup is None or setup.pinned is None or not state.layout.is_plain:
        return ""
    own, first, second = run.settings, setup.pinned.settings, setup.run.settings
    return "" if own is None or first is None or second is None else contrast_text(own, first, second)
