"""The surfaces that the window shows: what is painted, over which columns, through which rows."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range, range_of, some_rows
from forestviz.analysis.rows.supposing import Supposed, supposed_values
from forestviz.analysis.surface.painting import NO_AXIS, Axis, paint_grid
from forestviz.analysis.surface.subjects import disagreement, one_tree, trees_are_rivals
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel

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
    """A choice, made definite for one problem."""

    problem: Problem
    x: int
    y: int | None  # None for a curve.
    mode: str  # As chosen, or "whole" if the model has no other columns.
    row: int | None  # The row to slice through, in that mode.
    supposed: Supposed = ()

    @classmethod
    def of(cls, run: Run, choice: SurfaceChoice, table_row: int | None, supposed: Supposed = ()) -> "Scene":
        schema = run.problem.schema
        usable = choice.axes is not None and set(choice.axes) <= {*schema.names, None}
        x, y = choice.axes if choice.axes is not None and usable else run.axes
        row = run.problem.row_of(table_row) if choice.mode == "row" else None
        mode = "whole" if len(schema) <= (1 if y is None else 2) else choice.mode
        mode = "typical" if mode == "row" and row is None else mode
        features = schema.position(x), None if y is None else schema.position(y)
        return cls(run.problem, *features, mode, row, supposed if mode == "row" else ())

    @property
    def axes(self) -> tuple[str, str | None]:
        schema = self.problem.schema
        return schema[self.x].name, None if self.y is None else schema[self.y].name

    def usual_ranges(self) -> tuple[Range, Range]:
        y_range = (0.0, 1.0) if self.y is None else usual_range(self.problem, self.y)
        return usual_range(self.problem, self.x), y_range

    def background(self, most: int) -> tuple[Array, str]:
        """The rows that fill in the other columns, and a caption that says so."""
        problem, values = self.problem, self.problem.training.values
        if self.mode == "whole":
            return problem.values[:1], "The model has no other columns"
        if self.mode == "average":
            rows = some_rows(len(values), most)
            which = f"all {len(rows):,}" if len(rows) == len(values) else f"{len(rows):,} sampled"
            return values[rows], f"Average: {which} training rows"
        if self.row is not None:
            caption = (
                f"Slice through row {problem.table_rows[self.row] + 1:,}{', changed' * bool(self.supposed)}"
            )
            return supposed_values(problem, self.row, self.supposed), caption
        return problem.typical, "Slice through a typical row"


@dataclass(frozen=True, eq=False)
class Painting:
    scene: Scene
    subject: str
    tree: int
    x_range: Range  # The outer edges of the cells.
    y_range: Range
    values: Array  # (y cells, x cells, outputs)
    shows_classes: bool
    caption: str


def subject_for(run: Run, wanted: str) -> str:
    if run.model.settings.learner == "tree" or (wanted == "disagreement" and not trees_are_rivals(run.model)):
        return "model"
    return wanted


def paint_scene(
    run: Run,
    scene: Scene,
    subject: str,
    tree: int,
    ranges: tuple[Range, Range],
    size: tuple[int, int],
    cancel: Cancel,
) -> Painting:
    model = run.model
    if subject == "tree":
        model = one_tree(model, tree)
    elif subject == "disagreement":
        model = disagreement(model)
    background, caption = scene.background(_BACKGROUND_ROWS if model.is_mean else _ROW_BY_ROW_ROWS)
    coarsening = max(1.0, (size[0] * size[1] * model.width / _MOST_NUMBERS) ** 0.5)
    x, x_range = _cells(scene.problem, scene.x, ranges[0], int(size[0] / coarsening))
    y, y_range = (
        (NO_AXIS, ranges[1])
        if scene.y is None
        else _cells(scene.problem, scene.y, ranges[1], int(size[1] / coarsening))
    )
    values = paint_grid(model, background, x, y, cancel)
    return Painting(
        scene,
        subject,
        tree,
        x_range,
        y_range,
        values,
        bool(model.classes) and subject != "disagreement",
        caption,
    )


def _cells(problem: Problem, feature: int, span: Range, count: int) -> tuple[Axis, Range]:
    if problem.schema[feature].has_levels:
        last = len(problem.schema[feature].categories) - 1
        first, final = np.clip(np.round(span), 0, last)
        return Axis(feature, np.arange(first, final + 1)), (first - 0.5, final + 0.5)
    count = max(count, 2)
    return Axis(feature, span[0] + (np.arange(count) + 0.5) * ((span[1] - span[0]) / count)), span


def usual_range(problem: Problem, feature: int) -> Range:
    column = problem.schema[feature]
    return range_of(column, np.empty(0) if column.has_levels else problem.known(feature))
