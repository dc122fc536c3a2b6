"""A node's histogram, at the inspector's size."""

from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from forestviz.analysis.histogram import Histogram
from forestviz.gui import theme
from forestviz.gui.colours import Palette
from forestviz.gui.phrases import class_lines
from forestviz.gui.widgets.marks import draw_histogram
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, Drawn, draw_text, text_width
from forestviz.table.wording import count_text, number_text

_TURNED = 84  # Pixels for names that stand on end.


class Distribution(Drawn):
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
        if histogram.means is None:
            lines += class_lines(palette.classes, stack)
        else:
            lines.append(
                count_text(stack[0]) + f", mean {number_text(histogram.means[bar])}" * bool(stack[0])
            )
        return "\n".join(lines)
