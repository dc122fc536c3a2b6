"""A column's categories on the two sides of a split. A click moves one across."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from forestviz.analysis.audit import CategoryGains
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.marks import draw_box, draw_mix
from forestviz.gui.widgets.text import RIGHT, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import SUBSET, Array
from forestviz.model.split import Split
from forestviz.text.descriptions.rows import class_lines
from forestviz.text.figures import count_text, grouped_number
from forestviz.text.language import tr

MOST_VALUES = 40
_STEP, _GAP = 30, 14


class Sides(PaintedWidget):
    moved = Signal(object)  # The categories that go left.

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[CategoryGains, Palette, Split] | None = None
        self._slots: dict[int, tuple[int, int]] = {}  # From a category's position to its side and line.
        self._current = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Categories. Space moves one to the other side."))

    def show_split(self, categories: CategoryGains, palette: Palette, split: Split) -> None:
        """With a branch per value there are no sides yet, so the categories only fill both columns."""
        self._shown, self._slots, filled = (categories, palette, split), {}, [0, 0]
        heaviest = np.sort(np.argsort(-categories.weights, kind="stable")[:MOST_VALUES])
        sides: Array = (
            split.branches(categories.codes) != 0
            if split.kind == SUBSET
            else np.arange(len(categories.codes)) % 2
        )
        for at in heaviest.tolist():
            self._slots[at] = (side := int(sides[at])), filled[side]
            filled[side] += 1
        self.setFixedHeight(max(filled) * _STEP)
        self.update()

    def box(self, at: int) -> QRectF:
        (side, line), width = self._slots[at], (self.width() - _GAP) / 2
        return QRectF(side * (width + _GAP) + 0.5, line * _STEP + 0.5, width - 1, _STEP - 4)

    def draw(self, painter: QPainter) -> None:
        if self._shown is None:
            return
        categories, palette, split = self._shown
        if split.kind == SUBSET:
            painter.fillRect(QRectF(self.width() / 2 - 0.7, 0, 1.4, self.height() - 3), theme.INK)
        for at in self._slots:
            box, count = self.box(at), count_text(categories.weights[at])
            edge = theme.ACCENT if self.hasFocus() and at == self._current else theme.BORDER
            draw_box(painter, box, theme.PAPER, edge, radius=5)
            line, colour = (
                box.adjusted(6, 1, -6, -8),
                theme.MUTED if np.isnan(categories.codes[at]) else theme.INK,
            )
            draw_text(painter, line, count, theme.font(10), theme.MUTED, RIGHT)
            line.setRight(line.right() - text_width(count, theme.font(10)) - 3)
            draw_text(painter, line, categories.names[at], theme.font(11), colour)
            bar = QRectF(box.left() + 6, box.bottom() - 7, box.width() - 12, 4)
            draw_mix(painter, bar, categories.class_weights[at], categories.means[at], palette)

    def _at(self, point: QPointF) -> int | None:
        return next((at for at in self._slots if self.box(at).contains(point)), None)

    def tip_at(self, point: QPoint) -> str:
        if self._shown is None or (at := self._at(QPointF(point))) is None:
            return ""
        categories, palette, _ = self._shown
        lines = class_lines(palette.classes, categories.class_weights[at]) or [
            tr("Mean {mean}", mean=grouped_number(categories.means[at]))
        ]
        advice = (
            tr("The algorithm chooses the side for missing values.")
            if np.isnan(categories.codes[at])
            else tr("Click to move it.")
        )
        return "\n".join([categories.names[at], *lines, advice])

    def _move(self, at: int | None) -> None:
        if self._shown is not None and at in self._slots and not np.isnan(self._shown[0].codes[at]):
            categories, _, split = self._shown
            self._current = at
            self.moved.emit(tuple(sorted(set(split.categories or ()) ^ {categories.names[at]})))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._move(self._at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, listed = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())), list(self._slots)
        if step is not None and listed:
            self._current = listed[
                (listed.index(self._current) + step) % len(listed) if self._current in listed else 0
            ]
            self.update()
        elif event.key() == Qt.Key.Key_Space:
            self._move(self._current)
        else:
            super().keyPressEvent(event)
