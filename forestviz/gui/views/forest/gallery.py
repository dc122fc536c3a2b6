"""Every tree as a small graph."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from forestviz.analysis.ensemble import Gallery, gallery_of, thumbnail
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.scores import ERROR_RATE, Score
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, tint
from forestviz.gui.parts.pane_job import PaneJob, settled_run
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton, flat_button
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import RIGHT, caption, draw_text, elide, text_width
from forestviz.gui.widgets.tiles import Tiles
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.metrics import role_score
from forestviz.text.descriptions.models import tree_name
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, tr_as, translatable, trn
from forestviz.text.messages.roles import rows_of_role
from forestviz.workers import Cancel

_ORDERS = {
    "number": translatable("In order"),
    "error": translatable("By score"),
    "size": translatable("By size"),
    "disagreement": translatable("By disagreement"),
}
_LEVELS, _MOST_NODES = 6, 64


class GalleryView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr_as("not their number", "Trees"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.tiles = _Graphs()
        self.order = MenuButton(tr("How to sort the trees"))
        self.caption = caption()
        self.typical = flat_button(
            tr("Most typical"), tr("Select the tree that agrees best with the ensemble")
        )
        self.job = PaneJob(self._store, self, settled_run, _gallery_in_steps, self._take)
        self.arrange((None, self.job, self.typical, self.order), self.tiles, self.caption)
        self.order.chosen.connect(controller.view.order_gallery)
        self.typical.clicked.connect(self._select_typical)
        self.tiles.chosen.connect(
            lambda place: controller.selection.select_tree(int(self.tiles.order[place]))
        )
        self.tiles.opened.connect(lambda: controller.view.show_page("model"))
        self._store.follow(self, self._refresh)

    def figure_title(self, target: str) -> FigureTitle:
        n_shown, count = len(self.tiles.places_in_figure()), len(self.tiles.order)
        details = tr(
            "{n_shown:,} of {count:,} · {order}", n_shown=n_shown, count=count, order=self.order.caption
        )
        return FigureTitle(tr("The trees that predict {target}", target=target), details)

    def key(self) -> Palette | None:
        run = self._store.state.shown.run
        return None if run is None or run.model.is_additive else Palette.of(run.dataset)

    def _select_typical(self) -> None:
        if self.tiles.shown is not None and (typical := self.tiles.shown[1].typical) is not None:
            self._controller.selection.select_tree(typical)

    def _take(self, result: "_Progress | None") -> None:
        self.tiles.shown = None if result is None else (result.run, result.gallery)
        self._refresh()

    def _refresh(self) -> None:
        state, tiles = self._store.state, self.tiles
        marks = state.view.marked_trees
        if not self._watch(
            "all", tiles.shown, state.view.gallery_order, state.tree_index, state.scoring, marks
        ):
            return
        self.typical.setVisible(tiles.shown is not None and tiles.shown[1].typical is not None)
        if tiles.shown is None:
            tiles.show_count(0)
            return
        run, gallery = tiles.shown
        score = tiles.score = state.score_for(run)
        keys = {"number": np.arange(len(gallery.n_nodes)), "size": gallery.n_nodes}
        if gallery.typical is not None:
            keys |= {"error": score.as_loss(score.of(gallery.scores)), "disagreement": gallery.disagreements}
        order = state.view.gallery_order if state.view.gallery_order in keys else "number"
        self.order.show_options({name: tr(text) for name, text in _ORDERS.items() if name in keys}, order)
        tiles.is_marked = np.isin(keys["number"], marks)
        tiles.order = np.lexsort((keys[order], ~tiles.is_marked))
        if self._watch("marks", marks) and marks:
            tiles.scrollToTop()
        tiles.measure = order if order != "number" else "error" if "error" in keys else "size"
        tiles.show_count(
            len(tiles.order), next(iter(np.flatnonzero(tiles.order == state.tree_index).tolist()), -1)
        )
        if self._watch("order", order) and order != "number":
            tiles.scrollToTop()
        marked = _marks_note(int(tiles.is_marked.sum()))
        self.caption.set_text(joined(_caption(run, gallery, tiles.measure, score), marked, *gallery.notes))


def _marks_note(count: int) -> str:
    if not count:
        return ""
    return trn(
        "The {count} tree that you selected in the map is listed first.",
        "The {count} trees that you selected in the map are listed first.",
        count,
    )


def _caption(run: Run, gallery: Gallery, measure: str, score: Score) -> str:
    if measure == "size":
        return trn(
            "Each picture shows the top {count} level of a tree, and its number of nodes.",
            "Each picture shows the top {count} levels of a tree, and its number of nodes.",
            _LEVELS,
        )
    name = _measure_name(run, gallery, measure, score)
    return trn(
        "Each picture shows the top {count} level of a tree, and its {measure}.",
        "Each picture shows the top {count} levels of a tree, and its {measure}.",
        _LEVELS,
        measure=name,
    )


def _measure_name(run: Run, gallery: Gallery, measure: str, score: Score) -> str:
    """Of a tree's score, or of its disagreement."""
    if measure == "error":
        return role_score(gallery.role, score)
    rows = rows_of_role(gallery.role)
    if run.model.classes:
        return tr("share of votes against the ensemble on {rows}", rows=rows)
    return tr("root mean squared difference from the ensemble on {rows}", rows=rows)


