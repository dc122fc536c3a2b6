"""At the first launch, compiles the kernels in the background, and says so while some work waits for one."""

from dataclasses import replace
from functools import cache

from PySide6.QtCore import QTimer

from forestviz.analysis.compile_helpers import CompileHelpers, is_warm
from forestviz.gui.store import Store

_LOOK_MS = 100


@cache
def _helpers() -> CompileHelpers | None:
    """All windows share them."""
    return None if is_warm() else CompileHelpers()


class Compiling:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._helpers = _helpers()
        self._timer = QTimer(store, interval=_LOOK_MS)
        self._timer.timeout.connect(self._show_progress)
        self._timer.start()

    def cancel(self) -> None:
        """Only the work that waits. The helpers go on."""
        if self._helpers is not None:
            self._helpers.release()

    def _show_progress(self) -> None:
        status = self._store.state.status
        progress = None if self._helpers is None else self._helpers.progress()
        if progress != status.compiled_share:
            self._store.update(status=replace(status, compiled_share=progress))
        if progress is None and not (self._helpers and self._helpers.is_running):
            self._timer.stop()
