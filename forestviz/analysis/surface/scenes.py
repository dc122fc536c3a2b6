"""The surfaces that the window shows: what is predicted, over which columns, through which rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forestviz.analysis.bands import MOST_BANDS, Bands
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, range_of, some_rows
from forestviz.analysis.rows.what_if import Case, WhatIf, what_if_values
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.analysis.surface.subjects import disagreement, one_tree
from forestviz.analysis.units import have_like_units
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.table.schema import Column
from forestviz.text.facts import Fact
from forestviz.text.messages import surfaces as messages
from forestviz.workers import Cancel

_BACKGROUND_ROWS = 300
_ROW_BY_ROW_ROWS = 60  # Where each background row needs a picture of its own.
_MOST_NUMBERS = 1 << 23  # Cells × classes.


@dataclass(frozen=True)
class SurfaceChoice:
    subject: str = "model"  # Or "tree", or "disagreement".
    mode: str = "typical"  # Or "row", or "average".
    axes: tuple[str, str | None] | None = None  # None for the run's own choice.


@dataclass(frozen=True)
class Scene:
    """A choice, made definite for one dataset."""

    dataset: Dataset
    x: int
    y: int | None  # None for a curve.
    mode: str  # As chosen, or "whole" if the model has no other columns.
    row: int | Case | None  # The row to slice through, in that mode.
    what_if: WhatIf = ()
    is_painted: bool = False  # Then the bands are not sorted, since they would move under the brush.

    @classmethod
    def of(
        cls,
        run: Run,
        choice: SurfaceChoice,
        followed: int | Case | None,
        what_if: WhatIf = (),
        is_painted: bool = False,
    ) -> "Scene":
        """`followed` is a row of the run's dataset, or a case."""
        schema = run.dataset.schema
        usable = choice.axes is not None and set(choice.axes) <= {*schema.names, None}
        x, y = choice.axes if choice.axes is not None and usable else run.axes
        row = followed if choice.mode == "row" else None
        mode = "whole" if len(schema) <= (1 if y is None else 2) else choice.mode
        mode = "typical" if mode == "row" and row is None else mode
        features = schema.position(x), None if y is None else schema.position(y)
        return cls(run.dataset, *features, mode, row, what_if if mode == "row" else (), is_painted)

    @property
    def axes(self) -> tuple[str, str | None]:
        schema = self.dataset.schema
        return schema[self.x].name, None if self.y is None else schema[self.y].name

    @cached_property
    def bands(self) -> dict[int, Bands]:
        """By feature, across and then up."""
        schema, values = self.dataset.schema, self.dataset.training.values
        bands_of = Bands.of if self.is_painted else self.dataset.bands_of
        return {
            each: bands_of(schema[each], values[:, each]) for each in (self.x, self.y) if each is not None
        }

    def usual_ranges(self) -> tuple[Range, Range]:
        y_range = (0.0, 1.0) if self.y is None else self._usual_range(self.y)
        return self._usual_range(self.x), y_range

    @cached_property
    def has_like_units(self) -> bool:
        schema = self.dataset.schema
        return self.y is not None and have_like_units((schema[self.x], schema[self.y]), self.usual_ranges())

    def _usual_range(self, feature: int) -> Range:
        column = self.bands[feature].shown
        return range_of(column, np.empty(0) if column.has_levels else self.dataset.known(feature))

    def background(self, most: int) -> Array:
        """The rows that fill in the other columns."""
        dataset = self.dataset
        if self.mode == "whole":
            return dataset.values[:1]
        if self.mode == "average":
            return np.asarray(dataset.training.values[some_rows(dataset.n_training, most)])
        return dataset.typical if self.row is None else what_if_values(dataset, self.row, self.what_if)

    def caption(self, n_rows: int) -> Fact:
        """What a background of that many rows is."""
        if self.mode == "whole":
            return messages.no_other_columns()
        if self.mode == "average":
            return messages.average_of_rows(self.dataset.role, n_rows, n_rows < self.dataset.n_training)
        if self.row is None:
            return messages.slice_through_typical_row()
        if isinstance(self.row, Case):
            return messages.slice_through_case()
        return messages.slice_through_table_row(
            int(self.dataset.table_rows[self.row]) + 1, bool(self.what_if)
        )


@dataclass(frozen=True, eq=False)
class SurfaceGrid:
    scene: Scene
    subject: str
    tree: int
    x_range: Range  # The outer edges of the cells.
    y_range: Range
    values: Array  # (y cells, x cells, outputs)
    shows_classes: bool
    caption: Fact
    decision: Decision = NO_DECISION

    @property
    def colour_values(self) -> Array:
        """Where it shows classes, the one that is given leads."""
        return self.decision.adjusted(self.values) if self.shows_classes else self.values


def subject_for(run: Run, wanted: str) -> str:
    if run.model.is_single_tree or (wanted == "disagreement" and not run.model.trees_are_rivals):
        return "model"
    return wanted


def predict_scene(
    run: Run,
    scene: Scene,
    subject: str,
    tree: int,
    ranges: tuple[Range, Range],
    size: tuple[int, int],
    cancel: Cancel,
) -> SurfaceGrid:
    model = run.model
    if subject == "tree":
        model = one_tree(model, tree)
    elif subject == "disagreement":
        model = disagreement(model)
    background = scene.background(_BACKGROUND_ROWS if model.combiner.is_mean else _ROW_BY_ROW_ROWS)
    coarsening = max(1.0, (size[0] * size[1] * model.n_totals / _MOST_NUMBERS) ** 0.5)
    across = scene.bands[scene.x]
    xs, x_range = _cells(across.shown, ranges[0], int(size[0] / coarsening))
    x = Axis(scene.x, across.values_to_predict(xs))
    if scene.y is None:
        values, y_range = predict_grid(model, background, x, NO_AXIS, cancel), ranges[1]
    else:
        up = scene.bands[scene.y]
        ys, y_range = _cells(up.shown, ranges[1], int(size[1] / coarsening))
        y = Axis(scene.y, up.values_to_predict(ys))
        values = up.pool(predict_grid(model, background, x, y, cancel), ys, axis=0)
    return SurfaceGrid(
        scene,
        subject,
        tree,
        x_range,
        y_range,
        across.pool(values, xs, axis=1),
        bool(model.classes) and subject != "disagreement",
        scene.caption(len(background)),
        model.decision,
    )


def _cells(column: Column, span: Range, count: int) -> tuple[Array, Range]:
    """The place of each cell, and their outer edges. Ordered levels that outnumber the cells are thinned."""
    count = max(count, 2)
    if column.has_levels:
        first, final = np.clip(np.round(span), 0, len(column.categories) - 1)
        span, count = (first - 0.5, final + 0.5), min(int(final - first) + 1, max(count, MOST_BANDS))
    places = span[0] + (np.arange(count) + 0.5) * ((span[1] - span[0]) / count)
    return places.round() if column.has_levels else places, span
