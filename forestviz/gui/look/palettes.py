"""Which colours a tree or a surface is drawn in."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.surface.scenes import SurfaceGrid
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.look.colours import SHADES, Palette, class_colours, thinned
from forestviz.kernels.structs import Array
from forestviz.text.language import translatable

SCALE_NAMES = {"signed": translatable("residual"), "reality": translatable("gain kept")}
_PALEST, _DEEPEST = 0.05, 0.55  # Pale enough for the class's own points to stand out.


@dataclass(frozen=True)
class ProbabilityPalette(Palette):
    """One class's colour, which deepens as its probability rises."""

    meaning: str = "probability"
    label: int = 0
    n_classes: int = 2

    @classmethod
    def of_class(cls, label: int, probabilities: Array) -> "ProbabilityPalette":
        """The classes are along the last axis. The scale ends at whole percents."""
        percents = (probabilities[..., label] * 100).round(6)
        low, high = float(np.floor(percents.min())) / 100, float(np.ceil(percents.max())) / 100
        span = (low, high) if percents.min() < percents.max() else (0.0, 1.0)
        return cls(span=span, label=label, n_classes=probabilities.shape[-1])

    @property
    def table(self) -> Array:
        return thinned(
            class_colours(self.n_classes)[self.label], np.linspace(_PALEST, _DEEPEST, SHADES)[:, None]
        )

    def render(self, values: Array, strength: float) -> Array:
        return super().render(values[..., self.label, None], strength)


def tree_palette(routed: RoutedTree) -> Palette:
    if routed.fits_residuals:
        return Palette.around_zero(np.array(routed.value_range))
    return Palette.of(routed.dataset)


def surface_palette(run: Run, surface_grid: SurfaceGrid, shaded_class: int | None = None) -> Palette:
    """With a `shaded_class`, a surface of classes shows only that one's probability."""
    if shaded_class is not None and surface_grid.shows_classes:
        return ProbabilityPalette.of_class(shaded_class, surface_grid.values)
    if surface_grid.subject == "disagreement":
        low, high = max(float(surface_grid.values.min()), 0.0), float(surface_grid.values.max())
        return Palette(
            span=(low, high) if high - low > 1e-6 * high else (0.0, max(2 * high, 0.5)), meaning="amount"
        )
    if surface_grid.subject == "tree" and run.model.is_additive:
        return Palette.around_zero(run.model.trees[surface_grid.tree].value())
    return Palette.of(run.dataset)


def surface_pixels(surface_grid: SurfaceGrid, palette: Palette, strength: float) -> Array:
    """A threshold moves the border between classes, but changes no probability."""
    return palette.render(surface_grid.colour_values if palette.classes else surface_grid.values, strength)
