"""The columns, ranked by how much the model relies on them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPen

from forestviz.analysis.ensemble import Importance, importance_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.text import RIGHT, caption, draw_text, text_width
from forestviz.gui.widgets.tiles import Tiles
from forestviz.text.descriptions.metrics import role_score
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

_ROW, _MOST_IN_FIGURE, _FIGURE_BARS = 24, 40, 400


class _Ranked(NamedTuple):
    run: Run
    importance: Importance
    progress: float


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    text: str
    tip: str


class DriversView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Importance"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._ranked: _Ranked | None = None
        self._leader: str | None = None  # The column shown only because it leads an unfinished ranking.
        self.bars = _Bars()
        self.method = MenuButton(tr("How importance is measured"))
        self.caption = caption()
        self.job = PaneJob(self._store, self, _inputs, _rank, self._take)
        self.arrange((None, self.job, self.method), self.bars, self.caption)
        self.method.chosen.connect(controller.view.rank_by_impurity)
        self.bars.chosen.connect(lambda place: controller.view.choose_column(self.bars.bars[place].name))
        self._store.follow(self, self._refresh)

    def figure(self) -> Figure:
        """With whole names, and however far the list is scrolled."""
        bars, name_width = self.bars.bars[:_MOST_IN_FIGURE], min(self.bars.widest_name, 700) + 14
        width, height = name_width + _FIGURE_BARS, _ROW * len(bars)
        details = self.method.caption
        if len(bars) < len(self.bars.bars):
            details = tr(
                "{method}, the first {n_shown} of {n_columns:,}",
                method=details,
                n_shown=len(bars),
                n_columns=len(self.bars.bars),
            )

        def draw(painter: QPainter) -> None:
            for place, bar in enumerate(bars):
                self.bars.draw_bar(painter, QRectF(0, place * _ROW, width, _ROW), bar, name_width)
            self.caption.draw_in(painter, QRectF(0, height + 8, width, 50))

        size = QSize(width, height + 8 + max(self.caption.heightForWidth(width), 0))
        return Figure(size, draw, reads_widgets=True).titled(self.title.text, details)

    def _take(self, ranked: _Ranked | None) -> None:
        self._ranked = ranked
        if ranked is not None:
            names, column = ranked.run.dataset.schema.names, self._store.state.view.column
            if column not in names or column == self._leader:
                leader = names[ranked.importance.ranking[0]]
                self._leader = leader if ranked.progress < 1 else None
                self._controller.view.choose_column(leader)
        self._refresh()

    def _refresh(self) -> None:
        state, ranked = self._store.state, self._ranked
        if self._watch("bars", ranked, state.view.by_impurity):
            by_impurity = state.view.by_impurity or (
                ranked is not None and ranked.importance.permutation is None
            )
            self.method.show_options({False: tr("By permutation"), True: tr("By impurity")}, by_impurity)
            bars, meaning = (
                ([], "")
                if ranked is None
                else (_by_impurity if by_impurity else _by_permutation)(*ranked[:2])
            )
            self.bars.show_bars(bars)
            self.caption.set_text(meaning)
        names = [bar.name for bar in self.bars.bars]
        self.bars.show_count(len(names), names.index(state.view.column) if state.view.column in names else -1)


def _inputs(state: State) -> Inputs | None:
    return None if (run := settled_run(state)) is None else (*run, state.view.score)


def _rank(run: Run, key: str, cancel: Cancel) -> Iterator[_Ranked]:
    return (_Ranked(run, each, each.progress) for each in importance_of(run, cancel, key=key))


def _by_permutation(run: Run, importance: Importance) -> tuple[list[Bar], str]:
    score = importance.score
    measure = role_score(importance.role, score)
    harm_name = (
        tr("Fall in {score}", score=measure)
        if score.higher_is_better
        else tr("Rise in {score}", score=measure)
    )

    def text(harm: float) -> str:
        size = score_text(score, abs(harm), brief=True)
        if score.sees_probabilities:  # Their changes are small, and should line up.
            size = f"{abs(harm):.4f}"
        if harm < 0:
            return f"−{size}"
        return f"+{size}" if harm > 0 and not score.higher_is_better else size

    bars = []
    for feature in importance.ranking.tolist():
        harms, name = importance.harms[feature], run.dataset.schema[feature].name
        mean, low, high = float(harms.mean()), float(harms.min()), float(harms.max())
        change = tr(
            "{change}: {mean}, from {low} to {high}",
            change=harm_name,
            mean=text(mean),
            low=text(low),
            high=text(high),
        )
        bars.append(Bar(name, mean, low, high, text(mean), f"{name}\n{change}"))
    meaning = trn(
        "{change} from {baseline} when the column is shuffled: mean and range of {count} shuffle.",
        "{change} from {baseline} when the column is shuffled: mean and range of {count} shuffles.",
        importance.harms.shape[1],
        change=harm_name,
        baseline=score_text(score, importance.baseline),
    )
    return bars, joined(meaning, *importance.notes)


def _by_impurity(run: Run, importance: Importance) -> tuple[list[Bar], str]:
    bars = []
    for feature in np.argsort(-importance.impurity, kind="stable").tolist():
        name = run.dataset.schema[feature].name
        share = importance.impurity[feature]
        spread = np.nan_to_num(importance.impurity_spread[feature])
        tip = f"{name}\n{share:.1%} ± {spread:.1%}"
        bars.append(Bar(name, share, max(share - spread, 0), share + spread, f"{share:.1%}", tip))
    meaning = tr(
        "Share of the impurity removed on training rows, ± its deviation over trees. "
        "It favours columns with many values."
    )
    return bars, joined(meaning, *importance.notes) if importance.permutation is None else meaning


class _Bars(Tiles):
    def __init__(self) -> None:
        super().__init__(tr("Columns by importance"), _ROW)
        self.bars: list[Bar] = []
        self._span, self.widest_name = (0.0, 1.0), 0

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars, longest = bars, sorted((bar.name for bar in bars), key=len)[-20:]
        self.widest_name = max((text_width(name, theme.font(12)) for name in longest), default=0)
        low, high = min([0, *(bar.low for bar in bars)]), max([0, *(bar.high for bar in bars)])
        self._span = low, high if high > low else low + 1

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        if place == self.current:
            draw_box(painter, box.adjusted(0, 1, 0, -1), theme.ACCENT_WASH, radius=5)
        self.draw_bar(painter, box, self.bars[place], min(box.width() * 0.55, self.widest_name + 14))

    def draw_bar(self, painter: QPainter, box: QRectF, bar: Bar, name_width: float) -> None:
        middle = box.center().y()
        draw_text(painter, QRectF(5, box.top(), name_width - 9, box.height()), bar.name, theme.font(12))
        draw_text(
            painter, box.adjusted(box.width() - 66, 0, -4, 0), bar.text, theme.font(11), theme.MUTED, RIGHT
        )
        zero, value, low, high = np.interp(
            [0, bar.value, bar.low, bar.high], self._span, (name_width, box.right() - 68)
        ).tolist()
        painter.fillRect(QRectF(zero - 0.5, box.top(), 1, box.height()), theme.LINE)
        painter.fillRect(QRectF(zero, middle - 5, value - zero, 10).normalized(), theme.ACCENT_BAR)
        painter.setPen(QPen(theme.INK, 1))
        painter.drawLine(QPointF(low, middle), QPointF(high, middle))

    def tip_at(self, point: QPoint) -> str:
        return "" if (place := self.place_at(QPointF(point))) is None else self.bars[place].tip
