"""A model's prediction over a grid of two columns, averaged over background rows for the others."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.kernels.grid_prediction import PATCH, add_to_grid, shade_leads, sum_corners
from forestviz.kernels.structs import CUT, Array
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel, in_order

_FEW_OUTPUTS = 8
_BATCH_CELLS = 1 << 23  # Rows × columns to predict at a time.


class Axis(NamedTuple):
    feature: int  # -1 for the missing second axis of a curve.
    cells: Array  # Encoded values, rising.


NO_AXIS = Axis(-1, np.zeros(1))


def predict_grid(model: Ensemble, background: Array, x: Axis, y: Axis, cancel: Cancel) -> Array:
    """Equal to the mean of `model.predict` over the background, of shape (y cells, x cells, outputs)."""
    # The grid adds leaves up. A median does not add up, and nor does the vote of a tree that blends leaves.
    adds_up = np.full(len(background), model.combiner.adds_up)
    if model.combiner.votes and model.shares_rows:
        others = np.ones(len(model.schema), np.bool_)
        others[[axis.feature for axis in (x, y) if axis.feature >= 0]] = False
        adds_up &= ~(model.schema.unknowns(background) & others).any(axis=1)

    at_once = adds_up.all() and (model.combiner.is_mean or len(background) == 1)
    x_cell = y_cell = None
    if not at_once or model.n_totals > _FEW_OUTPUTS:
        (x, x_cell), (y, y_cell) = _between_thresholds(model, x), _between_thresholds(model, y)
    grid = _Grid(model, x, y, cancel)
    if at_once:
        predictions = grid.add_up(background)
    else:

        def one_row(row: int) -> Array:
            return grid.add_up(background[row : row + 1]) if adds_up[row] else grid.predict(background[row])

        predictions = np.asarray(sum(in_order(one_row, range(len(background))))) / len(background)
    return predictions if x_cell is None or y_cell is None else predictions[y_cell][:, x_cell]


def opaque(colours: Array) -> Array:
    """From RGB to RGBA."""
    return np.concatenate([colours, np.full((*colours.shape[:-1], 1), 255, np.uint8)], axis=-1)


def class_pixels(predictions: Array, table: Array) -> Array:
    """RGBA for a grid of class probabilities. `table` has each class's RGB, from pale to deep."""
    pixels, probabilities = (
        np.empty((*predictions.shape[:2], 4), np.uint8),
        predictions.reshape(-1, predictions.shape[2]),
    )
    shade_leads(
        np.ascontiguousarray(probabilities),
        opaque(table).view(np.uint32)[..., 0].copy(),
        pixels.view(np.uint32).ravel(),
    )
    return pixels


def _between_thresholds(model: Ensemble, axis: Axis) -> tuple[Axis, Array]:
    """One cell for each stretch that no tree cuts, and which of them each original cell equals."""
    if axis.feature < 0 or model.schema[axis.feature].is_category:
        return axis, np.arange(len(axis.cells))
    starts = np.zeros(len(axis.cells) + 1, np.bool_)
    starts[0] = True
    for tree in model.trees:
        cuts = (tree.feature() == axis.feature) & (tree.kind() == CUT)
        starts[np.searchsorted(axis.cells, tree.threshold(cuts), side="right")] = True
        if starts[:-1].all():
            break
    return Axis(axis.feature, axis.cells[starts[:-1]]), np.cumsum(starts[:-1]) - 1


@dataclass(frozen=True)
class _Grid:
    model: Ensemble
    x: Axis
    y: Axis
    cancel: Cancel

    def add_up(self, background: Array, stack_size: int = 4096) -> Array:
        model, shape = self.model, (len(self.y.cells), len(self.x.cells), self.model.n_totals)
        corners, stack = np.zeros((shape[0] + 1, shape[1] + 1, shape[2])), np.empty(stack_size, PATCH)
        for tree, tree_weight in zip(model.trees, model.tree_weights, strict=True):
            self.cancel.check()
            outputs = tree.outputs(model.combiner.votes)
            weights = tree.weight() if tree.shares_rows else np.empty(0)
            if not add_to_grid(
                *tree.routing, weights, outputs, tree_weight, background, *self.x, *self.y, stack, corners
            ):
                return self.add_up(background, 16 * stack_size)
        sum_corners(corners)
        return model.combiner.link(corners[:-1, :-1], sum(model.tree_weights) * len(background))

    def predict(self, row: Array) -> Array:
        n_cells, step = len(self.x.cells) * len(self.y.cells), 1 + _BATCH_CELLS // len(row)
        batches = []
        for start in range(0, n_cells, step):
            self.cancel.check()
            y_cell, x_cell = np.divmod(np.arange(start, min(start + step, n_cells)), len(self.x.cells))
            values = np.tile(row, (len(x_cell), 1))
            values[:, self.x.feature] = self.x.cells[x_cell]
            if self.y.feature >= 0:
                values[:, self.y.feature] = self.y.cells[y_cell]
            batches.append(self.model.predict(values))
        return np.concatenate(batches).reshape(len(self.y.cells), len(self.x.cells), -1)
