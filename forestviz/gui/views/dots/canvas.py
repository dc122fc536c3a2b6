"""The widget that a tree of dots is drawn on, and its mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.tree.dot_tree import Dot, DotTree
from forestviz.gui.look import theme
from forestviz.gui.views.dots.cards import UNUSED, Cards
from forestviz.gui.views.dots.drawing import Marks, draw_frame
from forestviz.gui.views.dots.fitting import fit
from forestviz.gui.views.dots.marks import TYPE
from forestviz.gui.views.dots.motion import Frame, Motion, is_same_sample
from forestviz.gui.views.dots.placement import Placement
from forestviz.gui.widgets.text import CENTRE, PaintedWidget
from forestviz.model.nodes import Path
from forestviz.text.descriptions.dots import dot_lines, group_lines
from forestviz.text.language import tr

_MOVE_MS, _LEVEL_MS, _LONGEST_MS = 250, 580, 2000  # One level must take less than a step of the playback.


class DotsCanvas(PaintedWidget):
    node_chosen = Signal(object)  # Its path.
    row_chosen = Signal(object)  # Its place in the table, or None.
    row_hovered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.placement: Placement | None = None  # As it will be once nothing moves.
        self.hint = ""
        self.marks = Marks()
        self._cards: Cards | None = None
        self._motion: Motion | None = None
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.valueChanged.connect(self._repaint)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Rows in the tree"))
        self.setMinimumSize(160, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_tree(self, tree: DotTree | None, selected: Path, way: frozenset[Path]) -> None:
        before = self.placement
        self.marks = self.marks._replace(selected=selected, way=way)
        if tree is not (self._cards and self._cards.tree):
            self._cards = None if tree is None else Cards(tree)
        self.placement = after = self._fitted()
        if before is None or after is None or theme.is_for_figure() or not is_same_sample(before, after):
            self.finish_moving()
        elif (motion := Motion(before, after)).n_levels or before.boxes != after.boxes:
            self.finish_moving()
            self._motion = motion
            self.animation.setDuration(min(_MOVE_MS + _LEVEL_MS * motion.n_levels, _LONGEST_MS))
            self.animation.start()
        if tree is not None:
            self.setAccessibleDescription("\n".join(group_lines(tree, tree.groups[selected])))
        self.update()

    def _fitted(self) -> Placement | None:
        if self._cards is None:
            return None
        return fit(self._cards, self.marks.selected, self.marks.way, QSizeF(self.size()))

    def mark_row(self, row: int | None) -> None:
        self.marks = self.marks._replace(row=row)
        self.update()

    def mark_hovered(self, row: int | None) -> None:
        self.marks = self.marks._replace(hovered=row)
        self.update()

    def finish_moving(self) -> None:
        self.animation.stop()
        self.update()

    def _repaint(self) -> None:
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Dots that are on their way go on to their new places."""
        self.placement = self._fitted()
        if self.placement is not None:
            self._motion = self._motion and Motion(self._motion.before, self.placement)

    @property
    def frame(self) -> Frame | None:
        if self._motion is not None and self.animation.state() == QVariantAnimation.State.Running:
            return self._motion.frame(self.animation.currentValue())
        return None if self.placement is None else Frame(self.placement, {}, {})

    def draw(self, painter: QPainter) -> None:
        if (frame := self.frame) is not None:
            draw_frame(painter, frame, self.marks)
            return
        painter.setFont(theme.font(TYPE))
        painter.setPen(theme.MUTED)
        painter.drawText(QRectF(self.rect()), CENTRE | Qt.TextFlag.TextWordWrap, self.hint)

    def _hit(self, pixel: QPointF) -> tuple[Path | None, Dot | None]:
        return (None, None) if self.placement is None else self.placement.hit(pixel)

    def tip_at(self, point: QPoint) -> str:
        path, dot = self._hit(QPointF(point))
        if self.placement is None or path is None:
            return ""
        tree = self.placement.tree
        if dot is not None:
            return "\n".join(dot_lines(tree, dot))
        if path == UNUSED:
            return tr("This tree did not learn from these rows.")
        return "\n".join(group_lines(tree, tree.groups[path]))

    # Mouse and keys

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        path, dot = self._hit(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if path is None else Qt.CursorShape.PointingHandCursor)
        self._hover(None if dot is None else dot.row)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, row: int | None) -> None:
        if row != self.marks.hovered:
            self.mark_hovered(row)
            self.row_hovered.emit(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        path, dot = self._hit(event.position())
        if dot is not None:
            self.row_chosen.emit(None if dot.row == self.marks.row else dot.row)
        elif self.placement is not None and path is not None and path != UNUSED:
            goes_up = self.placement.leads_up(event.position())
            self.node_chosen.emit(path[:-1] if goes_up else self.placement.tree.nearest_node(path))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.placement is None:
            super().keyPressEvent(event)
            return
        tree, at, key = self.placement.tree, self.marks.selected, Qt.Key(event.key())
        nodes = [path for path, group in tree.groups.items() if group.node is not None]
        level = [path for path in nodes if len(path) == len(at)]
        moves = {
            Qt.Key.Key_Left: level[max(level.index(at) - 1, 0)],
            Qt.Key.Key_Right: level[min(level.index(at) + 1, len(level) - 1)],
            Qt.Key.Key_Up: at[:-1],
            Qt.Key.Key_Down: tree.nearest_node((*at, 0)),
            Qt.Key.Key_Home: (),
        }
        if key in moves:
            self.node_chosen.emit(moves[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            rows = [*dict.fromkeys(dot.row for dot in tree.groups[at].dots), None]
            following = rows.index(self.marks.row) + 1 if self.marks.row in rows else 0
            self.row_chosen.emit(rows[following % len(rows)])
        else:
            super().keyPressEvent(event)
