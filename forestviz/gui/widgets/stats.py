"""A few headline figures, side by side."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QFont, QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array

_WIDEST, _GAP = 170, 6


class Stat(NamedTuple):
    name: str
    value: str
    detail: str
    meaning: str = ""


class Stats(PaintedWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.stats: Sequence[Stat] = ()
        self._size = size
        self.setFixedHeight(size + 36)

    def show_stats(self, stats: Sequence[Stat]) -> None:
        self.stats = stats
        self.setVisible(bool(stats))
        self.setAccessibleName("; ".join(" ".join(stat[:3]) for stat in stats))
        self.update()

    def _needs(self, small: QFont) -> Array:
        large = theme.font(self._size, bold=True)
        return np.array(
            [
                _GAP + max(text_width(name, small), text_width(value, large), text_width(detail, small))
                for name, value, detail, _ in self.stats
            ]
        )

    def _small_font(self) -> QFont:
        return theme.font(11 if self._needs(theme.font(11)).sum() <= self.width() else 10)

    def _edges(self) -> list[float]:
        """Each figure gets the room that its texts need, and an equal share of what is left."""
        needs = self._needs(self._small_font())
        spare = (self.width() - needs.sum()) / max(len(needs), 1)
        widths = np.minimum(needs + spare, np.maximum(needs, _WIDEST))
        return [0.0, *widths.cumsum().tolist()]

    def draw(self, painter: QPainter) -> None:
        small = self._small_font()
        for stat, (left, right) in zip(self.stats, pairwise(self._edges()), strict=True):
            line = QRectF(left, 0, right - left - _GAP, 15)
            draw_text(painter, line, stat.name, small, theme.MUTED)
            draw_text(
                painter,
                line.adjusted(0, 15, 0, self._size + 5),
                stat.value,
                theme.font(self._size, bold=True),
            )
            draw_text(painter, line.translated(0, self._size + 20), stat.detail, small, theme.MUTED)

    def tip_at(self, point: QPoint) -> str:
        at = bisect(self._edges(), point.x()) - 1
        return self.stats[at].meaning if at < len(self.stats) else ""
