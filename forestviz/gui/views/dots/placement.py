"""Where the cards of a tree stand. Subtrees stand as close together as their outlines allow."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath, QTransform

from forestviz.analysis.tree.dot_tree import Dot, DotTree
from forestviz.gui.look import theme
from forestviz.gui.views.dots.cards import LINE, Card, Style, group_card, unused_card
from forestviz.gui.views.dots.marks import TYPE
from forestviz.gui.widgets.text import text_width
from forestviz.model.nodes import Path
from forestviz.text.messages.branches import branch_label

UNUSED: Path = (-1,)  # Stands for the card of the rows that the tree did not learn from.
_EDGE = 3  # Room for the outline of a selected card.
_WIDEST_BRANCH, _MOST_APART, _MOST_LISTED = 22, 24.0, 3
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
        width = max(box.right() for box in self.outlines) + _EDGE
        return QSizeF(width, max(box.bottom() for box in self.boxes.values()) + _EDGE)

    @property
    def outlines(self) -> list[QRectF]:
        return [*self.boxes.values(), *(branch.label_box for branch in self.branches.values())]

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self.origin.x(), self.origin.y())

    def is_open(self, path: Path) -> bool:
        return (*path, 0) in self.boxes

    def dot_box(self, path: Path, dot: Dot) -> QRectF:
        return self.cards[path].dots[dot].translated(self.boxes[path].topLeft())

    def hit(self, pixel: QPointF) -> tuple[Path, Dot | None] | None:
        point = (pixel - self.origin) / self.scale
        for path, box in self.boxes.items():
            if box.contains(point):
                under = (dot for dot in self.cards[path].dots if self.dot_box(path, dot).contains(point))
                return path, next(under, None)
        return None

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
        label, label_width = _label(self.tree, child, self.style)
        drop = box.top() - start.y()
        middle = box.top() - _LABEL_HEIGHT / 2 - (drop - _LABEL_HEIGHT) * 0.25
        turn, bend = QPointF(box.center().x(), middle), QPointF(0, (middle - start.y()) * 0.6)
        curve = QPainterPath(start)
        curve.cubicTo(start + bend, turn - bend, turn)
        curve.lineTo(turn.x(), box.top())
        label_box = QRectF(turn.x() - label_width / 2, middle - _LABEL_HEIGHT / 2, label_width, _LABEL_HEIGHT)
        return Branch(curve, width, label, label_box)


def _label(tree: DotTree, path: Path, style: Style) -> tuple[str, float]:
    """Its text, and its width with the margins."""
    condition = tree.groups[path].condition
    assert condition is not None
    text = branch_label(condition, _MOST_LISTED, brief=style.is_tight)
    width = min(text_width(text, theme.font(TYPE)), style.widest_text)
    return text, width + (10 if style.is_tight else 18)


def cards_of(tree: DotTree, top: Path, opened: Collection[Path], style: Style) -> dict[Path, Card]:
    """Level by level from `top`, with the children of those that are `opened`."""
    paths = [top]
    for path in paths:
        paths += tree.children(path) if path in opened else []
    n_ends = Counter(path[:depth] for path in paths if path not in opened for depth in range(len(path)))
    cards = {
        path: group_card(tree, tree.groups[path], style, n_ends[path], len(top) if path == top else 0)
        for path in paths
    }
    if tree.unused:
        cards[UNUSED] = unused_card(tree, style)
    return cards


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
        size = cards[path].size
        half = max(size.width(), 0 if path == top else _label(tree, path, style)[1]) / 2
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
    curves = [branch.curve.boundingRect() for branch in placement.branches.values()]
    in_way = [box for box in (*placement.outlines, *curves) if box.top() < _EDGE + size.height() + 4]
    left = max(*(box.right() + 14 for box in in_way), placement.size.width() - _EDGE - size.width())
    return QRectF(QPointF(left, _EDGE), size)
