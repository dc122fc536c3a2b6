"""Cost against threshold, above the histogram of the probabilities, with a handle that sets the threshold."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.evaluation.mistakes_by_threshold import MistakesByThreshold
from forestviz.analysis.histogram import Histogram
from forestviz.analysis.scoring.scores import COST, ERROR_RATE, Score
from forestviz.analysis.scoring.text import amount_text, score_text
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.dots import DotStyle
from forestviz.gui.widgets.lines import line_pen
from forestviz.gui.widgets.marks import draw_box, draw_histogram
from forestviz.gui.widgets.text import CENTRE, RIGHT, PaintedWidget, draw_text, text_width
from forestviz.model.decision import GIVEN, IMPLIED, NO_DECISION, PENDING, Decision
from forestviz.text.descriptions.decision import threshold_text
from forestviz.text.language import tr
from forestviz.text.phrases import quoted

_THRESHOLDS = np.linspace(0, 1, 401)
_STEPS = {
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_PageDown: -0.1,
    Qt.Key.Key_PageUp: 0.1,
    Qt.Key.Key_Home: -1.0,
    Qt.Key.Key_End: 1.0,
}
_LEFT, _RIGHT, _LABEL, _TICKS = 44, 18, 22, 18
_BARS = 0.3  # Of the height.
_PAUSE_MS = 80  # During a drag, the rest of the window hears of the threshold this often.


class ThresholdChart(PaintedWidget):
    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.mistakes: MistakesByThreshold | None = None
        self._decision = NO_DECISION
        self._label = 0
        self._name = ""
        self._dragged: float | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._tell)
        self.setAccessibleName(tr("Threshold. The left and right arrow keys move it."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(70)

    def show_decision(
        self, decision: Decision, label: int, name: str, mistakes: MistakesByThreshold | None
    ) -> None:
        """`label` is the class to be found, which has that name."""
        self._decision = decision
        self._label = label
        self._name = name
        self.mistakes = mistakes
        self.update()

    @property
    def threshold(self) -> float:
        return self._decision.threshold_of(self._label) if self._dragged is None else self._dragged

    @property
    def _score(self) -> Score:
        return COST if self._decision.costs else ERROR_RATE

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_LEFT, _LABEL + 10, -_RIGHT, -_TICKS)

    def x_of(self, threshold: float) -> float:
        return self._area().left() + threshold * self._area().width()

    def _threshold_at(self, x: float) -> float:
        return float(np.clip(round((x - self._area().left()) / self._area().width(), 2), 0, 1))

    # Drawing

    def draw(self, painter: QPainter) -> None:
        area = self._area()
        for share in (0, 0.25, 0.5, 0.75, 1):
            tick = QRectF(self.x_of(share) - _RIGHT, area.bottom(), 2 * _RIGHT, _TICKS)
            draw_text(painter, tick, f"{share:.0%}", theme.font(11), theme.MUTED, CENTRE)
        painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme.LINE)
        height = area.center().y()
        if self.mistakes is not None:
            bars = area.adjusted(0, area.height() * (1 - _BARS), 0, 0)
            self._draw_bars(painter, bars, self.mistakes)
            height = self._draw_costs(painter, area.adjusted(0, 0, 0, -bars.height() - 8), self.mistakes)
        self._draw_handle(painter, QPointF(self.x_of(self.threshold), height))

    def _draw_bars(self, painter: QPainter, box: QRectF, mistakes: MistakesByThreshold) -> None:
        """A bar is as tall as the root of its rows, or the surest rows would flatten all the others."""
        stacks = mistakes.stacks
        stacks = stacks / np.sqrt(np.maximum(stacks.sum(axis=1, keepdims=True), 1e-300))
        draw_histogram(painter, box, Histogram(stacks, None, ()), Palette.of(mistakes.evaluated.dataset))

    def _draw_costs(self, painter: QPainter, box: QRectF, mistakes: MistakesByThreshold) -> float:
        """Returns its height at the threshold. Far above a constant answer's cost, it is cut off."""
        costs = mistakes.costs(np.append(_THRESHOLDS, self.threshold), self._decision)
        constant = min(costs[0], float(mistakes.costs(np.array(2.0), self._decision)))
        top = min(costs.max(), 2 * max(constant, costs.min())) or 1.0
        heights = box.bottom() - costs / top * box.height()
        step = _round_step(top / max(2, min(4, box.height() // 30)))
        for level in np.arange(0, top * 1.001, step).tolist():
            y = round(box.bottom() - level / top * box.height())
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), theme.LINE)
            text = amount_text(level, brief=True) if self._decision.costs else threshold_text(level)
            draw_text(painter, QRectF(0, y - 8, _LEFT - 5, 16), text, theme.font(11), theme.MUTED, RIGHT)
        xs = box.left() + _THRESHOLDS * box.width()
        painter.save()
        painter.setClipRect(box.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        painter.setPen(line_pen(theme.ACCENT, 2))
        painter.drawPolyline(QPolygonF(list(map(QPointF, xs, heights))))
        painter.restore()
        return float(max(heights[-1], box.top()))

    def _draw_handle(self, painter: QPainter, at: QPointF) -> None:
        painter.setPen(line_pen(theme.INK, 1.4))
        painter.drawLine(QPointF(at.x(), _LABEL), QPointF(at.x(), self._area().bottom() + 2))
        edge = theme.ACCENT if self.hasFocus() else theme.INK
        DotStyle(12, theme.PAPER.rgba(), edge.rgba(), 1.6).draw(painter, at)
        text, font = self.handle_text(), theme.font(11)
        width = min(text_width(text, font) + 20, self.width() - 2)
        left = float(np.clip(at.x() - width / 2, 1, self.width() - width - 1))
        pill = QRectF(left, 1, width, _LABEL - 1)
        draw_box(painter, pill, theme.PAPER, theme.BORDER, radius=pill.height() / 2)
        draw_text(painter, pill.adjusted(6, 0, -6, 0), text, font, align=CENTRE)

    def handle_text(self) -> str:
        places = {"label": quoted(self._name), "threshold": threshold_text(self.threshold)}
        if self._dragged is None and self._decision.basis not in (GIVEN, IMPLIED, PENDING):
            return tr("Predict {label} at {threshold} or more (lowest cost)", **places)
        return tr("Predict {label} at {threshold} or more", **places)

    def tip_at(self, point: QPoint) -> str:
        advice = tr("Drag, or use the arrow keys. With Shift, they take smaller steps.")
        if self.mistakes is None:
            return advice
        threshold = self._threshold_at(point.x())
        value = score_text(self._score, self.mistakes.costs(np.array(threshold), self._decision))
        reading = tr(
            "{score} at a threshold of {threshold}: {value}",
            score=self._score.name,
            threshold=threshold_text(threshold),
            value=value,
        )
        bars = tr("The bars show the rows at each probability, by their true class.")
        return "\n".join([reading, bars, advice])

    # Moving the handle

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag_to(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            self._drag_to(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._timer.stop()
        self._tell()
        self._dragged = None
        self.update()

    def _drag_to(self, event: QMouseEvent) -> None:
        self._dragged = self._threshold_at(event.position().x())
        self.update()
        if not self._timer.isActive():
            self._timer.start()

    def _tell(self) -> None:
        if self._dragged is not None:
            self.moved.emit(self._dragged)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        threshold = round(self.threshold + step / 10, 3) if is_fine else round(self.threshold + step, 2)
        self.moved.emit(min(max(threshold, 0.0), 1.0))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.8)
