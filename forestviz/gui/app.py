"""Open the window."""

import atexit
import os
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from forestviz.gui.shell.base_window import ensure_application
from forestviz.gui.shell.layout_preferences import keep_layout_preferences
from forestviz.gui.shell.window import Window
from forestviz.learn.settings import Settings
from forestviz.table.samples import SAMPLES
from forestviz.table.source import Source

_open_windows: set[Window] = set()  # A window that nothing refers to would be destroyed under its threads.


@atexit.register
def _close_windows() -> None:
    """A script may end in mid-fit, and Qt aborts the process if a running thread is destroyed."""
    for window in list(_open_windows):
        window.close()


def open_window(
    source: Source | Path | None,
    target: str | None,
    settings: Settings | None,
    in_place_of: QWidget | None = None,
) -> Window:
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
    window.controller.opening.open(SAMPLES[0].path if source is None else source, target, settings)
    return window


def explore(
    table: pd.DataFrame | str | os.PathLike[str] | None = None,
    target: str | None = None,
    model: Any = None,
    block: bool = False,
) -> Window:
    """Open the window on a DataFrame, a table's file or a project, and return it.

    `model` is a forestviz estimator whose task and settings to use. With `block=True` the call returns once
    the window is closed; otherwise the caller runs Qt's event loop, as `%gui qt` does in IPython.
    """
    if model is not None and not hasattr(model, "to_settings"):
        raise TypeError(f"model must be a forestviz estimator, not {type(model).__name__}.")
    settings = None if model is None else model.to_settings()
    target = None if target is None else str(target)
    source: Source | Path | None
    if isinstance(table, pd.DataFrame):
        source = Source.of("table", table)
        source.usual_task(target)  # A wrong name is the caller's mistake, so it is raised here.
    else:
        source = None if table is None else Path(table)
    window = open_window(source, target, settings)
    if block:
        wait_for_close(window)
    return window


def wait_for_close(window: Window) -> None:
    keep_layout_preferences(window)
    window.recovery.offer()
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    loop.exec()
