"""The list of rules, each wrapped onto as many lines as it needs."""

import re
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from forestviz.gui.look import theme
from forestviz.gui.widgets.grid import Index
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, PaintedWidget, draw_text, text_width
from forestviz.gui.widgets.tiles import Tiles
from forestviz.text.language import tr
from forestviz.text.messages.rules import and_word

_LINE, _PADDING, _MOST_LINES = 15, 3, 12
_LEAST_HEIGHT, _MOST_SPARE = 30, 20
_EDGE, _SPACE, _SHARE_WIDTH = 5, 5, 42
_LEAST_ANSWER, _MOST_ANSWER = 52, 110
HEADINGS_HEIGHT = 18
_WORD = re.compile(r"(?:[<≤>≥] )?\S+")  # A sign stays with what follows it.


class RuleLine(NamedTuple):
    terms: list[str]
    share: str
    answer: str
    length: float  # Of the bar, from 0 to 1.
    colour: QColor
    tip: str


class _Piece(NamedTuple):
    text: str
    left: float
    line: int
    is_joint: bool


def _wrapped(terms: list[str], width: float) -> list[_Piece]:
    """A condition is broken only if no line could hold it. "and" stays with what follows it."""
    font, joint = theme.font(12), and_word()
    pieces: list[_Piece] = []
    left, line = 0.0, 0
    for place, term in enumerate(terms):
        lead = text_width(joint, font) + _SPACE if place else 0
        words = [term] if lead + text_width(term, font) <= width else _WORD.findall(term)
        for index, word in enumerate(words):
            is_joined = place > 0 and index == 0
            if left and left + text_width(word, font) + (lead if is_joined else 0) > width:
                left, line = 0.0, line + 1
            if line == _MOST_LINES and not theme.is_for_figure():
                return [*pieces[:-1], pieces[-1]._replace(text="…")]
            if is_joined:
                pieces.append(_Piece(joint, left, line, True))
                left += lead
            pieces.append(_Piece(word, left, line, False))
            left += text_width(word, font) + (_SPACE if index == len(words) - 1 else 2)
    return pieces


class RuleList(Tiles):
    def __init__(self) -> None:
        super().__init__(tr("Rules"), _LEAST_HEIGHT)
        self.lines: list[RuleLine] = []
        self.answer_title = ""
        self._answer_width = _LEAST_ANSWER
        self.sizes: list[QSize] = []
        self.setUniformItemSizes(False)
        self.setItemDelegate(_Sizer(self))

    def show_lines(self, lines: list[RuleLine], answer_title: str) -> None:
        self.lines = lines
        self.answer_title = answer_title
        widths = [text_width(line.answer, theme.font(12, bold=True)) for line in lines]
        widest = max([_LEAST_ANSWER, text_width(answer_title, theme.font(11)), *widths])
        most = max(_MOST_ANSWER, self.width() // 4) if theme.is_for_figure() else _MOST_ANSWER
        self._answer_width = min(widest, most)
        self.setAccessibleDescription("\n".join(line.tip for line in lines))
        self.show_count(len(lines))
        self._fit_items()

    def _columns(self, box: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        """The first line of the conditions, the share and the answer."""
        answer = QRectF(box.right() - _EDGE - self._answer_width, box.top(), self._answer_width, _LINE)
        share = QRectF(answer.left() - 10 - _SHARE_WIDTH, box.top(), _SHARE_WIDTH, _LINE)
        return QRectF(_EDGE, box.top(), max(share.left() - _EDGE, 30), _LINE), share, answer

    def heights_for(self, width: float) -> list[int]:
        """What each rule needs."""
        room = self._columns(QRectF(0, 0, width, 0))[0].width()
        counts = (_wrapped(line.terms, room)[-1].line + 1 for line in self.lines)
        return [max(_LEAST_HEIGHT, count * _LINE + 2 * _PADDING) for count in counts]

    def _fit_items(self) -> None:
        """The rules share any height that is left over."""
        width = self.tile_size().width()
        heights = self.heights_for(width)
        spare = min(max(self.height() - 2 - sum(heights), 0) // max(len(heights), 1), _MOST_SPARE)
        self.sizes = [QSize(width, height + spare) for height in heights]
        self.setGridSize(QSize())
        self.doItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QListView.resizeEvent(self, event)
        self._fit_items()

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        if place == self.current:
            draw_box(painter, box.adjusted(0, 1, 0, 0), theme.ACCENT_WASH, radius=5)
        self.draw_line(painter, box, self.lines[place])

    def draw_line(self, painter: QPainter, box: QRectF, line: RuleLine) -> None:
        painter.fillRect(QRectF(_EDGE, box.top(), box.width() - 2 * _EDGE, 1), theme.LINE)
        terms, share, answer = self._columns(box)
        pieces = _wrapped(line.terms, terms.width())
        top = (box.height() - (pieces[-1].line + 1) * _LINE) // 2
        for piece in pieces:
            place = terms.adjusted(piece.left, 0, 0, 0).translated(0, top + piece.line * _LINE)
            draw_text(
                painter, place, piece.text, theme.font(12), theme.MUTED if piece.is_joint else theme.INK
            )
        share.translate(0, (box.height() - _LINE) // 2)
        draw_text(painter, share, line.share, theme.font(11), theme.MUTED, RIGHT)
        answer.translate(0, (box.height() - _LINE - 6) // 2)
        draw_text(painter, answer, line.answer, theme.font(12, bold=True), theme.INK, RIGHT)
        length = max(line.length * answer.width(), 4)
        draw_box(
            painter, QRectF(answer.right() - length, answer.bottom() + 2, length, 4), line.colour, radius=2
        )

    def draw_headings(self, painter: QPainter, width: float) -> None:
        if self.lines:
            _, share, answer = self._columns(QRectF(0, 0, width, 0))
            draw_text(painter, share, tr("Rows"), theme.font(11), theme.MUTED, RIGHT)
            draw_text(painter, answer, self.answer_title, theme.font(11), theme.MUTED, RIGHT)

    def tip_at(self, point: QPoint) -> str:
        return "" if (place := self.place_at(QPointF(point))) is None else self.lines[place].tip


class _Sizer(QStyledItemDelegate):
    """Gives each rule its own height, and leaves the painting to the list's usual delegate."""

    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules)
        self._rules = rules
        self._usual = rules.itemDelegate()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        sizes = self._rules.sizes
        return sizes[index.row()] if index.row() < len(sizes) else QSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._usual.paint(painter, option, index)


class RuleHeadings(PaintedWidget):
    def __init__(self, rules: RuleList) -> None:
        super().__init__()
        self._rules = rules
        self.setFixedHeight(HEADINGS_HEIGHT - 4)

    def draw(self, painter: QPainter) -> None:
        self._rules.draw_headings(painter, self._rules.tile_size().width())

    def tip_at(self, point: QPoint) -> str:
        return tr(
            "Each rule shows the share of the rows that it covers, and what the model predicts for them. The "
            "bar under a class shows for how many of these rows the model predicts that class."
        )
