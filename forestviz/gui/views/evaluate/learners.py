"""The learners on the same folds."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from forestviz.analysis.evaluation import CrossValidation, LearnerComparison, compare_learners
from forestviz.analysis.scoring.choice import ranking_score
from forestviz.analysis.scoring.scores import BRIER, Score
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, PaneJob, fits_slowly
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.dots import DotStyle
from forestviz.gui.widgets.text import RIGHT, caption, draw_text, text_width, tip
from forestviz.gui.widgets.tiles import Tiles
from forestviz.learn.traits import TRAITS, Traits
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.figures import number_text
from forestviz.text.language import tr
from forestviz.text.phrases import list_text

_TWO_LINES = 36


def _learners() -> list[Traits]:
    return [traits for traits in TRAITS.values() if not traits.special_case_of]


class LearnersView(QWidget):
    def __init__(self, controller: Controller, line_height: int = _TWO_LINES) -> None:
        super().__init__()
        self._controller = controller
        self.entries = _Entries(line_height)
        self.caption = caption()
        self.job = PaneJob(controller.store, self, self._inputs, compare_learners, self._take, fits_slowly)
        foot = row(self.caption, self.job)
        foot.setStretch(0, 1)
        self.setLayout(column(self.entries, foot, spacing=0))
        self.entries.chosen.connect(lambda place: controller.settings.choose_learner(_learners()[place].name))
        self.job.failed.connect(self.caption.set_text)
        controller.store.follow(self, self._refresh)

    def _refresh(self) -> None:
        comparison = self.entries.comparison
        traits = self._controller.store.state.request.settings.traits
        in_use = _learners().index(traits) if comparison is not None and traits in _learners() else -1
        self.entries.show_count(0 if comparison is None else len(comparison.entries), in_use)
        if comparison is not None:
            score = self.entries.score = ranking_score(
                comparison.dataset, self._controller.store.state.view.score
            )
            meaning = tr("Cross-validated {score}. Each dot is one fold.", score=score.noun)
            self.caption.set_text(meaning, tr("Click one to use it."))
            self.caption.setToolTip(tip(joined(*comparison.notes)))

    def ask(self) -> None:
        if self.job.is_offered:
            self.job.start()

    def _inputs(self, state: State) -> Inputs | None:
        """Each learner has the settings that the user last gave it."""
        if (
            state.results.dataset is None
            or state.request.settings.classify != state.results.dataset.task.classify
        ):
            return None
        return state.results.dataset, tuple(
            self._controller.settings.for_learner(state.results.dataset.task, each.name)
            for each in _learners()
        )

    def _take(self, comparison: LearnerComparison | None) -> None:
        self.entries.comparison = comparison
        self._refresh()
        if comparison is None:
            self.caption.set_text("")


def _fit_time(entry: CrossValidation) -> str:
    if not len(entry.fold_seconds):
        return tr("waiting")
    return tr("{seconds} s to train", seconds=number_text(entry.fold_seconds.mean(), 1))


class _Entries(Tiles):
    def __init__(self, line_height: int) -> None:
        super().__init__(tr("Learners"), line_height)
        self.comparison: LearnerComparison | None = None
        self.score: Score = BRIER

    def draw(self, painter: QPainter) -> None:
        """In a figure, the learners share the height."""
        count = 0 if self.comparison is None else len(self.comparison.entries)
        line = self.height() / max(count, 1)
        for place in range(count):
            self.draw_item(painter, QRectF(0, place * line, self.width(), line), place)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        assert self.comparison is not None
        entries, entry = self.comparison.entries, self.comparison.entries[place]
        name_width = min(box.width() * 0.5, 150)
        painter.fillRect(QRectF(0, box.top(), box.width(), 1), theme.WELL)
        has_note = box.height() >= _TWO_LINES or theme.is_for_figure()
        name = QRectF(0, box.center().y() - (16 if has_note else 8), name_width, 17)
        draw_text(painter, name, entry.settings.traits.title, theme.font(12, bold=place == self.current))
        if has_note:
            note = QRectF(0, box.center().y(), box.width(), 15)
            draw_text(painter, note, entry.fault or _fit_time(entry), theme.font(10), theme.MUTED)
        if entry.evaluated is None:
            return
        score, font = self.score, theme.font(13, bold=True)
        values = score.of(np.array([each.score for each in entries]))
        losses = score.as_loss(values)
        is_best = self.comparison.progress == 1 and losses[place] == np.fmin.reduce(losses)
        draw_text(
            painter,
            box,
            score_text(score, values[place]),
            font if is_best else theme.font(13),
            theme.ACCENT if is_best else theme.INK,
            RIGHT,
        )
        if np.isnan(values[place]):
            return
        drawn = np.concatenate([[0], values, *(score.of(each.fold_scores) for each in entries)])
        low, high = np.nanmin(drawn), np.nanmax(drawn)  # R² can be below 0.
        text_room = 12 + max(text_width(score_text(score, value), font) for value in values)
        own_folds = score.of(entry.fold_scores)
        zero, end, *folds = np.interp(
            [0, values[place], *own_folds[~np.isnan(own_folds)]],
            (low, high if high > low else 1),
            (name_width, box.right() - text_room),
        ).tolist()
        painter.fillRect(QRectF(zero, box.center().y() - 6, end - zero, 12).normalized(), theme.ACCENT_BAR)
        for x in folds:
            DotStyle(4.5, theme.INK.rgba(), theme.PAPER.rgba(), 0.6).draw(
                painter, QPointF(x, box.center().y())
            )

    def tip_at(self, point: QPoint) -> str:
        if self.comparison is None or (place := self.place_at(QPointF(point))) is None:
            return ""
        entry = self.comparison.entries[place]
        folds = [score_text(self.score, value) for value in self.score.of(entry.fold_scores)]
        result = entry.fault or tr("Folds: {scores}", scores=list_text(folds, len(folds)))
        return f"{settings_text(entry.settings)}\n{result}"
