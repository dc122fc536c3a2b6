"""Draw a tree's nodes."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from forestviz.analysis.tree.layout import Layout
from forestviz.analysis.tree.routed_tree import RoutedTree, WeightUnit
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, tint
from forestviz.gui.views.tree.labels import draw_labels
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.views.tree.projection import CARD, SMALLEST_TYPE, Projection
from forestviz.gui.widgets.marks import draw_box, draw_histogram, draw_mix
from forestviz.gui.widgets.text import CENTRE, RIGHT, draw_text, text_width
from forestviz.kernels.structs import LEAF
from forestviz.text.descriptions.models import node_answer
from forestviz.text.figures import count_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.tree_rows import weight_in_unit

NAME_MARGIN = 22  # What a slot needs besides the name on its card.
_MOST_DOTS = 300


def weight_text(weight: float) -> str:
    return count_text(round(weight, 1) if weight >= 1000 else weight)


def card_texts(routed: RoutedTree, node: int) -> tuple[str, str]:
    """A node's title, and its count."""
    summary = routed.summary(node)
    if not routed.tree.is_leaf(node):
        return routed.column_name(node), weight_text(summary.weight)
    if not summary.weight:
        return node_answer(routed, node), tr("no rows")
    if not routed.tree.classes:
        is_weighted = routed.weight_unit is WeightUnit.WEIGHTED_ROW  # A card has no room to say so.
        unit = WeightUnit.ROW if is_weighted else routed.weight_unit
        return node_answer(routed, node), weight_in_unit(unit, summary.weight)
    right = summary.class_weights[routed.tree.label(node)]
    count = tr("{part} of {whole}", part=weight_text(right), whole=weight_text(summary.weight))
    return node_answer(routed, node), count


def widest_name(layout: Layout) -> int:
    """Of the columns and classes on its cards."""
    tree = layout.routed.tree
    is_split = tree.kind(layout.nodes) != LEAF
    columns = [tree.schema[each].name for each in np.unique(tree.feature(layout.nodes[is_split]))]
    answers = set(tree.label(layout.nodes[~is_split]).tolist() if tree.classes else [])
    names = [*columns, *(tree.classes[label] for label in answers)]
    return max((text_width(name, theme.exact_font(11, bold=True)) for name in names), default=0)


def draw_nodes(
    painter: QPainter,
    projection: Projection,
    palette: Palette,
    edges: dict[int, QPen],
    hovered: int | None,
    overlay: Overlay,
) -> None:
    """`edges` outlines some positions, such as the selected one."""
    layout, routed, counts = projection.layout, projection.layout.routed, overlay.counts
    if len(projection.in_view) <= _MOST_DOTS:
        _draw_small_ends(painter, projection, palette)
    draw_labels(painter, projection)
    for place, (detail, box) in projection.detailed.items():
        node = int(layout.nodes[place])
        painter.setOpacity(1)
        if not -box.width() < box.left() < projection.camera.view_width:
            continue
        colour = palette.colour(routed.colour_values(node))
        is_leaf = routed.kept.is_leaf(node) or routed.tree.is_leaf(node)
        fill, edge = (tint(colour, 0.16), colour) if is_leaf else (theme.PAPER, theme.BORDER)
        if overlay.shares is not None:
            real = overlay.share_colour(node)
            fill, edge = (theme.PAPER, theme.BORDER) if real is None else (tint(real, 0.14), real)
        if routed.is_pruned[node]:
            fill, edge = theme.WELL, theme.BORDER
        pen = edges.get(place, QPen(theme.MUTED if place == hovered else edge, 1))
        draw_box(painter, box, fill, pen.color(), pen.widthF(), 6 if detail == CARD else 4)
        painter.setOpacity(
            0.4 if counts is not None and not counts[node] else 0.6 if routed.is_pruned[node] else 1
        )
        if detail == CARD:
            _fill_card(painter, box, routed, node, palette, bool(layout.is_collapsed[place]))
        else:
            title = node_answer(routed, node) if is_leaf else routed.column_name(node)
            draw_text(
                painter,
                box.adjusted(3, 0, -3, 0),
                title,
                theme.exact_font(SMALLEST_TYPE, bold=True),
                align=CENTRE,
            )
        _draw_handle(painter, projection, place, place == hovered)
        if n_left_out := layout.n_left_out(place):
            beside = QRectF(box.right() + 8, box.top(), 260, 16)
            text = trn("{count} smaller branch not shown", "{count} smaller branches not shown", n_left_out)
            draw_text(painter, beside, text, theme.exact_font(SMALLEST_TYPE), theme.MUTED)
        if counts is not None and counts[node] and detail == CARD:
            _draw_badge(painter, box, weight_text(round(counts[node], 1)), theme.INK, on_right=True)
        if overlay.marks_edits and node in routed.kept.forced:
            _draw_badge(painter, box, tr("edited"), theme.ACCENT)
        elif (share := overlay.share(node)) is not None and share <= 0 and detail == CARD:
            _draw_badge(
                painter, box.translated(0, -6 * int(layout.is_collapsed[place])), tr("noise"), theme.DANGER
            )
    painter.setOpacity(1)
    for place, pen in edges.items():
        if place not in projection.detailed and pen.color() == theme.ACCENT:
            painter.setPen(pen)
            painter.setBrush(theme.PAPER)
            painter.drawEllipse(QPointF(projection.xs[place], projection.ys[place]), 3.5, 3.5)


