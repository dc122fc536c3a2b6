"""Keys to colours and lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.text import amount_text
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, to_image
from forestviz.gui.widgets.dots import DotStyle
from forestviz.gui.widgets.text import CENTRE, PaintedWidget, draw_text, text_width
from forestviz.text.descriptions.numbers import extra_digits, short_number
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_name

_LINE, _GAP = 18, 10
_MOST_CLASSES = 40


class Key(NamedTuple):
    text: str
    colour: QColor
    # "dot", "ring", "outlined", "circled", "cross", "bar", "none", or the pen of a line.
    mark: str | QPen = "dot"


def role_keys(dataset: Dataset) -> list[Key]:
    keys = [Key(role_name(dataset.role), theme.MUTED)]
    if dataset.n_test:
        keys.append(Key(role_name("test"), theme.MUTED, "ring"))
    return keys


def class_keys(palette: Palette, most: int = _MOST_CLASSES) -> list[Key]:
    keys = [Key(name, palette.shade(label)) for label, name in enumerate(palette.classes[:most])]
    more = len(palette.classes) - most
    if more > 0:
        keys.append(Key(trn("{count} more", "{count} more", more), theme.FAINT, "none"))
    return keys


def target_keys(target: str, palette: Palette, most: int = _MOST_CLASSES) -> list[Key]:
    """The target's name, and then its classes. A number has a scale instead, and no keys."""
    return [Key(target, theme.MUTED, "none"), *class_keys(palette, most)] if palette.classes else []


class Legend(PaintedWidget):
    """Keys that wrap onto as many lines as they need."""

    def __init__(self, size: int = 11, colour: QColor | None = None) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        self.wraps = True
        self.is_flush_right = False
        self._size = size
        self._colour = colour or theme.MUTED
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    @property
    def _font(self) -> QFont:
        return theme.font(self._size)

    def show_keys(self, keys: Sequence[Key]) -> None:
        self.setVisible(bool(keys))
        if keys != self.keys:
            self.keys = list(keys)
            self.updateGeometry()
            self.update()

    def _boxes(self, width: int) -> list[QRectF]:
        return key_boxes(self.keys, self._font, width)

    def heightForWidth(self, width: int) -> int:
        return int(self._boxes(width)[-1].bottom()) if self.keys else 0

    def sizeHint(self) -> QSize:
        return QSize(int(self._boxes(10**6)[-1].right()) if self.keys else 0, _LINE)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, _LINE) if self.wraps else self.sizeHint()

    def _indent(self) -> QPointF:
        if not self.is_flush_right:
            return QPointF()
        spare = self.size() - QSize(
            min(self.sizeHint().width(), self.width()), self.heightForWidth(self.width())
        )
        return QPointF(spare.width(), spare.height() // 2)

    def draw(self, painter: QPainter) -> None:
        painter.translate(self._indent())
        draw_keys(painter, self.keys, self._font, self._colour, self.width())

    def tip_at(self, point: QPoint) -> str:
        under = (
            key.text
            for key, box in zip(self.keys, self._boxes(self.width()), strict=True)
            if box.translated(self._indent()).contains(point)
        )
        return next(under, "")


def key_boxes(keys: Sequence[Key], font: QFont, width: int) -> list[QRectF]:
    """Long names are cut to two a line, if they would otherwise take many lines."""
    boxes = _wrapped(keys, font, width, width)
    return (
        boxes
        if not keys or boxes[-1].bottom() <= 3 * _LINE
        else _wrapped(keys, font, width, (width - _GAP) // 2)
    )


def _wrapped(keys: Sequence[Key], font: QFont, width: int, widest: int) -> list[QRectF]:
    boxes, x, y = [], 0, 0
    for key in keys:
        needed = min(_mark_width(key) + text_width(key.text, font), widest)
        if x and x + needed > width:
            x, y = 0, y + _LINE
        boxes.append(QRectF(x, y, needed, _LINE))
        x += needed + _GAP
    return boxes


def draw_keys(painter: QPainter, keys: Sequence[Key], font: QFont, colour: QColor, width: int) -> None:
    for key, box in zip(keys, key_boxes(keys, font, width), strict=True):
        x, y = box.left(), box.center().y()
        if isinstance(key.mark, QPen):
            painter.setPen(key.mark)
            painter.drawLine(QPointF(x + 1, y), QPointF(x + 14, y))
        elif key.mark == "bar":
            painter.fillRect(QRectF(x + 2, y - 5, 5, 10), key.colour)
        else:
            for style in _round_marks(key):
                style.draw(painter, QPointF(x + 5.5, y))
        draw_text(painter, box.adjusted(_mark_width(key), 0, 0, 0), key.text, font, colour)


def _round_marks(key: Key) -> list[DotStyle]:
    colour = key.colour.rgba()
    return {
        "dot": [DotStyle(6.8, colour, colour, 1.2)],
        "ring": [DotStyle(6.8, 0, colour, 1.2)],
        "outlined": [DotStyle(6.8, colour, theme.INK.rgba(), 1.6)],
        "circled": [DotStyle(4, theme.MUTED.rgba()), DotStyle(9.4, 0, colour, 1.4)],
        "cross": [DotStyle(7.5, 0, colour, 1.4, is_cross=True)],
        "none": [],
    }[str(key.mark)]


def _mark_width(key: Key) -> int:
    return 19 if isinstance(key.mark, QPen) else 0 if key.mark == "none" else 14


class ScaleBar(PaintedWidget):
    """A colour map between its two ends. It hides itself for classes."""

    def __init__(self) -> None:
        super().__init__()
        self.shown = Palette()
        self._title = ""
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def show_palette(self, palette: Palette | None, title: str = "") -> None:
        self.shown, self._title = palette or Palette(), title
        self.setVisible(palette is not None and not palette.classes)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(scale_width(self.shown, self._title), _LINE)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() - QSize(40, 0)

    def draw(self, painter: QPainter) -> None:
        draw_scale(painter, self.shown, self._title, self.width())

    def tip_at(self, point: QPoint) -> str:
        note = tr("Values beyond either end take that end's colour.")
        return f"{self._title}\n{note}".strip()


def _end_texts(palette: Palette, title: str) -> list[str]:
    extra = extra_digits(palette.span)
    low, high = (number_text(end, 2 + extra) if extra > 1 else short_number(end) for end in palette.span)
    if theme.is_for_figure() and extra <= 1:
        low, high = map(amount_text, palette.span)
    if palette.meaning == "probability":
        low, high = (f"{end:z.0%}" for end in palette.span)
    return [f"{title}  {low}".strip(), high]


def scale_width(palette: Palette, title: str) -> int:
    return sum(text_width(text, theme.font(11)) for text in _end_texts(palette, title)) + 74


def draw_scale(painter: QPainter, palette: Palette, title: str, width: int) -> None:
    (low, high), font = _end_texts(palette, title), theme.font(11)
    left, right = text_width(low, font), width - text_width(high, font)
    draw_text(painter, QRectF(0, 0, left, _LINE), low, font, theme.MUTED, CENTRE)
    draw_text(painter, QRectF(right, 0, width - right, _LINE), high, font, theme.MUTED, CENTRE)
    painter.drawImage(
        QRectF(left + 5, 5, right - left - 10, 8),
        to_image(palette.table[palette.shades(np.linspace(*palette.span, 256))][None]),
    )
