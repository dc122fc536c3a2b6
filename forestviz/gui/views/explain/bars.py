"""The columns' importance by permutation or by impurity, as bars."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from forestviz.analysis.ensemble import Importance
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.look import theme
from forestviz.gui.views.explain.lines import Lines
from forestviz.text.descriptions.metrics import role_score
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn


class Bar(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    text: str
    tip: str


def by_permutation(run: Run, importance: Importance) -> tuple[list[Bar], str]:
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
        "{change} from {baseline} when the column is shuffled. The bars show the mean and the range of "
        "{count} shuffle.",
        "{change} from {baseline} when the column is shuffled. The bars show the mean and the range of "
        "{count} shuffles.",
        importance.harms.shape[1],
        change=harm_name,
        baseline=score_text(score, importance.baseline),
    )
    return bars, joined(meaning, *importance.notes)


def by_impurity(run: Run, importance: Importance) -> tuple[list[Bar], str]:
    bars = []
    for feature in np.argsort(-importance.impurity, kind="stable").tolist():
        name = run.dataset.schema[feature].name
        share = importance.impurity[feature]
        spread = np.nan_to_num(importance.impurity_spread[feature])
        tip = f"{name}\n{share:.1%} ± {spread:.1%}"
        bars.append(Bar(name, share, max(share - spread, 0), share + spread, f"{share:.1%}", tip))
    meaning = tr(
        "Each column's share of the impurity that the splits removed, ± its standard deviation over the "
        "trees. This measure favours columns with many values."
    )
    return bars, joined(meaning, *importance.notes) if importance.permutation is None else meaning


class Bars(Lines):
    def __init__(self) -> None:
        super().__init__(tr("Columns by importance"), 24)
        self.bars: list[Bar] = []
        self._span = 0.0, 1.0

    def show_bars(self, bars: list[Bar]) -> None:
        self.bars = bars
        low, high = min([0, *(bar.low for bar in bars)]), max([0, *(bar.high for bar in bars)])
        self._span = low, high if high > low else low + 1
        self.show_lines([bar.name for bar in bars], [bar.text for bar in bars])

    def draw_picture(self, painter: QPainter, box: QRectF, place: int, in_figure: bool) -> None:
        bar, middle = self.bars[place], box.center().y()
        zero, value, low, high = np.interp(
            [0, bar.value, bar.low, bar.high], self._span, (box.left(), box.right())
        ).tolist()
        painter.fillRect(QRectF(zero - 0.5, box.top(), 1, box.height()), theme.LINE)
        painter.fillRect(QRectF(zero, middle - 5, value - zero, 10).normalized(), theme.ACCENT_BAR)
        painter.setPen(QPen(theme.INK, 1))
        painter.drawLine(QPointF(low, middle), QPointF(high, middle))

    def tip_at(self, point: QPoint) -> str:
        return "" if (place := self.place_at(QPointF(point))) is None else self.bars[place].tip
