"""What each class is taken for, and each class's precision and recall."""

import math

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.evaluation import Confusion, Judged, confusion_of
from forestviz.analysis.rowset import RowSet
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, thinned, to_image
from forestviz.gui.parts.task import Task, judged_rows
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import CENTRE, RIGHT, Drawn, draw_text, text_width
from forestviz.learn.workers import Cancel
from forestviz.table.wording import count_text, plural

_LINE, _MARGIN = 17, 44


def _percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.0%}" if not 0.995 <= share < 1 else f"{share:.1%}"


def _rows_name(confusion: Confusion) -> str:
    return f"{'weighted ' * bool(confusion.judged.problem.question.weight)}{confusion.judged.role} rows"


class ConfusionView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Confusion")
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self.confusion: Confusion | None = None
        self._chosen: RowSet | None = None
        self.matrix, self.table, self.form = (
            _Matrix(),
            _ByClass(),
            Segments({False: "Matrix", True: "Classes"}),
        )
        self.task = Task(self._store, self, judged_rows, _count, self._take)
        self.arrange((None, self.task, self.form), self.matrix, self.table)
        self.form.chosen.connect(self._show_form)
        self.matrix.chosen.connect(self._select)
        self.table.clicked.connect(
            lambda index: (
                self.confusion and self._store.update(label=self.confusion.judged.classes[index.row()])
            )
        )
        self._show_form(False)
        self._store.follow(self, self._refresh)

    def _show_form(self, as_table: bool) -> None:
        self.form.show_value(as_table)
        self.matrix.setVisible(not as_table)
        self.table.setVisible(as_table)

    def _take(self, confusion: Confusion | None) -> None:
        self.confusion = self.matrix.confusion = confusion
        self.matrix.cell = None
        self.matrix.update()
        self.table.show_confusion(confusion)

    def _refresh(self) -> None:
        if self._store.state.judged is None and self.confusion is not None:
            self._take(None)
        if self.matrix.cell is not None and self._store.state.rows is not self._chosen:
            self.matrix.cell = None
            self.matrix.update()

    def _select(self, true: int, said: int) -> None:
        if (confusion := self.confusion) is not None:
            problem, classes = confusion.judged.problem, confusion.judged.classes
            verdict = "rightly told" if true == said else f"taken for {classes[said]}"
            name = f"{classes[true]} {verdict} ({confusion.judged.role})"
            self._controller.select_rows(RowSet(problem.table_rows[confusion.rows_in(true, said)], name))
            self._chosen, self.matrix.cell = self._store.state.rows, (true, said)
            self.matrix.update()


def _count(judged: Judged, cancel: Cancel) -> Confusion | None:
    return confusion_of(judged) if judged.classes else None


