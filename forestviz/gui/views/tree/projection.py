"""Where everything in view falls on the screen, and in how much detail. Painting and hit tests share it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from forestviz.analysis.tree.layout import Layout
from forestviz.gui.views.tree.camera import LEAST_LEVEL, Camera
from forestviz.kernels.structs import Array

TAG, CARD = range(2)  # A node as just its name, or with its histogram and counts.
SMALLEST_TYPE = 10
_SPLIT_MARGIN, LEAF_MARGIN = 20, 64  # What a card at its widest leaves of a slot.
_ABOVE_VIEW = 104
_TAG_HEIGHT, _LEAF_HEIGHT = 18, 40


@dataclass(frozen=True, eq=False)
class Projection:
    """Arrays are by position in the layout."""

    layout: Layout
    camera: Camera
    xs: Array
    ys: Array

    @classmethod
    def of(cls, layout: Layout, camera: Camera) -> "Projection":
        return cls(layout, camera, *camera.to_pixels(layout.xs, layout.depths))

    @cached_property
    def in_view(self) -> Array:
        """Of branches that cover the same pixels there is only one, so a huge tree costs no more to draw."""
        return self.seen(self.layout.thinned(self.camera.slot))

    def seen(self, places: Array) -> Array:
        """Those whose node, or the branch that leads to it, is on the screen."""
        xs, ys, above = self.xs[places], self.ys[places], self.xs[self.layout.parents[places]]
        camera, margin = self.camera, self.camera.full_slot / 2
        is_seen = (np.maximum(xs, above) > -margin) & (np.minimum(xs, above) < camera.view_width + margin)
        return np.asarray(places[is_seen & (ys > -_ABOVE_VIEW) & (ys < camera.view_height + camera.level)])

    @cached_property
    def detailed(self) -> dict[int, tuple[int, QRectF]]:
        """The detail and the box of each node in view that is more than a dot, and of its parent."""
        level = self.camera.level
        if level < 27:
            return {}
        layout, near = self.layout, np.union1d(self.in_view, self.layout.parents[self.in_view])
        rooms = layout.rooms[near] * self.camera.slot - 6
        edge_rooms = 2 * np.minimum(layout.xs[near], layout.width - layout.xs[near]) * self.camera.slot
        spare = max(self.camera.view_width - layout.width * self.camera.slot, self.camera.slot) - 4
        rooms = np.minimum(rooms, edge_rooms + spare)
        boxes = {}
        for place, room in zip(near[rooms >= 42].tolist(), rooms[rooms >= 42].tolist(), strict=True):
            is_leaf = layout.routed.sizes[layout.nodes[place]] == 1
            detail = CARD if room >= 66 and level >= LEAST_LEVEL - 2 else TAG
            width = min(room, self.camera.full_slot - (LEAF_MARGIN if is_leaf else _SPLIT_MARGIN))
            card_height = _LEAF_HEIGHT if is_leaf or layout.is_collapsed[place] else min(level - 31, 60)
            left, top = round(self.xs[place] - width / 2) + 0.5, round(self.ys[place]) + 0.5
            height = card_height if detail == CARD else _TAG_HEIGHT
            boxes[place] = detail, QRectF(left, top, round(width), round(height))
        return boxes

    def foot(self, place: int) -> float:
        """Where a node's branches start."""
        return self.detailed[place][1].bottom() if place in self.detailed else float(self.ys[place])

    def handle(self, place: int) -> QRectF | None:
        """The button under a card that folds or unfolds it."""
        if place not in self.detailed or self.layout.routed.sizes[self.layout.nodes[place]] == 1:
            return None
        box = self.detailed[place][1]
        if not self.layout.is_collapsed[place]:
            return QRectF(box.center().x() - 8, box.bottom() - 6, 16, 12)
        width = min(box.width(), 78)
        return (
            QRectF(box.center().x() - width / 2, box.bottom() + 1, width, 15)
            if self.camera.level >= 36
            else None
        )

    def hit(self, point: QPointF) -> tuple[int, bool] | None:
        """The position under the mouse, and whether on its handle. A branch stands for its node."""
        for place, (_, box) in self.detailed.items():
            if (handle := self.handle(place)) is not None and handle.contains(point):
                return place, True
            if box.contains(point):
                return place, False
        places = self.in_view
        gaps = np.hypot(self.xs[places] - point.x(), self.ys[places] - point.y())
        if len(places) and gaps.min() <= 8:
            return int(places[gaps.argmin()]), False
        for place, (_, box) in self.detailed.items():
            if place and box.translated(0, -24).contains(point):
                return place, False
        return None
