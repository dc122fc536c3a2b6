"""Run the program from the command line. The window is up before pandas and numba load."""

import gc
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer, qInstallMessageHandler

from forestviz.gui.shell.base_window import LoadingWindow, ensure_application, recall_geometry
from forestviz.text.language import tr

_FROZEN_BY_PYTHON = 1000  # Some versions start with a few hundred objects frozen.


def launch(
    file: Path | None, target: str | None, model: Path | None, page: Any, screenshot: Path | None
) -> str:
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
    with _collector_paused():
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(import_module, "forestviz.storage.loading")
            _wait_until(loading.done)
        loading.result()
        if not opening.isVisible():
            return ""
        import_module("forestviz.gui.app")  # Modules that use Qt must load on this thread.
    with _existing_objects_frozen():
        return _run_window(opening, file, target, model, page, screenshot)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading the libraries makes many objects and little garbage."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@contextmanager
def _existing_objects_frozen() -> Iterator[None]:
    """The libraries' objects would otherwise stall every full collection."""
    if gc.get_freeze_count() > _FROZEN_BY_PYTHON:  # Unfreezing would undo the caller's own freeze too.
        yield
        return
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _run_window(
    opening: LoadingWindow,
    file: Path | None,
    target: str | None,
    model: Path | None,
    page: Any,
    screenshot: Path | None,
) -> str:
    from forestviz.gui import app

    window = app.new_window(in_place_of=opening)
    if file is not None and model is not None:
        window.controller.opening.open_with_model(file, model, target)
    else:
        window.controller.opening.open(file or app.FIRST_SAMPLE, target)
    if page is not None:
        window.controller.opening.start_on(page)
    if screenshot is None:
        app.wait_for_close(window)
        return ""
    _wait_until(lambda: window.idle)
    failure = window.failure
    if not failure and not window.grab().save(str(screenshot), "PNG"):
        failure = tr("Cannot write {path}. Check that its folder exists and is writable.", path=screenshot)
    window.close()
    return failure


def _wait_until(is_done: Callable[[], bool], most_ms: int | None = None) -> None:
    loop, watch = QEventLoop(), QTimer(interval=10)
    watch.timeout.connect(lambda: loop.quit() if is_done() else None)
    watch.start()
    if most_ms is not None:
        QTimer.singleShot(most_ms, loop, loop.quit)
    loop.exec()
