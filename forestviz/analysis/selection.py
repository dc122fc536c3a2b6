"""What the user has chosen to look at: a tree, a node or a row. A project keeps this."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from forestviz.analysis.rows.what_if import WhatIf

Position = Annotated[int, Meta(ge=0, le=2**31)]  # The limits guard against a damaged file.
Branches = tuple[Position, ...]
Focus = Literal["node", "row", "rows"]


@dataclass(frozen=True)
class Selection:
    tree: Position = 0
    path: Branches = ()
    row: Position | None = None  # In the table.
    focus: Focus = "node"  # What was chosen last.
    what_if: WhatIf = ()  # Other values for the row.
