"""`forestviz predict`."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing

import pandas as pd

from forestviz.analysis.rows.batch_prediction import BatchPrediction
from forestviz.cli.output import check_output
from forestviz.cli.pairs import advising_read_options, overrides_of
from forestviz.cli.terminal import progress_line, tell
from forestviz.storage.project import open_standalone
from forestviz.storage.spreadsheet import SUFFIXES, write_pieces
from forestviz.table.source import Origin
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel


def run(options: Namespace, cancel: Cancel) -> None:
    check_output(options.output, SUFFIXES, [options.project, options.table])
    origin = Origin(options.table, overrides_of(options.read))
    with progress_line() as show, advising_read_options():
        show(tr("Reading {name}…", name=options.project.name))
        standalone = open_standalone(options.project)
        show(tr("Reading {name}…", name=options.table.name))
        keeps_text = options.output.suffix.lower() == ".csv"
        batch = BatchPrediction(standalone, origin, options.reasons, keeps_text)
        with closing(batch.pieces(cancel)) as pieces:
            shown = _with_progress(pieces, batch.n_rows, show)
            note = write_pieces(options.output, shown, batch.n_rows, batch.excerpt, cancel)
    tell([*batch.notices, note or ""])
    if batch.doubts:
        tell([tr("The predictions may be wrong."), *batch.doubts])


def _with_progress(
    pieces: Iterator[pd.DataFrame], n_rows: int, show: Callable[[str], None]
) -> Iterator[pd.DataFrame]:
    def show_done(done: int) -> None:
        show(
            trn(
                "Predicting: {done:,} of {count} row",
                "Predicting: {done:,} of {count} rows",
                n_rows,
                done=done,
            )
        )

    show_done(n_done := 0)
    for piece in pieces:
        yield piece
        show_done(n_done := n_done + len(piece))
