"""The inspector's lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest
from forestviz.text.figures import count_text
from forestviz.text.language import trn

ROW = 23
_MOST_CLASSES = 12


class Item(NamedTuple):
    name: str
    value: str = ""
    colour: QColor | None = None  # Of a dot before the name.
    share: float | None = None  # Of a bar before the value.
    node: int | None = None  # What a click selects.
    whole_name: str = ""
    row: int | None = None  # In the table: what a click follows.
    ink: QColor = theme.INK  # Of the value.
    column: str | None = None  # What a click explains.


def class_items(weights: Array, palette: Palette) -> list[Item]:
    labels = sorted(largest(weights, _MOST_CLASSES))
    items = [
        Item(
            palette.classes[label],
            count_text(weights[label]),
            palette.shade(label),
            weights[label] / weights.sum(),
        )
        for label in labels
    ]
    if (n_others := int(np.count_nonzero(weights)) - len(items)) > 0:
        rest = count_text(weights.sum() - weights[labels].sum())
        items.append(Item(trn("{count} other class", "{count} other classes", n_others), rest))
    return items


class Items(PaintedWidget):
    """A list of names and values under a heading. It takes no room while empty."""

    node_chosen = Signal(int)
    row_chosen = Signal(int)
    column_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.heading = Item("")
        self.items = list[Item]()
        self.setMouseTracking(True)
        self.hide()

    def show_items(self, name: str, value_name: str, items: Sequence[Item]) -> None:
        self.heading, self.items = Item(name, value_name), list(items)
        self.setFixedHeight(ROW * (len(items) + 1))
        self.setVisible(bool(items))
        self.update()

    def draw(self, painter: QPainter) -> None:
        font, seen = theme.font(12), painter.clipBoundingRect()
        top, bold = QRectF(0, 0, self.width(), ROW), theme.font(13, bold=True)
        draw_text(painter, top, self.heading.name, bold)
        if text_width(self.heading.name, bold) + text_width(self.heading.value, font) + 8 <= self.width():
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
                painter, box.adjusted(box.width() - value_width, 0, 0, 0), item.value, font, item.ink, RIGHT
            )
            box.setRight(box.right() - value_width - 8)
            if item.colour is not None:
                draw_box(painter, QRectF(0, box.center().y() - 4, 8, 8), item.colour)
                box.setLeft(14)
            if item.share is not None:
                start, length = (0.46, 0.27) if item.value else (0.62, 0.38)
                box.setRight(self.width() * start - 6)
                bar = QRectF(self.width() * start, box.center().y() - 2.5, self.width() * length, 5)
                draw_box(painter, bar, theme.WELL, radius=2.5)
                draw_box(
                    painter,
                    bar.adjusted(0, 0, -bar.width() * (1 - item.share), 0),
                    item.colour or (theme.FAINT if item.column is None else theme.ACCENT_BAR),
                    radius=2.5,
                )
            draw_text(painter, box, item.name, font)

    def _item_at(self, y: float) -> Item:
        return self.items[int(y) // ROW - 1] if ROW <= y < ROW * (len(self.items) + 1) else Item("")

    def tip_at(self, point: QPoint) -> str:
        item = self.heading if point.y() < ROW else self._item_at(point.y())
        return f"{item.whole_name or item.name}\n{item.value}".strip()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position().y())
        is_link = (item.node, item.row, item.column) != (None, None, None)
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position().y())
        if item.row is not None:
            self.row_chosen.emit(item.row)
        elif item.node is not None:
            self.node_chosen.emit(item.node)
        elif item.column is not None:
            self.column_chosen.emit(item.column)
