"""The selected node's part of a surface, and its cut."""

import numpy as np

from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import Scene
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look import theme
from forestviz.gui.widgets.legend import Key
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.plot import Plot
from forestviz.kernels.structs import CUT
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr

_MOST_BOXES = 400


class Region:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.meaning = ""  # Of the lines that are drawn, for a figure.
        self.keys: list[Key] = []
        self.outline = PlotLine(line_pen(theme.ACCENT, 2))
        self.cut = PlotLine(line_pen(theme.ACCENT, 1.5, dashed=True))
        for item in (self.outline, self.cut):
            item.setShadowPen(line_pen(theme.faded(theme.PAPER, 170), 4))  # For deep colours.
            item.setZValue(20)
            plot.addItem(item)

    def show(self, scene: Scene, routed: RoutedTree | None, node: int) -> None:
        outline: list[tuple[float, float]] = []
        cut: list[tuple[float, float]] = []
        if routed is not None:
            x_view, y_view = self._plot.box.viewRange()
            x_spans = _in_view(routed.region(node, scene.x, scene.bands[scene.x]), x_view)
            heights = (
                [(-np.inf, np.inf)] if scene.y is None else routed.region(node, scene.y, scene.bands[scene.y])
            )
            y_spans = _in_view(heights, y_view)
            gap = (np.nan, np.nan)
            feature = routed.tree.feature(node)
            column = routed.dataset.schema[feature]
            at = (
                column.cut_place(float(routed.tree.threshold(node)))
                if routed.tree.kind(node) == CUT
                else np.nan
            )
            for (x0, x1), (y0, y1) in [(across, up) for across in x_spans for up in y_spans][:_MOST_BOXES]:
                if node:
                    outline += [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0), gap]
                if feature == scene.x and x0 <= at <= x1:
                    cut += [(at, y0), (at, y1), gap]
                elif feature == scene.y and y0 <= at <= y1:
                    cut += [(x0, at), (x1, at), gap]
        self.meaning = joined(
            tr("The outline is the selected node.") if outline else "",
            tr("The dashed line is a split of the selected tree.") if cut else "",
        )
        lines = (tr("node"), self.outline, outline), (tr("split"), self.cut, cut)
        self.keys = [Key(name, theme.ACCENT, item.opts["pen"]) for name, item, corners in lines if corners]
        self.outline.setData(*np.array(outline).reshape(-1, 2).T)
        self.cut.setData(*np.array(cut).reshape(-1, 2).T)


def _in_view(spans: list[Range], view: Range) -> list[Range]:
    """An open side is drawn along the edge of the plot."""
    inset = (view[1] - view[0]) * 0.003
    clipped = [(max(low, view[0] + inset), min(high, view[1] - inset)) for low, high in spans]
    return [(low, high) for low, high in clipped if low <= high]
