"""All trees merged by their first splits. The first stands in the middle, between its two sides."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.ensemble.split_map import Branch, Side, SplitMap, split_map_of
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import PaneJob, settled_run
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.controls import MenuButton, flat_button
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import CENTRE, RIGHT, PaintedWidget, caption, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.split_map import branch_name, branch_tip, side_title, usual_split
from forestviz.text.language import tr, trn

_TITLES = 18  # Their height.
_LINE = 14  # The least height at which a branch can be named.
_MOST_PER_TREE = 120  # Pixels, so that the boxes of a single tree do not fill the pane.
_GAP = 3  # Between the sides, and between two first splits.


class MapView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Map"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: SplitMap | None = None
        self._enlarged: Array | None = None
        self.branches = _Branches()
        self.label = MenuButton(tr("The class whose trees are shown"), 130)
        self.whole = flat_button(tr("Show all"), tr("Go back to all the trees"))
        self.whole.setObjectName("link")
        self.caption = caption()
        self.job = PaneJob(self._store, self, settled_run, split_map_of, self._take)
        self.arrange((None, self.job, self.whole, self.label), self.branches, self.caption)
        self.label.chosen.connect(controller.view.choose_class)
        self.whole.clicked.connect(lambda: self._enlarge(None))
        self.branches.chosen.connect(self._mark)
        self.branches.opened.connect(self._enlarge)
        self._store.follow(self, self._refresh)

    def copy(self, controller: Controller) -> Pane:
        made = MapView(controller)
        made._take(self.result)
        made._enlarge(self._enlarged)
        return made

    def figure_title(self, target: str) -> FigureTitle:
        details = "" if self.label.isHidden() else self.label.caption
        return FigureTitle(tr("The first splits of the trees that predict {target}", target=target), details)

    def _mark(self, trees: Array | None) -> None:
        self._controller.view.mark_trees(() if trees is None else tuple(trees.tolist()))
        if trees is not None:
            self._controller.selection.select_tree(int(trees[0]))

    def _enlarge(self, trees: Array | None) -> None:
        is_all = trees is None or len(trees) == len(self.branches.trees)
        self._enlarged = None if is_all else trees
        self._show_trees()

    def _take(self, result: SplitMap | None) -> None:
        self.result = result
        self._refresh()

    def _refresh(self) -> None:
        view = self._store.state.view
        if self._watch("trees", self.result, view.label):
            self._enlarge(None)
        if self._watch("marks", view.marked_trees):
            self.branches.show_marks(view.marked_trees)

    def _show_trees(self) -> None:
        result = self.result
        self.whole.setVisible(self._enlarged is not None)
        self.label.setVisible(result is not None and result.run.model.trees_per_round > 1)
        if result is None:
            self.branches.show_trees(None, np.empty(0, np.intp))
            self.caption.set_text("")
            return
        model = result.run.model
        label = shown_class(result.run.dataset, self._store.state.view.label)
        if model.trees_per_round > 1:
            title = tr("Trees for {label}", label=model.classes[label])
            self.label.show_options({name: name for name in model.classes}, model.classes[label], title)
        trees = result.trees_for(label)
        self.branches.show_trees(result, trees if self._enlarged is None else self._enlarged)
        if len(model.trees) == 1:
            self.caption.set_text(
                tr(
                    "These are the first splits of the single tree. With a forest, this map shows how the "
                    "trees differ."
                )
            )
            return
        facts = trn(
            "{count} tree. Each box shows how many trees use a column, and which rows usually go left.",
            "{count} trees. Each box shows how many trees use a column, and which rows usually go left.",
            len(self.branches.trees),
        )
        self.caption.set_text(facts, tr("Click a box to select its trees, or double-click to enlarge it."))


class _Branches(PaintedWidget):
    chosen = Signal(object)  # Some trees, or None.
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._map: SplitMap | None = None
        self.trees: Array = np.empty(0, np.intp)
        self.shown: list[Branch] = []
        self._splits: list[str] = []  # By branch.
        self._marked: Array = np.empty(0, np.intp)
        self._place: tuple[Side, float] = (Side.ROOT, 0.0)  # Of the branch that was chosen last.
        self.setMinimumHeight(_TITLES + 3 * _LINE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("First splits. The arrow keys select trees, and Enter enlarges them."))

    def show_trees(self, split_map: SplitMap | None, trees: Array) -> None:
        self._map, self.trees = split_map, trees
        self._divide()

    def show_marks(self, trees: tuple[int, ...]) -> None:
        self._marked = np.array(trees, np.intp)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._divide()

    def _divide(self) -> None:
        """The height decides which columns can be named."""
        self.shown, self._splits = [], []
        if self._map is not None:
            self.shown = self._map.branches(self.trees, _LINE / max(self._band(Side.ROOT).height(), _LINE))
            self._splits = [usual_split(self._map, branch) for branch in self.shown]
        self.update()

    def _band(self, side: Side) -> QRectF:
        width = (self.width() - 6 - 2 * _GAP) / len(Side)
        height = min(self.height() - _TITLES, _MOST_PER_TREE * len(self.trees))
        return QRectF(side * (width + _GAP), _TITLES, width, height)

    def box(self, branch: Branch) -> QRectF:
        band = self._band(branch.side)
        top = band.top() + branch.start * band.height()
        return QRectF(band.left(), top, band.width(), branch.share * band.height())

    def _branch_at(self, point: QPointF) -> Branch | None:
        return next((each for each in self.shown if self.box(each).contains(point)), None)

    @property
    def current(self) -> Branch | None:
        """The branch whose trees are marked. Of several with the same trees, the one that was chosen."""
        side, start = self._place
        return min(
            (each for each in self.shown if np.array_equal(each.trees, self._marked)),
            key=lambda each: (abs(each.side - side), abs(each.start - start)),
            default=None,
        )

    def draw(self, painter: QPainter) -> None:
        if not self.shown:
            return
        for side in Side:
            title = QRectF(self._band(side).left(), 0, self._band(side).width(), _TITLES - 3)
            draw_text(painter, title, side_title(side), theme.font(11), theme.MUTED, CENTRE)
        for branch, split in zip(self.shown, self._splits, strict=True):
            self._draw_branch(painter, branch, split)
        for first in (each for each in self.shown[1:] if each.side is Side.ROOT):
            top = self.box(first).top()
            painter.fillRect(QRectF(0, top - _GAP / 2, self.width(), _GAP), theme.PAPER)
        if (current := self.current) is not None:
            draw_box(painter, self.box(current).adjusted(1, 1, -1, -1), theme.NONE, theme.ACCENT, 2, 3)

    def _draw_branch(self, painter: QPainter, branch: Branch, split: str) -> None:
        assert self._map is not None
        box, is_first, is_column = self.box(branch), branch.side is Side.ROOT, branch.feature >= 0
        fill = theme.WELL if not is_column else theme.ACCENT_TINT if is_first else theme.ACCENT_WASH
        draw_box(painter, box.adjusted(0, 0.5, 0, -0.5), fill, radius=3)
        if box.height() < _LINE - 0.01:
            return
        has_two_lines = bool(split) and box.height() >= 2 * _LINE + 2
        line = QRectF(box.left() + 5, box.center().y() - _LINE / 2, box.width() - 9, _LINE)
        if has_two_lines:
            line.translate(0, -_LINE / 2)
        small, font = theme.font(11), theme.font(11, bold=is_first and is_column)
        name, count = branch_name(self._map, branch), f"{len(branch.trees):,}"
        below = line.translated(0, _LINE)
        counted = below if has_two_lines else line
        # On a single line, the name comes first. The height still shows the count.
        if has_two_lines or text_width(name, font) + text_width(count, small) + 3 <= line.width():
            draw_text(painter, counted, count, small, theme.MUTED, RIGHT)
            counted.setWidth(counted.width() - text_width(count, small) - 3)
        room = QRectF(line)
        if theme.is_for_figure() and has_two_lines and text_width(name, font) > line.width():
            room.setTop(max(box.top(), line.top() - 2 * _LINE))
        draw_text(painter, room, name, font, theme.INK if is_column else theme.MUTED)
        beside = line.adjusted(text_width(name, font) + 5, 0, 0, 0)
        if has_two_lines or text_width(split, small) <= beside.width():
            draw_text(painter, below if has_two_lines else beside, split, small, theme.MUTED)

    def tip_at(self, point: QPoint) -> str:
        branch = self._branch_at(QPointF(point))
        return "" if branch is None or self._map is None else branch_tip(self._map, branch)

    def _choose(self, branch: Branch | None) -> None:
        if branch is not None and self._map is not None:
            self._place = branch.side, branch.start
            self.setAccessibleDescription(branch_tip(self._map, branch))
            self.update()
        self.chosen.emit(None if branch is None else branch.trees)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        branch = self._branch_at(event.position())
        self._choose(None if branch is self.current else branch)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (branch := self._branch_at(event.position())) is not None:
            self._choose(branch)
            self.opened.emit(branch.trees)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Up: (0, -1),
            Qt.Key.Key_Down: (0, 1),
        }
        key, current = Qt.Key(event.key()), self.current
        if key in moves and self.shown:
            self._choose(self.shown[0] if current is None else self._beside(current, *moves[key]))
        elif key == Qt.Key.Key_Return and current is not None:
            self.opened.emit(current.trees)
        elif key == Qt.Key.Key_Escape and len(self._marked):
            self._choose(None)
        else:
            event.ignore()

    def _beside(self, branch: Branch, across: int, down: int) -> Branch:
        """The branch itself if there is none that way."""
        others = [each for each in self.shown if each.side == branch.side + across]
        if down:
            beyond = [each for each in others[::down] if (each.start - branch.start) * down > 0]
        else:
            beyond = [each for each in others if each.root == branch.root]
        return next(iter(beyond), branch)
