"""The groups of rows on which the model does worst, or its loss by the values of one column."""

from itertools import islice

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen

from forestviz.analysis.evaluation.unseen_rows import unseen_rows_need_refits
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.weak_spots.spots import Spot, Spots, breakdown, leading_breakdown, weak_spots
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, PaneJob, fits_slowly, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.figure import Figure, line_height
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import (
    RIGHT,
    PaintedWidget,
    Paragraph,
    caption,
    draw_text,
    text_width,
    wrapped,
)
from forestviz.gui.widgets.tiles import Tiles
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.rules import share_text
from forestviz.text.descriptions.weak_spots import (
    MOST_CATEGORIES_IN_FULL,
    has_few_rows,
    loss_score,
    spot_tip,
    spots_caption,
)
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.messages.rules import and_word, meeting_a_rule, rule_text, term_texts
from forestviz.text.phrases import quoted_in_full
from forestviz.workers import Cancel

_LINE, _HEADINGS = 36, 16
_EDGE, _SHARE, _BAR, _LOSS = 5, 38, 78, 54  # Widths.
_LEAST_FIGURE_WIDTH = 380
_MOST_CATEGORIES, _MOST_CHOICES = 2, 200


def _cells(box: QRectF) -> tuple[QRectF, QRectF, QRectF, QRectF]:
    """Of the conditions, the share, the bar and the loss. In a narrow pane the bar gives way."""
    bar_width = min(_BAR, box.width() * 0.16)
    loss = QRectF(box.right() - _EDGE - _LOSS, box.top(), _LOSS, box.height())
    bar = QRectF(loss.left() - bar_width, box.top(), bar_width, box.height())
    share = QRectF(bar.left() - 12 - _SHARE, box.top(), _SHARE, box.height())
    return QRectF(_EDGE, box.top(), share.left() - _EDGE, box.height()), share, bar, loss


