"""Any two columns of the table, the model's answers included, ready to be plotted."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, range_of
from forestviz.analysis.rows.sheet import own_sheet
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel
from forestviz.table.schema import Column

_OUTERMOST = 25


@dataclass(frozen=True, eq=False)
class Scatter:
    problem: Problem
    choices: list[str]
    columns: tuple[Column, Column]
    bands: tuple[Bands, Bands]
    values: tuple[Array, Array]  # By row of the problem.
    ranges: tuple[Range, Range]
    n_blank: int
    outliers: Array  # The outermost rows, which a sample would miss.


def scatter(problem: Problem, run: Run | None, wanted: tuple[str, ...], cancel: Cancel) -> Scatter:
    """It shows the first two of the wanted columns that there are."""
    frame = own_sheet(problem, run, cancel).frame
    names = dict.fromkeys((*wanted, *problem.schema.names[:1], problem.question.target))
    x, y = [Column.of(frame[name]) for name in [name for name in names if name in frame][:2]]
    xs, ys = (column.encode(frame[column.name])[problem.table_rows] for column in (x, y))
    across, up = Bands.of(x, xs[: problem.n_training]), Bands.of(y, ys[: problem.n_training])
    ranges, outliers = [], []
    for column, values in ((across.shown, xs), (up.shown, ys)):
        known = np.sort(values[~np.isnan(values)])
        ranges.append(range_of(column, np.concatenate([known[:1], known[-1:]])))
        if not column.has_levels and len(known) > _OUTERMOST:
            outliers += np.flatnonzero(
                (values < known[_OUTERMOST]) | (values > known[-1 - _OUTERMOST])
            ).tolist()
    n_blank = int(np.isnan(xs + ys).sum())
    return Scatter(
        problem,
        list(frame.columns),
        (x, y),
        (across, up),
        (xs, ys),
        (ranges[0], ranges[1]),
        n_blank,
        np.array(outliers, np.intp),
    )
