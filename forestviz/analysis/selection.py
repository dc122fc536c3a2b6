"""What the user has chosen to look at: a tree, a node or a row. A project keeps this."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.rows.what_if import Case, WhatIf

Position = Annotated[int, Meta(ge=0, le=2**31)]  # The limits guard against a damaged file.
Branches = tuple[Position, ...]
Focus = Literal["model", "node", "row", "rows"]


@dataclass(frozen=True)
class Selection:
    tree: Position = 0
    path: Branches = ()
    row: Position | None = None  # In the table.
    focus: Focus = "node"  # What was chosen last.
    what_if: WhatIf = ()  # Other values for the row.
    case: Case | None = None  # It is followed in place of a row of the table.
    explained_class: str | None = None  # None for the predicted one.

    def followed(self, dataset: Dataset) -> int | Case | None:
        """The row of that dataset, or the case."""
        return self.case or dataset.row_of(self.row)

    def following(self, focus: Focus, row: int | None = None, case: Case | None = None) -> "Selection":
        """With another row or none, and without what was chosen for the last one."""
        return Selection(self.tree, self.path, row, focus, case=case)
