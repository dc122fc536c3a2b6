"""Which colours a tree or a surface is drawn in."""

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.surface.scenes import Painting
from forestviz.analysis.tree.flow import Flow
from forestviz.gui.look.colours import Palette

SCALE_NAMES = {"signed": "residual", "reality": "gain kept"}


def flow_palette(flow: Flow) -> Palette:
    if flow.fits_residuals:
        return Palette.around_zero(np.array(flow.value_range))
    return Palette.of(flow.problem)


def painting_palette(run: Run, painting: Painting) -> Palette:
    if painting.subject == "disagreement":
        low, high = max(float(painting.values.min()), 0.0), float(painting.values.max())
        return Palette(
            span=(low, high) if high - low > 1e-6 * high else (0.0, max(2 * high, 0.5)), meaning="amount"
        )
    if painting.subject == "tree" and run.model.settings.learner == "gradient":
        return Palette.around_zero(run.model.trees[painting.tree].amounts)
    return Palette.of(run.problem)
