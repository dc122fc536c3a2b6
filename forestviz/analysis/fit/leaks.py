"""Columns that alone give away the target, which usually means that they were filled in afterwards."""

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.learn.training import Training

_MOST_ROWS, _MOST_CELLS = 4000, 4_000_000
_LEAST_ROWS = 30
_LEAST_UNLIKE = 10  # Pairs of unlike rows that chance must give, for their absence to mean anything.
_LEFT_OVER = {True: 0.05, False: 0.01}  # Of the target's variation: for classes, and for a number.


def find_leaks(training: Training, sentinels: tuple[float, ...] = ()) -> tuple[str, ...]:
    """Put in such a column's order, neighbouring rows hardly ever differ in their target.

    Rows whose target is one of the `sentinels` are passed over.
    """
    known = np.flatnonzero(~np.isin(training.targets, sentinels))
    size = min(len(known), _MOST_ROWS, max(_MOST_CELLS // len(training.schema), 200))
    rows = np.random.default_rng(0).choice(known, size, replace=False)  # The file's order must not count.
    targets, classify = training.targets[rows], bool(training.classes)
    if not classify:
        targets = targets / (np.abs(targets).max(initial=0) or 1)
    by_chance = _gaps(targets, classify)
    if size < _LEAST_ROWS or np.count_nonzero(by_chance) < _LEAST_UNLIKE:
        return ()

    values = np.nan_to_num(training.values[rows].T, nan=np.inf)
    order = np.argsort(values, axis=1, kind="stable")
    ordered = np.take_along_axis(values, order, axis=1)
    is_pair = ordered[:, 1:] == ordered[:, :-1]
    repeats = is_pair.mean(axis=1) >= 0.5  # Then only rows of one value are neighbours.
    is_pair |= ~repeats[:, None]
    left_over = (_gaps(targets[order], classify) * is_pair).sum(axis=1) / is_pair.sum(axis=1)
    leaks = left_over <= _LEFT_OVER[classify] * by_chance.mean()
    return tuple(
        column.name
        for column, is_leak, has_repeats in zip(training.schema, leaks, repeats, strict=True)
        if is_leak and (has_repeats or not column.is_category)
    )


def _gaps(targets: Array, classify: bool) -> Array:
    steps = np.diff(targets)
    return np.asarray(steps != 0 if classify else steps * steps)