class SpotList(Tiles):
    def __init__(self) -> None:
        super().__init__(tr("Weak spots"), _LINE)
        self.found: Spots | None = None

    def show_spots(self, found: Spots | None) -> None:
        self.found = found
        tips = [] if found is None else [spot_tip(found, spot) for spot in found.spots]
        self.setAccessibleDescription("\n".join(tips))
        self.show_count(len(tips))

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        if place == self.current:
            draw_box(painter, box.adjusted(0, 1, 0, 0), theme.ACCENT_WASH, radius=5)
        self.draw_line(painter, box, place)

    def draw_line(self, painter: QPainter, box: QRectF, place: int) -> None:
        assert self.found is not None
        found, spot = self.found, self.found.spots[place]
        terms, share, bar, loss = _cells(box)
        painter.fillRect(QRectF(_EDGE, box.top(), box.width() - 2 * _EDGE, 1), theme.LINE)
        _draw_terms(painter, terms, spot)
        draw_text(painter, share, share_text(spot.share), theme.font(11), theme.MUTED, RIGHT)

        is_unsure = has_few_rows(spot)
        scale = bar.width() / (np.nanmax([found.loss, *(each.loss for each in found.spots)]) or 1)
        if spot.loss > 0:
            filled = QRectF(bar.left(), bar.center().y() - 4, max(spot.loss * scale, 3), 8)
            draw_box(painter, filled, theme.LINE if is_unsure else theme.ACCENT_BAR, radius=4)
        overall = bar.left() + found.loss * scale
        painter.setPen(QPen(theme.MUTED, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(overall, box.top()), QPointF(overall, box.bottom()))
        text = score_text(loss_score(found.measured), spot.loss, brief=True)
        draw_text(
            painter, loss, text, theme.font(12, bold=True), theme.MUTED if is_unsure else theme.INK, RIGHT
        )

    def most_wrapped(self, count: int, width: float) -> int:
        """The most lines of text that one of the first spots takes."""
        room = _cells(QRectF(0, 0, width, 0))[0].width()
        spots = () if self.found is None else self.found.spots[:count]
        return max((len(_term_lines(spot, room)) for spot in spots), default=1)

    def draw_headings(self, painter: QPainter, width: float) -> None:
        if (found := self.found) is None or not found.spots:
            return
        terms, share, bar, loss = _cells(QRectF(0, 0, width, _HEADINGS))
        score = loss_score(found.measured)
        overall = tr("Dashed line: {value} on all rows", value=score_text(score, found.loss))
        draw_text(painter, terms, overall, theme.font(11), theme.MUTED)
        draw_text(painter, share, tr("Rows"), theme.font(11), theme.MUTED, RIGHT)
        draw_text(painter, bar.united(loss), score.name, theme.font(11), theme.MUTED, RIGHT)

    def tip_at(self, point: QPoint) -> str:
        place = self.place_at(QPointF(point))
        return "" if place is None or self.found is None else spot_tip(self.found, self.found.spots[place])


def _term_lines(spot: Spot, width: float) -> list[str]:
    """Two conditions share a line if they fit. A figure lists more categories, and wraps them."""
    if theme.is_for_figure():
        return wrapped(rule_text(spot.terms, MOST_CATEGORIES_IN_FULL), theme.font(12), width)
    first, *others = term_texts(spot.terms, _MOST_CATEGORIES)
    lines = [first, *(f"{and_word()} {each}" for each in others)]
    return [" ".join(lines)] if text_width(" ".join(lines), theme.font(12)) <= width else lines


def _draw_terms(painter: QPainter, box: QRectF, spot: Spot) -> None:
    lines = _term_lines(spot, box.width())
    top = box.center().y() - 7.5 * len(lines)
    for place, line in enumerate(lines):
        draw_text(painter, QRectF(box.left(), top + 15 * place, box.width(), 15), line, theme.font(12))


class _Headings(PaintedWidget):
    def __init__(self, spots: SpotList) -> None:
        super().__init__()
        self._spots = spots
        self.setFixedHeight(_HEADINGS)

    def draw(self, painter: QPainter) -> None:
        self._spots.draw_headings(painter, self._spots.tile_size().width())


class WeakSpotsView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Weak spots"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.list = SpotList()
        self.headings = _Headings(self.list)
        self.message = Paragraph(muted=True)
        self._found: Spots | None = None
        self._leading: Spots | None = None  # It is shown while the search has nothing to show.
        self._fault = ""
        self.caption = caption()
        self.column = MenuButton(tr("Show the result for each value of one column"), 150)
        self.column.setObjectName("link")
        self.job = PaneJob(self._store, self, _inputs, _find, self._take, _waits)
        self.job.run.setText(tr("Search"))
        self._leading_job = PaneJob(self._store, self, _leading_inputs, leading_breakdown, self._take_leading)
        parts = self.message, self.headings, self.list, row(self.caption)
        self.arrange((self.column, None, self.job, self._leading_job), *parts)
        self.column.chosen.connect(controller.view.break_down_by)
        self.list.chosen.connect(self._select)
        self.job.failed.connect(self._fail)
        self._store.follow(self, self._refresh)

    def figure(self) -> Figure:
        """However far the list is scrolled."""
        count, width = min(self.count_lines(), self.most_lines), max(self.width(), _LEAST_FIGURE_WIDTH)
        top, below = _HEADINGS + 2, 8 + max(self.caption.heightForWidth(width - _EDGE), 0)
        least = 15 * self.list.most_wrapped(count, width) + 6
        line = line_height(count, self.height() - top - below, least)
        bottom = top + line * max(count, 1)

        def draw(painter: QPainter) -> None:
            self.list.draw_headings(painter, width)
            for place in range(count):
                self.list.draw_line(painter, QRectF(0, top + line * place, width, line), place)
            if not count:
                draw_text(painter, QRectF(_EDGE, 0, width, bottom), self.message.text(), theme.font(12))
            self.caption.draw_in(painter, QRectF(_EDGE, bottom + 8, width - _EDGE, below))

        return Figure(QSize(width, bottom + below), draw, reads_widgets=True)

    def figure_title(self, target: str) -> FigureTitle:
        if (name := _chosen_column(self._store.state)) is None:
            return FigureTitle(tr("Where the prediction of {target} is worst", target=target))
        return FigureTitle(
            tr("Mistakes in predicting {target}, by {column}", target=target, column=quoted_in_full(name))
        )

    def count_lines(self) -> int:
        return 0 if self.list.found is None else len(self.list.found.spots)

    def has_picture(self) -> bool:
        return self.list.found is not None

    def _take(self, found: Spots | None) -> None:
        self._found, self._fault = found, ""
        self._show()

    def _take_leading(self, leading: Spots | None) -> None:
        self._leading = leading
        self._show()

    def _fail(self, fault: str) -> None:
        self._fault = fault
        self._show()

    def _show(self) -> None:
        shown, message = self._found, ""
        if shown is None and self.job.is_offered:
            message = tr("Press Search to find where the model does worst. That trains five more models.")
        elif shown is not None and not shown.spots:
            message = tr("No group of rows does clearly worse than the others.")
        leading = self._leading if _chosen_column(self._store.state) is None else None
        if message and leading is not None and leading.loss > 0:
            shown, message = leading, joined(message, tr("Here is the error by one important column."))
        elif message and leading is not None:
            message = tr(
                "The model makes no mistake on the {rows}.", rows=rows_of_role(leading.measured.role)
            )
        self.message.set_text(self._fault or message)
        self.list.show_spots(shown)
        self.headings.update()
        self.caption.set_text("" if shown is None else spots_caption(shown))
        self._refresh()

    def _refresh(self) -> None:
        state, found = self._store.state, self.list.found
        name = _chosen_column(state)
        if (run := state.shown.run) is not None and self._watch("columns", run.dataset.source, name):
            names = [*islice(run.dataset.source.traits, _MOST_CHOICES), *filter(None, [name])]
            options = {None: tr("Search all columns")} | {each: each for each in names}
            self.column.show_options(
                options, name, tr("By column") if name is None else tr("By {name}", name=name)
            )
        if found is not None and self._watch("chosen", found, selected := state.request.selected_rows):
            places = [
                place
                for place, spot in enumerate(found.spots)
                if selected is not None and np.array_equal(_table_rows(found, spot), selected.rows)
            ]
            self.list.show_count(len(found.spots), next(iter(places), -1))

    def _select(self, place: int) -> None:
        found = self.list.found
        if found is not None and found.measured.dataset is self._store.state.results.dataset:
            spot = found.spots[place]
            name = meeting_a_rule(tuple(term.column for term in spot.terms))
            self._controller.selection.select_rows(RowSet(_table_rows(found, spot), name))


def _table_rows(found: Spots, spot: Spot) -> np.ndarray:
    return np.sort(found.measured.dataset.table_rows[spot.rows])


def _chosen_column(state: State) -> str | None:
    run, name = state.shown.run, state.view.broken_down_by
    return name if run is not None and name in run.dataset.source.traits else None


def _inputs(state: State) -> Inputs | None:
    return None if (run := settled_run(state)) is None else (*run, _chosen_column(state))


def _leading_inputs(state: State) -> Inputs | None:
    """A figure shows only what was searched for."""
    return None if theme.is_for_figure() or _chosen_column(state) is not None else settled_run(state)


def _waits(state: State) -> bool:
    run = state.shown.run
    return (
        _chosen_column(state) is None
        and fits_slowly(state)
        and run is not None
        and unseen_rows_need_refits(run)
    )


def _find(run: Run, column: str | None, cancel: Cancel) -> Spots:
    return weak_spots(run, cancel) if column is None else breakdown(run, column, cancel)
