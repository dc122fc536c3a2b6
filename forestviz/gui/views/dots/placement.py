"""Where the cards of a tree stand. Subtrees stand as close together as their outlines allow."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath, QTransform

from forestviz.analysis.tree.dot_tree import Dot, DotTree
from forestviz.gui.views.dots.cards import LINE, UNUSED, Card, Style
from forestviz.model.nodes import Path

_EDGE = 3  # Room for the outline of a selected card.
_WIDEST_BRANCH, _MOST_APART = 22, 24.0
_LABEL_HEIGHT = LINE + 2
_OVERHANG = 6  # Branches set off downwards, so a leaf may end this far below their start.
_Outline = dict[int, tuple[float, float]]  # The left and right ends of a subtree, by level.


class Gaps(NamedTuple):
    across: float
    down: float


class Branch(NamedTuple):
    curve: QPainterPath
    width: float
    label: str
    label_box: QRectF


@dataclass(frozen=True, eq=False)
class Placement:
    tree: DotTree
    style: Style
    cards: dict[Path, Card]
    boxes: dict[Path, QRectF]
    scale: float = 1.0
    origin: QPointF = field(default_factory=QPointF)  # In pixels.

    @property
    def top(self) -> Path:
        return next(iter(self.boxes))

    @property
    def size(self) -> QSizeF:
        width = max(box.center().x() + self.cards[path].reach for path, box in self.boxes.items()) + _EDGE
        return QSizeF(width, max(box.bottom() for box in self.boxes.values()) + _EDGE)

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self.origin.x(), self.origin.y())

    def is_open(self, path: Path) -> bool:
        return (*path, 0) in self.boxes

    def dot_box(self, path: Path, dot: Dot) -> QRectF:
        return self.cards[path].dots[dot].translated(self.boxes[path].topLeft())

    def hit(self, pixel: QPointF) -> tuple[Path | None, Dot | None]:
        """A label counts as the card that its branch leads to."""
        point = (pixel - self.origin) / self.scale
        for path, box in self.boxes.items():
            if box.contains(point):
                under = (dot for dot in self.cards[path].dots if self.dot_box(path, dot).contains(point))
                return path, next(under, None)
        labelled = (path for path, branch in self.branches.items() if branch.label_box.contains(point))
        return next(labelled, None), None

    def leads_up(self, pixel: QPointF) -> bool:
        """Whether it is on the text that stands for the levels above the top card."""
        point = (pixel - self.origin) / self.scale - self.boxes[self.top].topLeft()
        return bool(self.top) and self.cards[self.top].texts[0].box.contains(point)

    @cached_property
    def branches(self) -> dict[Path, Branch]:
        """By the child that each leads to."""
        made = {}
        for parent in filter(self.is_open, self.boxes):
            box, children = self.boxes[parent], self.tree.children(parent)
            widths = [self._branch_width(child) for child in children]
            step = min(_MOST_APART, max(box.width() - sum(widths) - 12, 0) / (len(children) + 1))
            left = box.center().x() - (sum(widths) + step * (len(children) - 1)) / 2
            for child, width in zip(children, widths, strict=True):
                made[child] = self._branch(QPointF(left + width / 2, box.bottom()), child, width)
                left += width + step
        return made

    def _branch_width(self, path: Path) -> float:
        part, whole = (
            sum(dot.weight * dot.share for dot in self.tree.groups[each].dots) for each in (path, ())
        )
        return max(_WIDEST_BRANCH * part / whole, 1.2)

    def _branch(self, start: QPointF, child: Path, width: float) -> Branch:
        """The label stands right above its card, where no other branch passes."""
        box = self.boxes[child]
        label, label_width = self.cards[child].label, self.cards[child].label_width
        drop = box.top() - start.y()
        middle = box.top() - _LABEL_HEIGHT / 2 - (drop - _LABEL_HEIGHT) * 0.25
        turn, bend = QPointF(box.center().x(), middle), QPointF(0, (middle - start.y()) * 0.6)
        curve = QPainterPath(start)
        curve.cubicTo(start + bend, turn - bend, turn)
        curve.lineTo(turn.x(), box.top())
        label_box = QRectF(turn.x() - label_width / 2, middle - _LABEL_HEIGHT / 2, label_width, _LABEL_HEIGHT)
        return Branch(curve, width, label, label_box)


def place(tree: DotTree, cards: dict[Path, Card], style: Style, gaps: Gaps) -> Placement:
    top, *_ = paths = [path for path in cards if path != UNUSED]
    children = {path: tree.children(path) if (*path, 0) in cards else [] for path in paths}

    # Only the cards with branches decide where the next level begins.
    tops, starts = {len(top): float(_EDGE)}, dict[int, float]()  # Of each level, and of the branches to it.
    for path in filter(children.get, paths):
        bottom, level = tops[len(path)] + cards[path].size.height(), len(path) + 1
        tops[level] = max(tops.get(level, 0), bottom + gaps.down)
        starts[level] = min(starts.get(level, bottom), bottom)

    # From the leaves up: each subtree's outline, and the middles of its children, from its own middle.
    outlines, offsets = dict[Path, _Outline](), dict[Path, float]()
    for path in reversed(paths):
        size, half = cards[path].size, cards[path].reach
        outline, middles = _side_by_side([outlines.pop(child) for child in children[path]], gaps.across)
        offsets |= dict(zip(children[path], middles, strict=True))
        outlines[path] = outline | {len(path): (-half, half)}
        if not children[path]:  # A tall leaf is in the way of the branches beside it.
            bottom = tops[len(path)] + size.height() - _OVERHANG
            reached = (level for level, start in starts.items() if level > len(path) and start < bottom)
            outlines[path] |= dict.fromkeys(reached, (-half, half))

    centres, boxes = {top: _EDGE - min(left for left, _ in outlines[top].values())}, {}
    for path in paths:
        centres |= {child: centres[path] + offsets[child] for child in children[path]}
        size = cards[path].size
        boxes[path] = QRectF(QPointF(centres[path] - size.width() / 2, tops[len(path)]), size)
    if UNUSED in cards:
        boxes[UNUSED] = _beside(Placement(tree, style, cards, dict(boxes)), cards[UNUSED].size)
    return Placement(tree, style, cards, boxes)


def _side_by_side(outlines: list[_Outline], gap: float) -> tuple[_Outline, list[float]]:
    """Their joint outline and their middles, around the point halfway between the first and the last."""
    joint, middles = _Outline(), []
    for outline in outlines:
        middle = max(
            (joint[level][1] + gap - outline[level][0] for level in joint.keys() & outline), default=0
        )
        middles.append(middle)
        for level, (left, right) in outline.items():
            joint[level] = joint[level][0] if level in joint else middle + left, middle + right
    centre = middles[-1] / 2 if middles else 0
    shifted = {level: (left - centre, right - centre) for level, (left, right) in joint.items()}
    return shifted, [middle - centre for middle in middles]


def _beside(placement: Placement, size: QSizeF) -> QRectF:
    """At the top right, clear of the tree."""
    boxes, bottom = placement.boxes, _EDGE + size.height() + 4
    left = placement.size.width() - _EDGE - size.width()
    for path, box in boxes.items():
        if box.top() - 2 * _LABEL_HEIGHT < bottom:
            left = max(left, box.center().x() + placement.cards[path].reach + 14)
        elif boxes[path[:-1]].bottom() < bottom:  # Only its branch is in the way.
            left = max(left, box.center().x() + 14)
    return QRectF(QPointF(left, _EDGE), size)
