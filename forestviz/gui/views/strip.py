"""Every tree in a row: its number, its own surface and its error."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar, QSizePolicy, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.surface.reading import hidden_class
from forestviz.analysis.surface.scenes import Scene, predict_scene
from forestviz.analysis.units import at_equal_scales
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import to_image
from forestviz.gui.look.palettes import surface_palette, surface_pixels
from forestviz.gui.parts.tree_scores import tree_scores
from forestviz.gui.store import Store
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, Line, PaintedWidget, draw_text, text_width
from forestviz.model.tree import Tree
from forestviz.text.descriptions.models import tree_name
from forestviz.text.language import tr, tr_as
from forestviz.workers import Cancel

STEP, _WIDTH, _HEIGHT = 79, 72, 36


class Strip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self._runner = controller.store.new_runner("detail")
        self.scrollbar = QScrollBar(Qt.Orientation.Horizontal)
        self.scrollbar.setSingleStep(STEP)
        self.tiles = _Tiles(self._store, self.scrollbar)
        self.caption = Line(size=11, colour=theme.MUTED, align=RIGHT)
        bottom = row(self.scrollbar, self.caption, spacing=14)
        bottom.setStretch(0, 1)
        self.setLayout(column(self.tiles, bottom, spacing=0, margins=(0, 2, 4, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.tiles.chosen.connect(controller.selection.select_tree)
        self.tiles.resized.connect(self._refresh)
        self.scrollbar.valueChanged.connect(self._refresh)
        self._store.follow(self, self._refresh)

    def _refresh(self) -> None:
        state, bar, tiles = self._store.state, self.scrollbar, self.tiles
        if (run := state.results.full_run) is None:
            return
        bar.setPageStep(tiles.width())
        bar.setMaximum(max(0, len(run.model.trees) * STEP - tiles.width()))
        if self._watch("selected", state.tree_index):
            left = state.tree_index * STEP
            if not bar.value() <= left <= bar.value() + tiles.width() - STEP:
                bar.setValue(left - (tiles.width() - STEP) // 2)
        self.caption.set_text(tr("Under each tree: {score}", score=tree_scores(state, run)[2]))
        self.caption.setVisible(_shows_scores(state))
        selection = state.view.selection
        scene = Scene.of(
            run, state.view.surface, selection.followed(run.dataset), selection.what_if, state.layout.brush_on
        )
        if self._watch("scene", scene):
            tiles.fresh.clear()
        in_view = {index: run.model.trees[index] for index in tiles.in_view(run)}
        if self._watch("wanted", scene, *in_view.values()):
            tiles.pictures = {index: image for index, image in tiles.pictures.items() if index in in_view}
            tiles.fresh &= {in_view[index] for index in tiles.pictures}
            wanted = [index for index, tree in in_view.items() if tree not in tiles.fresh]
            self._runner.submit(partial(_thumbnails, run, scene, wanted), self._take)
        if self._watch("marks", state.view.marked_trees):
            tiles.marked = frozenset(state.view.marked_trees)
            tiles.update()
        if self._watch(
            "drawn",
            state.shown.run,
            state.tree_index,
            state.scoring,
            state.shown_measure,
            bar.value(),
            _shows_scores(state),
        ):
            tiles.update()

    def _take(self, thumbnail: tuple[int, Tree, QImage]) -> None:
        index, tree, self.tiles.pictures[index] = thumbnail
        self.tiles.fresh.add(tree)
        self.tiles.update()


def _shows_scores(state: State) -> bool:
    """In a lesson, only beside the curve that explains them."""
    return not state.layout.is_plain or "error" in state.layout.panes


def _thumbnails(
    run: Run, scene: Scene, indices: list[int], cancel: Cancel
) -> Iterator[tuple[int, Tree, QImage]]:
    ranges = scene.usual_ranges()
    if scene.has_like_units:
        ranges = at_equal_scales(ranges, _WIDTH, _HEIGHT)
    shaded_class = hidden_class(run, scene, cancel) if indices and not run.model.is_additive else None
    for index in indices:
        surface_grid = predict_scene(run, scene, "tree", index, ranges, (2 * _WIDTH, 2 * _HEIGHT), cancel)
        palette = surface_palette(run, surface_grid, shaded_class)
        yield index, run.model.trees[index], to_image(surface_pixels(surface_grid, palette, 0.58))


class _Tiles(PaintedWidget):
    chosen = Signal(int)
    resized = Signal()

    def __init__(self, store: Store, scrollbar: QScrollBar) -> None:
        super().__init__()
        self._store = store
        self._scrollbar = scrollbar
        self.pictures: dict[int, QImage] = {}  # An old one stays until its successor is painted.
        self.fresh: set[Tree] = set()
        self.marked = frozenset[int]()
        self.setFixedHeight(_HEIGHT + 19)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr_as("not their number", "Trees"))

    def in_view(self, run: Run) -> range:
        first = self._scrollbar.value() // STEP
        return range(first, min(first + self.width() // STEP + 2, len(run.model.trees)))

    def box(self, index: int) -> QRectF:
        return QRectF(index * STEP - self._scrollbar.value() + 2, 2, _WIDTH, _HEIGHT)

    def draw(self, painter: QPainter) -> None:
        state = self._store.state
        if (run := state.results.full_run) is None:
            return
        values, score, _ = tree_scores(state, run)
        model, bold, small = run.model, theme.font(10, bold=True), theme.font(10)
        for index in self.in_view(run):
            box, outline = self.box(index), QPainterPath()
            outline.addRoundedRect(box, 3, 3)
            painter.setOpacity(
                1 if state.shown.run is None or index < len(state.shown.run.model.trees) else 0.22
            )
            if index in self.marked:
                draw_box(painter, box.adjusted(-2, -2, 2, 17), theme.ACCENT_TINT, radius=4)
            if index in self.pictures:
                painter.drawImage(box, self.pictures[index])
            is_selected = index == state.tree_index
            painter.strokePath(outline, QPen(theme.ACCENT, 2.5) if is_selected else QPen(theme.LINE, 1.5))
            under = QRectF(box.left(), box.bottom() + 3, _WIDTH, 14)
            number = str(index // model.trees_per_round + 1)
            title = number if _shows_scores(state) else tree_name(model, index)
            title = title if text_width(title, bold) <= _WIDTH else number
            draw_text(painter, under, title, bold, theme.ACCENT if is_selected else theme.INK)
            if _shows_scores(state):
                under.setLeft(under.left() + text_width(number, bold) + 5)
                draw_text(painter, under, score_text(score, values[index], brief=True), small, theme.MUTED)
            if model.is_additive and model.trees_per_round > 1:
                name = model.classes[model.class_of(index)]
                label = QRectF(
                    box.left() + 2,
                    box.top() + 2,
                    min(text_width(name, small) + 6, _WIDTH - 4),
                    small.pixelSize() + 3,
                )
                painter.fillRect(label, theme.PAPER)
                draw_text(painter, label.adjusted(3, 0, -2, 0), name, small)

    def _index_at(self, x: float) -> int:
        return int(x + self._scrollbar.value()) // STEP

    def tip_at(self, point: QPoint) -> str:
        state, index = self._store.state, self._index_at(point.x())
        if state.results.full_run is None or index >= len(state.results.full_run.model.trees):
            return ""
        values, score, meaning = tree_scores(state, state.results.full_run)
        name = tree_name(state.results.full_run.model, index)
        axes = list(filter(None, Scene.of(state.results.full_run, state.view.surface, None).axes))
        if len(axes) == 2:
            title = tr("{tree}, over {x} and {y}", tree=name, x=axes[0], y=axes[1])
        else:
            title = tr("{tree}, over {column}", tree=name, column=axes[0]) if axes else name
        figure = tr("{value} {score}", value=score_text(score, values[index]), score=meaning)
        return f"{title}\n{figure}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self._index_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
        else:
            self.chosen.emit(self._store.state.tree_index + step)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scrollbar.setValue(self._scrollbar.value() - (event.angleDelta().x() or event.angleDelta().y()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()
