"""Predict a file of any length, piece by piece."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

import pandas as pd

from forestviz.analysis.rows.applying import predicted
from forestviz.analysis.rows.standalone import NewRows, StandaloneModel
from forestviz.analysis.rows.top_reasons import with_reasons
from forestviz.errors import DataError
from forestviz.table.form import with_names
from forestviz.table.own_columns import OwnColumns
from forestviz.table.pieced_table import PiecedTable
from forestviz.table.source import Origin
from forestviz.table.whole_table import WholeTable
from forestviz.text.facts import Fact
from forestviz.text.messages.new_rows import lacks_columns
from forestviz.workers import Cancel, one_ahead


class BatchPrediction:
    """Making one goes through the file once. The notices and doubts are complete after the last piece."""

    def __init__(self, standalone: StandaloneModel, origin: Origin, n_reasons: int, keeps_text: bool) -> None:
        self._standalone = standalone
        self._name = origin.file.name
        self._n_reasons = n_reasons
        self._table = PiecedTable(standalone.reading, origin)
        if absent := standalone.form.lacking(
            with_names(self._table.reader.frame, list(standalone.kinds)).columns
        ):
            raise DataError(lacks_columns(absent))
        self._own = OwnColumns(self._table, keeps_text)
        self.n_rows = self._table.survey.n_rows
        self.excerpt = self._own.excerpt
        self.notices: tuple[Fact, ...] = ()
        self.doubts: tuple[Fact, ...] = ()

    def pieces(self, cancel: Cancel) -> Generator[pd.DataFrame, None, None]:
        """The table's own columns, and then the added ones. The next pieces are made meanwhile."""
        with closing(one_ahead(self._read())) as read:
            yield from one_ahead(
                pd.concat([own, self._answers(rows, own, cancel)], axis=1) for rows, own in read
            )

    def _read(self) -> Iterator[tuple[NewRows, pd.DataFrame]]:
        table = self._table
        whole = WholeTable(self.n_rows, table.read_column)
        for piece in table.pieces():
            whole.rows = piece.rows
            with table.placing_errors(piece):
                rows = self._standalone.rows_of(self._name, piece.frame, table.notes, whole)
            self.notices, self.doubts = rows.notices, rows.doubts
            yield rows, self._own.of(piece)

    def _answers(self, rows: NewRows, own: pd.DataFrame, cancel: Cancel) -> pd.DataFrame:
        # With all of the table's columns there, an added one cannot take the name of any.
        others = own[own.columns.difference(rows.frame.columns)]
        frame = pd.concat([rows.frame.iloc[: len(own)], others], axis="columns")
        rows = replace(rows, frame=frame, values=rows.values[: len(own)])
        scored_table = predicted(self._standalone, rows, cancel)
        return with_reasons(self._standalone, scored_table, self._n_reasons, cancel).iloc[:, frame.shape[1] :]
