"""The pairs of columns that act together, the strongest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QPointF, QRectF
from PySide6.QtGui import QPainter

from forestviz.analysis.explain.drivers import drivers_of, explained_rows
from forestviz.analysis.explain.interactions import Pairs, pairs_of
from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import PaneJob
from forestviz.gui.views.explain.lines import Lines
from forestviz.gui.views.explain.row_dots import run_and_class
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import RIGHT, caption, draw_text, elide, text_width
from forestviz.text.descriptions.drivers import amount_text, pairs_caption, unit_scale
from forestviz.text.language import tr
from forestviz.workers import Cancel

_MOST_PAIRS = 20


@dataclass(frozen=True, eq=False)
class _Found:
    run: Run
    label: int | None
    role: str
    pairs: Pairs
    progress: float


class Pair(NamedTuple):
    first: str
    second: str
    share: float  # Of the strongest pair's strength.


class InteractionsView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Interactions"))
        self._controller = controller
        self.result: _Found | None = None
        self.lines = _PairLines()
        self.caption = caption()
        self.job = PaneJob(controller.store, self, run_and_class, _find, self._take)
        self.arrange((None, self.job), self.lines, self.caption)
        self.lines.chosen.connect(self._move_to)
        self.lines.clicked.connect(self._open_clicked)
        self.lines.opened.connect(self._open)

    def figure(self) -> Figure:
        return self.lines.figure(self.caption, self.size(), range(self.count_lines())[: self.most_lines])

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("Pairs of columns that act together on {target}", target=target))

    def count_lines(self) -> int:
        return len(self.lines.pairs)

    def has_picture(self) -> bool:
        return bool(self.lines.pairs)

    def _take(self, found: _Found | None) -> None:
        self.result = found
        if found is None:
            self.lines.show_pairs([], [])
            self.caption.set_text("")
            return
        pairs, names = found.pairs, found.run.dataset.schema.names
        scale = 1 if pairs.on_raw_scores else unit_scale(found.label)
        strengths = (pairs.strengths[:_MOST_PAIRS] * scale).tolist()
        self.lines.show_pairs(
            [
                Pair(names[first], names[second], strength / strengths[0])
                for first, second, strength in zip(pairs.firsts, pairs.seconds, strengths, strict=False)
            ],
            [amount_text(strength, strengths[0]) for strength in strengths],
        )
        self.caption.set_text(
            pairs_caption(found.run, found.label, found.role, pairs),
            tr("Click a pair to see its surface.") if strengths else "",
        )

    def _move_to(self, place: int) -> None:
        self.lines.show_count(len(self.lines.pairs), place)

    def _open_clicked(self, index: QModelIndex) -> None:
        self._open(index.row())

    def _open(self, place: int) -> None:
        pair = self.lines.pairs[place]
        self._controller.view.open_surface(pair.first, pair.second)


def _find(run: Run, label: int | None, cancel: Cancel) -> Iterator[_Found | None]:
    first = next(drivers_of(run, label, cancel))  # Long work must not delay the page's first picture.
    if first.progress < 1:  # The model is large, so an earlier one's pairs would stay for long.
        yield None
    role, rows = explained_rows(run.dataset)
    for pairs in pairs_of(run.model, run.dataset.values[rows], label, cancel, run.n_jobs):
        yield _Found(run, label, role, pairs, pairs.progress)


class _PairLines(Lines):
    """On screen a bar lies under its name, since two names need the whole width."""

    def __init__(self) -> None:
        super().__init__(tr("Pairs of columns by interaction"), 36)
        self.pairs: list[Pair] = []

    def show_pairs(self, pairs: list[Pair], texts: list[str]) -> None:
        self.pairs = pairs
        self.show_lines([f"{pair.first} × {pair.second}" for pair in pairs], texts)

    def draw_picture(self, painter: QPainter, box: QRectF, place: int, in_figure: bool) -> None:
        bar = QRectF(box.left(), box.center().y() - 3, max(box.width() * self.pairs[place].share, 2), 6)
        draw_box(painter, bar, theme.ACCENT_BAR, radius=3)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        if place == self.current:
            draw_box(painter, box.adjusted(0, 1, 0, -1), theme.ACCENT_WASH, radius=5)
        pair, font = self.pairs[place], theme.font(12)
        line = QRectF(5, box.top() + 3, self.picture_box(box).right() - 5, 18)
        room = line.width() - text_width(" × ", font)
        first = elide(pair.first, font, max(room / 2, room - text_width(pair.second, font)))
        draw_text(painter, line, f"{first} × {pair.second}", font)
        figures = QRectF(0, line.top(), box.width() - 4, line.height())
        draw_text(painter, figures, self.texts[place], theme.font(11), theme.MUTED, RIGHT)
        self.draw_picture(painter, line.translated(0, 14), place, False)

    def tip_at(self, point: QPoint) -> str:
        if (place := self.place_at(QPointF(point))) is None:
            return ""
        strength = tr("Mean absolute SHAP interaction: {amount}", amount=self.texts[place])
        meaning = tr("It is what the two columns add together, beyond what each adds alone.")
        return "\n".join([self.names[place], strength, meaning])
