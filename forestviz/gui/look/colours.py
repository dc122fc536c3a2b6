"""The colours that stand for data. A class has the same one in every view."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.grid_prediction import class_pixels, opaque
from forestviz.gui.look import theme
from forestviz.kernels.structs import Array

# From Okabe and Ito's palette for colour-blind readers.
_ORANGE, _PINK, _GREEN, _BLUE, _RED, _SKY = (
    (230, 159, 0), (204, 121, 167), (0, 158, 115), (0, 114, 178), (213, 94, 0), (86, 180, 233),
)  # fmt: skip
_BLUE_ON_DARK = (30, 132, 214)
# Viénot, Brettel and Mollon's models of protanopia and deuteranopia, on linear RGB.
_DICHROMATS = np.array([
    [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
    [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
])  # fmt: skip
# Ottosson's Oklab.
_OKLAB_TO_CONES = np.array([[1, 0.39634, 0.2158], [1, -0.10556, -0.06385], [1, -0.08948, -1.29149]])
_CONES_TO_RGB = np.array(
    [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70761]]
)
SHADES = 64
_LEAST_MIDDLE = 0.3
_LEAST_CONTRAST = 4.5


def class_colours(n_classes: int) -> Array:
    """RGB of shape (classes, 3)."""
    return _class_colours(n_classes, theme.is_dark())


@cache
def _class_colours(n_classes: int, dark: bool) -> Array:
    """Past six, each is the farthest from the others in any kind of sight."""
    blue = _BLUE_ON_DARK if dark else _BLUE
    chosen = [_ORANGE, blue] if n_classes == 2 else [_ORANGE, _PINK, _GREEN, blue, _RED, _SKY][:n_classes]
    if n_classes > len(chosen):
        grid = np.stack(np.meshgrid(*[np.linspace(20, 236, 16).round()] * 3), axis=-1).reshape(-1, 3)
        lightness = grid @ [0.3, 0.59, 0.11]
        grid = grid[
            (lightness > (95 if dark else 55)) & (lightness < 200) & (abs(np.ptp(grid, axis=1) - 100) < 60)
        ]
        seen, nearest = _as_seen(grid), np.full(len(grid), np.inf)
        for place in range(n_classes - 1):
            gaps = np.square(seen - _as_seen(np.array([chosen[place]]))).sum(axis=-1)
            nearest = np.minimum(nearest, gaps.min(axis=0) + 0.2 * gaps[0])
            if place == len(chosen) - 1:
                chosen.append(tuple(grid[nearest.argmax()]))
    return np.array(chosen, np.uint8).reshape(-1, 3)


def _as_seen(colours: Array) -> Array:
    linear = (colours / 255) ** 2.2
    views = np.stack([linear, *(linear @ model.T for model in _DICHROMATS)])
    return np.asarray(np.clip(views, 0, 1) ** (1 / 2.2) * [1.4, 2.0, 1.2])


def _ramp(dark: bool) -> Array:
    """From pale green to navy. Lightness falls in even steps of the Oklab space, so it reads in any sight."""
    lightness, hue = (
        np.linspace(0.87, 0.6 if dark else 0.34, SHADES),
        np.radians(np.linspace(112, 278, SHADES)),
    )
    chroma = np.interp(np.linspace(0, 1, SHADES), [0, 0.3, 0.6, 1], [0.125, 0.118, 0.094, 0.13])
    cones = (
        np.column_stack([lightness, chroma * np.cos(hue), chroma * np.sin(hue)]) @ _OKLAB_TO_CONES.T
    ) ** 3
    return np.asarray(255 * np.clip(cones @ _CONES_TO_RGB.T, 0, 1) ** (1 / 2.2), np.uint8)


def _blend(*stops: tuple[int, int, int]) -> Array:
    places, shades = np.linspace(0, 1, len(stops)), np.linspace(0, 1, SHADES)
    return np.column_stack([np.interp(shades, places, channel) for channel in np.transpose(stops)]).astype(
        np.uint8
    )


@cache
def _maps(dark: bool) -> dict[str, Array]:
    """The target has one. The others are for what is not the target, and may lie under points that are."""
    paper = theme.rgb(theme.PAPER)
    return {
        "target": _ramp(dark),
        "amount": _blend(paper, (150, 158, 178) if dark else (110, 118, 138)),
        "reality": _blend((201, 48, 40), (222, 178, 160), (150, 175, 215), (37, 99, 235)),
        "signed": _blend((150, 138, 235), (84, 88, 102), (205, 130, 88))
        if dark
        else _blend((96, 84, 170), (205, 205, 214), (176, 96, 64)),
    }


@dataclass(frozen=True)
class Palette:
    """Classes, or numbers over a range."""

    classes: tuple[str, ...] = ()
    span: Range = (0.0, 1.0)
    meaning: str = "target"
    bend: float = 1.0  # The power to which a number's place in the span is raised.

    @classmethod
    def of(cls, dataset: Dataset) -> "Palette":
        """The colours of the target. They bend if most rows would otherwise share the first few."""
        middle = max(dataset.median_place, 0.005)
        bend = math.log(_LEAST_MIDDLE) / math.log(middle) if 0 < dataset.median_place < _LEAST_MIDDLE else 1.0
        return cls(dataset.classes, dataset.target_range, bend=bend)

    @classmethod
    def around_zero(cls, values: Array) -> "Palette":
        reach = float(np.abs(values).max()) or 1.0
        return cls(span=(-reach, reach), meaning="signed")

    @property
    def table(self) -> Array:
        return class_colours(len(self.classes)) if self.classes else _maps(theme.is_dark())[self.meaning]

    def shades(self, values: Array) -> Array:
        """Positions in `table` for classes or numbers."""
        if self.classes:
            return np.asarray(values).astype(np.intp)
        low, high = self.span
        places = np.clip((np.asarray(values) - low) / (high - low), 0, 1 - 1e-9)
        return np.asarray((places if self.bend == 1 else places**self.bend) * SHADES).astype(np.intp)

    def shade(self, position: int | np.integer) -> QColor:
        return QColor(*self.table[position].tolist())

    def colour(self, value: float) -> QColor:
        return self.shade(int(self.shades(np.array(value))))

    def render(self, values: Array, strength: float) -> Array:
        """RGBA pixels for a surface. A class's colour deepens to `strength` with its lead over the next."""
        if not self.classes:
            return np.asarray(opaque(self.table).take(self.shades(values[..., 0]), axis=0))
        depths = strength * np.linspace(0.25, 1, SHADES)[None, :, None]
        return class_pixels(values, thinned(self.table[:, None], depths))


