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
from forestviz.text.descriptions.changes import table_changes
from forestviz.text.descriptions.metrics import role_score, table_text
from forestviz.text.descriptions.settings import setting_changes_text
from forestviz.text.figures import number_text
from forestviz.text.language import tr
from forestviz.text.phrases import list_text

TICK, MODEL, SCORE, TIME, RESTORE = range(5)
_WIDE = 300  # Pixels beside the scores. With fewer there are no times, and a score stands above its Restore.


class PastRunList(Grid):
    def __init__(self) -> None:
        super().__init__(tr("Runs, the latest first. Space overlays one, and Enter restores it."), 34)
        self.past_runs: tuple[PastRun, ...] = ()
        self.ticked: set[PastRun] | None = None
        self._overlaid: list[PastRun] = []
        self._current: Recipe | None = None
        self._score = plain_score(True)
        self._score_width = 0
        self.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.horizontalHeader().hide()

    def show_records(self, overlaid: list[PastRun], current: Recipe | None, score: Score) -> None:
        self._overlaid = overlaid
        self._current = current
        self._score = score
        titles = (tr("Overlay"), tr("Model"), tr("Score"), tr("Time"), tr("Restore"))
        self.show_shape(len(self.past_runs), [Title(text) for text in titles])
        figures = [self._lines(row, SCORE) for row in range(len(self.past_runs))]
        widths = [text_width(value, theme.font(12, bold=True)) for value, _ in figures]
        widths += [text_width(name, theme.font(10)) for _, name in figures]
        self._score_width = max([52, *widths]) + 10
        self.stretch(MODEL, {TICK: 24, SCORE: self._score_width, TIME: 50, RESTORE: 60})
        self._hide_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._hide_columns()

    def _hide_columns(self) -> None:
        for column in (SCORE, TIME):
            self.setColumnHidden(column, self.width() < _WIDE + self._score_width)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column = {Qt.Key.Key_Space: TICK, Qt.Key.Key_Return: RESTORE}.get(Qt.Key(event.key()))
        if column is None or not self.currentIndex().isValid():
            super().keyPressEvent(event)
        else:
            self.clicked.emit(self.currentIndex().siblingAtColumn(column))
        self.viewport().update()

    def _lines(self, row: int, column: int) -> tuple[str, str]:
        past_run = self.past_runs[row]
        task = past_run.recipe.task
        if column == MODEL:
            return f"{past_run.number}. {past_run.recipe.settings.traits.title}", self._details(
                past_run.recipe
            )
        if column == SCORE:
            role = past_run.curves.fairest_role
            score = self._score if self._score.classify == task.classify else plain_score(task.classify)
            return table_text(score, past_run.curves.score[role]), role_score(role, score)
        if column == TIME:
            seconds = number_text(past_run.seconds, 2 if past_run.seconds >= 0.1 else 1)
            return tr("{seconds} s", seconds=seconds), ""
        if column == RESTORE:
            return tr("in use") if past_run.recipe == self._current else tr("Restore"), ""
        return "", ""

    def _details(self, recipe: Recipe) -> str:
        """How its rows differ from the current ones, and its settings from the defaults."""
        details = [] if self._current is None else table_changes(self._current, recipe)
        if changes := setting_changes_text(recipe.settings):
            details.append(changes)
        return list_text(details, len(details)) or tr("defaults")

    def cell_text(self, row: int, column: int) -> str:
        return "\n".join(self._lines(row, column)).strip()

    def cell_tip(self, row: int, column: int) -> str:
        is_shared = column == RESTORE and self.isColumnHidden(SCORE)
        return self.cell_text(row, SCORE if is_shared else column)

    def row_colour(self, row: int) -> QColor | None:
        if self.hasFocus() and row == self.currentIndex().row():
            return theme.ACCENT_TINT
        return theme.ACCENT_WASH if self.past_runs[row].recipe == self._current else None

    def draw_cell(self, painter: QPainter, box: QRectF, row: int, column: int) -> None:
        if column == TICK:
            is_on = self.past_runs[row] in self._overlaid
            tick = QRectF(box.left() - 1.5, box.center().y() - 6, 13, 13)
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
                "✓" if is_on else "",
                theme.font(10, bold=True),
                theme.PAPER,
                CENTRE,
            )
            return
        first, second = self._lines(row, column)
        box = box.adjusted(-5, 0, 5, 0)
        side = LEFT if column == MODEL else RIGHT
        can_restore = column == RESTORE and self.past_runs[row].recipe != self._current
        colour = theme.ACCENT if can_restore else theme.MUTED
        if column == RESTORE and self.isColumnHidden(SCORE):
            first, second = self._lines(row, SCORE)[0], first
        if not second:
            draw_text(painter, box, first, theme.font(12), colour, side)
            return
        font = theme.font(12, bold=column != MODEL)
        draw_text(painter, box.adjusted(0, 0, 0, -14), first, font, theme.INK, side)
        draw_text(painter, box.adjusted(0, 16, 0, 0), second, theme.font(10), colour, side)
