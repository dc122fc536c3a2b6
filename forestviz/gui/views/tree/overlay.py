"""What is drawn on a tree besides the tree itself."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from forestviz.gui.look.colours import Palette
from forestviz.kernels.structs import Array

REALITY = Palette(span=(0.0, 1.0), meaning="reality")


class Overlay(NamedTuple):
    """Each array is by node."""

    counts: Array | None = None  # How many of the selected rows reach it.
    shares: Array | None = None  # Its held-out gain over its training gain; NaN if that is not known.
    marks_edits: bool = True  # Not in a tree that is built by hand, where every node is one.

    def share(self, node: int) -> float | None:
        return None if self.shares is None or np.isnan(self.shares[node]) else float(self.shares[node])

    def share_colour(self, node: int) -> QColor | None:
        return None if (share := self.share(node)) is None else REALITY.colour(share)
