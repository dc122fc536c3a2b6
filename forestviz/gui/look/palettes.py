"""Which colours a tree or a surface is drawn in."""

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.surface.scenes import SurfaceGrid
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look.colours import Palette
from forestviz.text.language import translatable

SCALE_NAMES = {"signed": translatable("residual"), "reality": translatable("gain kept")}


def tree_palette(routed: RoutedTree) -> Palette:
    if routed.fits_residuals:
        return Palette.around_zero(np.array(routed.value_range))
    return Palette.of(routed.dataset)


def surface_palette(run: Run, surface_grid: SurfaceGrid) -> Palette:
    if surface_grid.subject == "disagreement":
        low, high = max(float(surface_grid.values.min()), 0.0), float(surface_grid.values.max())
        return Palette(
            span=(low, high) if high - low > 1e-6 * high else (0.0, max(2 * high, 0.5)), meaning="amount"
        )
    if surface_grid.subject == "tree" and run.model.is_additive:
        return Palette.around_zero(run.model.trees[surface_grid.tree].value())
    return Palette.of(run.dataset)
