"""Any two columns of the table, the model's answers included, ready to be plotted."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, range_of
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column
from forestviz.workers import Cancel

_OUTERMOST = 25


@dataclass(frozen=True, eq=False)
class Scatter:
    dataset: Dataset
    choices: list[str]
    added: dict[str, str]  # As `ScoredTable.added`.
    columns: tuple[Column, Column]
    bands: tuple[Bands, Bands]
    values: tuple[Array, Array]  # By row of the dataset.
    ranges: tuple[Range, Range]
    n_blank: int
    outliers: Array  # The outermost rows, which a sample would miss.


def scatter(dataset: Dataset, run: Run | None, wanted: tuple[str, ...], cancel: Cancel) -> Scatter:
    """It shows the first two of the wanted columns that there are."""
    scored_table = own_scored_table(dataset, run, cancel)
    frame = scored_table.frame
    names = dict.fromkeys((*wanted, *dataset.schema.names[:1], dataset.task.target))
    x, y = [Column.of(frame[name]) for name in [name for name in names if name in frame][:2]]
    xs, ys = (column.encode(frame[column.name])[dataset.table_rows] for column in (x, y))
    across, up = dataset.bands_of(x, xs), dataset.bands_of(y, ys)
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
        dataset,
        list(frame.columns),
        scored_table.added,
        (x, y),
        (across, up),
        (xs, ys),
        (ranges[0], ranges[1]),
        n_blank,
        np.array(outliers, np.intp),
    )
