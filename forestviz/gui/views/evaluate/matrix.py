"""The confusion matrix."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.evaluation import Confusion
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, ink_on, thinned, to_image
from forestviz.gui.views.evaluate.outcomes import draw_outcome, outcome_of
from forestviz.gui.widgets.dots import DotStyle
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, RIGHT, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.text.figures import count_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import list_text

_LINE, _MARGIN, _LEAST_ROW = 17, 44, 9
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


def share_text(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.0%}" if not 0.995 <= share < 1 else f"{share:.1%}"


def _title(confusion: Confusion) -> str:
    rows = rows_of_role(confusion.evaluated.role)
    if confusion.evaluated.dataset.task.weight:
        return tr("Predicted, for weighted {rows}", rows=rows)
    return tr("Predicted, for {rows}", rows=rows)


class Matrix(PaintedWidget):
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.confusion: Confusion | None = None
        self.cell: tuple[int, int] | None = None
        self.label = 0  # Of two classes, the one to be found.
        self.setAccessibleName(tr("Confusion matrix. The arrow keys select a cell's rows."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def _grid(self) -> QRectF:
        assert self.confusion is not None
        classes = self.confusion.evaluated.classes
        names = min(max(text_width(name, theme.font(11)) for name in classes[:60]), self.width() * 0.26)
        left = max(names + 20, 58)
        return QRectF(left, 2 * _LINE, self.width() - left - _MARGIN, self.height() - 3 * _LINE - 2)

    def box(self, true: int, predicted: int) -> QRectF:
        assert self.confusion is not None
        grid, count = self._grid(), len(self.confusion.matrix)
        width, height = grid.width() / count, grid.height() / count
        return QRectF(grid.left() + predicted * width, grid.top() + true * height, width, height)

    def draw(self, painter: QPainter) -> None:
        if (confusion := self.confusion) is None:
            return
        grid, palette = self._grid(), Palette.of(confusion.evaluated.dataset)
        if len(confusion.matrix) == 2:
            self._draw_outcomes(painter, confusion, palette)
        else:
            fills = _fills(confusion, palette)
            self._draw_shares(painter, fills)
            self._draw_counts(painter, confusion, fills)
        self._draw_rows(painter, confusion, palette)
        self._draw_columns(painter, confusion, palette)
        if self.cell is None and self.hasFocus():
            draw_box(painter, grid, theme.NONE, theme.ACCENT, 1, 2)
        elif self.cell is not None:
            draw_box(painter, self.box(*self.cell), theme.NONE, theme.ACCENT, 2, 2)

    def _draw_outcomes(self, painter: QPainter, confusion: Confusion, palette: Palette) -> None:
        for true, predicted in np.ndindex(2, 2):
            outcome = outcome_of(true, predicted, self.label)
            count = _cell_text(float(confusion.matrix[true, predicted]))
            draw_outcome(painter, self.box(true, predicted), outcome, count, palette.shade(true))

    def _draw_shares(self, painter: QPainter, fills: Array) -> None:
        painter.drawImage(self._grid(), to_image(fills[::-1]).scaled(self._grid().size().toSize() * 2))

    def _draw_rows(self, painter: QPainter, confusion: Confusion, palette: Palette) -> None:
        """Thin rows are named in two stacks, if the names are short, and otherwise not all are."""
        grid, height, small = self._grid(), self.box(0, 0).height(), theme.font(11)
        font, room = theme.font(int(np.clip(height, 9, 11))), grid.left() - 18
        n_stacks = (
            2
            if height < _LEAST_ROW and all(text_width(name, font) < room / 2 for name in palette.classes)
            else 1
        )
        draw_text(painter, QRectF(0, _LINE, grid.left() - 6, _LINE), tr("True"), small, theme.MUTED, RIGHT)
        for place, label in enumerate(
            range(0, len(palette.classes), math.ceil(_LEAST_ROW / n_stacks / height))
        ):
            top = grid.top() + label * height
            name = QRectF(0, top, room * (1 - place % n_stacks * 0.4) + 4, height)
            draw_text(painter, name, palette.classes[label], font, align=RIGHT)
            _draw_dot(
                painter, QPointF(grid.left() - 7, top + height / 2), min(height, 8), palette.shade(label)
            )
            if height >= _LEAST_ROW:
                draw_text(
                    painter,
                    QRectF(grid.right(), top, _MARGIN - 2, height),
                    share_text(confusion.recall[label]),
                    font,
                    align=RIGHT,
                )
        if height >= _LEAST_ROW:
            draw_text(
                painter,
                QRectF(grid.right(), _LINE, _MARGIN - 2, _LINE),
                tr("Recall"),
                small,
                theme.MUTED,
                RIGHT,
            )

    def _draw_columns(self, painter: QPainter, confusion: Confusion, palette: Palette) -> None:
        """Where names would be cut to nothing, the dots stand for them."""
        grid, width, small = self._grid(), self.box(0, 0).width(), theme.font(11)
        font = theme.font(int(np.clip(width, 8, 11)))
        has_names = width >= 60 or all(text_width(name, font) <= width + 1 for name in palette.classes)
        draw_text(
            painter,
            QRectF(grid.left() - _MARGIN, 0, grid.width() + 2 * _MARGIN, _LINE),
            _title(confusion),
            small,
            theme.MUTED,
            CENTRE,
        )
        for label, name in enumerate(palette.classes):
            above = QRectF(grid.left() + label * width, _LINE, width, _LINE)
            if has_names:
                draw_text(painter, above, name, font, align=CENTRE)
            else:
                _draw_dot(painter, above.center(), min(width, 8), palette.shade(label))
            if width >= 30:
                below = QRectF(above.left(), grid.bottom() + 2, width, _LINE)
                draw_text(painter, below, share_text(confusion.precision[label]), small, align=CENTRE)
        if width >= 30:
            draw_text(
                painter,
                QRectF(0, grid.bottom() + 2, grid.left() - 6, _LINE),
                tr("Precision"),
                small,
                theme.MUTED,
                RIGHT,
            )

    def _draw_counts(self, painter: QPainter, confusion: Confusion, fills: Array) -> None:
        """If they do not fit, a line below names the commonest mistakes."""
        first, matrix, classes = self.box(0, 0), confusion.matrix, confusion.evaluated.classes
        size = 13 if first.width() > 50 and first.height() > 20 else 10
        if first.height() >= 11 and first.width() > text_width(_cell_text(matrix.max()), theme.font(size)):
            for true, predicted in np.argwhere(matrix).tolist():
                cell = first.translated(predicted * first.width(), true * first.height())
                draw_text(
                    painter,
                    cell,
                    _cell_text(matrix[true, predicted]),
                    theme.font(size, true != predicted),
                    ink_on(QColor(*fills[true, predicted].tolist())),
                    CENTRE,
                )
        elif first.width() < 30 and (cells := confusion.commonest_mistakes):
            mistakes = [
                tr(
                    "{label} as {predicted} ({weight})",
                    label=classes[true],
                    predicted=classes[predicted],
                    weight=_cell_text(matrix[true, predicted]),
                )
                for true, predicted in cells
            ]
            text = tr("Most common mistakes: {mistakes}", mistakes=list_text(mistakes, len(mistakes)))
            below = QRectF(0, self.height() - _LINE, self.width(), _LINE)
            draw_text(painter, below, text, theme.font(11), theme.MUTED)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.confusion is None or not self._grid().adjusted(0, 0, -0.01, -0.01).contains(point):
            return None
        first = self.box(0, 0)
        return int((point.y() - first.top()) / first.height()), int(
            (point.x() - first.left()) / first.width()
        )

    def tip_at(self, point: QPoint) -> str:
        if self.confusion is None or (cell := self._cell_at(QPointF(point))) is None:
            return ""
        (true, predicted), classes = cell, self.confusion.evaluated.classes
        lines = [
            tr("True: {label}", label=classes[true]),
            tr("Predicted: {label}", label=classes[predicted]),
            trn("{count} row", "{count} rows", len(self.confusion.rows_in(true, predicted))),
        ]
        if len(classes) == 2:
            lines.insert(0, outcome_of(true, predicted, self.label).term)
        return "\n".join(lines)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(Qt.Key(event.key()))) is None or self.confusion is None:
            super().keyPressEvent(event)
            return
        cell = (0, 0) if self.cell is None else np.add(self.cell, step)
        self.chosen.emit(*np.clip(cell, 0, len(self.confusion.matrix) - 1).tolist())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position())) is not None:
            self.chosen.emit(*cell)


def _fills(confusion: Confusion, palette: Palette) -> Array:
    """RGB. A cell is as deep as its share of the true class: in its colour if right, and grey if wrong."""
    shares = confusion.matrix / np.maximum(confusion.support, 1e-300)[:, None]
    depths = np.where(shares > 0, 0.06 + 0.6 * shares**0.6, 0.02)[..., None]
    is_right = np.eye(len(shares), dtype=bool)[..., None]
    return thinned(np.where(is_right, palette.table[:, None], theme.rgb(theme.INK)), depths)


def _draw_dot(painter: QPainter, centre: QPointF, size: float, colour: QColor) -> None:
    DotStyle(size * 0.9, colour.rgba()).draw(painter, centre)


def _cell_text(weight: float) -> str:
    return count_text(round(weight, 1))
