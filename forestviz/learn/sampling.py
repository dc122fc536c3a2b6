"""Which rows a tree sees. Each draw is a hash of the seed and its purpose, so it can be replayed at will."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from forestviz.kernels.binning import find_codes
from forestviz.kernels.rng import count_draws, mix
from forestviz.kernels.structs import Array
from forestviz.learn.copies import Copies


class Sample(NamedTuple):
    """What one tree was grown on. The arrays are by training row."""

    draws: Array  # How often the row was drawn.
    weights: Array
    targets: Array  # Classes, values, or a boosting round's residuals.
    noise: float = 0.0  # Targets this close differ only by rounding, and are not split.
    # How gradient boosting sets the leaves: see `Gradient`.
    steps: Callable[[Array, int], Array] | None = None
    hessians: Array | None = None  # Per unit of weight, for a library whose gain uses them.
    directions: Array | None = None  # By column: the constraints that `steps` have yet to be clipped to.

    @classmethod
    def each_once(cls, weights: Array, targets: Array) -> "Sample":
        return cls(np.sign(weights), weights, targets)


def key_for(seed: int, purpose: str, index: int = 0) -> np.uint64:
    digest = hashlib.blake2b(f"{seed} {purpose} {index}".encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


def uniform(key: np.uint64, n: int) -> Array:
    return np.asarray((mix(key, np.arange(n)) >> np.uint64(11)) / 2.0**53)


def bootstrap(key: np.uint64, eligible: Array, n_draws: int) -> Array:
    """How often each row comes up in draws with replacement from the eligible ones."""
    counts = np.zeros(np.count_nonzero(eligible))
    count_draws(key, n_draws, counts)
    if len(counts) == len(eligible):
        return counts
    spread = np.zeros(len(eligible))
    spread[eligible] = counts
    return spread


def weighted_bootstrap(key: np.uint64, weights: Array, n_draws: int) -> Array:
    """How often each row comes up when the chance of drawing it is its weight."""
    ends = np.cumsum(weights)
    points = uniform(key, n_draws) * ends[-1]
    hits = np.zeros(len(points), np.uint32)
    find_codes(points, np.concatenate([[0.0], ends[:-1]]), hits)
    return np.bincount(hits, minlength=len(weights)).astype(np.float64)


def subsample(key: np.uint64, eligible: Array, share: float) -> Array:
    """A mask of that share of the eligible rows, and at least one."""
    lots = np.where(eligible, uniform(key, len(eligible)), np.inf)
    last = max(1, int(share * np.count_nonzero(eligible))) - 1
    return np.asarray(lots <= np.partition(lots, last)[last])


def hold_out(key: np.uint64, strata: Array, copies: Copies, share: float) -> Array:
    """A mask of the rows in that share of each stratum's sets of copies, or nearly, but never in all."""
    strata = strata[copies.firsts]
    shuffled = np.argsort(uniform(key, len(strata)))
    order = shuffled[np.argsort(strata[shuffled].astype(np.uint16), kind="stable")]
    chosen = np.diff(np.floor(np.arange(len(strata) + 1) * share + 0.5)) > 0
    _, starts, sizes = np.unique(strata[order], return_index=True, return_counts=True)
    chosen[starts[np.add.reduceat(chosen, starts, dtype=np.int64) == sizes]] = False
    held = np.empty(len(strata), np.bool_)
    held[order] = chosen
    return copies.for_rows(held)


def deal_folds(key: np.uint64, strata: Array, copies: Copies, n_folds: int) -> Array:
    """Each row's fold. Sets of copies are dealt out stratum by stratum, so every fold has some of each."""
    strata = strata[copies.firsts]
    folds = np.empty(len(strata), np.intp)
    folds[np.lexsort((uniform(key, len(strata)), strata))] = np.arange(len(strata)) % n_folds
    return copies.for_rows(folds)
