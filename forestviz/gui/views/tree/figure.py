"""The unfolded part of a tree as a figure, whatever the zoom."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from forestviz.analysis.tree.layout import Layout
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.views.tree.branches import draw_branches
from forestviz.gui.views.tree.camera import FULL_SLOT, Camera, full_extent
from forestviz.gui.views.tree.cards import draw_nodes, widest_name
from forestviz.gui.views.tree.labels import branch_labels
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.views.tree.projection import LEAF_MARGIN, Projection
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.text import text_width

_LEAST_WIDTH, _MOST_WIDTH, _MOST_HEIGHT = 560, 16_000, 6000  # Past these, cards shrink as they do on screen.
_TIGHT_SLOT, _WIDEST_SLOT, _TIGHT_LEVEL = 116, 600, 88
_LEAST_LEVELS, _MOST_LEVELS = 2, 7
_WIDEST_LABEL, _LABEL_MARGIN = 280, 48
_MOST_MEASURED = 200  # Labels, from the top. Each needs the summary of a node.


def tree_figure(layout: Layout, palette: Palette, overlay: Overlay, room: QSize | None = None) -> Figure:
    """Nodes stand as far apart as the longest name or label needs. To fit in `room`, they may close up."""
    needed = min(
        max(widest_name(layout) + LEAF_MARGIN + 8, _slot_for_labels(layout), _TIGHT_SLOT), _WIDEST_SLOT
    )
    slot = max(needed, FULL_SLOT)
    width, height = full_extent(layout.width, max(layout.depth, 1), slot)  # Else a lone leaf would be a dot.
    width = max(width, _LEAST_WIDTH)
    if room is not None:
        least_width, least_height = full_extent(layout.width, max(layout.depth, 1), needed, _TIGHT_LEVEL)
        width, height = max(room.width(), least_width), max(min(height, room.height()), least_height)
    width, height = min(width, _MOST_WIDTH), min(height, _MOST_HEIGHT)
    projection = Projection.of(
        layout, Camera(full_slot=slot).framing(width, height, layout.width, layout.depth)
    )

    def draw(painter: QPainter) -> None:
        draw_branches(painter, projection, palette, overlay)
        draw_nodes(painter, projection, palette, {}, None, overlay)

    return Figure(QSize(int(width), int(height)), draw, reads_widgets=False)


def top_levels(
    lay_out_levels: Callable[[int], Layout],
    draw: Callable[[Layout], Figure],
    fits: Callable[[Layout, Figure], bool],
) -> Figure:
    """As many levels as fit, and at least two."""
    figure = draw(lay_out_levels(_LEAST_LEVELS))
    for levels in range(_LEAST_LEVELS + 1, _MOST_LEVELS + 1):
        layout = lay_out_levels(levels)
        if not fits(layout, deeper := draw(layout)):
            break
        figure = deeper
    return figure


def _slot_for_labels(layout: Layout) -> int:
    """For the longest form of each label that is not too long. Only a list of categories has short forms."""
    widest = 0
    for node in layout.nodes[1:_MOST_MEASURED].tolist():
        widths = [
            text_width(text, theme.exact_font(10)) for text in branch_labels(layout.routed.condition(node))
        ]
        widest = max(widest, next((width for width in widths if width <= _WIDEST_LABEL), min(widths)))
    return widest + _LABEL_MARGIN
