"""The frames between two pictures of one tree: the cards move over, and the dots travel to the new ones."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QRectF
from PySide6.QtGui import QPainterPath

from forestviz.analysis.tree.dot_tree import Dot
from forestviz.gui.views.dots.cards import UNUSED
from forestviz.gui.views.dots.marks import square_around
from forestviz.gui.views.dots.placement import Placement
from forestviz.model.nodes import Path

_MAKING_ROOM = 0.3  # The share of the time in which the cards move.
_STAGGER = 0.55  # The share of a level's time by which its last dot sets off later than its first.
_EASING = QEasingCurve(QEasingCurve.Type.InOutSine)


class Frame(NamedTuple):
    placement: Placement
    opacities: dict[Path, float]  # Of the cards that are appearing.
    travelling: dict[tuple[Path, Dot], QRectF | None]  # By where they are going. None before they set off.


class Motion:
    def __init__(self, before: Placement, after: Placement) -> None:
        self.before, self._after = before, after
        self._levels = dict[Path, int]()  # Of each new card: how many new ones lie above it.
        for path in after.branches:
            if path[:-1] in self._levels:
                self._levels[path] = self._levels[path[:-1]] + 1
            elif _is_new(path, before, after):
                self._levels[path] = 0
        self.n_levels = max(self._levels.values(), default=-1) + 1

    def frame(self, progress: float) -> Frame:
        """`progress` runs from 0 to 1."""
        moved = min(progress / _MAKING_ROOM, 1) if self.n_levels else progress
        placement = self._between(_EASING.valueForProgress(moved))
        clock = (progress - _MAKING_ROOM / 2) / (1 - _MAKING_ROOM / 2) * self.n_levels
        opacities, travelling = {}, {}
        for path, level in self._levels.items():
            opacities[path] = min(max((clock - level) * 4 + 0.5, 0), 1)
            dots = placement.cards[path].dots
            for place, dot in enumerate(dots):
                done = (clock - level - _STAGGER * place / len(dots)) / (1 - _STAGGER)
                if done < 1:
                    travelling[path, dot] = _on_the_way(placement, path, dot, done) if done > 0 else None
        return Frame(placement, opacities, travelling)

    def _between(self, done: float) -> Placement:
        before, after = self.before, self._after
        boxes = {}
        for path, box in after.boxes.items():
            known = next((path[:n] for n in range(len(path), -1, -1) if path[:n] in before.boxes), None)
            if known in after.boxes:  # A new card moves along with the one that it hangs from.
                gap = before.boxes[known].center() - after.boxes[known].center()
                box = box.translated(gap * (1 - done))
            boxes[path] = box
        scale = before.scale + (after.scale - before.scale) * done
        origin = before.origin + (after.origin - before.origin) * done
        return replace(after, boxes=boxes, scale=scale, origin=origin)


def is_same_sample(before: Placement, after: Placement) -> bool:
    """Only then can one picture turn into the other."""
    first, second = before.tree, after.tree
    return first.routed.index == second.routed.index and first.groups[()].dots == second.groups[()].dots


def _is_new(path: Path, before: Placement, after: Placement) -> bool:
    """A trial that is made real counts as new."""
    if path == UNUSED or path not in before.boxes:
        return path != UNUSED
    old, new = before.tree.groups[path], after.tree.groups[path]
    return (old.condition, old.node is None) != (new.condition, new.node is None)


def _on_the_way(placement: Placement, path: Path, dot: Dot, done: float) -> QRectF:
    parent, end = path[:-1], placement.dot_box(path, dot)
    own = (each for each in placement.cards[parent].dots if (each.row, each.draw) == (dot.row, dot.draw))
    above = next(own, None)
    start = placement.boxes[parent] if above is None else placement.dot_box(parent, above)
    way = QPainterPath(start.center())
    way.connectPath(placement.branches[path].curve)
    way.lineTo(end.center())
    return square_around(way.pointAtPercent(_EASING.valueForProgress(done)), end.width())
