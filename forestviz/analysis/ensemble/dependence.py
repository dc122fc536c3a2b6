"""Partial dependence: the prediction as one column runs over its range and the others stay as they are."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.ensemble.swapping import BLOCK_CELLS, adds_leaves, predict_swapped
from forestviz.analysis.evaluation.exam import Exam, set_exam
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import colour_range, drawable, some_rows
from forestviz.analysis.surface.painting import NO_AXIS, Axis, paint_grid
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel, in_order

_MOST_ROWS, _BLOCK_ROWS = 1000, 500
_MOST_ANSWERS = 500_000  # Rows × trees.


@dataclass(frozen=True, eq=False)
class Dependence:
    feature: int
    bands: Bands
    grid: Array  # Places on the axis, rising. It is empty if the column is.
    mean: Array  # (grid, classes), or (grid, 1) for numbers: the weighted mean over `rows`.
    rows: Array
    curves: Array  # (curve rows, grid, classes or 1)
    curve_rows: Array
    note: str


def dependence_on(run: Run, feature: int, cancel: Cancel, size: int = 50, n_curves: int = 100) -> Dependence:
    model, values = run.model, run.problem.training.values[:, feature]
    bands = Bands.of(model.schema[feature], values)
    grid = _grid(bands, values, size)
    tried = bands.values_to_predict(grid)
    exam = set_exam(run.problem, model, TRAINING, min(_MOST_ROWS, _MOST_ANSWERS // len(model.trees)), cancel)
    shown, by_detours = some_rows(len(exam.rows), n_curves), adds_leaves(exam)
    can_paint = by_detours and model.is_mean and np.ptp(exam.weights) == 0 and len(grid) > 0

    def curves_of(part: Exam) -> Array:
        swaps = np.tile(tried, (len(part.rows), 1, 1))
        return predict_swapped(part, np.array([feature]), swaps, by_detours, cancel)[:, 1:]

    def sum_of(part: Exam) -> Array:
        if can_paint:
            painted = paint_grid(model, part.values, Axis(feature, tried), NO_AXIS, cancel)[0]
            return np.asarray(painted * part.weights.sum())
        return np.tensordot(part.weights, curves_of(part), 1)

    step = max(
        1, min(_BLOCK_ROWS, BLOCK_CELLS // (max(size, len(tried)) * max(model.width, len(model.schema))))
    )

    def blocks(positions: Array) -> list[Exam]:
        return [exam.part(positions[start : start + step]) for start in range(0, len(positions), step)]

    n_jobs = model.settings.n_jobs
    mean = np.sum(list(in_order(sum_of, blocks(np.arange(len(exam.rows))), n_jobs)), 0) / exam.weights.sum()
    curves = np.concatenate(list(in_order(curves_of, blocks(shown), n_jobs)))
    mean, curves = bands.pool(mean, grid, axis=0), bands.pool(curves, grid, axis=1)
    if model.classes:  # Adding and taking away leaves a little rounding.
        mean, curves = np.clip(mean, 0, 1), np.clip(curves, 0, 1)
    note = f"{exam.note} {bands.note}".strip()
    return Dependence(feature, bands, grid, mean, exam.rows, curves, exam.rows[shown], note)


def _grid(bands: Bands, values: Array, size: int) -> Array:
    known = bands.place(values[~np.isnan(values)])
    distinct = np.unique(known)
    if len(distinct) <= size or bands.column.is_category:
        return distinct
    return np.linspace(*colour_range(drawable(np.sort(known))), size)
