"""The names of the bands along an axis: level if they fit, or else slanted."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, draw_text, text_width, wrapped
from forestviz.text.language import trn

_SIZE, _LEAST_SIZE, _LEAST_PRINTED_SIZE = 11, 9, 6
_GAP = 5  # Between the plot and the names.
_LINE = 12
LEVEL_HEIGHT = 21
_MOST_LINES = 4
_LEAST_LEVEL_ROOM = 64  # In this, a name that is cut short can still be told from the others.


class Name(NamedTuple):
    middle: float  # Of its band, in pixels along the axis.
    text: str


@dataclass(frozen=True)
class BandNames:
    names: list[Name]
    pitch: float  # Pixels from one name to the next.
    is_upright: bool  # Of the axis.
    most_depth: float  # The pixels that a name may take, away from the plot.

    @staticmethod
    def least_pitch() -> int:
        return theme.type_size(_LEAST_PRINTED_SIZE if theme.is_for_figure() else _LEAST_SIZE)

    @property
    def is_crowded(self) -> bool:
        """Then only the ends are named, since every third name would seem to stand for three bands."""
        return self.pitch < self.least_pitch() and len(self.names) > 3

    @property
    def _size(self) -> int:
        return next((size for size in range(_SIZE, 0, -1) if theme.type_size(size) <= self.pitch), 1)

    @property
    def _room(self) -> float:
        """For a level name under the plot."""
        return self.pitch - 4

    @property
    def _widest(self) -> int:
        return max((text_width(name.text, theme.font(self._size)) for name in self.names), default=0)

    @property
    def angle(self) -> int:
        """In degrees, rising towards the band."""
        if self.is_upright or self._room >= min(self._widest, _LEAST_LEVEL_ROOM):
            return 0
        return next((each for each in (30, 45) if self.pitch * _sine(each) >= theme.type_size(_SIZE)), 90)

    @property
    def depth(self) -> int:
        """The width of an upright axis, or the height of the other."""
        if self.is_crowded:
            return self.ends.depth if self.is_upright else LEVEL_HEIGHT
        if self.is_upright:
            return int(min(self._widest, self.most_depth)) + 2 * _GAP
        if self.angle:
            return int(min(self._widest * _sine(self.angle), self.most_depth)) + 2 * _GAP + 2
        if not theme.is_for_figure():
            return LEVEL_HEIGHT
        counts = [len(wrapped(name.text, theme.font(_SIZE), self._room)) for name in self.names]
        return 8 + _LINE * min(max(counts, default=1), _MOST_LINES)

    @property
    def ends(self) -> "BandNames":
        first, *others, last = self.names
        # Translators: it stands between the first and the last name on a crowded axis.
        text = trn("({count} more)", "({count} more)", len(others))
        names = [first, Name((first.middle + last.middle) / 2, text), last]
        return replace(self, names=names, pitch=max(abs(last.middle - first.middle) / 3, _LEAST_LEVEL_ROOM))

    def draw(self, painter: QPainter, edge: float, colour: QColor, left_end: float) -> None:
        """`edge` is where the plot ends, across the axis. No slanted name may pass `left_end`."""
        if self.is_crowded and not self.is_upright:
            self.ends._draw_in_one_line(painter, edge, colour)
            return
        shown = self.ends if self.is_crowded else self
        font, angle, pitch, depth = theme.font(shown._size), shown.angle, shown.pitch, shown.depth - 2 * _GAP
        for middle, text in shown.names:
            if self.is_upright:
                box = QRectF(edge - _GAP - depth, middle - pitch / 2, depth, pitch)
                draw_text(painter, box, text, font, colour, RIGHT)
            elif angle:
                length = min(depth / _sine(angle), (middle - left_end) / max(_sine(90 - angle), 0.01))
                painter.save()
                painter.translate(QPointF(middle, edge + _GAP + (angle < 90) * 3))
                painter.rotate(-angle)
                draw_text(painter, QRectF(-length, -_LINE / 2, length, _LINE), text, font, colour, RIGHT)
                painter.restore()
            else:
                box = QRectF(middle - self._room / 2, edge + _GAP, self._room, depth + 4)
                draw_text(painter, box, text, font, colour, CENTRE)

    def _draw_in_one_line(self, painter: QPainter, edge: float, colour: QColor) -> None:
        """The two ends share the room that the count between them leaves."""
        (first, count, last), font = self.names, theme.font(_SIZE)
        line = QRectF(first.middle, edge + _GAP, last.middle - first.middle, LEVEL_HEIGHT - _GAP - 1)
        inner = (line.width() + text_width(count.text, font)) / 2 + _GAP
        draw_text(painter, line.adjusted(0, 0, -inner, 0), first.text, font, colour, LEFT)
        draw_text(painter, line, count.text, font, colour, CENTRE)
        draw_text(painter, line.adjusted(inner, 0, 0, 0), last.text, font, colour, RIGHT)


def _sine(degrees: float) -> float:
    return math.sin(math.radians(degrees))
