"""Keys to colours and lines."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from forestviz.gui import theme
from forestviz.gui.colours import Palette, to_image
from forestviz.gui.phrases import extra_digits, short_number
from forestviz.gui.widgets.text import CENTRE, Drawn, draw_text, text_width
from forestviz.table.wording import number_text

_LINE, _GAP, _MOST_TEXT = 18, 10, 150


class Key(NamedTuple):
    text: str
    colour: QColor
    mark: str | QPen = "dot"  # "dot", "ring", "bar", or the pen of a line.


class Legend(Drawn):
    """Keys that wrap onto as many lines as they need."""

    def __init__(self, size: int = 11, colour: QColor = theme.MUTED) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        self.wraps = True
        self._font, self._colour = theme.font(size), colour
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_keys(self, keys: Sequence[Key]) -> None:
        self.keys = keys
        self.setVisible(bool(keys))
        self.updateGeometry()
        self.update()

    def _boxes(self, width: int) -> list[QRectF]:
        boxes, x, y = [], 0, 0
        for key in self.keys:
            needed = _mark_width(key) + min(text_width(key.text, self._font), _MOST_TEXT)
            if x and x + needed > width:
                x, y = 0, y + _LINE
            boxes.append(QRectF(x, y, needed, _LINE))
            x += needed + _GAP
        return boxes

    def heightForWidth(self, width: int) -> int:
        return int(self._boxes(width)[-1].bottom()) if self.keys else 0

    def sizeHint(self) -> QSize:
        return QSize(int(self._boxes(10**6)[-1].right()) if self.keys else 0, _LINE)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, _LINE) if self.wraps else self.sizeHint()

    def draw(self, painter: QPainter) -> None:
        for key, box in zip(self.keys, self._boxes(self.width()), strict=True):
            x, y = box.left(), box.center().y()
            if isinstance(key.mark, QPen):
                painter.setPen(key.mark)
                painter.drawLine(QPointF(x + 1, y), QPointF(x + 14, y))
            elif key.mark == "bar":
                painter.fillRect(QRectF(x + 2, y - 5, 5, 10), key.colour)
            else:
                painter.setPen(QPen(key.colour, 1.2))
                painter.setBrush(key.colour if key.mark == "dot" else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(x + 4.5, y), 3.4, 3.4)
            draw_text(painter, box.adjusted(_mark_width(key), 0, 0, 0), key.text, self._font, self._colour)

    def tip_at(self, point: QPoint) -> str:
        under = (
            key.text
            for key, box in zip(self.keys, self._boxes(self.width()), strict=True)
            if box.contains(point)
        )
        return next(under, "")


def _mark_width(key: Key) -> int:
    return 19 if isinstance(key.mark, QPen) else 13


class ScaleBar(Drawn):
    """A colour map between its two ends. It hides itself for classes."""

    def __init__(self) -> None:
        super().__init__()
        self.shown, self._title = Palette(), ""
        self._font = theme.font(11)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_palette(self, palette: Palette | None, title: str = "") -> None:
        self.shown, self._title = palette or Palette(), title
        self.setVisible(palette is not None and not palette.classes)
        self.updateGeometry()
        self.update()

    def _texts(self) -> list[str]:
        extra = extra_digits(self.shown.span)
        low, high = (
            number_text(end, 2 + extra) if extra > 1 else short_number(end) for end in self.shown.span
        )
        return [f"{self._title}  {low}".strip(), high]

    def sizeHint(self) -> QSize:
        return QSize(sum(text_width(text, self._font) for text in self._texts()) + 74, _LINE)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() - QSize(40, 0)

    def draw(self, painter: QPainter) -> None:
        low, high = self._texts()
        left, right = text_width(low, self._font), self.width() - text_width(high, self._font)
        draw_text(painter, QRectF(0, 0, left, _LINE), low, self._font, theme.MUTED, CENTRE)
        draw_text(
            painter, QRectF(right, 0, self.width() - right, _LINE), high, self._font, theme.MUTED, CENTRE
        )
        painter.drawImage(QRectF(left + 5, 5, right - left - 10, 8), to_image(self.shown.table[None]))

    def tip_at(self, point: QPoint) -> str:
        return f"{self._title}\nValues beyond either end take that end's colour.".strip()
