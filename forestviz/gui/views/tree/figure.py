"""The unfolded part of a tree as a figure, whatever the zoom."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.analysis.tree.layout import Layout
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import flow_palette
from forestviz.gui.views.tree.branches import draw_branches
from forestviz.gui.views.tree.camera import Camera, full_extent
from forestviz.gui.views.tree.cards import draw_nodes
from forestviz.gui.views.tree.frame import Frame
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.text import draw_text, text_width

_LEAST_WIDTH, _MOST_WIDTH, _MOST_HEIGHT = 560, 16_000, 6000  # Past these, cards shrink as they do on screen.
_HEADER, _MARGIN = 42, 14


def tree_figure(layout: Layout, overlay: Overlay, title: str, details: str) -> Figure:
    width, height = full_extent(layout.width, layout.depth)
    width, height = min(max(width, _LEAST_WIDTH), _MOST_WIDTH), min(height, _MOST_HEIGHT)
    frame = Frame.of(layout, Camera().framing(width, height, layout.width, layout.depth))

    def draw(painter: QPainter) -> None:
        palette, bold = flow_palette(layout.flow), theme.font(13, bold=True)
        line = QRectF(_MARGIN, 8, width, 22)
        draw_text(painter, line, title, bold)
        draw_text(
            painter,
            line.adjusted(text_width(title, bold) + 10, 0, 0, 0),
            details,
            theme.font(12),
            theme.MUTED,
        )
        painter.translate(_MARGIN, _HEADER)
        draw_branches(painter, frame, palette, overlay)
        draw_nodes(painter, frame, palette, {}, None, overlay)

    return Figure(QSize(int(width) + 2 * _MARGIN, int(height) + _HEADER), draw, reads_widgets=False)
