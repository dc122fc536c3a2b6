"""Open the window."""

import atexit
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from forestviz.analysis.fit.given_rows import NO_GIVEN_ROWS, join_rows
from forestviz.gui.control.opening import Opener
from forestviz.gui.shell.base_window import ensure_application
from forestviz.gui.shell.layout_preferences import keep_layout_preferences
from forestviz.gui.shell.window import Window
from forestviz.storage.fitted_models import align_with, read_fitted
from forestviz.storage.loading import read_source
from forestviz.table.frames import to_pandas
from forestviz.table.reading import read_table
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source

FIRST_SAMPLE = SAMPLES[0].path
_open_windows: set[Window] = set()  # A window that nothing refers to would be destroyed under its threads.


@atexit.register
def _close_windows() -> None:
    """A script may end in mid-fit, and Qt aborts the process if a running thread is destroyed."""
    for window in list(_open_windows):
        window.close()


def new_window(in_place_of: QWidget | None = None) -> Window:
    ensure_application()
    window = Window()
    _open_windows.add(window)
    window.closed.connect(_open_windows.discard)
    if in_place_of is not None:
        window.setGeometry(in_place_of.normalGeometry())
        window.setWindowState(in_place_of.windowState())
    window.show()
    if in_place_of is not None:
        QTimer.singleShot(0, in_place_of, in_place_of.close)
    return window


def open_window(table: Any, target: str | None, model: Any, test: Any, sample_weight: Any) -> Window:
    """The arguments are those of `forestviz.explore`."""
    open_in = _opening(to_pandas(table), None if target is None else str(target), model, test, sample_weight)
    window = new_window()
    open_in(window.controller.opening)
    return window


def _opening(
    table: Any, target: str | None, model: Any, test: Any, sample_weight: Any
) -> Callable[[Opener], None]:
    """The caller's mistakes are raised here, before there is a window."""
    gives_settings = hasattr(model, "to_settings") and not hasattr(model, "history_")
    settings = model.to_settings() if gives_settings else None
    fitted = None if model is None or gives_settings else read_fitted(model)
    given = NO_GIVEN_ROWS
    if not isinstance(table, pd.DataFrame):
        table = FIRST_SAMPLE if table is None else Path(table)
    if test is not None or sample_weight is not None:
        table, given = join_rows(_as_frame(table), test if test is None else _as_frame(test), sample_weight)
    if fitted is not None:
        alignment = align_with(
            fitted, read_source(table) if isinstance(table, Path) else table, target, given
        )
        return lambda opener: opener.open_fitted(fitted, alignment)
    if isinstance(table, pd.DataFrame):
        table = Source.of("table", table)
        table.usual_task(target)  # It refuses a name that the table lacks.
    return lambda opener: opener.open(table, target, settings, given, getattr(model, "threshold", None))


def _as_frame(table: Any) -> Any:
    return read_table(table) if isinstance(table, str | os.PathLike) else table


def wait_for_close(window: Window) -> None:
    keep_layout_preferences(window)
    window.recovery.offer()
    window.authoring.recover()
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    loop.exec()
