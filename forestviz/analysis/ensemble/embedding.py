"""Places on a plane for rows, from the proximity of each pair."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forestviz.kernels.structs import Array

N_STEPS = 240
_EARLY_STEPS = 60  # In these, neighbours pull harder, so that groups form before they spread.
_EARLY_PULL, _LATE_PULL = 6.0, 1.0
_MOMENTUM = 0.8
_LONGEST_MOVE = 2.0
_BLOCK = 40  # Their distances to all others fit in the cache, and are too few for BLAS to start threads.


class Neighbours(NamedTuple):
    """Both arrays are (rows, neighbours), nearest first."""

    positions: Array
    proximities: Array

    @classmethod
    def of(cls, proximities: Array, most: int) -> "Neighbours":
        """Ties are broken at random, or equal rows would all choose the same few."""
        keys = np.random.default_rng(0).random(proximities.shape, np.float32) * 1e-5 - proximities
        np.fill_diagonal(keys, np.inf)
        count = min(most, len(keys) - 1)
        positions = np.argpartition(keys, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(keys, positions, axis=1).argsort(axis=1)
        positions = np.take_along_axis(positions, order, axis=1)
        return cls(positions, np.take_along_axis(proximities, positions, axis=1))

    def nearest(self, count: int) -> "Neighbours":
        return Neighbours(self.positions[:, :count], self.proximities[:, :count])

    @property
    def shares(self) -> Array:
        """A row's add up to 1, or to 0 if it is near no other."""
        totals = self.proximities.sum(axis=1, keepdims=True)
        return np.asarray(self.proximities / np.where(totals > 0, totals, 1))


def classical_scaling(proximities: Array) -> Array:
    """The two main coordinates, with 1 - proximity as the squared distance. It needs three rows."""
    from scipy.sparse.linalg import eigsh  # Slow to load, so not on the window's thread.

    means = proximities.mean(axis=0, dtype=np.float64)
    centred = (proximities - means - means[:, None] + means.mean()) / 2
    if np.abs(centred).max() < 1e-6:
        return np.zeros((len(centred), 2))
    start = np.random.default_rng(0).normal(size=len(centred))
    values, vectors = eigsh(centred, k=2, which="LA", v0=start, tol=1e-4)
    places = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
    # The sign of a vector is arbitrary. Fixing it keeps the pictures of similar models alike.
    return np.asarray(places * np.where((places**3).sum(axis=0) < 0, -1, 1))


def spread_out(start: Array, neighbours: Neighbours) -> Iterator[Array]:
    """The places after each step of t-SNE, with the neighbours' shares as its affinities.

    Classical scaling alone puts most rows on a few thin spikes, since most pairs never share a leaf.
    """
    n_rows = len(start)
    noise = np.random.default_rng(0).normal(0, 0.02, start.shape)  # It parts equal rows.
    places = (start / (start.std() or 1) + noise).astype(np.float32)
    velocity = np.zeros_like(places)
    shares = neighbours.shares
    for step in range(N_STEPS):
        pull = _EARLY_PULL if step < _EARLY_STEPS else _LATE_PULL
        force = pull * _attraction(places, neighbours.positions, shares) - n_rows * _repulsion(places)
        velocity = _MOMENTUM * velocity + force / pull
        velocity /= np.maximum(np.hypot(*velocity.T) / _LONGEST_MOVE, 1)[:, None]
        places = (places + velocity).astype(np.float32)
        places -= places.mean(axis=0)
        yield places


def _attraction(places: Array, positions: Array, shares: Array) -> Array:
    """A row and its neighbour pull at each other."""
    gaps = [each[positions] - each[:, None] for each in places.T]
    strengths = shares / (2 + 2 * (gaps[0] ** 2 + gaps[1] ** 2))
    pulls = [strengths * gap for gap in gaps]
    return np.column_stack(
        [pull.sum(axis=1) - np.bincount(positions.ravel(), pull.ravel(), len(places)) for pull in pulls]
    )


def _repulsion(places: Array) -> Array:
    """Every pair pushes apart. One product of matrices gives 1 + the squared distances."""
    squares = np.square(places).sum(axis=1)
    ones = np.ones_like(squares)
    left = np.column_stack([-2 * places, squares + 1, ones])
    right = np.vstack([places.T, ones, squares])
    extended = np.column_stack([places, ones])
    sums = np.empty_like(extended)
    total = -float(len(places))  # No row counts as its own pair.
    for first in range(0, len(places), _BLOCK):
        block = slice(first, first + _BLOCK)
        closeness = left[block] @ right
        np.reciprocal(closeness, out=closeness)
        total += float(closeness.sum())
        sums[block] = np.square(closeness, out=closeness) @ extended
    return np.asarray((sums[:, :2] - places * sums[:, 2:]) / total)
