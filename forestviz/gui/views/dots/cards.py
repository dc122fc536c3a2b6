"""What is written on one card, and where its dots lie. Places are from the card's top left corner."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFont

from forestviz.analysis.tree.dot_tree import Dot, DotTree, Group
from forestviz.gui.look import theme
from forestviz.gui.views.dots.marks import DIAMETER, TYPE
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, text_width
from forestviz.text.descriptions.dots import answer_text, impurity_text, question
from forestviz.text.language import tr, trn
from forestviz.text.messages.tree_rows import unused_title

LINE = 18
SMALL = 8  # The diameter of a dot without a number.
_SIZES = (0.82, 1.9)  # Of the usual diameter. The lightest dot must still hold its number.
_BETWEEN_TEXTS = 12


class Style(NamedTuple):
    inner_dots: int = DIAMETER  # Their diameter on a card whose branches are drawn; 0 for no dots.
    is_tight: bool = False  # Margins are narrow, and texts short.
    per_line: int = 20  # Dots.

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


def group_card(tree: DotTree, group: Group, style: Style, is_open: bool) -> Card:
    """A question stands above the dots, and an answer below. `is_open` if its branches are drawn."""
    impurity = Text(impurity_text(tree, group, brief=style.is_tight and not is_open), False)
    if group.column is None:
        below = [Text(answer_text(tree, group), group.node is not None), impurity]
        return _card([] if group.dots else [Text(tr("no rows"), False)], group.dots, below, DIAMETER, style)
    above = [Text(question(group.column), True), impurity]
    if is_open:
        style = style._replace(per_line=2 * style.per_line)  # It has the width of its branches.
        return _card(above, group.dots if style.inner_dots else (), [], style.inner_dots, style)
    branches = trn("{count} branch ›", "{count} branches ›", group.n_branches)
    return _card(above, group.dots, [Text(branches, False)], DIAMETER, style)


def unused_card(tree: DotTree, style: Style) -> Card:
    return _card([Text(unused_title(tree.routed.unused_role), False)], tree.unused, [], DIAMETER, style)


def _card(above: list[Text], dots: tuple[Dot, ...], below: list[Text], diameter: int, style: Style) -> Card:
    above, below = ([each for each in texts if each.text] for texts in (above, below))
    lines = _lines_of(dots, diameter, style.per_line * (1 if diameter == DIAMETER else 2))
    side, gap = (5, 2) if style.is_tight else (9, 3)
    widths = [sum(line.values()) + gap * (len(line) - 1) for line in lines]
    width = max([*widths, *(_width(each, style) for each in (*above, *below))])
    if not style.is_tight and style.per_line > 5:  # Texts share a line.
        width = max(width, _width_in_line(above, style), _width_in_line(below, style))

    texts, places = _placed(above, QRectF(side, gap + 1, width, LINE), style), {}
    top = texts[-1].box.bottom() + gap - 1 if texts else 2.0 * gap + 1
    for line, line_width in zip(lines, widths, strict=True):
        left, height = side + (width - line_width) / 2, max(line.values())
        for dot, size in line.items():
            places[dot] = QRectF(left, top + (height - size) / 2, size, size)
            left += size + gap
        top += height + gap
    texts += _placed(below, QRectF(side, top, width, LINE), style)
    bottom = texts[-1].box.bottom() if below or not lines else top
    return Card(QSizeF(width + 2 * side, bottom + gap + 1), texts, places)


def _lines_of(dots: tuple[Dot, ...], diameter: int, most: int) -> list[dict[Dot, float]]:
    """Lines of nearly equal length, with each dot's diameter. Its area follows its weight."""
    if not dots:
        return []
    length = math.ceil(len(dots) / math.ceil(len(dots) / most))
    return [
        {dot: diameter * min(max(dot.weight**0.5, _SIZES[0]), _SIZES[1]) for dot in dots[at : at + length]}
        for at in range(0, len(dots), length)
    ]


def _width(text: Text, style: Style) -> float:
    """A long name is cut short, but a figure never is."""
    width = text_width(text.text, text.font)
    return min(width, style.widest_text) if text.is_bold else width


def _width_in_line(texts: list[Text], style: Style) -> float:
    return sum(_width(each, style) + _BETWEEN_TEXTS for each in texts) - _BETWEEN_TEXTS


def _placed(texts: list[Text], line: QRectF, style: Style) -> list[Text]:
    """Two texts stand at the ends of one line if they can, and otherwise one above the other."""
    if len(texts) == 2 and _width_in_line(texts, style) <= line.width():
        first = line.adjusted(0, 0, -_width(texts[1], style) - _BETWEEN_TEXTS, 0)
        return [texts[0]._replace(box=first, align=LEFT), texts[1]._replace(box=line, align=RIGHT)]
    return [each._replace(box=line.translated(0, place * LINE)) for place, each in enumerate(texts)]
