"""The inspector's lists and pictures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.histogram import Histogram
from forestviz.gui import theme
from forestviz.gui.colours import Palette
from forestviz.gui.widgets.marks import draw_box, draw_histogram
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, Drawn, draw_text, text_width
from forestviz.table.wording import count_text, number_text

ROW = 23
_TURNED = 84  # Pixels for names that stand on end.


class Item(NamedTuple):
    name: str
    value: str = ""
    colour: QColor | None = None  # Of a dot before the name.
    share: float | None = None  # Of a bar before the value.
    node: int | None = None  # What a click selects.
    whole_name: str = ""


class Items(Drawn):
    """A list of names and values under a heading. It takes no room while empty."""

    node_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.items = Item(""), list[Item]()
        self.setMouseTracking(True)
        self.hide()

    def show_items(self, name: str, value_name: str, items: Sequence[Item]) -> None:
        self.heading, self.items = Item(name, value_name), list(items)
        self.setFixedHeight(ROW * (len(items) + 1))
        self.setVisible(bool(items))
        self.update()

    def draw(self, painter: QPainter) -> None:
        font, seen = theme.font(12), painter.clipBoundingRect()
        top = QRectF(0, 0, self.width(), ROW)
        draw_text(painter, top, self.heading.name, theme.font(13, bold=True))
        draw_text(painter, top, self.heading.value, font, theme.MUTED, RIGHT)
        for place in range(
            max(int(seen.top()) // ROW, 1), min(int(seen.bottom()) // ROW, len(self.items)) + 1
        ):
            item, box = self.items[place - 1], top.translated(0, place * ROW)
            painter.fillRect(QRectF(0, box.top(), box.width(), 1), theme.WELL)
            value_width = min(
                text_width(item.value, font),
                max(box.width() * 0.55, box.width() - text_width(item.name, font) - 24),
            )
            draw_text(
                painter, box.adjusted(box.width() - value_width, 0, 0, 0), item.value, font, align=RIGHT
            )
            box.setRight(box.right() - value_width - 8)
            if item.colour is not None:
                draw_box(painter, QRectF(0, box.center().y() - 4, 8, 8), item.colour)
                box.setLeft(14)
            if item.share is not None:
                box.setRight(self.width() * 0.46 - 6)
                bar = QRectF(self.width() * 0.46, box.center().y() - 2.5, self.width() * 0.27, 5)
                draw_box(painter, bar, theme.WELL, radius=2.5)
                draw_box(
                    painter,
                    bar.adjusted(0, 0, -bar.width() * (1 - item.share), 0),
                    item.colour or theme.FAINT,
                    radius=2.5,
                )
            draw_text(painter, box, item.name, font)

    def _item_at(self, y: float) -> Item:
        return self.items[int(y) // ROW - 1] if ROW <= y < ROW * (len(self.items) + 1) else Item("")

    def tip_at(self, point: QPoint) -> str:
        item = self._item_at(point.y())
        return f"{item.whole_name or item.name}\n{item.value}".strip()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._item_at(event.position().y()).node is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (node := self._item_at(event.position().y()).node) is not None:
            self.node_chosen.emit(node)


class Distribution(Drawn):
    """A node's histogram, with its axis."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Histogram, Palette, bool] | None = None

    def show_histogram(self, histogram: Histogram | None, palette: Palette, by_category: bool) -> None:
        self._shown = None if histogram is None or not histogram.labels else (histogram, palette, by_category)
        self.setVisible(self._shown is not None)
        self.setFixedHeight(100 + (_TURNED if self._is_turned() else 18))
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self._shown is None:
            return
        (histogram, palette, by_category), font = self._shown, theme.font(11)
        bars, under = QRectF(0, 4, self.width(), 94), QRectF(0, 102, self.width(), 16)
        draw_histogram(painter, bars, histogram, palette)
        painter.setPen(QPen(theme.LINE, 1))
        painter.drawLine(bars.bottomLeft() + QPointF(0, 0.5), bars.bottomRight() + QPointF(0, 0.5))
        step = self.width() / len(histogram.labels)
        for place, label in enumerate(histogram.labels):
            if self._is_turned():
                painter.save()
                painter.translate(place * step, self.height())
                painter.rotate(-90)
                draw_text(painter, QRectF(0, 0, _TURNED - 4, step), label, theme.font(10), theme.MUTED, RIGHT)
                painter.restore()
            else:
                box = QRectF(place * step, under.top(), step - 2, under.height())
                draw_text(
                    painter, box, label, font, theme.MUTED, CENTRE if by_category else (LEFT, RIGHT)[place]
                )

    def _is_turned(self) -> bool:
        """Whether the names of categories have to stand on end."""
        if self._shown is None or not self._shown[2]:
            return False
        labels = self._shown[0].labels
        return (
            len(labels) > 4 and len(labels) * max(text_width(label, theme.font(11)) for label in labels) > 240
        )

    def tip_at(self, point: QPoint) -> str:
        if self._shown is None:
            return ""
        histogram, palette, by_category = self._shown
        bar = min(point.x() * len(histogram.stacks) // self.width(), len(histogram.stacks) - 1)
        stack, lines = histogram.stacks[bar], [histogram.labels[bar]] if by_category else []
        if histogram.means is not None:
            return "\n".join(
                [
                    *lines,
                    count_text(stack[0]) + f", mean {number_text(histogram.means[bar])}" * bool(stack[0]),
                ]
            )
        return "\n".join(
            lines
            + [
                f"{palette.classes[label]}: {count_text(stack[label])}"
                for label in np.argsort(-stack)[:8]
                if stack[label]
            ]
        )


class Votes(Drawn):
    """A square for each tree, in the colour of its answer."""

    tree_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.answers: list[tuple[QColor, str]] = []
        self._selected = 0
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_answers(self, answers: list[tuple[QColor, str]], selected: int) -> None:
        self.answers, self._selected = answers, selected
        self.updateGeometry()
        self.update()

    @property
    def _across(self) -> int:
        return max(20, 10 * round((len(self.answers) / 40) ** 0.5))

    def heightForWidth(self, width: int) -> int:
        return int(-(-len(self.answers) // self._across) * width / self._across) + 2

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(200))

    def box(self, index: int) -> QRectF:
        side, (line, place) = (self.width() - 2) / self._across, divmod(index, self._across)
        return QRectF(place * side + 2, line * side + 2, side * 0.85, side * 0.85)

    def draw(self, painter: QPainter) -> None:
        for index, (colour, _) in enumerate(self.answers):
            draw_box(painter, self.box(index), colour, theme.INK if index == self._selected else None, 2, 2)

    def _index_at(self, point: QPointF) -> int:
        side = (self.width() - 2) / self._across
        return int((point.y() - 1) / side) * self._across + min(int((point.x() - 1) / side), self._across - 1)

    def tip_at(self, point: QPoint) -> str:
        index = self._index_at(QPointF(point))
        return self.answers[index][1] if index < len(self.answers) else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.tree_chosen.emit(self._index_at(event.position()))
