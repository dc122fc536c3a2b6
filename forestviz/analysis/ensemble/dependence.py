"""Partial dependence: the prediction as one column runs over its range and the others stay as they are."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.bands import Bands
from forestviz.analysis.ensemble.perturbation import BLOCK_CELLS, adds_leaves, predict_perturbed
from forestviz.analysis.evaluation.evaluation_set import EvaluationSet, evaluation_set_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, colour_range, drawable, some_rows
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.kernels.structs import Array
from forestviz.text.facts import Fact
from forestviz.workers import Cancel, in_order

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
    notes: tuple[Fact, ...]
    n_beyond: int  # The training rows whose values lie outside the grid.
    ends: Range  # If there are any, the lowest and the highest value within it.


def dependence_on(run: Run, feature: int, cancel: Cancel, size: int = 50, n_curves: int = 100) -> Dependence:
    model = run.model
    values = run.dataset.training.values[:, feature]
    bands = Bands.of(model.schema[feature], values)
    grid = _grid(bands, values, size)
    tried = bands.values_to_predict(grid)
    evaluation_set = evaluation_set_of(
        run, run.dataset.role, min(_MOST_ROWS, _MOST_ANSWERS // len(model.trees)), cancel
    )
    shown = some_rows(len(evaluation_set.rows), n_curves)
    by_perturbations = adds_leaves(evaluation_set)
    uses_grid = (
        by_perturbations and model.combiner.is_mean and np.ptp(evaluation_set.weights) == 0 and len(grid) > 0
    )

    def curves_of(part: EvaluationSet) -> Array:
        swaps = np.tile(tried, (len(part.rows), 1, 1))
        return predict_perturbed(part, np.array([feature]), swaps, by_perturbations, cancel)[:, 1:]

    def sum_of(part: EvaluationSet) -> Array:
        if uses_grid:
            mean = predict_grid(model, part.values, Axis(feature, tried), NO_AXIS, cancel)[0]
            return np.asarray(mean * part.weights.sum())
        return np.tensordot(part.weights, curves_of(part), 1)

    step = max(
        1, min(_BLOCK_ROWS, BLOCK_CELLS // (max(size, len(tried)) * max(model.n_totals, len(model.schema))))
    )

    def blocks(positions: Array) -> list[EvaluationSet]:
        return [
            evaluation_set.part(positions[start : start + step]) for start in range(0, len(positions), step)
        ]

    n_jobs = run.n_jobs
    mean = (
        np.sum(list(in_order(sum_of, blocks(np.arange(len(evaluation_set.rows))), n_jobs)), 0)
        / evaluation_set.weights.sum()
    )
    curves = np.concatenate(list(in_order(curves_of, blocks(shown), n_jobs)))
    mean, curves = bands.pool(mean, grid, axis=0), bands.pool(curves, grid, axis=1)
    if model.classes:  # Adding and taking away leaves a little rounding.
        mean, curves = np.clip(mean, 0, 1), np.clip(curves, 0, 1)
    notes = evaluation_set.notes + bands.notes
    n_beyond, ends = (0, (np.nan, np.nan)) if bands.column.is_category else _beyond(grid, values)
    return Dependence(
        feature,
        bands,
        grid,
        mean,
        evaluation_set.rows,
        curves,
        evaluation_set.rows[shown],
        notes,
        n_beyond,
        ends,
    )


def _beyond(grid: Array, values: Array) -> tuple[int, Range]:
    known = values[~np.isnan(values)]
    within = known[(known >= grid[0]) & (known <= grid[-1])] if len(grid) else known
    if not len(within):
        return 0, (np.nan, np.nan)
    return len(known) - len(within), (float(within.min()), float(within.max()))


def _grid(bands: Bands, values: Array, size: int) -> Array:
    known = bands.place(values[~np.isnan(values)])
    distinct = np.unique(known)
    if len(distinct) <= size or bands.column.is_category:
        return distinct
    return np.linspace(*colour_range(drawable(np.sort(known))), size)
