"""Open the window, from Python or from the command line."""

import atexit
import os
import signal
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from forestviz.analysis.view import PageName
from forestviz.gui.display import check_display
from forestviz.gui.importing.dialog import ImportDialog
from forestviz.gui.window import Window
from forestviz.table.roles import Source
from forestviz.table.samples import SAMPLES

_open_windows: set[Window] = set()  # A window that nothing refers to would be destroyed under its threads.


@atexit.register
def _close_windows() -> None:
    """A script may end in mid-fit, and Qt aborts the process if a running thread is destroyed."""
    for window in list(_open_windows):
        window.close()


def _new_window() -> Window:
    check_display()
    if QApplication.instance() is None:
        QApplication(["forestviz"]).setStyle("Fusion")
    window = Window()
    _open_windows.add(window)
    window.closed.connect(_open_windows.discard)
    window.show()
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
    source: Source | Path
    if isinstance(table, pd.DataFrame):
        source = Source.of("table", table)
        source.usual_question(target)  # A wrong name is the caller's mistake, so it is raised here.
    else:
        source = SAMPLES[0].path if table is None else Path(table)
    window = _new_window()
    window.controller.open(source, target, settings)
    if block:
        _wait_for_close(window)
    return window


def _wait_for_close(window: Window) -> None:
    window.recovery.offer()
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    loop.exec()


def launch(file: Path | None, target: str | None, page: PageName | None, screenshot: Path | None) -> str:
    """Run the program to its end. Returns why a screenshot failed, if it did."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would notice Ctrl+C only at the next click.
    if screenshot is not None:
        qInstallMessageHandler(lambda *_: None)  # Without a display, Qt remarks on everything it cannot do.
    window = explore(file, target)
    if page is not None:
        window.controller.first_page = page
        window.store.update(page=page)
    if screenshot is None:
        _wait_for_close(window)
        return ""
    loop, watch = QEventLoop(), QTimer(interval=20)
    watch.timeout.connect(lambda: loop.quit() if window.idle else None)
    watch.start()
    loop.exec()
    dialog = window.findChild(ImportDialog)
    failure = window.store.state.error if dialog is None else dialog.cause.text()
    if not failure and not window.grab().save(str(screenshot), "PNG"):
        failure = f"Cannot write {screenshot}. Check that its folder exists and is writable."
    window.close()
    return failure
