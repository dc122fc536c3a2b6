"""The window's drawings, made without a window."""

from forestviz.gui.notebook.explanations import overview_figure, waterfall_figure
from forestviz.gui.notebook.grids import grid_figure
from forestviz.gui.notebook.panes import error_figure, surface_figure
from forestviz.gui.notebook.rendering import render
from forestviz.gui.notebook.trees import bare_tree_figure, routed_tree_figure

__all__ = [
    "bare_tree_figure",
    "error_figure",
    "grid_figure",
    "overview_figure",
    "render",
    "routed_tree_figure",
    "surface_figure",
    "waterfall_figure",
]
