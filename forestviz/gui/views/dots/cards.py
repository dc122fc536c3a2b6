"""What is written on one card, and where its dots lie. Places are from the card's top left corner."""

import math
from collections import Counter
from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont

from forestviz.analysis.tree.dot_tree import Dot, DotTree
from forestviz.gui.look import theme
from forestviz.gui.views.dots.marks import DIAMETER, TYPE, square_around
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, text_width
from forestviz.model.nodes import Path
from forestviz.text.descriptions.dots import answer_text, impurity_text, levels_above, question, value_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import branch_label
from forestviz.text.messages.tree_rows import unused_title

UNUSED: Path = (-1,)  # Stands for the card of the rows that the tree did not learn from.
LINE = 17
SMALL = 8  # The diameter of a dot without a number.
_LARGEST_AREA = 5  # In areas of the smallest dot, which must still hold its number.
_BETWEEN_TEXTS = 12
_SHORT_LINE = 5  # Dots.
_MOST_LISTED = 3  # Of the categories on a branch.


class Style(NamedTuple):
    inner_dots: int = DIAMETER  # Their diameter on a card whose branches are drawn; 0 for no dots.
    is_tight: bool = False  # Margins are narrow, and texts short.
    has_values: bool = False  # Whether a numbered dot has its target or residual under it.
    per_line: int = 20  # Dots.
    texts_share_line: bool = False  # Even if that widens the card.

    @property
    def widest_text(self) -> int:
        return 96 if self.is_tight else 190


class Text(NamedTuple):
    text: str
    is_bold: bool
    box: QRectF = QRectF()
    align: Qt.AlignmentFlag = CENTRE

    @property
    def font(self) -> QFont:
        return theme.font(TYPE, self.is_bold)


class Card(NamedTuple):
    size: QSizeF
    texts: list[Text]
    dots: dict[Dot, QRectF]
    label: str = ""  # Of the branch that leads to it.
    label_width: float = 0.0  # With its margins.

    @property
    def reach(self) -> float:
        """To either side of its middle."""
        return max(self.size.width(), self.label_width) / 2


class Cards:
    """Makes each of a tree's cards once, since fitting the tree tries many layouts."""

    def __init__(self, tree: DotTree) -> None:
        self.tree = tree
        self._group_card = cache(partial(_group_card, tree))

    def under(self, top: Path, opened: Collection[Path], style: Style) -> dict[Path, Card]:
        """Level by level from `top`, with the children of those that are `opened`."""
        tree, paths, opened = self.tree, [top], set(opened)
        for path in paths:
            paths += tree.children(path) if path in opened else []
        n_ends = Counter(path[:depth] for path in paths if path not in opened for depth in range(len(path)))
        cards = {}
        for path in paths:
            # A card with branches has the width of all the cards in which they end.
            per_line = min(style.per_line * max(n_ends[path], 1), len(tree.groups[path].dots) or 1)
            shares_line = style.per_line * max(n_ends[path], 1) > _SHORT_LINE
            own = style._replace(per_line=per_line, texts_share_line=shares_line)
            cards[path] = self._group_card(path, own, path in opened, path == top)
        if tree.unused:
            cards[UNUSED] = _unused_card(tree, style)
        return cards


class _Slot(NamedTuple):
    """The room of one dot in its line."""

    dot: Dot
    diameter: float
    value: str

    @property
    def width(self) -> float:
        return max(self.diameter, text_width(self.value, theme.font(TYPE)) + 3)


def _group_card(tree: DotTree, path: Path, style: Style, is_open: bool, is_top: bool) -> Card:
    """A question stands above the dots, and an answer below. `is_open` if its branches are drawn."""
    group = tree.groups[path]
    impurity = Text(impurity_text(tree, group, brief=style.is_tight and not is_open), False)
    above, below = [Text(levels_above(len(path)) if is_top and path else "", False)], []
    if group.column is None:
        above.append(Text("" if group.dots else tr("no rows"), False))
        below = [
            Text(answer_text(tree, group, style.is_tight and not style.has_values), group.node is not None),
            impurity,
        ]
    else:
        above += [Text(question(group.column), True), impurity]
    if group.column is not None and not is_open:
        below = [Text(trn("{count} branch ›", "{count} branches ›", group.n_branches), False)]
    diameter = style.inner_dots if is_open else DIAMETER
    slots = [_slot(tree, dot, diameter, style) for dot in group.dots if diameter]
    card = _card(above, _lines_of(slots, style.per_line * (2 if diameter == SMALL else 1)), below, style)
    if is_top or group.condition is None:
        return card
    label = branch_label(group.condition, _MOST_LISTED, brief=style.is_tight)
    width = min(text_width(label, theme.font(TYPE)), style.widest_text) + (10 if style.is_tight else 18)
    return card._replace(label=label, label_width=width)


