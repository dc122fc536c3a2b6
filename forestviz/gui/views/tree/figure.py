"""The unfolded part of a tree as a figure, whatever the zoom."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from forestviz.analysis.tree.layout import Layout
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.tree.branches import draw_branches
from forestviz.gui.views.tree.camera import FULL_SLOT, Camera, full_extent
from forestviz.gui.views.tree.cards import draw_nodes
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.views.tree.projection import LEAF_MARGIN, Projection
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.text import text_width
from forestviz.kernels.structs import LEAF

_LEAST_WIDTH, _MOST_WIDTH, _MOST_HEIGHT = 560, 16_000, 6000  # Past these, cards shrink as they do on screen.
_WIDEST_SLOT = 600


def tree_figure(layout: Layout, overlay: Overlay, title: str, details: str) -> Figure:
    """Cards are as wide as the longest name needs."""
    routed = layout.routed
    splits = layout.nodes[routed.tree.kind(layout.nodes) != LEAF]
    names = [routed.dataset.schema[each].name for each in np.unique(routed.tree.feature(splits))]
    widest = max(
        (text_width(name, theme.font(11, bold=True)) for name in (*names, *routed.tree.classes)), default=0
    )
    slot = min(max(widest + LEAF_MARGIN + 8, FULL_SLOT), _WIDEST_SLOT)
    width, height = full_extent(layout.width, layout.depth, slot)
    width, height = min(max(width, _LEAST_WIDTH), _MOST_WIDTH), min(height, _MOST_HEIGHT)
    projection = Projection.of(
        layout, Camera(full_slot=slot).framing(width, height, layout.width, layout.depth)
    )

    def draw(painter: QPainter) -> None:
        draw_branches(painter, projection, tree_palette(routed), overlay)
        draw_nodes(painter, projection, tree_palette(routed), {}, None, overlay)

    return Figure(QSize(int(width), int(height)), draw, reads_widgets=False).titled(title, details)
