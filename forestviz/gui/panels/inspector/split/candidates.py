"""Every column's best split, ranked, with its verdict."""

import math
from collections.abc import Collection
from enum import Enum
from itertools import islice

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from forestviz.analysis.audit import Candidate, Verdict
from forestviz.analysis.audit.node_report import NodeReport
from forestviz.gui.look import theme
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, PaintedWidget, draw_text, text_width
from forestviz.text.descriptions.candidates import (
    candidate_text,
    extra_score_digits,
    verdict_label,
    verdict_meaning,
)
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.language import tr, translatable

_HEADER, ROW, _FEW, _BAR = 20, 37, 4, 58
_GAP = 7  # The least room between two figures.


class Figure(Enum):
    """The values are the headings."""

    GAIN = translatable("Gain")
    RATIO = translatable("Ratio")
    HELD_OUT = translatable("Held out")
    WINS = translatable("Wins")


class Candidates(PaintedWidget):
    chosen = Signal(int)  # A feature.
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.report: NodeReport | None = None
        self.places: list[int] = []  # Those of the candidates that are listed.
        self._feature: int | None = None
        self._top = 1.0
        self._wanted: Collection[Figure] = set(Figure)
        self._extra_digits: dict[Figure, int] = {}
        self.widths: dict[Figure, float] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Candidate splits. Enter uses one."))

    def show_report(
        self, report: NodeReport, feature: int | None, every: bool, wanted: Collection[Figure]
    ) -> None:
        """A short list still has the split that was made, and the one being tried."""
        is_new = self.report is None or self.report.audit is not report.audit
        self.report, self._feature, audit = report, feature, report.audit
        self._wanted = wanted
        used = audit.used
        kept = [at for at, each in enumerate(audit.candidates) if each is used or each.feature == feature]
        others = (at for at in range(len(audit.candidates)) if at not in kept)
        self.places = sorted([*kept, *islice(others, None if every else _FEW - len(kept))])
        if is_new:
            scores = (each.score(audit.by_ratio) for each in audit.candidates)
            self._top = max((score for score in scores if score > 0), default=1.0)
            self._extra_digits = {Figure.RATIO if audit.by_ratio else Figure.GAIN: extra_score_digits(audit)}
        self.widths = self._fitting_widths()
        self.setFixedHeight(_HEADER + ROW * len(self.places))
        self.update()

    def figures(self, place: int) -> dict[Figure, str]:
        assert self.report is not None
        report, each = self.report, self.report.audit.candidates[place]
        held = None if report.held_out_gains is None else float(report.held_out_gains[place])
        wins = None if report.resamples is None else float(report.resamples.wins[each.feature])
        awaited = "…" if len(report.audit.rows.rows) > 1 else "–"
        figures = {Figure.GAIN: self._score_text(Figure.GAIN, each.gain)}
        if report.audit.rows.replay.has_ratio:
            figures[Figure.RATIO] = self._score_text(Figure.RATIO, each.gain_ratio)
        figures[Figure.HELD_OUT] = awaited if held is None else gain_text(held)
        figures[Figure.WINS] = awaited if wins is None else "–" if math.isnan(wins) else f"{wins:.0%}"
        return {figure: text for figure, text in figures.items() if figure in self._wanted}

    def _score_text(self, figure: Figure, score: float) -> str:
        return gain_text(score, self._extra_digits.get(figure, 0))

    def _fitting_widths(self) -> dict[Figure, float]:
        """Each column of figures has its usual width, unless its heading or a figure needs more."""
        lines = [self.figures(place) for place in self.places]
        usual = {Figure.WINS: 34, Figure.HELD_OUT: 52}
        score_width = 42 if Figure.RATIO in lines[0] else 54
        widths: dict[Figure, float] = {}
        for figure in lines[0]:
            texts = {tr(figure.value), *(line[figure] for line in lines)}
            widest = max(text_width(text, theme.font(11)) for text in texts)
            widths[figure] = max(usual.get(figure, score_width), widest + _GAP)
        return widths

    def box(self, line: int) -> QRectF:
        return QRectF(0, _HEADER + line * ROW, self.width(), ROW)

    def draw(self, painter: QPainter) -> None:
        if self.report is None or not self.places:
            return
        seen, top = painter.clipBoundingRect(), QRectF(0, 0, self.width(), _HEADER - 2)
        headings = {figure: tr(figure.value) for figure in self.widths}
        rest = self._draw_figures(painter, top, headings, dict.fromkeys(headings, theme.MUTED))
        draw_text(painter, rest, tr("Candidate"), theme.font(11), theme.MUTED)
        for line in range(
            max(int(seen.top() - _HEADER) // ROW, 0), min(int(seen.bottom()) // ROW + 1, len(self.places))
        ):
            self._draw_line(painter, self.box(line), self.places[line], self.report)

    def _draw_line(self, painter: QPainter, box: QRectF, place: int, report: NodeReport) -> None:
        each, is_used = report.audit.candidates[place], report.audit.candidates[place] is report.audit.used
        painter.fillRect(QRectF(0, box.top(), box.width(), 1), theme.WELL)
        if each.feature == self._feature:
            edge = theme.ACCENT if self.hasFocus() else None
            draw_box(painter, box.adjusted(0.5, 1.5, -0.5, -0.5), theme.BACKDROP, edge, radius=5)
        first, second = box.adjusted(0, 2, 0, -18), box.adjusted(0, 19, 0, -2)
        is_noise = report.held_out_gains is not None and report.held_out_gains[place] < 0
        colours = {Figure.HELD_OUT: theme.DANGER if is_noise else theme.INK}
        rest = self._draw_figures(painter, second, self.figures(place), colours)
        verdict = verdict_label(each.verdict)
        small = theme.font(10, bold=is_used)
        # C4.5's verdicts are long, so they change places with the bar.
        room = text_width(verdict, small) if report.audit.by_ratio else _BAR
        corner = first.adjusted(first.width() - room - 5, 0, -5, 0)
        place_of_verdict, place_of_bar = (corner, rest) if report.audit.by_ratio else (rest, corner)
        draw_text(painter, place_of_verdict, verdict, small, theme.ACCENT if is_used else theme.MUTED)
        colour = theme.MUTED if each.verdict in (Verdict.NOT_DRAWN, Verdict.CONSTANT) else theme.INK
        place_of_name, font = first.adjusted(5, 0, -room - 10, 0), theme.font(12, bold=is_used)
        text = candidate_text(each, brief=True)
        if each.condition is None and text_width(text, font) > place_of_name.width():
            text = each.column  # "A branch per value" is left to the tooltip.
        draw_text(painter, place_of_name, text, font, colour)
        bar = QRectF(
            place_of_bar.left(), place_of_bar.center().y() - 2, min(_BAR, max(place_of_bar.width(), 2)), 5
        )
        draw_box(painter, bar, theme.LINE, radius=2.5)
        if (share := each.score(report.audit.by_ratio) / self._top) > 0:
            bar.setWidth(max(bar.width() * share, 2))
            draw_box(painter, bar, theme.ACCENT if is_used else theme.FAINT, radius=2.5)

    def _draw_figures(
        self, painter: QPainter, box: QRectF, texts: dict[Figure, str], colours: dict[Figure, QColor]
    ) -> QRectF:
        """Returns the room that is left."""
        box = box.adjusted(5, 0, -5, 0)
        for figure, text in reversed(texts.items()):
            cell = box.adjusted(box.width() - self.widths[figure], 0, 0, 0)
            draw_text(painter, cell, text, theme.font(11), colours.get(figure, theme.INK), RIGHT)
            box.setRight(cell.left())
        return box

    def _place_at(self, y: float) -> int | None:
        line = int(y - _HEADER) // ROW
        return self.places[line] if 0 <= line < len(self.places) else None

    def _candidate(self, place: int) -> Candidate:
        assert self.report is not None
        return self.report.audit.candidates[place]

    def tip_at(self, point: QPoint) -> str:
        if (place := self._place_at(point.y())) is None:
            return ""
        each = self._candidate(place)
        figures = [
            tr("{name}: {value}", name=tr(figure.value), value=text)
            for figure, text in self.figures(place).items()
        ]
        if each.penalty:
            before = self._score_text(Figure.GAIN, each.gain + each.penalty)
            figures.insert(1, tr("Before the correction: {gain}", gain=before))
        return "\n".join([candidate_text(each), verdict_meaning(each.verdict), *figures])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event.position().y())) is not None:
            self.chosen.emit(self._candidate(place).feature)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
            return
        if step is None or self.report is None:
            super().keyPressEvent(event)
            return
        features = [each.feature for each in self.report.audit.candidates]
        at = features.index(self._feature) + step if self._feature in features else 0
        self.chosen.emit(features[min(max(at, 0), len(features) - 1)])
