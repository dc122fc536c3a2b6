"""`forestviz export`."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from forestviz.analysis.lessons.format import LESSON_SUFFIX
from forestviz.cli.interrupts import cancelled_by_interrupt
from forestviz.cli.output import check_output
from forestviz.cli.terminal import progress_line, tell
from forestviz.errors import DataError, SettingError
from forestviz.exporters.writers.sql import Query
from forestviz.gui.display import DisplayError, check_qt
from forestviz.storage.model_files import SUFFIXES, write_model
from forestviz.storage.project import open_standalone
from forestviz.text.language import tr
from forestviz.workers import Cancel

_DRAWN_SUFFIXES = (".html", ".pdf")  # Their writer needs Qt, which a model's export must not load.


def run(options: Namespace, cancel: Cancel) -> None:
    is_lesson = options.project.suffix.lower() == LESSON_SUFFIX
    suffixes = _DRAWN_SUFFIXES if is_lesson else (*SUFFIXES, *_DRAWN_SUFFIXES)
    check_output(options.output, suffixes, [options.project])
    query = _query(options)
    with progress_line() as show:
        show(tr("Saving {name}…", name=options.output.name))
        if options.output.suffix.lower() in _DRAWN_SUFFIXES:
            _write_drawn(options.project, options.output, is_lesson, show)
        else:
            _write_model(options.project, options.output, query, cancel)


def _write_model(project: Path, output: Path, query: Query, cancel: Cancel) -> None:
    from forestviz.estimators.from_run import standalone_estimator  # scikit-learn takes a second to load.

    write_model(output, standalone_estimator(open_standalone(project)).portable(), query, cancel)


def _write_drawn(file: Path, output: Path, is_lesson: bool, show: Callable[[str], None]) -> None:
    try:
        check_qt()
    except DisplayError as error:
        raise DataError(str(error)) from error
    from forestviz.gui.files import headless  # Only now is Qt known to load.

    with cancelled_by_interrupt(at_once=False) as cancel:  # Qt swallows an exception in a slot.
        if is_lesson:
            headless.write_lesson(file, output, cancel, show)
        else:
            notice = headless.write_project_report(file, output, cancel)
            show("")
            tell([notice])


def _query(options: Namespace) -> Query:
    asked = {"table": options.table, "dialect": options.dialect, "keep": tuple(options.keep) or None}
    given = {name: value for name, value in asked.items() if value is not None}
    if given and options.output.suffix.lower() != ".sql":
        raise SettingError(tr("--{option} is only for a .sql file.", option=next(iter(given))))
    return Query(**given)
