"""From a layout's units to pixels.

Cards keep a readable size at any zoom. What zooming changes is the room between them, from the whole tree in
view (zoom 0) to every card at full size (zoom 1). Width and depth shrink together, but each stops once
it fits, so a wide tree keeps its whole depth in view for as long as it can.
"""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF

from forestviz.analysis.ranges import Range
from forestviz.kernels.structs import Array

LEAST_SLOT, LEAST_LEVEL = 80, 74  # Pixels between neighbours, and between levels, for cards to be read.
FULL_SLOT, _FULL_LEVEL = 168, 112
_WIDE_SPLIT_LEVEL = 160  # With room for upright labels.
_ROOMY_SLOT, _ROOMY_LEVEL = 92, 86
_ABOVE, _BELOW = 4, 56  # Room over the root, and for the cards of the last level.


def full_extent(
    tree_width: float, tree_depth: int, slot: float, level: float = _FULL_LEVEL
) -> tuple[float, float]:
    """The pixels that a tree takes with roomy cards."""
    return (tree_width + 1) * (slot - 30) + 8, tree_depth * level + _ABOVE + _BELOW


def magnification(
    width: float, height: float, tree_width: float, tree_depth: int, slot: float, limits: Range
) -> float:
    """How much larger a whole tree can be drawn in that room, before its cards are closer than `slot`."""
    across = width / ((tree_width + 1) * min(max(slot, _ROOMY_SLOT), FULL_SLOT) + 8)
    down = height / (max(tree_depth, 1) * _ROOMY_LEVEL + _ABOVE + _BELOW)
    return max(min(across, down, limits[1]), limits[0])


def readable_extent(width: float, height: float) -> tuple[float, int]:
    """How many cards fit side by side, and how many levels."""
    return width / LEAST_SLOT, int((height - _ABOVE - _BELOW) // LEAST_LEVEL) + 1


@dataclass(frozen=True)
class Camera:
    view_width: float = 1
    view_height: float = 1
    tree_width: float = 0
    tree_depth: int = 0
    zoom: float = 0
    x: float = 0  # The point of the layout that is in the middle of the view.
    depth: float = 0
    full_slot: float = FULL_SLOT  # More in a figure, for long names.
    has_wide_split: bool = False

    @property
    def _full_level(self) -> float:
        return _WIDE_SPLIT_LEVEL if self.has_wide_split else _FULL_LEVEL

    def _fitted(self) -> tuple[float, float]:
        slot = min((self.view_width - 8) / (self.tree_width + 1), self.full_slot)
        level = min(max(self.view_height - _ABOVE - _BELOW, 1) / max(self.tree_depth, 1), self._full_level)
        return max(slot, 1e-9), level

    def _whole_way(self) -> float:
        """The log of the magnification from zoom 0 to zoom 1."""
        slot, level = self._fitted()
        return max(math.log(self.full_slot / slot), math.log(self._full_level / level), 0.05)

    @property
    def slot(self) -> float:
        return max(self._fitted()[0], self.full_slot * math.exp((self.zoom - 1) * self._whole_way()))

    @property
    def level(self) -> float:
        return max(self._fitted()[1], self._full_level * math.exp((self.zoom - 1) * self._whole_way()))

    @property
    def _middle(self) -> QPointF:
        return QPointF(self.view_width / 2, (self.view_height + _ABOVE - _BELOW) / 2)

    def to_pixels(self, xs: Array, depths: Array) -> tuple[Array, Array]:
        """The middle of each card's top edge."""
        return (xs - self.x) * self.slot + self._middle.x(), (
            depths - self.depth
        ) * self.level + self._middle.y()

    def to_layout(self, pixel: QPointF) -> QPointF:
        offset = pixel - self._middle
        return QPointF(self.x + offset.x() / self.slot, self.depth + offset.y() / self.level)

    @property
    def visible(self) -> QRectF:
        return QRectF(
            self.to_layout(QPointF(0, 0)), self.to_layout(QPointF(self.view_width, self.view_height))
        )

    def holding(self, place: QPointF, pixel: QPointF) -> "Camera":
        """Moved so that a place in the layout is at that pixel, as far as the tree's edges allow."""
        offset = pixel - self._middle
        return self.centred(place.x() - offset.x() / self.slot, place.y() - offset.y() / self.level)

    def centred(self, x: float, depth: float) -> "Camera":
        across = (self.view_width - 8) / 2 / self.slot - 0.5
        down = (self.view_height - _ABOVE - _BELOW) / 2 / self.level
        return replace(
            self, x=_within(x, across, self.tree_width), depth=_within(depth, down, self.tree_depth)
        )

    def zoomed(self, factor: float, pixel: QPointF) -> "Camera":
        zoom = min(max(self.zoom + math.log(factor) / self._whole_way(), 0), 1)
        return replace(self, zoom=zoom).holding(self.to_layout(pixel), pixel)

    def readable(self) -> "Camera":
        """Zoomed in just enough for cards to be drawn."""
        zoom = self.zoom
        for fitted, least, full in zip(
            self._fitted(), (LEAST_SLOT, LEAST_LEVEL), (self.full_slot, self._full_level), strict=True
        ):
            if fitted < least:
                zoom = max(zoom, 1 + math.log(least * 1.01 / full) / self._whole_way())
        return replace(self, zoom=zoom)

    def framing(self, view_width: float, view_height: float, tree_width: float, tree_depth: int) -> "Camera":
        """For another view or tree, at the same zoom and about the same place."""
        moved = replace(
            self, view_width=view_width, view_height=view_height, tree_width=tree_width, tree_depth=tree_depth
        )
        return moved.centred(tree_width * (self.x / self.tree_width if self.tree_width else 0.5), self.depth)


def _within(value: float, margin: float, extent: float) -> float:
    return extent / 2 if 2 * margin >= extent else min(max(value, margin), extent - margin)
