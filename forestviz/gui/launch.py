"""Run the program from the command line. The window is up before pandas and numba load."""

import gc
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer, qInstallMessageHandler

from forestviz.gui.shell.base_window import LoadingWindow, ensure_application
from forestviz.gui.shell.layout_preferences import recall_geometry


def launch(file: Path | None, target: str | None, page: Any, screenshot: Path | None) -> str:
    """Run the program to its end. Returns why a screenshot failed, if it did."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would notice Ctrl+C only at the next click.
    if screenshot is not None:
        qInstallMessageHandler(lambda *_: None)  # Without a display, Qt remarks on everything it cannot do.
    ensure_application()
    opening = LoadingWindow()
    if screenshot is None:
        recall_geometry(opening)
    opening.show()
    _wait_until(lambda: opening.windowHandle().isExposed(), most_ms=200)
    gc.disable()
    with ThreadPoolExecutor(1) as pool:
        loading = pool.submit(import_module, "forestviz.gui.control.loading")
        _wait_until(loading.done)
    loading.result()
    if not opening.isVisible():
        return ""

    from forestviz.gui import app

    gc.freeze()  # The libraries' objects would otherwise stall every full collection.
    gc.enable()
    window = app.open_window(file, target, None, in_place_of=opening)
    if page is not None:
        window.controller.first_page = page
        window.store.update(page=page)
    if screenshot is None:
        app.wait_for_close(window)
        return ""
    _wait_until(lambda: window.idle)
    failure = window.failure
    if not failure and not window.grab().save(str(screenshot), "PNG"):
        failure = f"Cannot write {screenshot}. Check that its folder exists and is writable."
    window.close()
    return failure


def _wait_until(is_done: Callable[[], bool], most_ms: int | None = None) -> None:
    loop, watch = QEventLoop(), QTimer(interval=10)
    watch.timeout.connect(lambda: loop.quit() if is_done() else None)
    watch.start()
    if most_ms is not None:
        QTimer.singleShot(most_ms, loop, loop.quit)
    loop.exec()
