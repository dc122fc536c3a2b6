"""Contributions that stand apart from any run, as a script has them."""

from dataclasses import dataclass

from forestviz.kernels.structs import Array
from forestviz.table.schema import Schema


@dataclass(frozen=True, eq=False)
class ExplainedRows:
    """For one class, or for the number that a model predicts."""

    schema: Schema
    values: Array  # (rows, columns), encoded
    contributions: Array  # (rows, columns)
    average: float
    label: str | None
    on_raw_scores: bool
    note: str | None  # Why the contributions do not sum to the predictions, if they do not.

    @property
    def is_probability(self) -> bool:
        return self.label is not None and not self.on_raw_scores
