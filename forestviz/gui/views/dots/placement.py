"""Where the cards of a tree stand. Each subtree has a band of the width to itself."""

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
_WIDEST_BRANCH, _MOST_LISTED = 20, 3
_LABEL_HEIGHT = LINE + 2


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

    @cached_property
    def branches(self) -> dict[Path, Branch]:
        """By the child that each leads to."""
        made = {}
        for parent in filter(self.is_open, self.boxes):
            box, children = self.boxes[parent], self.tree.children(parent)
            widths = [self._branch_width(child) for child in children]
            step = min(10.0, max(box.width() - sum(widths) - 12, 0) / len(children))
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
        middle = box.top() - _LABEL_HEIGHT / 2 - (drop - _LABEL_HEIGHT) * 0.2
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
    cards = {path: group_card(tree, tree.groups[path], style, path in opened) for path in paths}
    if tree.unused:
        cards[UNUSED] = unused_card(tree, style)
    return cards


def place(tree: DotTree, cards: dict[Path, Card], style: Style, gaps: Gaps) -> Placement:
    top, *below = paths = [path for path in cards if path != UNUSED]
    children = {path: tree.children(path) if (*path, 0) in cards else [] for path in paths}

    # From the leaves up: the width of each band, the middle of its card, and its start in its parent's.
    widths, middles, starts = dict[Path, float](), dict[Path, float](), dict[Path, float]()
    for path in reversed(paths):
        half = max(cards[path].size.width(), 0 if path == top else _label(tree, path, style)[1]) / 2
        right = 0.0
        for child in children[path]:
            starts[child] = right
            right += widths[child] + gaps.across
        ends = [starts[child] + middles[child] for child in children[path]] or [half]
        middle = (ends[0] + ends[-1]) / 2
        shift = max(half - middle, 0)
        for child in children[path]:
            starts[child] += shift
        middles[path] = middle + shift
        widths[path] = max(right - gaps.across, middle + half) + shift

    # A leaf has nothing under it, so only the cards with branches decide where the next level begins.
    lefts, tops = {top: float(_EDGE)}, {len(top): float(_EDGE)}
    for path in below:
        lefts[path] = lefts[path[:-1]] + starts[path]
        under_parent = tops[len(path) - 1] + cards[path[:-1]].size.height() + gaps.down
        tops[len(path)] = max(tops.get(len(path), 0), under_parent)
    boxes = {
        path: QRectF(QPointF(lefts[path] + middles[path] - size.width() / 2, tops[len(path)]), size)
        for path in paths
        for size in [cards[path].size]
    }
    if UNUSED in cards:
        boxes[UNUSED] = _beside(Placement(tree, style, cards, dict(boxes)), cards[UNUSED].size)
    return Placement(tree, style, cards, boxes)


def _beside(placement: Placement, size: QSizeF) -> QRectF:
    """At the top right, clear of the tree."""
    curves = [branch.curve.boundingRect() for branch in placement.branches.values()]
    in_way = [box for box in (*placement.outlines, *curves) if box.top() < _EDGE + size.height() + 4]
    left = max(*(box.right() + 14 for box in in_way), placement.size.width() - _EDGE - size.width())
    return QRectF(QPointF(left, _EDGE), size)