def _unused_card(tree: DotTree, style: Style) -> Card:
    slots = [_Slot(dot, DIAMETER, "") for dot in tree.unused]
    title = Text(unused_title(tree.routed.unused_role), False)
    return _card([title], _lines_of(slots, max(style.per_line, 3)), [], style)


def _slot(tree: DotTree, dot: Dot, diameter: int, style: Style) -> _Slot:
    """A dot's area follows its weight."""
    lightest, heaviest = tree.weight_range
    area = max(dot.weight / max(lightest, heaviest / _LARGEST_AREA), 1)
    value = value_text(tree.routed, dot.value) if style.has_values else ""
    return _Slot(dot, diameter * math.sqrt(area), value if diameter == DIAMETER else "")


def _lines_of(slots: list[_Slot], most: int) -> list[list[_Slot]]:
    """Of nearly equal length."""
    if not slots:
        return []
    length = math.ceil(len(slots) / math.ceil(len(slots) / most))
    return [slots[at : at + length] for at in range(0, len(slots), length)]


def _card(above: list[Text], lines: list[list[_Slot]], below: list[Text], style: Style) -> Card:
    above, below = ([each for each in texts if each.text] for texts in (above, below))
    side, gap = (4, 2) if style.is_tight else (10, 3)
    widths = [sum(slot.width + gap for slot in line) - gap for line in lines]
    width = max([*widths, *(_width(each, style) for each in (*above, *below))])
    if style.texts_share_line:
        width = max(width, _width_in_line(above[-2:], style), _width_in_line(below, style))

    texts, places = _placed(above, QRectF(side, gap + 1, width, LINE), style), {}
    top = texts[-1].box.bottom() + gap - 1 if texts else 2.0 * gap + 1
    for line, line_width in zip(lines, widths, strict=True):
        left, height = side + (width - line_width) / 2, max(slot.diameter for slot in line)
        for slot in line:
            places[slot.dot] = square_around(QPointF(left + slot.width / 2, top + height / 2), slot.diameter)
            if slot.value:
                texts.append(Text(slot.value, False, QRectF(left, top + height + 1, slot.width, LINE - 1)))
            left += slot.width + gap
        top += height + gap + (LINE - gap) * bool(line[0].value)
    texts += _placed(below, QRectF(side, top, width, LINE), style)
    bottom = texts[-1].box.bottom() if below or not lines else top
    return Card(QSizeF(width + 2 * side, bottom + gap + 1), texts, places)


def _width(text: Text, style: Style) -> float:
    """A long name is cut short, but a figure never is."""
    width = text_width(text.text, text.font)
    return min(width, style.widest_text) if text.is_bold else width


def _width_in_line(texts: list[Text], style: Style) -> float:
    return sum(_width(each, style) + _BETWEEN_TEXTS for each in texts) - _BETWEEN_TEXTS


def _placed(texts: list[Text], line: QRectF, style: Style) -> list[Text]:
    """Two texts stand at the ends of one line if they can, and otherwise one above the other."""
    if len(texts) > 2:
        return [texts[0]._replace(box=line), *_placed(texts[1:], line.translated(0, LINE), style)]
    if len(texts) == 2 and _width_in_line(texts, style) <= line.width():
        first = line.adjusted(0, 0, -_width(texts[1], style) - _BETWEEN_TEXTS, 0)
        return [texts[0]._replace(box=first, align=LEFT), texts[1]._replace(box=line, align=RIGHT)]
    return [each._replace(box=line.translated(0, place * LINE)) for place, each in enumerate(texts)]
