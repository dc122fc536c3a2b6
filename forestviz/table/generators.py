"""Made-up tables whose truth is known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from msgspec import Meta
from numpy.random import Generator

from forestviz.errors import SettingError
from forestviz.text.messages.samples import no_such_shape, shape_title

MOST_GENERATED_ROWS = 1_000_000
_Columns = dict[str, Any]


class Shape(NamedTuple):
    name: str
    make: Callable[[Generator, int, float], _Columns]  # The last column is the target.
    size: int = 300
    noise: float | None = 0.2  # None if it has none to set.

    @property
    def title(self) -> str:
        return shape_title(self.name)


def _plane(random: Generator, xs: Any, ys: Any, labels: Any, spread: float) -> _Columns:
    blur = random.normal(0, 1, (2, len(xs))) * spread
    return {"x": xs + blur[0], "y": ys + blur[1], "class": np.asarray(labels, np.intp)}


def _moons(random: Generator, size: int, noise: float) -> _Columns:
    labels, angles = np.arange(size) % 2, random.uniform(0, np.pi, size)
    return _plane(
        random, np.cos(angles) + labels, np.where(labels, 0.5 - np.sin(angles), np.sin(angles)), labels, noise
    )


def _circles(random: Generator, size: int, noise: float) -> _Columns:
    labels = np.arange(size) % 2
    points = (1.6 - labels) * np.exp(2j * np.pi * random.random(size))
    return _plane(random, points.real, points.imag, labels, noise)


def _spirals(random: Generator, size: int, noise: float) -> _Columns:
    labels, along = np.arange(size) % 2, np.sqrt(random.uniform(0.01, 1, size))
    points = 3 * along * np.exp(1j * np.pi * (3 * along + labels))
    return _plane(random, points.real, points.imag, labels, noise)


def _xor(random: Generator, size: int, noise: float) -> _Columns:
    xs, ys = random.uniform(-2, 2, (2, size))
    return _plane(random, xs, ys, (xs > 0) != (ys > 0), noise)


def _blobs(random: Generator, size: int, noise: float) -> _Columns:
    labels = np.arange(size) % 3
    centres = np.exp(2j * np.pi * (labels / 3 + 0.05))
    return _plane(random, centres.real, centres.imag, labels, 0.15 + noise)


def _diagonal(random: Generator, size: int, noise: float) -> _Columns:
    xs, ys = random.uniform(-2, 2, (2, size))
    return _plane(random, xs, ys, ys > xs, noise)


def _sine(random: Generator, size: int, noise: float) -> _Columns:
    xs = random.uniform(0, 3 * np.pi, size)
    return {"x": xs, "y": np.sin(xs) + random.normal(0, 1, size) * noise}


def _friedman(random: Generator, size: int, noise: float) -> _Columns:
    """Friedman (1991). Only the first five columns matter."""
    x = random.random((10, size))
    signal = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return {f"x{at + 1}": column for at, column in enumerate(x)} | {
        "y": signal + random.normal(0, 1, size) * noise
    }


def _pure_noise(random: Generator, size: int, noise: float) -> _Columns:
    return {f"x{at + 1}": random.random(size) for at in range(5)} | {"class": random.permutation(size) % 2}


def _blank_plane(random: Generator, size: int, noise: float) -> _Columns:
    return {"x": [0.0, 10.0], "y": [0.0, 10.0], "class": np.arange(2)}


def _blank_curve(random: Generator, size: int, noise: float) -> _Columns:
    return {"x": [0.0, 5.0, 10.0], "y": [0.5, 9.5, 5.0]}


def _by_name(*shapes: Shape) -> dict[str, Shape]:
    return {shape.name: shape for shape in shapes}


SHAPES = _by_name(
    Shape("moons", _moons),
    Shape("circles", _circles),
    Shape("spirals", _spirals, 600, 0.1),
    Shape("xor", _xor, noise=0.1),
    Shape("blobs", _blobs, noise=0.3),
    Shape("diagonal", _diagonal, noise=0.1),
    Shape("sine", _sine, 120, 0.3),
    Shape("friedman", _friedman, 500, 1.0),
    Shape("noise", _pure_noise, 100, None),
)
BLANKS = _by_name(Shape("plane", _blank_plane), Shape("curve", _blank_curve))


@dataclass(frozen=True)
class Generated:
    """None stands for the shape's usual value."""

    shape: str
    size: Annotated[int, Meta(ge=10, le=MOST_GENERATED_ROWS)] | None = None
    noise: Annotated[float, Meta(ge=0, le=100)] | None = None
    flipped: Annotated[float, Meta(ge=0, le=0.5)] = 0.0  # The share of rows that get another class.
    seed: Annotated[int, Meta(ge=0)] = 0

    def __post_init__(self) -> None:
        if self.shape not in SHAPES | BLANKS:
            raise SettingError(no_such_shape(self.shape, list(SHAPES)))
        for name in ("size", "noise"):
            if getattr(self, name) is None:
                object.__setattr__(self, name, getattr(self.usual, name))

    @property
    def usual(self) -> Shape:
        return (SHAPES | BLANKS)[self.shape]

    def frame(self) -> pd.DataFrame:
        random = np.random.default_rng(self.seed)
        columns = self.usual.make(random, self.size or 0, self.noise or 0)
        if (labels := columns.get("class")) is not None:
            n_classes = labels.max() + 1
            flips = random.permutation(len(labels)) < round(self.flipped * len(labels), 9)
            labels = (labels + flips * random.integers(1, n_classes, len(labels))) % n_classes
            columns["class"] = np.array(["A", "B", "C"])[labels]
        return pd.DataFrame(columns).round(3)