def _draw_small_ends(painter: QPainter, projection: Projection, palette: Palette) -> None:
    """Where a branch ends without room for a name: a dot for a leaf, and a ring for a folded node."""
    routed, radius = projection.layout.routed, min(max(projection.camera.slot * 0.4, 1.5), 5)
    for place, node in zip(
        projection.in_view.tolist(), projection.layout.nodes[projection.in_view].tolist(), strict=True
    ):
        if place not in projection.detailed and (
            routed.sizes[node] == 1 or projection.layout.is_collapsed[place]
        ):
            is_leaf = routed.sizes[node] == 1
            painter.setPen(Qt.PenStyle.NoPen if is_leaf else QPen(theme.MUTED, 1.2))
            painter.setBrush(palette.colour(routed.colour_values(node)) if is_leaf else theme.PAPER)
            painter.drawEllipse(QPointF(projection.xs[place], projection.ys[place]), radius, radius)


def _draw_badge(painter: QPainter, box: QRectF, text: str, colour: QColor, on_right: bool = False) -> None:
    font = theme.exact_font(SMALLEST_TYPE, bold=True)
    width = max(text_width(text, font) + 8, 15)
    badge = QRectF(box.right() + 3 - width if on_right else box.left() - 3, box.bottom() - 8, width, 14)
    draw_box(painter, badge, colour, theme.PAPER, radius=7)
    draw_text(painter, badge, text, font, theme.PAPER, CENTRE)


def _fill_card(
    painter: QPainter, box: QRectF, routed: RoutedTree, node: int, palette: Palette, collapsed: bool
) -> None:
    summary, (title, count) = routed.summary(node), card_texts(routed, node)
    inner, bold, small = (
        box.adjusted(7, 3, -7, -5),
        theme.exact_font(11, bold=True),
        theme.exact_font(SMALLEST_TYPE),
    )
    top = QRectF(inner.left(), inner.top(), inner.width(), 16)
    if routed.kept.is_leaf(node) and not routed.is_pruned[node] and not routed.tree.is_leaf(node):
        title, count = node_answer(routed, node), tr("was {column}", column=title)
    elif summary.histogram is not None and not collapsed and not routed.tree.is_leaf(node):
        room = text_width(count, small) + 5
        crowded = text_width(title, bold) + room > top.width()  # Then the count moves down beside the bars.
        draw_text(painter, top.adjusted(0, 0, 0 if crowded else -room, 0), title, bold)
        draw_text(painter, top.translated(0, 13 * crowded), count, small, theme.MUTED, RIGHT)
        draw_histogram(painter, inner.adjusted(0, 18, -room * crowded, 0), summary.histogram, palette)
        return
    wide = QRectF(box.left() + 3, top.top(), box.width() - 6, 16)
    draw_text(painter, wide.translated(0, -1 * collapsed), title, bold, align=CENTRE)
    draw_text(painter, wide.translated(0, 12 if collapsed else 17), count, small, theme.MUTED, CENTRE)
    if collapsed or (summary.histogram is None and not routed.tree.is_leaf(node)):
        height = 4 if collapsed else 10
        bar = QRectF(inner.left(), box.bottom() - 2 * height, inner.width(), height)
        draw_mix(painter, bar, summary.class_weights, summary.mean, palette)


def _draw_handle(painter: QPainter, projection: Projection, place: int, hovered: bool) -> None:
    if (handle := projection.handle(place)) is None:
        return
    if projection.layout.is_collapsed[place]:
        hidden = int(projection.layout.routed.sizes[projection.layout.nodes[place]]) - 1
        text = trn("+{count} node", "+{count} nodes", hidden)
        text = text if text_width(text, theme.exact_font(SMALLEST_TYPE)) <= handle.width() else f"+{hidden:,}"
        draw_text(painter, handle, text, theme.exact_font(SMALLEST_TYPE), theme.ACCENT, CENTRE)
    elif hovered:
        draw_box(painter, handle, theme.PAPER, theme.MUTED)
        painter.setPen(QPen(theme.INK, 1.2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(handle.center() - QPointF(3, 0), handle.center() + QPointF(3, 0))
