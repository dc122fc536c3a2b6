"""Branch labels. Short of room, those of a multiway split take two rows or stand upright."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.views.tree.projection import SMALLEST_TYPE, Projection
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, draw_text, text_width
from forestviz.text.messages.branches import Condition, branch_label

_LEAST_LEVEL = 46  # Pixels between levels from which branches are labelled.
_HEIGHT, _LEAST_HEIGHT = 15, SMALLEST_TYPE
_PADDING = 12


def branch_labels(condition: Condition) -> list[str]:
    """From the longest to the shortest."""
    labels = [branch_label(condition, most) for most in (12, 3, 2, 1, 0)]
    return [*labels, branch_label(condition, 0, brief=True)]


def draw_labels(painter: QPainter, projection: Projection) -> None:
    if projection.camera.level < _LEAST_LEVEL:
        return
    layout, in_view = projection.layout, projection.in_view[projection.in_view > 0]
    crowded: set[int] = set()
    for parent in projection.detailed:
        children = in_view[layout.parents[in_view] == parent].tolist()
        is_multiway = len(layout.routed.tree.children(int(layout.nodes[parent]))) > 2
        if is_multiway and children and _draw_crowded(painter, projection, children):
            crowded.update(children)
    for place in projection.detailed.keys() - crowded - {0}:
        _draw_roomy(painter, projection, place)


def _width(text: str) -> int:
    return text_width(text, theme.exact_font(SMALLEST_TYPE)) + _PADDING


def _text(projection: Projection, place: int, room: float) -> str:
    layout = projection.layout
    texts = branch_labels(layout.routed.condition(int(layout.nodes[place])))
    room = min(room, projection.camera.full_slot - 8)
    return next((text for text in texts if _width(text) - 2 <= room), texts[-1])


def _gap(projection: Projection, place: int) -> float:
    return float(projection.ys[place] - projection.foot(int(projection.layout.parents[place])))


def _draw_roomy(painter: QPainter, projection: Projection, place: int) -> None:
    layout, xs = projection.layout, projection.xs
    room = min(layout.rooms[place] * projection.camera.slot - 4, projection.camera.full_slot + 62)
    text = _text(projection, place, room)
    width = min(_width(text), room)
    # It may slide along the ribbon this far.
    to_parent = xs[layout.parents[place]] - xs[place]
    slack = min(room - width, abs(to_parent)) / 2
    rise = min(_gap(projection, place) / 2, 17)
    _draw_horizontal(
        painter, projection, place, text, width, QPointF(np.sign(to_parent) * slack * 0.8, -rise)
    )


def _draw_crowded(painter: QPainter, projection: Projection, places: list[int]) -> bool:
    """It draws nothing, and says so, if these siblings have room for their labels side by side."""
    layout = projection.layout
    room, gap = float(layout.rooms[places].min()) * projection.camera.slot, _gap(projection, places[0])
    if room < _LEAST_HEIGHT:
        return False
    texts = [_text(projection, place, projection.camera.full_slot) for place in places]
    widest = max(map(_width, texts))
    has_cards = all(place in projection.detailed for place in places)
    if has_cards and widest <= room:
        return False
    n_rows = 1 if widest + 2 <= room else 2
    has_cousins = len(set(layout.parents[layout.depths == layout.depths[places[0]]])) > 1
    are_horizontal = n_rows == 1 or (widest + 2 <= 2 * room and gap >= 2 * _HEIGHT + 12 and not has_cousins)
    if not are_horizontal and has_cards and room >= gap - 12:  # They would gain nothing by standing.
        return False
    for place, text in zip(places, texts, strict=True):
        if are_horizontal:
            rise = min(gap / 2, 16) + place % n_rows * (_HEIGHT + 2)
            _draw_horizontal(painter, projection, place, text, _width(text), QPointF(0, -rise))
        else:
            length, height = min(_width(text), gap - 10), min(room - 1, _HEIGHT)
            painter.save()
            painter.translate(projection.xs[place], projection.ys[place] - 7)
            painter.rotate(-90)
            _draw_pill(painter, projection, place, text, QRectF(0, -height / 2, length, height))
            painter.restore()
    return True


def _draw_horizontal(
    painter: QPainter, projection: Projection, place: int, text: str, width: float, shift: QPointF
) -> None:
    """`shift` leads from the top of the node to the middle of the label."""
    x, view_width = projection.xs[place] + shift.x(), projection.camera.view_width
    if 0 < projection.xs[place] < view_width:
        x = min(max(x, width / 2 + 1), view_width - width / 2 - 1)
    top = round(projection.ys[place] + shift.y() - 7) + 0.5
    _draw_pill(
        painter, projection, place, text, QRectF(round(x - width / 2) + 0.5, top, round(width), _HEIGHT)
    )


def _draw_pill(painter: QPainter, projection: Projection, place: int, text: str, box: QRectF) -> None:
    layout = projection.layout
    draw_box(painter, box, theme.PAPER, theme.LINE, radius=box.height() / 2)
    colour = theme.MUTED if layout.routed.is_pruned[layout.nodes[place]] else theme.INK
    draw_text(painter, box.adjusted(3, 0, -3, 0), text, theme.exact_font(SMALLEST_TYPE), colour, CENTRE)
