"""The children that a split would make."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter

from forestviz.analysis.audit import Branch
from forestviz.analysis.tree.routed_tree import WeightUnit
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.marks import draw_mix
from forestviz.gui.widgets.text import RIGHT, PaintedWidget, draw_text, text_width
from forestviz.text.descriptions.rows import class_lines
from forestviz.text.figures import count_text, grouped_number
from forestviz.text.language import tr
from forestviz.text.messages.branches import branch_label
from forestviz.text.messages.tree_rows import weight_in_unit

MOST_BRANCHES = 4
_STEP, _GAP = 28, 14
_MOST_LISTED = 3


class Children(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.branches: Sequence[Branch] = ()
        self._palette = Palette()
        self._unit = WeightUnit.ROW

    def show_branches(self, branches: Sequence[Branch], palette: Palette, unit: WeightUnit) -> None:
        self.branches, self._palette, self._unit = branches[:MOST_BRANCHES], palette, unit
        self.setFixedHeight(_STEP * -(-len(self.branches) // 2))
        self.update()

    def _box(self, at: int) -> QRectF:
        width = (self.width() - _GAP) / 2
        return QRectF(at % 2 * (width + _GAP), at // 2 * _STEP, width, _STEP)

    def draw(self, painter: QPainter) -> None:
        for at, branch in enumerate(self.branches):
            box, count = self._box(at), count_text(round(branch.weight, 1))
            line = box.adjusted(0, 0, 0, -11)
            draw_text(painter, line, count, theme.font(11), theme.MUTED, RIGHT)
            line.setRight(line.right() - text_width(count, theme.font(11)) - 4)
            draw_text(painter, line, branch_label(branch.condition, _MOST_LISTED), theme.font(11))
            if branch.weight:
                bar = QRectF(box.left(), box.top() + 18, box.width(), 7)
                draw_mix(painter, bar, branch.class_weights, branch.mean, self._palette)

    def tip_at(self, point: QPoint) -> str:
        for at, branch in enumerate(self.branches):
            if self._box(at).contains(point):
                lines = (
                    class_lines(self._palette.classes, branch.class_weights)
                    if self._palette.classes
                    else [tr("Mean {mean}", mean=grouped_number(branch.mean))]
                )
                label = branch_label(branch.condition, _MOST_LISTED)
                return "\n".join([label, weight_in_unit(self._unit, branch.weight), *lines])
        return ""
