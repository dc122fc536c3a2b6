"""Every column's best split, ranked, with its verdict."""

import math

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from forestviz.analysis.audit import Candidate, Verdict
from forestviz.analysis.audit.node_report import NodeReport
from forestviz.gui.look import theme
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, Drawn, draw_text, text_width
from forestviz.text.descriptions.models import without_missing
from forestviz.text.descriptions.numbers import gain_text

_HEADER, ROW, _FEW, _BAR = 20, 37, 4, 58
_MEANINGS = {
    Verdict.TIED: "As good as the best, which came first",
    Verdict.NOT_DRAWN: "It was not among the columns drawn at this node",
    Verdict.LEAF_TOO_SMALL: "Every split of it breaks the minimum per leaf",
    Verdict.CONSTANT: "It cannot divide these rows",
    Verdict.BEST: "It would have won, but for a stopping rule or an edit",
    Verdict.BELOW_AVERAGE: "C4.5 compares ratios only among columns of at least average gain",
    Verdict.PENALISED: "C4.5 charges a number column for the cuts that it tries, and nothing is left",
    Verdict.BY_CHANCE: "It gains no more than chance would. A column with many values gains much by chance",
    Verdict.SMOOTHED: "It would have won, but values with few rows are first pulled towards the mean",
    Verdict.SAVED: "The split in the saved tree. Today's builder would not make it",
    Verdict.TOO_MANY_VALUES: "C4.5 distrusts a column with nearly as many categories as rows",
}


class Candidates(Drawn):
    chosen = Signal(int)  # A feature.
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.report: NodeReport | None = None
        self.places: list[int] = []  # Those of the candidates that are listed.
        self._feature: int | None = None
        self._top = 1.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Candidate splits. Enter uses one.")

    def show_study(self, report: NodeReport, feature: int | None, every: bool) -> None:
        """A short list still has the split that was made, and the one being tried."""
        self.report, self._feature, audit = report, feature, report.audit
        kept = [
            at for at, each in enumerate(audit.candidates) if each is audit.used or each.feature == feature
        ]
        others = [at for at in range(len(audit.candidates)) if at not in kept]
        self.places = sorted(kept + others[: None if every else _FEW - len(kept)])
        scores = (each.score(audit.by_ratio) for each in audit.candidates)
        self._top = max((score for score in scores if score > 0), default=1.0)
        self.setFixedHeight(_HEADER + ROW * len(self.places))
        self.update()

    def figures(self, place: int) -> dict[str, str]:
        assert self.report is not None
        report, each = self.report, self.report.audit.candidates[place]
        held = None if report.held_out_gains is None else float(report.held_out_gains[place])
        wins = None if report.resamples is None else float(report.resamples.wins[each.feature])
        awaited = "…" if len(report.audit.rows.rows) > 1 else "–"
        figures = {"Gain": gain_text(each.gain)}
        if report.audit.rows.replay.has_ratio:
            figures["Ratio"] = gain_text(each.gain_ratio)
        figures["Held out"] = awaited if held is None else gain_text(held)
        return figures | {"Wins": awaited if wins is None else "–" if math.isnan(wins) else f"{wins:.0%}"}

    def box(self, line: int) -> QRectF:
        return QRectF(0, _HEADER + line * ROW, self.width(), ROW)

    def draw(self, painter: QPainter) -> None:
        if self.report is None or not self.places:
            return
        seen, top = painter.clipBoundingRect(), QRectF(0, 0, self.width(), _HEADER - 2)
        names = list(self.figures(0))
        draw_text(
            painter,
            self._draw_figures(painter, top, dict(zip(names, names, strict=True)), True),
            "Candidate",
            theme.font(11),
            theme.MUTED,
        )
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
        rest = self._draw_figures(painter, second, self.figures(place), False)
        verdict, small = each.verdict.capitalize(), theme.font(10, bold=is_used)
        # C4.5's verdicts are long, so they change places with the bar.
        room = text_width(verdict, small) if report.audit.by_ratio else _BAR
        corner = first.adjusted(first.width() - room - 5, 0, -5, 0)
        place_of_verdict, place_of_bar = (corner, rest) if report.audit.by_ratio else (rest, corner)
        draw_text(painter, place_of_verdict, verdict, small, theme.ACCENT if is_used else theme.MUTED)
        colour = theme.MUTED if each.verdict in (Verdict.NOT_DRAWN, Verdict.CONSTANT) else theme.INK
        text = without_missing(each.text) if each.split and each.split.cut is not None else each.text
        draw_text(painter, first.adjusted(5, 0, -room - 10, 0), text, theme.font(12, bold=is_used), colour)
        bar = QRectF(place_of_bar.left(), place_of_bar.center().y() - 2, _BAR, 5)
        draw_box(painter, bar, theme.LINE, radius=2.5)
        if (share := each.score(report.audit.by_ratio) / self._top) > 0:
            bar.setWidth(max(_BAR * share, 2))
            draw_box(painter, bar, theme.ACCENT if is_used else theme.FAINT, radius=2.5)

    def _draw_figures(self, painter: QPainter, box: QRectF, texts: dict[str, str], is_title: bool) -> QRectF:
        """Returns the room that is left."""
        box = box.adjusted(5, 0, -5, 0)
        for name, text in reversed(texts.items()):
            width = {"Wins": 34, "Held out": 52}.get(name, 42 if "Ratio" in texts else 54)
            is_noise = name == "Held out" and text.startswith("−")
            colour = theme.MUTED if is_title else theme.DANGER if is_noise else theme.INK
            draw_text(
                painter, box.adjusted(box.width() - width, 0, 0, 0), text, theme.font(11), colour, RIGHT
            )
            box.setRight(box.right() - width)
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
        figures = [f"{name}: {text}" for name, text in self.figures(place).items()]
        if each.penalty:
            figures.insert(1, f"Before the correction: {gain_text(each.gain + each.penalty)}")
        return "\n".join([each.text, _MEANINGS.get(each.verdict, each.verdict.capitalize()), *figures])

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
