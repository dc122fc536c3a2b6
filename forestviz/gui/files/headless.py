"""Write the report of a saved project, or export a lesson, without a window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEventLoop, QObject, QTimer

from forestviz.analysis.lessons.format import read_lesson
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import set_up_project
from forestviz.gui.display import DisplayError
from forestviz.gui.files.lessons.export import export_lesson
from forestviz.gui.files.report import SUFFIXES, write_report
from forestviz.gui.look.application import ensure_drawing
from forestviz.gui.look.chinese_font import font_advice, lacks_font_for, words_of
from forestviz.gui.look.drawn_language import adopt_language, was_refused
from forestviz.gui.store import Store
from forestviz.gui.store.crashes import CrashHook
from forestviz.storage.project import open_project
from forestviz.text.catalogue import current_language
from forestviz.text.language import tr
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel


def write_project_report(project_path: Path, out: Path, cancel: Cancel | None = None) -> str:
    """As a web page or as PDF, by the suffix of `out`. Returns a notice if it lacked a font."""
    if out.suffix.lower() not in SUFFIXES:
        raise DataError(
            tr("The name of a report must end in .html or .pdf, and {name} does not.", name=out.name)
        )
    project, cancel = open_project(project_path), cancel or Cancel()
    run = project.trained_run
    with _controller(cancel) as controller:
        adopt_language(current_language())
        set_up_project(controller.store, project, run)
        _wait_for(controller.store, cancel)  # The project's decision may take some work.
        write_report(controller, out)
    if was_refused():
        return run_together([tr("The report is in English."), font_advice()])
    if lacks_font_for(words_of(run.dataset.source.frame)):
        return run_together([tr("The table's Chinese text cannot be shown."), font_advice()])
    return ""


def write_lesson(path: Path, out: Path, cancel: Cancel, show_progress: Callable[[str], None]) -> None:
    """As slides or as a web page, by the suffix of `out`."""
    lesson = read_lesson(path)
    with _controller(cancel) as controller:
        controller.store.changed.connect(lambda: show_progress(controller.store.state.status.io_activity))
        export_lesson(controller, lesson, out)


@contextmanager
def _controller(cancel: Cancel) -> Iterator[Controller]:
    """It waits for the work that it was given, and raises any failure."""
    try:
        ensure_drawing()
    except DisplayError as error:
        raise DataError(str(error)) from error
    owner = QObject()
    controller = Controller(store := Store(owner))
    crash_hook = CrashHook(controller.status.report)
    try:
        yield controller
        _wait_for(store, cancel)
    finally:
        crash_hook.remove()
        store.close()
        failure = store.state.status.error
        shiboken6.delete(owner)
    if failure:
        raise DataError(failure)


def _wait_for(store: Store, cancel: Cancel) -> None:
    loop, timer = QEventLoop(), QTimer(interval=10)
    timer.timeout.connect(loop.quit)
    timer.start()
    while store.busy and not store.state.status.error:
        cancel.check()
        loop.exec()
