"""A set of rows, as every view shares it."""

from dataclasses import dataclass

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.text.facts import Fact


@dataclass(frozen=True, eq=False)
class RowSet:
    rows: Array  # Distinct positions in the table.
    name: Fact | None = None  # What they have in common.

    def mask(self, n_rows: int) -> Array:
        mask = np.zeros(n_rows, np.bool_)
        mask[self.rows[self.rows < n_rows]] = True
        return mask
