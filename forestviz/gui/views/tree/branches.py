"""Draw a tree's branches: striped ribbons where there is room, and batches of lines elsewhere."""

from collections.abc import Iterable

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from forestviz.analysis.tree.layout import Layout
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette, tint
from forestviz.gui.views.tree.overlay import REALITY, Overlay
from forestviz.gui.views.tree.projection import Projection
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest

_ROOT_WIDTH, _LEAST_WIDTH = 46, 1.6
_MOST_RIBBONS, _MOST_STRIPES = 160, 6
_SMOOTH_LINES = 2500  # More lines than this are drawn without antialiasing.


def node_shades(layout: Layout, palette: Palette, places: Array, shares: Array | None = None) -> Array:
    """Each branch's position in the palette, by its node or else by its parent's share. -1 for grey."""
    routed, nodes = layout.routed, layout.nodes[places]
    if shares is not None:
        above = shares[routed.parents[nodes]]
        return np.where(np.isnan(above), -1, palette.shades(np.nan_to_num(above)))
    return np.where(routed.is_pruned[nodes], -1, palette.shades(routed.colour_values(nodes)))


def draw_lines(
    painter: QPainter,
    layout: Layout,
    xs: Array,
    ys: Array,
    places: Array,
    palette: Palette | None,
    shares: Array | None = None,
) -> None:
    """Straight branches to these nodes, in ink without a palette. Of any that coincide, one is drawn."""
    parents = layout.parents[places]
    ends = np.column_stack([xs[parents], ys[parents], xs[places], ys[places]])
    pixels = ends.astype(np.int64)
    differs = np.ones(len(places), np.bool_)
    differs[1:] = (
        (pixels[1:, 0] != pixels[:-1, 0])
        | (pixels[1:, 2] != pixels[:-1, 2])
        | (pixels[1:, 3] != pixels[:-1, 3])
    )
    ends = ends[differs]
    shades = (
        np.full(len(ends), -1) if palette is None else node_shades(layout, palette, places[differs], shares)
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(ends) <= _SMOOTH_LINES)
    batch = PrimitiveArray(QLineF, 4)
    for shade in np.unique(shades):
        chosen = ends[shades == shade]
        batch.resize(len(chosen))
        batch.ndarray()[:] = chosen
        colour = (
            theme.INK if palette is None else theme.BORDER if shade < 0 else tint(palette.shade(shade), 0.8)
        )
        painter.setPen(QPen(colour, 0))
        painter.drawLines(*batch.drawargs())
    painter.restore()


def draw_branches(painter: QPainter, projection: Projection, palette: Palette, overlay: Overlay) -> None:
    palette = palette if overlay.shares is None else REALITY
    layout, routed = projection.layout, projection.layout.routed
    places = projection.in_view[projection.in_view > 0]
    weights = routed.tree.weight()
    scale = min(_ROOT_WIDTH, 14 + projection.camera.level / 2.5) / weights[0]
    widths = weights[layout.nodes[places]] * scale
    cards = list(projection.detailed)
    is_ribbon = (widths > _LEAST_WIDTH) | np.isin(layout.parents[places], cards)
    if is_ribbon.sum() > _MOST_RIBBONS:
        is_ribbon &= widths > np.partition(widths, -_MOST_RIBBONS)[-_MOST_RIBBONS]
    is_ribbon |= np.isin(places, cards)
    draw_lines(painter, layout, projection.xs, projection.ys, places[~is_ribbon], palette, overlay.shares)

    painter.setPen(Qt.PenStyle.NoPen)
    for place, shade in zip(
        places[is_ribbon].tolist(),
        node_shades(layout, palette, places[is_ribbon], overlay.shares),
        strict=True,
    ):
        node, parent = int(layout.nodes[place]), int(layout.parents[place])
        first = routed.tree.children(int(layout.nodes[parent]))
        before, total = weights[first.start : node].sum(), weights[first.start : first.stop].sum()
        width = max(weights[node] * scale, _LEAST_WIDTH)
        top = QPointF(
            projection.xs[parent] + (before + weights[node] / 2 - total / 2) * scale - width / 2,
            projection.foot(parent),
        )
        bottom = QPointF(projection.xs[place] - width / 2, projection.ys[place] + 1)
        stripes = [(theme.BORDER if shade < 0 or not weights[node] else palette.shade(shade), 1.0)]
        if palette.classes and shade >= 0 and width > 2.5:
            stripes = _stripes(routed.tree.output(node), palette)
        _draw_ribbon(painter, top, bottom, width, stripes)
    _draw_stream(painter, projection, overlay.counts)


