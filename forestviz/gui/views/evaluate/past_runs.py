"""The list of runs."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent

from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.scores import Score
from forestviz.gui.look import theme
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, LEFT, RIGHT, draw_text, text_width
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.figures import number_text

TICK, MODEL, SCORE, TIME, RESTORE = range(5)
_WIDE = 240  # Pixels beside the scores from which the list has room for times.


class PastRunList(Grid):
    def __init__(self) -> None:
        super().__init__("Runs, the latest first. Space overlays one, and Enter restores it.", 34)
        self.past_runs: tuple[PastRun, ...] = ()
        self.ticked: set[PastRun] | None = None
        self._overlaid: list[PastRun] = []
        self._current: Recipe | None = None
        self._score = plain_score(True)
        self._score_width = 0
        self.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.horizontalHeader().hide()

    def show_records(self, overlaid: list[PastRun], current: Recipe | None, score: Score) -> None:
        self._overlaid, self._current, self._score = overlaid, current, score
        self.show_shape(
            len(self.past_runs), [Title(text) for text in ("Overlay", "Model", "Score", "Time", "Restore")]
        )
        figures = [self._lines(row, SCORE) for row in range(len(self.past_runs))]
        widths = [text_width(value, theme.font(12, bold=True)) for value, _ in figures]
        widths += [text_width(name, theme.font(10)) for _, name in figures]
        self._score_width = max([52, *widths]) + 10
        self.stretch(MODEL, {TICK: 24, SCORE: self._score_width, TIME: 50, RESTORE: 56})
        self.setColumnHidden(TIME, self.width() < _WIDE + self._score_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setColumnHidden(TIME, self.width() < _WIDE + self._score_width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column = {Qt.Key.Key_Space: TICK, Qt.Key.Key_Return: RESTORE}.get(Qt.Key(event.key()))
        if column is None or not self.currentIndex().isValid():
            super().keyPressEvent(event)
        else:
            self.clicked.emit(self.currentIndex().siblingAtColumn(column))
        self.viewport().update()

    def _lines(self, row: int, column: int) -> tuple[str, str]:
        past_run = self.past_runs[row]
        (source, task, settings), role = past_run.recipe, past_run.curves.fairest_role
        score = self._score if self._score.classify == task.classify else plain_score(task.classify)
        learner, _, details = settings_text(settings).partition(": ")
        if self._current is not None and (source, task) != self._current[:2]:
            asked = (
                f"predicting {task.target}"
                if task.target != self._current.task.target
                else f"held by {task.held_by or 'chance'}"
                if task.held_by != self._current.task.held_by
                else "other rows or columns"
            )
            details = ", ".join(filter(None, [asked, details]))
        return {
            MODEL: (f"{past_run.number}. {learner}", details or "defaults"),
            SCORE: (table_text(score, past_run.curves.score[role]), f"{role} {score.noun}"),
            TIME: (f"{number_text(past_run.seconds, 2 if past_run.seconds >= 0.1 else 1)} s", ""),
            RESTORE: ("in use" if past_run.recipe == self._current else "Restore", ""),
        }.get(column, ("", ""))

    def cell_text(self, row: int, column: int) -> str:
        return "\n".join(self._lines(row, column)).strip()

    def row_colour(self, row: int) -> QColor | None:
        if self.hasFocus() and row == self.currentIndex().row():
            return theme.ACCENT_TINT
        return theme.ACCENT_WASH if self.past_runs[row].recipe == self._current else None

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        if column == TICK:
            is_on, tick = (
                self.past_runs[row] in self._overlaid,
                QRectF(box.left() - 1.5, box.center().y() - 6, 13, 13),
            )
            draw_box(
                painter,
                tick,
                theme.ACCENT if is_on else theme.PAPER,
                theme.ACCENT if is_on else theme.MUTED,
                radius=4,
            )
            draw_text(
                painter,
                tick.adjusted(-3, 0, 3, 0),
                "✓" * is_on,
                theme.font(10, bold=True),
                theme.PAPER,
                CENTRE,
            )
            return
        (first, second), box = self._lines(row, column), box.adjusted(-5, 0, 5, 0)
        side, colour = (
            LEFT if column == MODEL else RIGHT,
            theme.ACCENT if first == "Restore" else theme.INK if second else theme.MUTED,
        )
        draw_text(
            painter,
            box.adjusted(0, 0, 0, -14 * bool(second)),
            first,
            theme.font(12, bold=column == SCORE),
            colour,
            side,
        )
        draw_text(painter, box.adjusted(0, 16, 0, 0), second, theme.font(10), theme.MUTED, side)