class _Matrix(Drawn):
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.confusion: Confusion | None = None
        self.cell: tuple[int, int] | None = None
        self.setAccessibleName("Confusion matrix")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def _grid(self) -> QRectF:
        assert self.confusion is not None
        classes = self.confusion.judged.classes
        names = min(max(text_width(name, theme.font(11)) for name in classes[:60]), self.width() * 0.26)
        left = max(names + 24, 58)
        return QRectF(left, 2 * _LINE, self.width() - left - _MARGIN, self.height() - 3 * _LINE - 2)

    def box(self, true: int, said: int) -> QRectF:
        assert self.confusion is not None
        grid, count = self._grid(), len(self.confusion.matrix)
        width, height = grid.width() / count, grid.height() / count
        return QRectF(grid.left() + said * width, grid.top() + true * height, width, height)

    def draw(self, painter: QPainter) -> None:
        """A cell is as deep as its share of the true class: in its colour if right, and grey if wrong."""
        if (confusion := self.confusion) is None:
            return
        grid, first, classes, small = self._grid(), self.box(0, 0), confusion.judged.classes, theme.font(11)
        palette, is_right = Palette.of(confusion.judged.problem), np.eye(len(classes), dtype=bool)
        shares = confusion.matrix / np.maximum(confusion.support, 1e-300)[:, None]
        depths = np.where(shares > 0, 0.06 + 0.6 * shares**0.6, 0.02)[..., None]
        colours = np.where(is_right[..., None], palette.table[:, None], theme.rgb(theme.INK))
        image = to_image(thinned(colours, depths)[::-1])
        painter.drawImage(grid, image.scaled(grid.size().toSize() * 2))
        title = f"Predicted, for {_rows_name(confusion)}"
        draw_text(painter, QRectF(grid.left(), 0, grid.width(), _LINE), title, small, theme.MUTED, CENTRE)
        draw_text(painter, QRectF(0, _LINE, grid.left() - 8, _LINE), "True", small, theme.MUTED, RIGHT)
        has_rows, has_columns = first.height() >= 7, first.width() >= 7
        font = theme.font(int(np.clip(first.height() - 1, 7, 11)))
        if has_rows:
            draw_text(
                painter, QRectF(grid.right(), _LINE, _MARGIN - 2, _LINE), "Recall", small, theme.MUTED, RIGHT
            )
        if first.width() >= 30:
            draw_text(
                painter,
                QRectF(0, grid.bottom() + 2, grid.left() - 6, _LINE),
                "Precision",
                small,
                theme.MUTED,
                RIGHT,
            )
        for label, name in enumerate(classes if has_rows or has_columns else ()):
            line, across = (
                first.translated(0, label * first.height()),
                first.translated(label * first.width(), 0),
            )
            if has_rows:
                draw_text(
                    painter, QRectF(0, line.top(), grid.left() - 8, line.height()), name, font, align=RIGHT
                )
                draw_text(
                    painter,
                    QRectF(grid.right(), line.top(), _MARGIN - 2, line.height()),
                    _percent(confusion.recall[label]),
                    font,
                    align=RIGHT,
                )
            if has_columns:
                draw_text(
                    painter,
                    QRectF(across.left() + 1, _LINE, across.width() - 1, _LINE),
                    name,
                    font,
                    align=CENTRE,
                )
            if first.width() >= 30:
                draw_text(
                    painter,
                    QRectF(across.left(), grid.bottom() + 2, across.width(), _LINE),
                    _percent(confusion.precision[label]),
                    small,
                    align=CENTRE,
                )
        for true, said in np.argwhere(
            confusion.matrix * (first.width() >= 24 and first.height() >= 12)
        ).tolist():
            size = 13 if first.width() > 50 and first.height() > 20 else 10
            text = count_text(round(confusion.matrix[true, said], 1))
            draw_text(
                painter,
                first.translated(said * first.width(), true * first.height()),
                text,
                theme.font(size, true != said),
                align=CENTRE,
            )
        if self.cell is not None:
            draw_box(painter, self.box(*self.cell), theme.NONE, theme.ACCENT, 2, 2)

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
        (true, said), classes = cell, self.confusion.judged.classes
        count = plural(len(self.confusion.rows_in(true, said)), "row")
        return f"True: {classes[true]}\nPredicted: {classes[said]}\n{count}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell_at(event.position())) is not None:
            self.chosen.emit(*cell)


class _ByClass(Grid):
    def __init__(self) -> None:
        super().__init__("Scores by class", 23)
        self._confusion: Confusion | None = None
        self.setSelectionMode(Grid.SelectionMode.NoSelection)

    def show_confusion(self, confusion: Confusion | None) -> None:
        self._confusion = confusion
        name = "Class" if confusion is None else _rows_name(confusion).capitalize()
        titles = [Title(name), *(Title(text, RIGHT) for text in ("Precision", "Recall", "F1", "Rows"))]
        self.show_shape(0 if confusion is None else len(confusion.matrix), titles)
        self.stretch(0, {1: 76, 2: 58, 3: 52, 4: 62})

    def cell_text(self, row: int, column: int) -> str:
        each = self._confusion
        assert each is not None
        shares = (_percent(scores[row]) for scores in (each.precision, each.recall, each.f1))
        return (each.judged.classes[row], *shares, count_text(round(each.support[row], 1)))[column]
