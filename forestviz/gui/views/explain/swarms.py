"""Beeswarms: lines of dots over one scale. Each dot is a row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform

from forestviz.analysis.explain.swarm import swarm_offsets
from forestviz.analysis.ranges import Range
from forestviz.gui.look import theme
from forestviz.gui.views.explain.lines import Lines
from forestviz.gui.views.explain.row_dots import place_dots, ring_styles
from forestviz.gui.widgets.dots import Dots
from forestviz.gui.widgets.legend import Key, draw_keys, key_boxes
from forestviz.gui.widgets.text import CENTRE, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array

_LEAST_LINE, _USUAL_LINE, _MOST_LINE = 22, 28, 110
_TEXT_LINE = 18
_DOT, _REACH, _MARGIN = 4, 5, 6  # In pixels.


class Swarm(NamedTuple):
    """The arrays are by dot."""

    rows: Array  # Of the dataset.
    xs: Array
    shades: Array
    is_faint: Array
    ring: float = np.nan  # Where the selected row lies.
    mean: float = np.nan


class Scale(NamedTuple):
    span: Range
    tick_text: Callable[[float], str]
    title: str = ""


class Swarms(Lines):
    """`ruler` is for the owner to place below. Left and Right step through the dots of the current line."""

    row_chosen = Signal(int)
    tallest_figure_line = 90

    def __init__(self, name: str, describe: Callable[[int, int | None], str]) -> None:
        """`describe` takes a line, and the row that is under the mouse."""
        super().__init__(name, _USUAL_LINE)
        self.ruler = _Ruler(self)
        self.scale = Scale((0, 1), str)
        self.keys: list[Key] = []  # For a figure.
        self.selected_row: int | None = None
        self.swarm_at: Callable[[int], Swarm] | None = None
        self._describe = describe
        self._dots = Dots()

    def show_swarms(
        self, names: list[str], texts: list[str], swarm_at: Callable[[int], Swarm], scale: Scale
    ) -> None:
        """A swarm is made only when its line is seen, since there may be thousands."""
        low, high = scale.span
        self.swarm_at = swarm_at
        self.scale = scale if high > low else scale._replace(span=(low - 1, high + 1))
        self.show_lines(names, texts)
        self.setGridSize(self.tile_size())
        self.ruler.setFixedHeight(self._ruler_height())
        self.ruler.update()

    def tile_size(self) -> QSize:
        """The lines share the height, until they would be too low for a swarm."""
        height = (self.height() - 2) // max(len(self.names), 1)
        return QSize(super().tile_size().width(), min(max(height, _LEAST_LINE), _MOST_LINE))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.ruler.update()

    def _across(self, values: Array | float, box: QRectF) -> Array:
        low, high = self.scale.span
        shares = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
        return np.asarray(box.left() + _MARGIN + shares * (box.width() - 2 * _MARGIN))

    def _pixels(self, swarm: Swarm, box: QRectF) -> tuple[Array, Array]:
        xs = self._across(swarm.xs, box)
        return xs, box.center().y() + swarm_offsets(xs, _DOT, box.height() / 2 - _DOT)

    def pixels(self, place: int) -> tuple[Array, Array]:
        """Where the dots of that line are."""
        assert self.swarm_at is not None
        return self._pixels(self.swarm_at(place), self.picture_box(self.box(place)))

    def draw_picture(self, painter: QPainter, box: QRectF, place: int, in_figure: bool) -> None:
        assert self.swarm_at is not None
        swarm, middle = self.swarm_at(place), box.center().y()
        if self.scale.span[0] <= 0 <= self.scale.span[1]:
            zero = float(self._across(0, box))
            painter.fillRect(QRectF(zero - 0.5, box.top(), 1, box.height()), theme.BORDER)
        place_dots(self._dots, *self._pixels(swarm, box), swarm.shades, swarm.is_faint, _DOT)
        painter.save()
        self._dots.draw_as_shapes(painter, QTransform()) if in_figure else self._dots.paint(painter)
        painter.restore()
        if not np.isnan(swarm.mean):
            mean = float(self._across(swarm.mean, box))
            painter.fillRect(QRectF(mean - 1, box.top() + 2, 2, box.height() - 4), theme.ACCENT)
        if not np.isnan(swarm.ring):
            for style in ring_styles():
                style.draw(painter, QPointF(float(self._across(swarm.ring, box)), middle))

    def draw_ruler(self, painter: QPainter, box: QRectF, in_figure: bool) -> None:
        if not self.names:
            return
        (low, high), tick_text, title = self.scale
        picture, font = self.picture_box(box, in_figure), theme.font(11)
        power = 10 ** np.floor(np.log10((high - low) / 10))
        for step in power * np.array([1, 2, 5, 10, 20, 50]):
            ticks = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
            texts = [tick_text(tick) for tick in ticks.tolist()]
            room = max((text_width(text, font) for text in texts), default=0) + 16
            if step / (high - low) * picture.width() >= room:
                break
        for x, text in zip(self._across(ticks, picture).tolist(), texts, strict=True):
            draw_text(
                painter, QRectF(x - room / 2, box.top(), room, _TEXT_LINE), text, font, theme.MUTED, CENTRE
            )
        below = QRectF(box.left(), box.top() + _TEXT_LINE, box.width(), _TEXT_LINE)
        draw_text(painter, below, title, theme.font(12), theme.INK, CENTRE)

    def _ruler_height(self) -> int:
        return _TEXT_LINE * (2 if self.scale.title else 1)

    def footer_height(self) -> int:
        boxes = key_boxes(self.keys, theme.font(11), self.width())
        return self._ruler_height() + (int(boxes[-1].bottom()) if boxes else 0)

    def draw_footer(self, painter: QPainter, box: QRectF) -> None:
        self.draw_ruler(painter, box, True)
        painter.save()
        painter.translate(5, box.top() + self._ruler_height())
        draw_keys(painter, self.keys, theme.font(11), theme.MUTED, int(box.width()))
        painter.restore()

    def row_at(self, point: QPointF) -> int | None:
        if (place := self.place_at(point)) is None or self.swarm_at is None:
            return None
        xs, ys = self.pixels(place)
        gaps = np.hypot(xs - point.x(), ys - point.y())
        return int(self.swarm_at(place).rows[gaps.argmin()]) if gaps.min(initial=np.inf) <= _REACH else None

    def tip_at(self, point: QPoint) -> str:
        place = self.place_at(QPointF(point))
        return "" if place is None else self._describe(place, self.row_at(QPointF(point)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self.row_at(event.position())
        super().mousePressEvent(event)
        if row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.row_chosen.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)
        elif self.swarm_at is not None and self.current >= 0:
            swarm, step = self.swarm_at(self.current), 1 if event.key() == Qt.Key.Key_Right else -1
            rows = swarm.rows[np.argsort(swarm.xs, kind="stable")][::step].tolist()
            following = rows.index(self.selected_row) + 1 if self.selected_row in rows else 0
            self.row_chosen.emit(rows[min(following, len(rows) - 1)])


class _Ruler(PaintedWidget):
    def __init__(self, swarms: Swarms) -> None:
        super().__init__()
        self._swarms = swarms
        self.setFixedHeight(_TEXT_LINE)

    def draw(self, painter: QPainter) -> None:
        box = QRectF(0, 0, self._swarms.tile_size().width(), self.height())
        self._swarms.draw_ruler(painter, box, False)
