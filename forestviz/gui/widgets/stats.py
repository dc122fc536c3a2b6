"""A few headline figures, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import Drawn, draw_text

_WIDEST = 170


class Stat(NamedTuple):
    name: str
    value: str
    detail: str
    meaning: str = ""


class Stats(Drawn):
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

    @property
    def _step(self) -> float:
        return min(self.width() / max(len(self.stats), 1), _WIDEST)

    def draw(self, painter: QPainter) -> None:
        for at, stat in enumerate(self.stats):
            line = QRectF(at * self._step, 0, self._step - 6, 15)
            draw_text(painter, line, stat.name, theme.font(11), theme.MUTED)
            draw_text(
                painter,
                line.adjusted(0, 15, 0, self._size + 5),
                stat.value,
                theme.font(self._size, bold=True),
            )
            draw_text(painter, line.translated(0, self._size + 20), stat.detail, theme.font(11), theme.MUTED)

    def tip_at(self, point: QPoint) -> str:
        at = int(point.x() // self._step)
        return self.stats[at].meaning if at < len(self.stats) else ""
