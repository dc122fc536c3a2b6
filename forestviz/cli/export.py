"""`forestviz export`."""

from argparse import Namespace

from forestviz.cli.output import check_output
from forestviz.cli.terminal import progress_line
from forestviz.errors import SettingError
from forestviz.exporters.writers.sql import Query
from forestviz.storage.model_files import SUFFIXES, write_model
from forestviz.storage.project import open_standalone
from forestviz.text.language import tr
from forestviz.workers import Cancel


def run(options: Namespace, cancel: Cancel) -> None:
    check_output(options.output, SUFFIXES, [options.project])
    query = _query(options)
    with progress_line() as show:
        show(tr("Saving {name}…", name=options.output.name))
        from forestviz.estimators.from_run import standalone_estimator  # scikit-learn takes a second to load.

        portable = standalone_estimator(open_standalone(options.project)).portable()
        write_model(options.output, portable, query, cancel)


def _query(options: Namespace) -> Query:
    asked = {"table": options.table, "dialect": options.dialect, "keep": tuple(options.keep) or None}
    given = {name: value for name, value in asked.items() if value is not None}
    if given and options.output.suffix.lower() != ".sql":
        raise SettingError(tr("--{option} is only for a .sql file.", option=next(iter(given))))
    return Query(**given)
