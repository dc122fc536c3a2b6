"""The key to the dots. It has an entry for each mark that is in the picture, and for no other."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.tree.dot_tree import DotTree
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES, tree_palette
from forestviz.gui.views.dots.marks import TYPE, draw_dot, draw_link, square_around, trial_pen
from forestviz.gui.widgets.legend import draw_scale, scale_width
from forestviz.gui.widgets.text import PaintedWidget, draw_text, elide, text_width
from forestviz.text.language import tr, trn
from forestviz.text.messages.tree_rows import unused_name

_LINE, _GAP, _DOT = 19, 11, 12
_MOST_CLASSES, _WIDEST_NAME = 8, 120  # The table and the leaves name the other colours.


class Entry(NamedTuple):
    text: str
    draw_sign: Callable[[QPainter, QRectF], None] | None = None
    sign_width: int = _DOT
    widest: int = 10**6  # Of the text.
    is_bold: bool = False

    @property
    def indent(self) -> int:
        return 0 if self.draw_sign is None else self.sign_width + 4

    @property
    def width(self) -> int:
        return self.indent + min(text_width(self.text, theme.font(TYPE, self.is_bold)), self.widest)


def row_entries(routed: RoutedTree, palette: Palette, marks_unused: bool) -> list[Entry]:
    """For the dots that the tree and the table have in common."""
    name = tr(SCALE_NAMES["signed"]) if palette.meaning == "signed" else routed.dataset.task.target
    if palette.classes:
        entries = [Entry(name, widest=_WIDEST_NAME), *_class_entries(palette)]
    else:
        title = elide(name, theme.font(TYPE), _WIDEST_NAME)
        entries = [Entry("", partial(_draw_scale, palette, title), scale_width(palette, title))]
    if marks_unused and not routed.sample.weights.all():
        entries.append(Entry(unused_name(routed.unused_role), partial(_draw_one, None, 0)))
    return entries


def tree_entries(tree: DotTree) -> list[Entry]:
    entries = row_entries(tree.routed, tree_palette(tree.routed), marks_unused=True)
    if tree.repeats_rows:
        entries.append(Entry(tr("drawn more than once"), _draw_repeated, 2 * _DOT + 5))
    if tree.weighs_rows:
        entries.append(Entry(tr("larger dot: more weight"), _draw_sizes, 2 * _DOT + 1))
    if tree.shares_rows:
        entries.append(Entry(tr("part of a row"), partial(_draw_one, None, 0.6)))
    if tree.has_trial:
        entries.append(Entry(tr("trial split"), _draw_trial, 20))
    return entries


def _class_entries(palette: Palette) -> list[Entry]:
    entries = [
        Entry(name, partial(_draw_one, palette.shade(label), 1), widest=_WIDEST_NAME)
        for label, name in enumerate(palette.classes[:_MOST_CLASSES])
    ]
    if n_more := len(palette.classes) - len(entries):
        entries.append(Entry(trn("{count} more", "{count} more", n_more)))
    return entries


def _draw_one(colour: QColor | None, share: float, painter: QPainter, box: QRectF) -> None:
    draw_dot(painter, square_around(box.center(), _DOT), colour or theme.MUTED, None, share)


def _draw_repeated(painter: QPainter, box: QRectF) -> None:
    pair = [square_around(box.center() + QPointF(side * (_DOT + 1) / 2, 0), _DOT) for side in (-1, 1)]
    draw_link(painter, pair[0], pair[1], theme.MUTED)
    for each in pair:
        draw_dot(painter, each, theme.MUTED, None)


def _draw_sizes(painter: QPainter, box: QRectF) -> None:
    for x, diameter in ((4, 8), (17, 16)):
        draw_dot(
            painter, square_around(QPointF(box.left() + x, box.center().y()), diameter), theme.MUTED, None
        )


def _draw_trial(painter: QPainter, box: QRectF) -> None:
    painter.setPen(trial_pen())
    painter.setBrush(theme.PAPER)
    painter.drawRoundedRect(box.adjusted(1, 3.5, -1, -3.5), 3, 3)


def _draw_scale(palette: Palette, title: str, painter: QPainter, box: QRectF) -> None:
    painter.translate(box.topLeft())
    draw_scale(painter, palette, title, int(box.width()))
    painter.translate(-box.topLeft())


class DotsKey(PaintedWidget):
    """Entries on as many lines as they need."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(tr("Key"))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.setAccessibleDescription("\n".join(each.text for each in entries))
        self.setVisible(bool(entries))
        self.updateGeometry()
        self.update()

    def _boxes(self) -> list[QRectF]:
        boxes, x, y = [], 0.0, 0
        for entry in self.entries:
            if x and x + entry.width > self.width():
                x, y = 0, y + _LINE
            boxes.append(QRectF(x, y, min(entry.width, self.width()), _LINE))
            x += entry.width + _GAP
        return boxes

    def sizeHint(self) -> QSize:
        return QSize(0, int(self._boxes()[-1].bottom()) if self.entries else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def draw(self, painter: QPainter) -> None:
        for entry, box in zip(self.entries, self._boxes(), strict=True):
            if entry.draw_sign is not None:
                entry.draw_sign(painter, QRectF(box.left(), box.top(), entry.sign_width, _LINE))
            font, colour = theme.font(TYPE, entry.is_bold), theme.INK if entry.is_bold else theme.MUTED
            draw_text(painter, box.adjusted(entry.indent, 0, 0, 0), entry.text, font, colour)

    def tip_at(self, point: QPoint) -> str:
        under = zip(self.entries, self._boxes(), strict=True)
        return next((entry.text for entry, box in under if box.contains(point)), "")
