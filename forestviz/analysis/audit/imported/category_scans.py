"""The sets of categories that each library tries. None of them tries every set.

A function takes the tallies of the categories, in the library's order, and then that of the missing values.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from forestviz.importers.provenance import Method
from forestviz.importers.recovery import RecoveredHistory
from forestviz.importers.recovery.parameters import number
from forestviz.kernels.structs import Array
from forestviz.learn.newton_score import HESSIAN, RESIDUAL, Regularisation
from forestviz.learn.split_scores import COUNT, ratio

_HISTOGRAM_SUPPORT = 10  # In rows. Histogram boosting also smooths its order by this much.


class Scan(NamedTuple):
    """Each option sends some of the groups one way, and all others the other way."""

    tallies: Array  # By option.
    groups: Callable[[int], Array]


def category_scans(
    history: RecoveredHistory, feature: int, tallies: Array, total: Array, is_large: Callable[[Array], Array]
) -> Iterator[Scan]:
    method = history.provenance.method
    if history.bins.is_one_hot(feature):
        yield Scan(tallies[:-1], lambda option: np.array([option]))
        if method is Method.XGBOOST:
            yield Scan(tallies[:-1] + tallies[-1], lambda option: np.array([option, len(tallies) - 1]))
    elif method is Method.XGBOOST:
        yield from _xgboost(history, tallies)
    elif method is Method.LIGHTGBM:
        yield from _lightgbm(history, tallies, total, is_large)
    else:
        yield from _histogram_boosting(tallies, total)


def every_prefix(tallies: Array) -> Scan:
    """For a column whose categories are too rare for its library to try any set."""
    return _prefixes(tallies, np.argsort(Regularisation().steps(tallies)), np.arange(len(tallies) - 1))


def _prefixes(tallies: Array, order: Array, lasts: Array) -> Scan:
    return Scan(np.cumsum(tallies[order], axis=0)[lasts], lambda option: order[: lasts[option] + 1])


def _by_gradient(tallies: Array, groups: Array, smoothing: float) -> Array:
    keys = ratio(-tallies[groups, RESIDUAL], tallies[groups, HESSIAN] + smoothing)
    return np.asarray(groups[np.argsort(keys, kind="stable")])


def _xgboost(history: RecoveredHistory, tallies: Array) -> Iterator[Scan]:
    """In the order of the steps, from either end. A category that is too light for a leaf has a step of 0."""
    rules, known = history.rules, tallies[:-1]
    assert rules.regularisation is not None
    steps = rules.regularisation.steps(known) * (known[:, HESSIAN] >= rules.min_leaf_weight)
    order = np.argsort(steps, kind="stable")
    most = min(len(known), int(number(history.provenance, "max_cat_threshold", 64)))
    for each in (order, order[::-1]):
        yield _prefixes(tallies, each, np.arange(most - 1))


def _lightgbm(
    history: RecoveredHistory, tallies: Array, total: Array, is_large: Callable[[Array], Array]
) -> Iterator[Scan]:
    """From either end to the middle, stopping each time that enough new rows have been taken in."""
    smoothing = number(history.provenance, "cat_smooth", 10)
    least_rows = number(history.provenance, "min_data_per_group", 100)
    order = _by_gradient(tallies, np.flatnonzero(tallies[:-1, COUNT] >= smoothing), smoothing)
    most = min((len(order) + 1) // 2, int(number(history.provenance, "max_cat_threshold", 32)))
    for each in (order[:most], order[::-1][:most]):
        sums = np.cumsum(tallies[each], axis=0)
        lasts, n_taken = [], 0.0
        for last in np.flatnonzero(is_large(sums) & (total[COUNT] - sums[:, COUNT] >= least_rows)).tolist():
            if sums[last, COUNT] - n_taken >= least_rows:
                lasts.append(last)
                n_taken = sums[last, COUNT]
        yield _prefixes(tallies, each, np.array(lasts, np.intp))


def _histogram_boosting(tallies: Array, total: Array) -> Iterator[Scan]:
    """From either end to the middle. Missing values are one more category."""
    supports = tallies[:, HESSIAN] * ratio(total[COUNT], total[HESSIAN])
    order = _by_gradient(tallies, np.flatnonzero(supports >= _HISTOGRAM_SUPPORT), _HISTOGRAM_SUPPORT)
    if len(order) > 1:
        half = (len(order) + 1) // 2
        yield _prefixes(tallies, order, np.arange(half))
        yield _prefixes(tallies, order[::-1], np.arange(half - 1))
