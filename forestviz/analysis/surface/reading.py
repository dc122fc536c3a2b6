"""What a reader must be told about a surface, since its colours alone would mislead."""

import math

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.surface.agreement import RowsOnAxis, agreement
from forestviz.analysis.surface.scenes import Scene, predict_scene
from forestviz.analysis.surface.subjects import mean_of_trees
from forestviz.workers import Cancel

_SOME_ROWS, _BACKGROUND_ROWS = 200, 24
_MOST_NUMBERS = 1 << 19  # Cells × classes.
_CLOSE = 0.8  # The agreement from which the points seem to match the picture.
_COARSE = (48, 48)
_FEW_CLASSES = 6  # Among more, the probability of a single one says little.
_NEARLY_ALL = 0.97
_LEAST_CHANGE = 0.01  # Of a probability.


def other_columns_matter(run: Run, scene: Scene, cancel: Cancel) -> bool:
    """Whether the model's own predictions for many rows differ from the surface at their places."""
    if scene.mode == "whole":
        return False
    model, training = mean_of_trees(run.model), scene.dataset.training.values
    n_rows = min(_SOME_ROWS, math.isqrt(_MOST_NUMBERS // model.n_totals))
    values = np.ascontiguousarray(training[some_rows(len(training), n_rows)])
    x = RowsOnAxis.of(scene.x, values[:, scene.x])
    y = None if scene.y is None else RowsOnAxis.of(scene.y, values[:, scene.y])
    predictions = model.predict(values, n_jobs=1)
    return agreement(model, predictions, scene.background(_BACKGROUND_ROWS), x, y, cancel) < _CLOSE


def hidden_class(run: Run, scene: Scene, cancel: Cancel) -> int | None:
    """If the model gives one class nearly everywhere, the other class whose probability changes most.

    It does not depend on the zoom, the selected row or the brush, so the colours keep their meaning.
    """
    if not 2 <= len(run.model.classes) <= _FEW_CLASSES:
        return None
    if scene.y is None or scene.mode in ("whole", "row") or scene.is_painted:
        return None
    grid = predict_scene(run, scene, "model", 0, scene.usual_ranges(), _COARSE, cancel)
    areas = np.bincount(grid.colour_values.argmax(axis=-1).ravel())
    changes = np.ptp(grid.values, axis=(0, 1))
    changes[areas.argmax()] = 0
    is_hidden = areas.max() >= _NEARLY_ALL * areas.sum() and changes.max() >= _LEAST_CHANGE
    return int(changes.argmax()) if is_hidden else None