def thinned(colours: Array, strengths: Array) -> Array:
    """RGB, mixed with the paper's colour."""
    paper = np.array(theme.rgb(theme.PAPER))
    return np.asarray(paper + (colours - paper) * strengths).astype(np.uint8)


def tint(colour: QColor, strength: float) -> QColor:
    """`thinned`, for one colour."""
    parts = zip(theme.rgb(colour), theme.rgb(theme.PAPER), strict=True)
    return QColor(*(round(paper + (part - paper) * strength) for part, paper in parts))


def _luminance(colour: QColor) -> float:
    parts = np.array(theme.rgb(colour)) / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def contrast(one: QColor, other: QColor) -> float:
    """The ratio of the Web Content Accessibility Guidelines, from 1 to 21."""
    dark, light = sorted(map(_luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def ink_on(ground: QColor, wanted: QColor | None = None) -> QColor:
    """The wanted or the usual colour of text if it can be read there. Black or white always can."""
    inks = filter(None, (wanted, theme.INK, QColor("white"), QColor("black")))
    return next(ink for ink in inks if contrast(ink, ground) >= _LEAST_CONTRAST)


def to_image(pixels: Array) -> QImage:
    """From RGB or RGBA rows that run upwards."""
    rows = np.ascontiguousarray(pixels[::-1])
    form = QImage.Format.Format_RGB888 if rows.shape[2] == 3 else QImage.Format.Format_RGBX8888
    return QImage(rows.data, rows.shape[1], rows.shape[0], rows.strides[0], form).copy()
