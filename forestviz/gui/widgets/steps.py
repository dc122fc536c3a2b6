"""One line of a waterfall: a name, a contribution, and its bar below them."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from forestviz.analysis.explain.reasons import Step
from forestviz.analysis.ranges import Range
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, draw_text

TEXT_HEIGHT, LINE_HEIGHT = 23, 39
_BAR_TOP, _BAR_HEIGHT = 27, 8


class StepMark(NamedTuple):
    name: str
    amount: str
    bar: Sequence[float]  # Its ends, as shares of the width.
    ink: QColor
    is_column: bool

    @classmethod
    def of(cls, step: Step, span: Range, name: str, amount: str, is_nothing: bool) -> "StepMark":
        low, high = span
        bar = sorted((end - low) / (high - low) for end in (step.start, step.start + step.amount))
        ink = Palette(span=(-1, 1), meaning="signed").colour(1 if step.amount > 0 else -1)
        return cls(name, amount, bar, theme.FAINT if is_nothing else ink, step.kind == "column")

    def draw(self, painter: QPainter, width: int, name_width: int) -> None:
        name_ink = theme.INK if self.is_column else theme.MUTED
        draw_text(painter, QRectF(0, 0, name_width, TEXT_HEIGHT), self.name, theme.font(12), name_ink)
        top = QRectF(0, 0, width, TEXT_HEIGHT)
        draw_text(painter, top, self.amount, theme.font(12, bold=True), self.ink, RIGHT)
        left, right = (end * (width - 2) for end in self.bar)
        draw_box(painter, QRectF(left, _BAR_TOP, right - left + 2, _BAR_HEIGHT), self.ink, radius=2)