class _Progress(NamedTuple):
    run: Run
    gallery: Gallery
    progress: float


def _gallery_in_steps(run: Run, cancel: Cancel) -> Iterator[_Progress]:
    return (_Progress(run, gallery, gallery.progress) for gallery in gallery_of(run, cancel))


class _Graphs(Tiles):
    def __init__(self) -> None:
        super().__init__(tr("Trees. Enter opens one."), 82, 98)
        self.shown: tuple[Run, Gallery] | None = None
        self.order: Array = np.empty(0, np.intp)
        self.measure = "size"
        self.is_marked: Array = np.empty(0, np.bool_)
        self.score: Score = ERROR_RATE
        self._thumbnail = lru_cache(300)(lambda tree: thumbnail(tree, _LEVELS, _MOST_NODES))

    def _figures(self, run: Run, gallery: Gallery, index: int, brief: bool) -> dict[str, str]:
        figures = {"size": f"{gallery.n_nodes[index]:,}"}
        if gallery.typical is not None:
            figures["error"] = score_text(self.score, self.score.of(gallery.scores[index]), brief)
            gap = gallery.disagreements[index]
            figures["disagreement"] = score_text(plain_score(bool(run.model.classes)), gap, brief)
        return figures

    def places_in_figure(self) -> range:
        """As many whole lines of trees as fit, with the selected one among them."""
        tile = self.tile_size()
        per_figure = (self.width() // tile.width()) * max(self.height() // tile.height(), 1)
        first = max(self.current, 0) // per_figure * per_figure
        return range(first, min(first + per_figure, 0 if self.shown is None else len(self.order)))

    def draw(self, painter: QPainter) -> None:
        """For a figure."""
        tile = self.tile_size()
        for at, place in enumerate(self.places_in_figure()):
            down, across = divmod(at, self.width() // tile.width())
            self.draw_item(painter, QRectF(QPointF(across * tile.width(), down * tile.height()), tile), place)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        assert self.shown is not None
        (run, gallery), index = self.shown, int(self.order[place])
        card, is_current = box.adjusted(2.5, 2.5, -2.5, -2.5), place == self.current
        is_marked = self.is_marked[index]
        edge = theme.ACCENT if is_current or is_marked else theme.LINE
        draw_box(painter, card, theme.ACCENT_WASH if is_marked else theme.PAPER, edge, 2 if is_current else 1)
        under = QRectF(card.left() + 6, card.bottom() - 17, card.width() - 12, 15)
        number, bold = str(index // run.model.trees_per_round + 1), theme.font(10, bold=True)
        if (n_classes := run.model.trees_per_round) > 1:
            number = elide(f"{number} · {run.model.classes[index % n_classes]}", bold, under.width() - 24)
        draw_text(painter, under, number, bold, theme.ACCENT if is_current else theme.INK)
        draw_text(
            painter,
            under,
            self._figures(run, gallery, index, brief=True).get(self.measure, ""),
            theme.font(10),
            theme.MUTED,
            RIGHT,
        )
        if index == gallery.typical:
            draw_text(
                painter,
                under.adjusted(text_width(number, bold) + 3, 0, 0, 0),
                tr("typical"),
                bold,
                theme.ACCENT,
            )
        self._draw_graph(painter, card.adjusted(9, 8, -9, -21), run, index)

    def _draw_graph(self, painter: QPainter, box: QRectF, run: Run, index: int) -> None:
        graph, is_sum = self._thumbnail(run.model.trees[index]), run.model.is_additive
        palette = Palette.around_zero(graph.answers) if is_sum else Palette.of(run.dataset)
        xs = (box.left() + graph.xs * box.width()).tolist()
        ys = (box.top() + graph.depths * box.height() / max(graph.depths[-1], 2)).tolist()
        shades = palette.shades(run.model.as_answers(graph.answers)).tolist()
        for at, parent in list(enumerate(graph.parents.tolist()))[1:]:
            width = 0.8 + 4.5 * float(graph.shares[at])
            painter.setPen(QPen(tint(palette.shade(shades[at]), 0.8), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QPointF(xs[parent], ys[parent]), QPointF(xs[at], ys[at]))
        painter.setPen(Qt.PenStyle.NoPen)
        for at in np.flatnonzero(graph.is_leaf).tolist():
            painter.setBrush(palette.shade(shades[at]))
            radius = 1.3 + 2.6 * float(graph.shares[at]) ** 0.5
            painter.drawEllipse(QPointF(xs[at], ys[at]), radius, radius)

    def tip_at(self, point: QPoint) -> str:
        if self.shown is None or (place := self.place_at(QPointF(point))) is None:
            return ""
        (run, gallery), index = self.shown, int(self.order[place])
        tree = run.model.trees[index]
        lines = [
            tree_name(run.model, index),
            trn(
                "{count} node, depth {depth:,}",
                "{count} nodes, depth {depth:,}",
                tree.n_nodes,
                depth=tree.depth,
            ),
        ]
        if not tree.is_leaf(0):
            lines.append(tr("Starts with {column}", column=tree.split(0).column.name))
        for measure, value in self._figures(run, gallery, index, brief=False).items():
            if measure != "size":
                name = _measure_name(run, gallery, measure, self.score)
                lines.append(tr("{value} {measure}", value=value, measure=name))
        return "\n".join([*lines, tr("Double-click to open it")])
