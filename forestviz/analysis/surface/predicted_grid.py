"""A surface that stands apart from any run, as a script has it."""

from dataclasses import dataclass

from forestviz.analysis.surface.grid_prediction import Axis
from forestviz.kernels.structs import Array
from forestviz.model.decision import NO_DECISION, Decision
from forestviz.table.schema import Schema


@dataclass(frozen=True, eq=False)
class PredictedGrid:
    schema: Schema
    classes: tuple[str, ...]
    x: Axis
    y: Axis | None  # None for a curve.
    values: Array  # (y cells, x cells, outputs)
    decision: Decision = NO_DECISION
