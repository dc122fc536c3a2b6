"""A column's histogram above the gain at every threshold, with a cut to drag along both."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from forestviz.analysis.audit import Trial
from forestviz.analysis.audit.node_report import ColumnReport
from forestviz.analysis.audit.replay import NodeRows
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.lines import stroke_line
from forestviz.gui.widgets.marks import draw_box, draw_histogram
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.model.conditions import cut_conditions
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.language import tr
from forestviz.text.messages.branches import branch_label
from forestviz.text.messages.roles import role_name, role_title

_TAG, _BARS, _RUG, _CURVE, _LABELS = 18, 78, 16, 64, 16


def gain_pen() -> QPen:
    return QPen(theme.ACCENT, 1.6)


def held_pen() -> QPen:
    return QPen(theme.MUTED, 1.1, Qt.PenStyle.DashLine)


def wrong_way_colour() -> QColor:
    colour = QColor(theme.WARNING)
    colour.setAlphaF(0.2)
    return colour


def _shade(painter: QPainter, plot: QRectF, xs: Array, is_barred: Array, colour: QColor) -> None:
    ends = np.flatnonzero(np.diff(is_barred, prepend=False, append=False))
    for first, stop in zip(ends[::2], ends[1::2], strict=True):
        painter.fillRect(
            QRectF(xs[first] - 1, plot.top(), xs[stop - 1] - xs[first] + 2, plot.height()), colour
        )


def held_out_key(rows: NodeRows) -> str:
    """The folds helped to place a cut that stays fixed. The list of candidates searches again in each."""
    return tr("across folds (optimistic)") if rows.held_role is None else role_name(rows.held_role)


def _held_out_title(rows: NodeRows) -> str:
    return tr("Across folds (optimistic)") if rows.held_role is None else role_title(rows.held_role)


class ThresholdPlot(PaintedWidget):
    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.column: ColumnReport | None = None
        self._palette = Palette()
        self._cut: float | None = None
        self._gain = self._held_out_gain = 0.0
        self._has_held_out = True
        self._resampled: Array = np.empty(0)
        self.setFixedHeight(_BARS + _RUG + _CURVE + _LABELS)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName(tr("The cut. The arrow keys move it."))

    def show_column(
        self, column: ColumnReport, palette: Palette, trial: Trial, resampled: Array, has_held_out: bool
    ) -> None:
        self._has_held_out = has_held_out
        self.column, self._palette, self._resampled = column, palette, resampled
        self._cut, self._gain = None if trial.split is None else trial.split.cut, trial.gain
        self._held_out_gain = trial.held_out_gain
        self.update()

    def _cut_text(self, cut: float) -> str:
        assert self.column is not None
        replay, feature = self.column.rows.replay, self.column.feature
        return branch_label(cut_conditions(replay.training.schema[feature], cut, replay.known(feature))[0])

    def _tag_text(self, cut: float, has_held_rows: bool) -> str:
        values = {"cut": self._cut_text(cut), "gain": gain_text(self._gain)}
        if not (has_held_rows and self._has_held_out):
            return tr("{cut}: gain {gain}", **values)
        return tr(
            "{cut}: gain {gain}, held out {held_out}", held_out=gain_text(self._held_out_gain), **values
        )

    def to_x(self, cuts: Array | float) -> Array:
        """Cuts beyond the end bars, which take in the outliers, fall at the edges."""
        assert self.column is not None and self.column.histogram is not None
        low, high = self.column.histogram.edges
        places = self.column.rows.replay.training.schema[self.column.feature].cut_place(cuts)
        return np.asarray((np.clip(places, low, high) - low) / (high - low) * (self.width() - 12) + 6)

    def draw(self, painter: QPainter) -> None:
        if self.column is None or (picture := self.column.histogram) is None:
            return
        curve, bars = self.column.curve, QRectF(6, _TAG, self.width() - 12, _BARS - _TAG)
        draw_histogram(painter, bars, picture, self._palette, with_cut=False)
        plot = QRectF(bars.left(), _BARS + _RUG, bars.width(), _CURVE - 2)
        held = np.nan_to_num(curve.held_out_gains) * self._has_held_out
        top = max(curve.gains.max(), held.max(), 1e-300)
        bottom = max(min(curve.gains.min(), held.min(), 0), -top)
        xs = self.to_x(curve.cuts)

        def to_y(gains: Array) -> Array:
            return np.asarray(
                plot.bottom() - (np.maximum(gains, bottom) - bottom) / (top - bottom) * plot.height()
            )

        _shade(painter, plot, xs, ~curve.is_allowed, theme.BACKDROP)
        _shade(painter, plot, xs, curve.is_wrong_way, wrong_way_colour())
        zero = float(to_y(np.zeros(1))[0])
        painter.setPen(QPen(theme.BORDER, 1))
        painter.drawLine(QPointF(plot.left(), zero), QPointF(plot.right(), zero))
        lines = [(held_pen(), held)] if self._has_held_out else []
        for pen, gains in (*lines, (gain_pen(), curve.gains)):
            wider = np.array([-5, 5] if len(xs) == 1 else [0])  # A single cut would draw no line.
            stroke_line(painter, xs + wider, to_y(gains) + 0 * wider, pen)

        painter.setOpacity(0.22)
        for x in self.to_x(self._resampled).tolist():
            painter.fillRect(QRectF(x - 0.6, _BARS + 4, 1.2, _RUG - 8), theme.INK)
        painter.setOpacity(1)
        under = QRectF(bars.left(), plot.bottom() + 2, bars.width(), _LABELS)
        for label, side in zip(picture.labels, (LEFT, RIGHT), strict=True):
            draw_text(painter, under, label, theme.font(11), theme.MUTED, side)
        if self._cut is not None and np.isfinite(self._cut):
            x = float(self.to_x(self._cut))
            painter.setPen(QPen(theme.ACCENT if self.hasFocus() else theme.INK, 1.4))
            painter.drawLine(QPointF(x, 0), QPointF(x, plot.bottom()))
            painter.setBrush(theme.PAPER)
            painter.drawEllipse(QPointF(x, _BARS + _RUG / 2), 5, 5)
            text = self._tag_text(self._cut, has_held_rows=bool(len(self.column.rows.held_rows)))
            font = theme.font(11)
            width = min(text_width(text, font) + 12, self.width())
            tag = QRectF(np.clip(x - width / 2, 0.5, self.width() - width - 0.5), 0.5, width, _TAG - 2)
            draw_box(painter, tag, theme.PAPER, theme.BORDER, radius=7)
            draw_text(painter, tag, text, font, align=CENTRE)

    def _place_at(self, x: float) -> int:
        """Of the cuts that fall within a pixel of the nearest, the best, so that a peak can be hit."""
        assert self.column is not None
        gaps = np.abs(self.to_x(self.column.curve.cuts) - x)
        return int(np.where(gaps <= gaps.min() + 0.5, self.column.curve.gains, -np.inf).argmax())

    def tip_at(self, point: QPoint) -> str:
        if self.column is None:
            return ""
        at, curve, rows = self._place_at(point.x()), self.column.curve, self.column.rows
        lines = [
            self._cut_text(float(curve.cuts[at])),
            tr("Gain: {gain}", gain=gain_text(curve.gains[at])),
        ]
        if self._has_held_out:
            held_out = gain_text(curve.held_out_gains[at])
            lines.append(tr("{name}: {value}", name=_held_out_title(rows), value=held_out))
        if not curve.is_allowed[at]:
            lines.append(tr("This cut would leave fewer rows than the minimum per leaf"))
        if curve.is_wrong_way[at]:
            lines.append(tr("This cut would break the column's constraint"))
        return "\n".join(lines)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.column is not None:
            self.moved.emit(float(self.column.curve.cuts[self._place_at(event.position().x())]))

    mouseMoveEvent = mousePressEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step is None or self.column is None:
            super().keyPressEvent(event)
            return
        cuts = self.column.curve.cuts
        at = np.searchsorted(cuts, self._cut or 0, "right" if step > 0 else "left") - (step < 0)
        self.moved.emit(float(cuts[np.clip(at, 0, len(cuts) - 1)]))
