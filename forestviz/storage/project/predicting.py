"""What a program can do with a saved model, with or without its table."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.applying import apply_to, predicted, read_rows, rows_of
from forestviz.analysis.rows.standalone import StandaloneModel
from forestviz.analysis.rows.top_reasons import with_reasons
from forestviz.errors import DataError
from forestviz.table.data_warnings import warn_of
from forestviz.table.frames import to_pandas
from forestviz.table.source import Origin
from forestviz.text.messages import projects as messages
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class ProjectWithoutTable:
    name: str
    standalone: StandaloneModel

    @property
    def table(self) -> pd.DataFrame:
        raise DataError(messages.saved_without_table(self.name))

    @property
    def estimator(self) -> Any:
        """The saved model, as an estimator that predicts and cannot be fitted again."""
        from forestviz.estimators.from_run import standalone_estimator  # scikit-learn takes a second to load.

        return standalone_estimator(self.standalone)

    def predict(self, table: Any, reasons: int = 0) -> pd.DataFrame:
        """As `Project.predict`."""
        return predict_table(self.standalone, table, reasons)


def predict_table(saved: Run | StandaloneModel, table: Any, reasons: int) -> pd.DataFrame:
    """A run also scores the rows, and so has notices on that."""
    if isinstance(reasons, bool) or not isinstance(reasons, int | np.integer):
        raise TypeError(f"reasons must be a whole number, not {type(reasons).__name__}.")
    if reasons < 0:
        raise ValueError(f"reasons must be 0 or more, not {reasons}.")
    table, cancel = to_pandas(table), Cancel()
    if isinstance(table, pd.DataFrame):
        rows = rows_of(saved, "", table) if isinstance(saved, Run) else saved.rows_of("", table)
    elif isinstance(table, str | PathLike):
        origin = Origin(Path(table), {})
        rows = read_rows(saved, origin) if isinstance(saved, Run) else saved.read_rows(origin)
    else:
        raise TypeError(f"table must be a DataFrame or a path, not {type(table).__name__}.")
    warn_of(rows.doubts)
    if isinstance(saved, Run):
        applied = apply_to(saved, rows, cancel)
        scored_table, notices = applied.scored_table, applied.notices
    else:
        scored_table, notices = predicted(saved, rows, cancel), (*rows.doubts, *rows.notices)
    scored = with_reasons(saved, scored_table, reasons, cancel)
    scored.attrs = {"notices": list(map(str, notices))}
    return scored.set_axis(table.index) if isinstance(table, pd.DataFrame) else scored