def _stripes(shares: Array, palette: Palette) -> list[tuple[QColor, float]]:
    """The largest classes in their order, and then the rest in grey."""
    labels = sorted(largest(shares, _MOST_STRIPES))
    stripes = [(palette.shade(label), float(shares[label])) for label in labels]
    rest = 1 - shares[labels].sum()
    return [*stripes, (theme.FAINT, rest)] if rest > 1e-6 else stripes


def _curve(path: QPainterPath, start: QPointF, end: QPointF) -> None:
    middle = (start.y() + end.y()) / 2
    path.cubicTo(QPointF(start.x(), middle), QPointF(end.x(), middle), end)


def _draw_ribbon(
    painter: QPainter, top: QPointF, bottom: QPointF, width: float, stripes: list[tuple[QColor, float]]
) -> None:
    """Where a ribbon runs nearly level it would thin to nothing, so its edges bend at different heights."""
    run, drop = bottom.x() - top.x(), bottom.y() - top.y()
    thickness = min(max(run / 60, -1), 1) * min(width * 0.55 + 1, drop * 0.5)
    edge = 0.0
    for colour, share in stripes:
        path = QPainterPath()
        for side, (start, end) in zip((edge, edge + share), ((top, bottom), (bottom, top)), strict=True):
            shift, bend = QPointF(side * width, 0), top.y() + drop / 2 + (0.5 - side) * thickness
            path.lineTo(start + shift) if path.elementCount() else path.moveTo(start + shift)
            path.cubicTo(
                QPointF(start.x() + shift.x(), bend), QPointF(end.x() + shift.x(), bend), end + shift
            )
        painter.fillPath(path, tint(colour, 0.62))
        edge += share


def _draw_stream(painter: QPainter, projection: Projection, counts: Array | None) -> None:
    """The ways that the selected rows take, each as wide as its share of them."""
    if counts is None or not counts[0]:
        return
    layout = projection.layout
    places = projection.seen(np.flatnonzero(counts[layout.nodes] > 0)[1:])
    places = places[np.argsort(-counts[layout.nodes[places]], kind="stable")]
    draw_lines(painter, layout, projection.xs, projection.ys, places[_MOST_RIBBONS:], None)
    for place in places[:_MOST_RIBBONS].tolist():
        path, parent = QPainterPath(), int(layout.parents[place])
        path.moveTo(start := QPointF(projection.xs[parent], projection.foot(parent)))
        _curve(path, start, QPointF(projection.xs[place], projection.ys[place]))
        width = 1 + 6 * float(counts[layout.nodes[place]] / counts[0])
        painter.strokePath(path, QPen(theme.INK, width, c=Qt.PenCapStyle.FlatCap))


def draw_trace(painter: QPainter, projection: Projection, places: Iterable[int]) -> None:
    """One row's way down the tree."""
    path = QPainterPath()
    for place in places:
        parent = int(projection.layout.parents[place])
        if place and -projection.camera.level < projection.ys[parent] < projection.camera.view_height:
            path.moveTo(start := QPointF(projection.xs[parent], projection.foot(parent)))
            _curve(path, start, QPointF(projection.xs[place], projection.ys[place]))
    painter.strokePath(path, QPen(theme.PAPER, 4.5))
    painter.strokePath(path, QPen(theme.INK, 2))
