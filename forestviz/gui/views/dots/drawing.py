"""Paints a tree of dots. The accent marks the selected node, and ink the selected row and its way."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, tint
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.dots.cards import SMALL, UNUSED
from forestviz.gui.views.dots.marks import TYPE, draw_dot, draw_link, draw_ring, trial_pen
from forestviz.gui.views.dots.motion import Frame
from forestviz.gui.views.dots.placement import Branch, Placement
from forestviz.gui.widgets.text import CENTRE, draw_text
from forestviz.model.nodes import Path


class Marks(NamedTuple):
    selected: Path = ()
    way: frozenset[Path] = frozenset()  # The cards that the selected row passes.
    row: int | None = None  # The selected one, in the table.
    hovered: int | None = None


def draw_frame(painter: QPainter, frame: Frame, marks: Marks) -> None:
    placement = frame.placement
    palette = tree_palette(placement.tree.routed)
    painter.save()
    painter.setTransform(placement.transform, combine=True)
    _draw_branches(painter, frame, marks.way)
    for path in placement.boxes:
        painter.setOpacity(frame.opacities.get(path, 1))
        _draw_card(painter, placement, path, palette, path == marks.selected)
    painter.setOpacity(1)
    for path in placement.cards:
        _draw_dots(painter, frame, path, palette, marks)
    painter.restore()


def _draw_branches(painter: QPainter, frame: Frame, way: frozenset[Path]) -> None:
    branches = sorted(frame.placement.branches.items(), key=lambda item: item[0] in way)
    for path, branch in branches:
        painter.setOpacity(frame.opacities.get(path, 1))
        painter.strokePath(branch.curve, QPen(theme.BORDER, branch.width, c=Qt.PenCapStyle.FlatCap))
        if path in way:
            painter.strokePath(branch.curve, QPen(theme.INK, 3, c=Qt.PenCapStyle.FlatCap))
    for path, branch in branches:
        painter.setOpacity(frame.opacities.get(path, 1))
        _draw_label(painter, branch, path in way)


def _draw_dots(painter: QPainter, frame: Frame, path: Path, palette: Palette, marks: Marks) -> None:
    placement = frame.placement
    is_numbered = not placement.is_open(path) or placement.style.inner_dots > SMALL
    boxes = {
        dot: box
        for dot in placement.cards[path].dots
        if (box := frame.travelling.get((path, dot), placement.dot_box(path, dot))) is not None
    }
    for (_, earlier), (dot, box) in pairwise(boxes.items()):
        if dot.draw and (path, dot) not in frame.travelling and earlier.top() == box.top():
            draw_link(painter, earlier, box, palette.colour(dot.value))
    for dot, box in boxes.items():
        share = 0 if path == UNUSED else dot.share
        draw_dot(painter, box, palette.colour(dot.value), dot.row if is_numbered else None, share)
    for dot, box in boxes.items():
        if dot.row in (marks.row, marks.hovered):
            draw_ring(painter, box, theme.INK if dot.row == marks.row else theme.FAINT)


def _draw_label(painter: QPainter, branch: Branch, is_on_way: bool) -> None:
    box = branch.label_box
    painter.setPen(QPen(theme.INK, 1.8) if is_on_way else QPen(theme.BORDER, 1))
    painter.setBrush(theme.PAPER)
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    draw_text(painter, box.adjusted(4, 0, -4, 0), branch.label, theme.font(TYPE), align=CENTRE)


def _draw_card(
    painter: QPainter, placement: Placement, path: Path, palette: Palette, is_selected: bool
) -> None:
    box, edge = placement.boxes[path], QPen(theme.ACCENT, 1.6) if is_selected else QPen(theme.BORDER, 1)
    if path == UNUSED:
        edge = QPen(Qt.PenStyle.NoPen)
    elif placement.tree.groups[path].node is None:
        edge = trial_pen()
    painter.setPen(edge)
    painter.setBrush(_fill(placement, path, palette))
    painter.drawRoundedRect(box, 8, 8)
    for text in placement.cards[path].texts:
        colour = theme.INK if text.is_bold else theme.MUTED
        draw_text(painter, text.box.translated(box.topLeft()), text.text, text.font, colour, text.align)


def _fill(placement: Placement, path: Path, palette: Palette) -> QColor:
    """A leaf has the colour of its answer."""
    if path == UNUSED:
        return theme.WELL
    group = placement.tree.groups[path]
    if group.node is None or group.column is not None:
        return theme.PAPER
    return tint(palette.colour(placement.tree.routed.colour_values(group.node)), 0.14)
